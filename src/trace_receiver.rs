//! Where the spans of a run arrive, and the wait for the late ones.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    time::Instant,
};

use collector::{Collector, Declared};
use harness::Signals;
use jiff::Timestamp;
use matcher::Setup;
use model::{Bias, Inventory, Slug, Time, TimeRange, Warning};
use viz::Level;

use crate::{
    args::{Collecting, Patience, Running, Traces, Traffic},
    failure::{Failure, Result},
    file_uses, files, store_wait, terminal,
};

pub(crate) enum TraceReceiver {
    /// With its recording.
    Collector(Collector, PathBuf),
    Store,
}

impl TraceReceiver {
    /// The stores that `traces` names, else a collector that records to `--out` or in `scratch`.
    pub(crate) fn open(
        declared: Option<Declared>,
        traces: &Traces,
        traffic: &Traffic,
        collecting: &Collecting,
        running: &Running,
        scratch: &Path,
    ) -> Result<Self> {
        if has_store(traces) {
            return Self::store(traces);
        }
        let file = running.out.clone().unwrap_or_else(|| scratch.join("traces.jsonl"));
        file_uses::note_input(&file)?;
        Ok(Self::Collector(collecting.start(&file, traces, traffic, declared)?, file))
    }

    /// Asks the store once, so that a wrong address or password does not cost a whole test run.
    fn store(traces: &Traces) -> Result<Self> {
        store_wait::check_access(traces).map(|()| Self::Store)
    }

    pub(crate) fn addresses(&self) -> Vec<SocketAddr> {
        match self {
            Self::Collector(collector, _) => {
                collector.addresses().iter().map(|open| open.1).collect()
            }
            Self::Store => Vec::new(),
        }
    }

    pub(crate) fn watch(&self) {
        if let Self::Collector(collector, _) = self {
            collector.watch();
        }
    }

    /// Waits until the traces that began in `run` have stopped growing, or says why it did not.
    pub(crate) fn settle(
        &self,
        run: TimeRange,
        traces: &Traces,
        signals: &mut Signals,
    ) -> Result<Option<Warning>> {
        match self {
            Self::Collector(collector, _) => {
                Ok(Self::settle_collector(collector, traces.settling.patience(), run, signals))
            }
            Self::Store => store_wait::after_command(traces, run, |pause| signals.wait_for(pause)),
        }
    }

    fn settle_collector(
        collector: &Collector,
        Patience { quiet, limit }: Patience,
        run: TimeRange,
        signals: &mut Signals,
    ) -> Option<Warning> {
        if quiet.is_zero() {
            return None;
        }
        terminal::say(&format!(
            "Waiting until no late span has come for {quiet:?}; Ctrl-C reports now"
        ));
        let began = Instant::now();
        collector.expect_until(run.end);
        let is_quiet = || collector.last_arrival().unwrap_or(began).max(began).elapsed() >= quiet;
        let mut has_settled = false;
        let is_whole = signals.wait_until(|| {
            has_settled = is_quiet();
            has_settled || began.elapsed() >= limit
        });
        let (message, help) = match (has_settled, is_whole) {
            (true, _) => return None,
            (false, true) => (
                format!("the run's spans had not settled {limit:?} after the command"),
                "a longer --settle-limit waits for them",
            ),
            (false, false) => (
                "the wait for late spans was cut short, so the figure may be too low".into(),
                "let it finish",
            ),
        };
        Some(Warning::new(Slug::NotSettled, message, help).with_bias(Bias::Low))
    }

    /// Stops receiving, and gives all that there is to read: `traces`, and the recording unless it is empty.
    pub(crate) fn close(
        self,
        traces: &Traces,
        running: &Running,
        warnings: &mut Vec<Warning>,
    ) -> Vec<PathBuf> {
        let mut paths = traces.paths.clone();
        let Self::Collector(collector, file) = self else { return paths };
        let summary = collector.stop();
        warnings.extend(summary.refused);
        // The backend's loss leaves the coverage whole.
        terminal::findings(Level::Warning, summary.not_forwarded.as_slice());
        if running.out.is_some() {
            terminal::say(&format!("Wrote {}", file.display()));
        }
        if summary.spans > 0 && !paths.contains(&file) {
            paths.push(file);
        }
        paths
    }
}

/// What the recorder needs to know of the system.
pub(crate) fn declared(inventory: &Inventory, setup: &Setup) -> Declared {
    let services = setup.services.values();
    let aliases = services.clone().flat_map(|service| service.aliases.clone());
    let base_paths = services.filter_map(|service| service.base_path.clone());
    Declared::new(inventory, &aliases.collect::<Vec<_>>(), &base_paths.collect::<Vec<_>>())
}

/// In whole milliseconds, as some agents record their starts.
pub(crate) fn now() -> Time {
    Time::from_millis(Timestamp::now().as_millisecond())
}

/// A flag that was given and only the collector can use, if there is any.
pub(crate) fn collector_flag(collecting: &Collecting, running: &Running) -> Option<&'static str> {
    collecting.any_flag().or(running.out.as_ref().map(|_| "--out"))
}

pub(crate) fn refuse_idle_collector(flag: Option<&str>, traces: &Traces) -> Result<()> {
    let Some(flag) = flag.filter(|_| has_store(traces)) else { return Ok(()) };
    let message = format!("{flag} is for the collector, and with a store's URL none starts");
    Err(Failure::new(Slug::BadUsage, message, format!("leave out {flag}, or the URL")))
}

fn has_store(traces: &Traces) -> bool {
    traces.paths.iter().any(|path| files::is_url(path))
}

pub(crate) fn no_spans_received() -> Failure {
    let help = "services that were started earlier, or in containers, do not get the command's \
                OTEL_* variables: point their agents at an address above";
    Failure::new(Slug::NoSpansReceived, "the tests ran, and no span reached the collector", help)
}
