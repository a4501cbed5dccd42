//! The pipeline from sources, traces and test reports to a coverage.

use std::{num::NonZero, thread};

use clap::Args;
use matcher::{Scope, Setup, System};
use model::{Coverage, TestRuns, TimeRange};
use viz::Level;

use crate::{
    config::Config,
    failure::{Failure, Result},
    options::{Gates, Outputs, Sources, Tests, Traces},
    terminal,
};

/// Every option of a measurement.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Measurement {
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) traces: Traces,
    #[command(flatten)]
    pub(crate) tests: Tests,
    #[command(flatten)]
    pub(crate) output: Outputs,
    #[command(flatten)]
    pub(crate) gates: Gates,
    #[arg(skip)]
    setup: Setup,
}

impl Measurement {
    pub(crate) fn or(self, file: Config) -> Self {
        Self {
            setup: file.setup(),
            sources: self.sources.or(file.sources),
            traces: self.traces.or(file.traces),
            tests: self.tests.or(file.tests),
            output: self.output.or(file.output),
            gates: self.gates.or(file.gates),
        }
    }

    /// The endpoints to be covered.
    pub(crate) fn system(&self) -> Result<System> {
        if self.sources.is_empty() {
            let help =
                "give --source DIR or --inventory PATH, or `paths` under [sources] in spancov.toml";
            return Err(Failure::new("no-sources", "nothing says where the endpoints are", help));
        }
        let inventory = self.sources.read()?;
        refuse_empty(&inventory)?;
        Ok(System::new(inventory, &self.setup))
    }

    /// Reads the traces, and counts those of `tests` that begin in `range`.
    pub(crate) fn measure(
        &self,
        system: &System,
        tests: Option<&TestRuns>,
        range: Option<TimeRange>,
    ) -> Result<Coverage> {
        if self.traces.paths.is_empty() {
            let help = "give --traces PATH or URL, or `paths` under [traces] in spancov.toml";
            return Err(Failure::new("no-traces", "nothing says where the traces are", help));
        }
        let mut ledgers = system.ledgers(thread::available_parallelism().map_or(1, NonZero::get));
        let reading = self.traces.read(period_to_read(tests, range), &mut ledgers)?;
        let scope = Scope {
            tests,
            range,
            count: self.gates.counting(),
            suite: self.tests.suite.clone(),
            trace_sources: &reading.sources,
            available: reading.available,
        };
        let mut coverage = matcher::measure(system, ledgers, &scope).inspect_err(|_| {
            // What was assumed on the way is often the cause.
            let reports = tests.map(|runs| (&runs.warnings, &runs.notices));
            for (warnings, notices) in
                reports.into_iter().chain([(&reading.warnings, &reading.notices)])
            {
                terminal::findings(Level::Warning, warnings);
                terminal::findings(Level::Notice, notices);
            }
        })?;
        if coverage.suite.total == 0 {
            let help = "narrow the [[exclude]] rules and `deployed = false` in spancov.toml";
            return Err(Failure::new("no-endpoints", "every endpoint is excluded", help));
        }
        coverage.warnings.extend(reading.warnings);
        coverage.notices.extend(reading.notices);
        coverage.warnings.sort();
        coverage.notices.sort();
        Ok(coverage)
    }
}

fn refuse_empty(inventory: &model::Inventory) -> Result<()> {
    if !inventory.endpoints.is_empty() {
        return Ok(());
    }
    terminal::findings(Level::Warning, &inventory.warnings);
    let help = "`spancov scan DIR` shows what was found, and what could not be resolved";
    Err(Failure::new("no-endpoints", "the sources declare no endpoint", help))
}

/// The time of the tests, as far as it lies within `range`.
fn period_to_read(tests: Option<&TestRuns>, range: Option<TimeRange>) -> Option<TimeRange> {
    let periods = tests.and_then(TestRuns::period).into_iter().chain(range);
    periods.reduce(|a, b| TimeRange { start: a.start.max(b.start), end: a.end.min(b.end) })
}
