//! `spancov doctor`.

mod diagnosis;
mod trace_summary;

use clap::Args;
use matcher::System;
use model::{Slug, TestRuns};
use viz::Kind;

use crate::{
    args,
    config::Config,
    failure::{Exit, Failure, Result},
    gate_plan::GatePlan,
    lines::LineMeasurement,
    pipeline,
    settings::Settings,
    spill, store_wait,
};
use diagnosis::Diagnosis;
use trace_summary::{SummarySink, TraceSummary};

#[derive(Args)]
#[command(about = "Check a set-up, and say what was found", after_help = AFTER_HELP)]
#[command(mut_args(args::writing(&[Kind::Coverage])))]
#[command(mut_args(args::without(&["jacoco-reset", "jacoco-per-test"])))]
pub(crate) struct Doctor {
    #[command(flatten)]
    measuring: args::Measuring,
}

const AFTER_HELP: &str = "\
It takes the options of `report`, and checks whichever are given. It writes no file and checks no gate.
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
        let mut diagnosis = Diagnosis::default();
        let system =
            (!sources.is_empty()).then(|| diagnosis.attempt(pipeline::system(&settings))).flatten();
        diagnosis.sources(system.as_ref().map(System::inventory), !sources.is_empty());
        diagnosis.attempt(GatePlan::prepare(&settings.output, &settings.gates));
        if let Some(system) = &system {
            diagnosis.attempt(LineMeasurement::afterwards(
                &settings.lines,
                sources,
                system.inventory(),
            ));
        }
        let runs = diagnosis.attempt(tests.read()).flatten();
        diagnosis.tests(runs.as_ref(), !tests.paths.is_empty());
        if traces.paths.is_empty() {
            diagnosis.unchecked("Traces", false);
        } else {
            let checked = check_traces(&settings, system.as_ref(), runs.as_ref(), &mut diagnosis);
            diagnosis.attempt(checked);
        }
        diagnosis.print()
    }
}

/// Reads the traces once: for a summary of them and, where there are endpoints, for a coverage.
fn check_traces(
    settings: &Settings,
    system: Option<&System>,
    tests: Option<&TestRuns>,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    let Settings { traces, traffic, .. } = settings;
    let mut recorders =
        system.map(|system| spill::recorders(system, pipeline::workers())).into_iter().flatten();
    let mut sinks: Vec<_> =
        (0..pipeline::workers()).map(|_| SummarySink::new(recorders.next())).collect();
    let run = pipeline::FinishedRun::described_by(settings, tests)?;
    let period = run.period();
    // Without the time of any tests, there are no last spans to wait for.
    let waited = period.map(|_| store_wait::before_reading(traces, &settings.tests, period));
    let reading = waited
        .transpose()
        .and_then(|_| traces.read(&traces.paths, period, traffic.filters(), &mut sinks))
        .inspect_err(|_| diagnosis.unchecked("Traces", true))?;
    let (summary, recorders) = TraceSummary::gather(sinks);
    diagnosis.traces(&reading, &summary);
    diagnosis.clocks(tests.and_then(TestRuns::period), &summary);
    diagnosis.note(&reading.warnings, &reading.notices);
    diagnosis.note(tests.and_then(|tests| reading.expiry(tests)).as_slice(), &[]);

    let coverage =
        system.map(|system| pipeline::count(settings, system, &run, recorders, &reading));
    diagnosis.services(&summary, coverage.as_ref().and_then(|measured| measured.as_ref().ok()));
    match coverage {
        Some(coverage) => {
            coverage.map(|coverage| diagnosis.note(&coverage.warnings, &coverage.notices))
        }
        None => summary.check(period),
    }
}
