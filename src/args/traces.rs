//! Where the spans come from.

mod access_logs;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::Args;
use harness::Deferral;
use model::{SpanSink, TimeRange};
use schemars::JsonSchema;
use serde::Deserialize;
use tracer::{ReadOptions, Reading, StoreOptions, StoreTiming};

use super::{
    Store, list_or,
    running::Settling,
    values::{self, Length, Zone},
};
use crate::{failure::Result, file_uses, files, progress::Bar};

const DEFAULT_MARGIN: Duration = Duration::from_secs(120);

/// Where the spans come from.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Traces", about = None, long_about = None)]
pub(crate) struct Traces {
    /// A trace file, folder or glob, `-` for standard input, a trace store's URL, or SERVICE=LOG
    ///
    /// The format of a file and the layout of a store are told by their content. Give the access
    /// log of a service as SERVICE=PATH; one without a service is taken for a gateway's.
    #[arg(id = "traces", long, value_name = "PATH|URL", num_args = 1..)]
    #[serde(deserialize_with = "values::one_or_many")]
    pub(crate) paths: Vec<PathBuf>,

    /// How far around the tests a store is read, for late calls [default: 2m]
    ///
    /// A tagged request that is further than this from the reports' period is of another run.
    #[arg(long, value_name = "LENGTH")]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    margin: Option<Length>,

    /// The time zone of times in a table or a log, and of SkyWalking's server where no segment shows it
    #[arg(id = "traces-zone", long, value_name = "ZONE", allow_hyphen_values = true)]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    zone: Option<Zone>,

    /// A further span attribute that holds a test's id
    #[arg(long = "test-tag", value_name = "KEY")]
    #[serde(deserialize_with = "values::one_or_many")]
    pub(crate) test_tags: Vec<String>,

    #[command(flatten)]
    pub(crate) store: Store,

    #[command(flatten)]
    #[serde(skip)]
    pub(crate) settling: Settling,
}

impl Traces {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            paths: list_or(self.paths, file.paths),
            margin: self.margin.or(file.margin),
            zone: self.zone.or(file.zone),
            test_tags: list_or(self.test_tags, file.test_tags),
            store: self.store.or(file.store),
            settling: self.settling.or(&file.settling),
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        for path in &mut self.paths {
            *path = access_logs::anchored(folder, path);
        }
        self.store.anchor(folder);
    }

    /// Leaves the stores and the services' access logs, which also get the requests of a new run.
    pub(crate) fn keep_live_sources(&mut self) {
        self.paths.retain(|path| {
            files::is_url(path) || access_logs::split(Path::new(""), path).is_some()
        });
    }

    pub(crate) fn margin(&self) -> Duration {
        self.margin.map_or(DEFAULT_MARGIN, |margin| margin.0)
    }

    /// The addresses among the paths.
    pub(crate) fn stores(&self) -> Vec<PathBuf> {
        self.paths.iter().filter(|path| files::is_url(path)).cloned().collect()
    }

    /// Asks each store how far it lags.
    pub(crate) fn store_timings(&self) -> Result<Vec<StoreTiming>> {
        let urls: Vec<_> = self.stores().iter().map(|url| url.display().to_string()).collect();
        let options = ReadOptions { store: self.store.options()?, ..ReadOptions::default() };
        urls.iter().map(|url| Ok(tracer::store_timing(url, &options)?)).collect()
    }

    /// Reads every file, and what the stores hold around `period`, into the sinks.
    pub(crate) fn read(
        &self,
        paths: &[PathBuf],
        period: Option<TimeRange>,
        filters: Vec<(String, String)>,
        sinks: &mut [impl SpanSink],
    ) -> Result<Reading> {
        self.read_with(paths, period, filters, false, sinks)
    }

    /// Reads the stores alone, and cheaply, since it is repeated while waiting for them.
    pub(crate) fn peek(&self, period: TimeRange, sinks: &mut [impl SpanSink]) -> Result<Reading> {
        self.read_with(&self.stores(), Some(period), Vec::new(), true, sinks)
    }

    fn read_with(
        &self,
        paths: &[PathBuf],
        period: Option<TimeRange>,
        filters: Vec<(String, String)>,
        is_peek: bool,
        sinks: &mut [impl SpanSink],
    ) -> Result<Reading> {
        let is_waiting = !self.settling.batching().is_zero();
        if let Some(period) = period.filter(|_| is_waiting) {
            access_logs::wait_for_flush(paths, period)?;
        }
        let sources = access_logs::sources(paths, period)?;
        let margin = self.margin();
        // A peek needs only the whole minutes of its period, which SkyWalking's counts are for.
        let margin = if is_peek { margin.min(Duration::from_secs(60)) } else { margin };
        // A run on files alone needs no credentials, even if the config names some.
        let has_store = paths.iter().any(|path| files::is_url(path));
        let access = if has_store { self.store.options()? } else { StoreOptions::default() };
        // Ctrl-C waits for the moment that it takes to release the stores' scrolls.
        let deferral = has_store.then(Deferral::begin).transpose()?;
        let stop = deferral.as_ref().map(Deferral::flag).unwrap_or_default();
        let options = ReadOptions {
            range: period.map(|period| period.widened(margin)),
            store: StoreOptions { tests: period, is_peek, stop, ..access },
            zone: self.zone.clone().map(|zone| zone.0),
            test_tags: self.test_tags.clone(),
            filters,
        };
        let bar = Bar::new();
        let reading = tracer::read(&sources, &options, sinks, &|progress| bar.show(&progress))?;
        file_uses::note_inputs(&reading.files)?;
        Ok(reading)
    }
}
