//! What happened: spans from trace files and trace stores.
//!
//! [`read`] is the way in. On the calling thread, `files` and `stores` fetch bytes and `framing`
//! cuts them into batches of whole records. On each of the `workers`, `formats` decodes a record,
//! `conventions` makes sense of its attributes, and the span goes to that worker's sink. No store's
//! format leaves this crate; [`wire`] lends the decoders of agents' protocols to the collector.

mod conventions;
mod error;
mod files;
mod formats;
mod framing;
mod logs;
mod place;
mod reading;
mod stores;
pub mod wire;
mod workers;

use std::path::PathBuf;

use jiff::tz::TimeZone;
use model::{SpanSink, TimeRange};

pub use error::{Error, store::StoreError};
pub use framing::is_access_log;
pub use logs::{LinePattern, LogError, Logs};
pub use reading::{Lag, Progress, Reading, StoreFacts, StoreTiming};
pub use stores::{Credentials, Headers, StoreOptions, fetch, store_timing};

/// Where spans are kept. Its format or layout is told by its content.
#[derive(Clone, PartialEq, Eq)]
pub enum Source {
    /// A file, a folder, or `-` for standard input. In a folder, a file of no known format is
    /// skipped and counted.
    Path(PathBuf),
    /// The same, where each file is an access log of one service.
    AccessLog {
        /// That service.
        service: String,
        /// The file or the folder.
        path: PathBuf,
    },
    /// A store's address, which may hold a user name and a password.
    Url(String),
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Path(path) => path.fmt(f),
            Self::AccessLog { service, path } => (service, path).fmt(f),
            Self::Url(url) => model::safe_url(url).fmt(f),
        }
    }
}

/// What to read, and how to understand it.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Stores give only the spans that start in this range. Files are read whole.
    pub range: Option<TimeRange>,
    /// How to get into the stores.
    pub store: StoreOptions,
    /// The zone of SkyWalking's time buckets where no segment shows it, and of a table's times.
    pub zone: Option<TimeZone>,
    /// Further attributes or captured headers that hold a test's id.
    pub test_tags: Vec<String>,
    /// Attributes, as key and value, that make a span `selected`: it or its process must have every
    /// key, with any of that key's values. Without filters every span is selected.
    pub filters: Vec<(String, String)>,
}

/// Lends every span of `sources` to one of `sinks`, each of which gets a thread, and blocks until
/// all are read. A partial answer is an error; after an error the sinks' content means nothing.
///
/// # Panics
///
/// If there is no sink, or if it is called from an asynchronous task.
pub fn read<S: SpanSink>(
    sources: &[Source],
    options: &ReadOptions,
    sinks: &mut [S],
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Reading, Error> {
    let mut sinks: Vec<_> = sinks.iter_mut().map(|sink| sink as &mut dyn SpanSink).collect();
    read_into(sources, options, &mut sinks, progress)
}

fn read_into(
    sources: &[Source],
    options: &ReadOptions,
    sinks: &mut [&mut dyn SpanSink],
    progress: &dyn Fn(Progress),
) -> Result<Reading, Error> {
    assert!(!sinks.is_empty(), "spans need a sink");
    let mut reading = Reading::default();
    let (mut paths, mut urls) = (Vec::new(), Vec::new());
    for source in sources {
        reading.sources.push(match source {
            Source::Path(path) => {
                paths.push((path.as_path(), None));
                files::name_of(path)
            }
            Source::AccessLog { service, path } => {
                paths.push((path.as_path(), Some(service.as_str())));
                format!("{service}={}", files::name_of(path))
            }
            Source::Url(url) => {
                urls.push(url);
                model::safe_url(url)
            }
        });
    }

    let ((files, searches), held_back, sampled, remarks) = workers::run(sinks, options, |queue| {
        let files = files::read(&paths, queue, progress)?;
        let searches =
            urls.iter().map(|url| stores::read(url, options, queue, progress, &mut reading));
        Ok((files, searches.collect::<Result<Vec<_>, _>>()?))
    })?;
    files.report(&mut reading)?;
    searches.iter().try_for_each(stores::Searches::check_complete)?;
    reading.warnings.extend(sampled.warning());
    reading.notices.extend(remarks.notices());
    held_back.release(options, sinks[0], &mut reading);
    Ok(reading)
}
