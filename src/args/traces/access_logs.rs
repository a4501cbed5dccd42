//! Access logs among the `--traces`: their services, their rotated files, and the wait for them.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    slice, thread,
    time::Duration,
};

use jiff::Timestamp;
use model::{Time, TimeRange};
use tracer::Source;

use crate::{failure::Result, files, terminal};

/// Tomcat and Envoy write their buffered lines every ten seconds.
const FLUSH: Duration = Duration::from_secs(11);

/// The two parts of `SERVICE=PATH`, where `argument` is relative to `folder`. A URL's query and a
/// file's name may hold a `=` too, so an argument that names something as a whole is not split.
pub(super) fn split<'a>(folder: &Path, argument: &'a Path) -> Option<(&'a str, &'a Path)> {
    let (service, path) = argument.to_str()?.split_once('=')?;
    let is_name = !service.is_empty() && !service.contains(['/', '\\']);
    let names_files = || {
        let found = files::expand(&[files::anchored(folder, argument)], "--traces");
        found.is_ok_and(|found| found.iter().any(|path| path.exists()))
    };
    (is_name && !names_files()).then_some((service, Path::new(path)))
}

/// An argument of the config file in `folder`, as seen from the working folder.
pub(super) fn anchored(folder: &Path, argument: &Path) -> PathBuf {
    match split(folder, argument) {
        Some((service, path)) => {
            format!("{service}={}", files::anchored(folder, path).display()).into()
        }
        None => files::anchored(folder, argument),
    }
}

/// What `arguments` name. A log comes with the files that it was rotated to since `period` began.
pub(super) fn sources(arguments: &[PathBuf], period: Option<TimeRange>) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for argument in arguments {
        let (service, path) = split(Path::new(""), argument).unzip();
        let path = path.unwrap_or(argument).to_owned();
        for path in files::expand(slice::from_ref(&path), "--traces")? {
            sources.push(match service {
                Some(service) => Source::AccessLog { service: service.to_owned(), path },
                None if files::is_url(&path) => Source::Url(path.to_string_lossy().into()),
                None => Source::Path(path),
            });
        }
    }
    let Some(since) = period.map(|period| period.start) else { return Ok(sources) };
    let rotated = sources.iter().flat_map(|source| rotated(source, since));
    for source in rotated.collect::<Vec<_>>() {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    Ok(sources)
}

/// The files such as `access.log.1` and `access.log-20260302.gz` beside `access.log` that were
/// written at or after `since`. Without them, a rotation during the tests would lower the figure.
fn rotated(log: &Source, since: Time) -> Vec<Source> {
    let path = match log {
        Source::AccessLog { path, .. } => path,
        // Listing the folder for each of thousands of trace files would take long.
        Source::Path(path) if path.extension().is_some_and(|extension| extension == "log") => path,
        _ => return Vec::new(),
    };
    let pattern = format!("{}[.-][0-9]*", glob::Pattern::escape(&path.to_string_lossy()));
    let is_recent = |file: &PathBuf| {
        let written = fs::metadata(file).ok().filter(fs::Metadata::is_file);
        let written = written.and_then(|file| Timestamp::try_from(file.modified().ok()?).ok());
        written.is_some_and(|written| Time::from(written) >= since)
    };
    let files = glob::glob(&pattern).into_iter().flatten().flatten().filter(is_recent);
    let sources = files.map(|path| match log {
        Source::AccessLog { service, .. } => Source::AccessLog { service: service.clone(), path },
        _ => Source::Path(path),
    });
    sources.filter(is_access_log).collect()
}

fn is_access_log(source: &Source) -> bool {
    match source {
        Source::AccessLog { .. } => true,
        Source::Path(path) => {
            let below = format!("{}/**/*", glob::Pattern::escape(&path.to_string_lossy()));
            let paths = glob::glob(&below).into_iter().flatten().flatten().chain([path.clone()]);
            // Reading the beginning of a pipe would take it away.
            let mut files = paths.filter(|path| path.is_file());
            files.any(|file| File::open(file).is_ok_and(tracer::is_access_log))
        }
        Source::Url(_) => false,
    }
}

/// Waits until servers have written the requests of `period`, if it has only just ended.
pub(super) fn wait_for_flush(arguments: &[PathBuf], period: TimeRange) -> Result<()> {
    let left = time_to_flush(period.end, Timestamp::now().into());
    if !left.is_zero() && sources(arguments, None)?.iter().any(is_access_log) {
        terminal::say(&format!(
            "Waiting {}s for the servers to write their access logs; --settle 0 skips this",
            left.as_secs() + 1
        ));
        thread::sleep(left);
    }
    Ok(())
}

/// An end that lies well in the future is a bound that the user gave, and not that of any test.
fn time_to_flush(end: Time, now: Time) -> Duration {
    let left = TimeRange { start: now, end: end.plus(FLUSH) }.duration();
    if left > 2 * FLUSH { Duration::ZERO } else { left }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tests_that_have_just_ended_are_waited_for() {
        let now = Time::from_millis(100_000);
        let seconds = |end| time_to_flush(end, now).as_secs();
        assert_eq!([80_000, 96_000, 100_000].map(Time::from_millis).map(seconds), [0, 7, 11]);
        assert_eq!(seconds(Time::MAX), 0);
    }
}
