//! `spancov doctor`.

mod census;
mod sheet;

use clap::Args;
use matcher::System;
use model::{Slug, TestRuns};
use viz::Kind;

use crate::{
    args,
    config::Config,
    failure::{Exit, Failure, Result},
    gate_plan::GatePlan,
    lines::Survey,
    pipeline,
    settings::Settings,
    store_wait,
};
use census::{Census, Counted};
use sheet::Sheet;

#[derive(Args)]
#[command(about = "Check a set-up, and say what was found", after_help = AFTER_HELP)]
#[command(mut_args(args::writing(&[Kind::Coverage])))]
#[command(mut_args(args::without(&["jacoco-reset", "jacoco-per-test"])))]
pub(crate) struct Doctor {
    #[command(flatten)]
    measuring: args::Measuring,
}

const AFTER_HELP: &str = "\
It takes the options of `report`, and checks whichever are given. It writes no file and judges no gate.
Exit status: 0 sound, 1 a report would have warnings, 2 a report would fail.

Examples:
  spancov doctor --traces http://localhost:9200
  spancov doctor --source . --traces traces.json --tests target/surefire-reports";

impl Doctor {
    /// One part that fails does not keep the others from being checked.
    pub(crate) fn run(mut self, config: Config) -> Result<Exit> {
        self.measuring.traces.store.glance = true;
        let settings = Settings::resolve(self.measuring, config)?;
        let Settings { sources, traces, tests, .. } = &settings;
        if sources.is_empty() && traces.paths.is_empty() && tests.paths.is_empty() {
            let help = "give any of --source, --traces and --tests, or write a spancov.toml";
            return Err(Failure::new(Slug::NothingToCheck, "there is nothing to check", help));
        }
        let mut sheet = Sheet::default();
        let system =
            (!sources.is_empty()).then(|| sheet.attempt(pipeline::system(&settings))).flatten();
        sheet.sources(system.as_ref().map(System::inventory), !sources.is_empty());
        sheet.attempt(GatePlan::prepare(&settings.output, &settings.gates));
        if let Some(system) = &system {
            sheet.attempt(Survey::afterwards(&settings.lines, sources, system.inventory()));
        }
        let runs = sheet.attempt(tests.read()).flatten();
        sheet.tests(runs.as_ref(), !tests.paths.is_empty());
        if traces.paths.is_empty() {
            sheet.unchecked("Traces", false);
        } else {
            let checked = check_traces(&settings, system.as_ref(), runs.as_ref(), &mut sheet);
            sheet.attempt(checked);
        }
        sheet.print()
    }
}

/// Reads the traces once: for a census of them and, where there are endpoints, for a coverage.
fn check_traces(
    settings: &Settings,
    system: Option<&System>,
    tests: Option<&TestRuns>,
    sheet: &mut Sheet,
) -> Result<()> {
    let Settings { traces, traffic, .. } = settings;
    let mut recorders =
        system.map(|system| system.recorders(pipeline::workers())).into_iter().flatten();
    let mut sinks: Vec<_> =
        (0..pipeline::workers()).map(|_| Counted::new(recorders.next())).collect();
    let run = pipeline::FinishedRun::described_by(settings, tests)?;
    let period = run.period();
    // Without the time of any tests, there are no last spans to wait for.
    let waited = period.map(|_| store_wait::before_reading(traces, &settings.tests, period));
    let reading = waited
        .transpose()
        .and_then(|_| traces.read(&traces.paths, period, traffic.filters(), &mut sinks))
        .inspect_err(|_| sheet.unchecked("Traces", true))?;
    let (census, recorders) = Census::gather(sinks);
    sheet.traces(&reading, &census);
    sheet.clocks(tests.and_then(TestRuns::period), &census);
    sheet.note(&reading.warnings, &reading.notices);
    sheet.note(tests.and_then(|tests| reading.expiry(tests)).as_slice(), &[]);

    let coverage =
        system.map(|system| pipeline::count(settings, system, &run, recorders, &reading));
    sheet.services(&census, coverage.as_ref().and_then(|measured| measured.as_ref().ok()));
    match coverage {
        Some(coverage) => {
            coverage.map(|coverage| sheet.note(&coverage.warnings, &coverage.notices))
        }
        None => census.check(period),
    }
}
