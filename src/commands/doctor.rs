//! `spancov doctor`.

mod census;
mod sheet;

use clap::Args;
use matcher::System;
use model::{TestRuns, TimeRange};
use viz::Kind;

use crate::{
    config::Config,
    failure::{Exit, Failure, Result},
    lines::Survey,
    measurement::{self, Measurement},
    options, store_wait,
    verdict::Verdict,
};
use census::{Census, Counted};
use sheet::Sheet;

#[derive(Args)]
#[command(about = "Check a set-up, and say what was found", after_help = AFTER_HELP)]
#[command(mut_args(options::writing(&[Kind::Coverage])))]
#[command(mut_args(options::without(&["jacoco-reset", "jacoco-per-test"])))]
pub(crate) struct Doctor {
    #[command(flatten)]
    measurement: Measurement,
}

const AFTER_HELP: &str = "\
It takes the options of `report`, and checks whichever are given. It writes no file and judges no gate.
Exit status: 0 sound, 1 a report would have warnings, 2 a report would fail.

Examples:
  spancov doctor --traces http://localhost:9200
  spancov doctor --source . --traces traces.json --tests target/surefire-reports";

impl Doctor {
    /// One part that fails does not keep the others from being checked.
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let mut measurement = self.measurement.or(config);
        measurement.traces.store.glance = true;
        let Measurement { sources, traces, tests, .. } = &measurement;
        if sources.is_empty() && traces.paths.is_empty() && tests.paths.is_empty() {
            let help = "give any of --source, --traces and --tests, or write a spancov.toml";
            return Err(Failure::new("nothing-to-check", "there is nothing to check", help));
        }
        let mut sheet = Sheet::default();
        let system = (!sources.is_empty()).then(|| sheet.attempt(measurement.system())).flatten();
        sheet.sources(system.as_ref().map(System::inventory), !sources.is_empty());
        sheet.attempt(Verdict::prepare(&measurement.output, &measurement.gates));
        if let Some(system) = &system {
            sheet.attempt(Survey::afterwards(&measurement.lines, sources, system.inventory()));
        }
        let runs = sheet.attempt(tests.read()).flatten();
        sheet.tests(runs.as_ref(), !tests.paths.is_empty());
        let range = sheet.attempt(tests.range()).flatten();
        if traces.paths.is_empty() {
            sheet.unchecked("Traces", false);
        } else {
            let checked =
                check_traces(&measurement, system.as_ref(), runs.as_ref(), range, &mut sheet);
            sheet.attempt(checked);
        }
        sheet.print()
    }
}

/// Reads the traces once: for a census of them and, where there are endpoints, for a coverage.
fn check_traces(
    measurement: &Measurement,
    system: Option<&System>,
    tests: Option<&TestRuns>,
    range: Option<TimeRange>,
    sheet: &mut Sheet,
) -> Result<()> {
    let Measurement { traces, traffic, .. } = measurement;
    let mut ledgers = system.map(|it| it.ledgers(measurement::workers())).into_iter().flatten();
    let mut sinks: Vec<_> =
        (0..measurement::workers()).map(|_| Counted::new(ledgers.next())).collect();
    let period = measurement::period_to_read(tests, range);
    // Without the time of any tests, there are no last spans to wait for.
    let waited = period.map(|_| store_wait::before_reading(traces, &measurement.tests, period));
    let reading = waited
        .transpose()
        .and_then(|_| traces.read(&traces.paths, period, traffic.filters(), &mut sinks))
        .inspect_err(|_| sheet.unchecked("Traces", true))?;
    let (census, ledgers) = Census::gather(sinks);
    sheet.traces(&reading, &census);
    sheet.clocks(tests.and_then(TestRuns::period), &census);
    sheet.note(&reading.warnings, &reading.notices);
    sheet.note(tests.and_then(|tests| reading.expiry(tests)).as_slice(), &[]);

    let coverage = system.map(|system| measurement.count(system, ledgers, &reading, tests, range));
    sheet.services(&census, coverage.as_ref().and_then(|it| it.as_ref().ok()));
    match coverage {
        Some(coverage) => coverage.map(|it| sheet.note(&it.warnings, &it.notices)),
        None => census.check(period),
    }
}
