//! Runs the phases in turn, and waits for the spans of each.

use std::{fs, path::Path, time::Duration};

use harness::{Ending, Environment, Signals, jvm_agent};
use model::{Inventory, Slug, TestRuns, Time, TimeRange, Warning};
use viz::Level;

use super::reports::Reports;
use crate::{
    failure::{Failure, Result},
    lines::LineMeasurement,
    phases::Phase,
    settings::Settings,
    terminal,
    trace_receiver::{self, TraceReceiver},
};

/// What the phases need while they run.
pub(super) struct Execution<'a> {
    pub(super) settings: &'a Settings,
    pub(super) inventory: &'a Inventory,
    pub(super) receiver: &'a TraceReceiver,
    pub(super) environment: Environment,
    pub(super) signals: Signals,
    pub(super) run_id: String,
    pub(super) adds_jvm_agent: bool,
    /// When the idle system was listened to, once that has been done.
    pub(super) idle: Option<TimeRange>,
    pub(super) scratch: &'a Path,
}

/// What came of all phases.
#[derive(Default)]
pub(super) struct Executed<'p> {
    pub(super) tested: Vec<TestedPhase<'p>>,
    /// The phases whose tests did not get to run.
    pub(super) skipped: Vec<&'p Phase>,
    /// One for each phase that failed, or could not be started.
    pub(super) failures: Vec<Failure>,
    /// When the idle system was listened to.
    pub(super) idle: Option<TimeRange>,
}

/// All that is known of a phase with tests, once its command has ended and its spans have come.
pub(super) struct TestedPhase<'p> {
    pub(super) phase: &'p Phase,
    pub(super) run_id: String,
    pub(super) ending: Ending,
    pub(super) range: TimeRange,
    /// Read at once, since the next phase may overwrite the reports.
    pub(super) tests: Result<Option<TestRuns>>,
    pub(super) line_measurement: LineMeasurement,
    /// A warning if the wait for late spans ended early, and an error if a store never caught up.
    pub(super) settled: Result<Option<Warning>>,
}

impl Execution<'_> {
    /// After a failure or a request to stop, only the last phase runs, to take the system down.
    pub(super) fn run_all(mut self, phases: &[Phase]) -> Executed<'_> {
        let mut executed = Executed::default();
        for (position, phase) in phases.iter().enumerate() {
            let goes_on = executed.failures.is_empty() && !self.signals.has_come();
            if !goes_on && position + 1 < phases.len() {
                executed.skipped.extend(phase.has_tests.then_some(phase));
                continue;
            }
            if let Some(name) = &phase.name {
                terminal::say(&format!("Phase {} of {}: {name}", position + 1, phases.len()));
            }
            // With an id of its own, no phase is credited with the tagged requests of another.
            let run_id = match phase.name {
                Some(_) => format!("{}-{}", self.run_id, position + 1),
                None => self.run_id.clone(),
            };
            let folder = self.scratch.join(format!("phase-{}", position + 1));
            match self.run(phase, run_id, &folder, &mut executed.tested) {
                Ok(Ending { status, interrupted: false }) if status.success() => {}
                Ok(Ending { status, interrupted }) => {
                    let verb = if interrupted { "was interrupted" } else { "failed" };
                    let message = format!("{phase} {verb} ({status})");
                    let help = "its own output is above";
                    executed.failures.push(Failure::new(Slug::CommandFailed, message, help));
                }
                Err(failure) => {
                    executed.skipped.extend(phase.has_tests.then_some(phase));
                    executed.failures.push(in_phase(phase, failure));
                }
            }
        }
        if let ([], [next, ..]) = (&executed.failures[..], &executed.skipped[..]) {
            let message = format!("the run was interrupted before {next}");
            executed.failures.push(Failure::new(Slug::CommandFailed, message, "let it finish"));
        }
        Executed { idle: self.idle, ..executed }
    }

    fn run<'p>(
        &mut self,
        phase: &'p Phase,
        run_id: String,
        folder: &Path,
        tested: &mut Vec<TestedPhase<'p>>,
    ) -> Result<Ending> {
        let (program, arguments) = (&phase.command[0], &phase.command[1..]);
        let mut environment = self.environment.clone();
        environment.folder.clone_from(&phase.folder);
        environment.set("SPANCOV_RUN_ID", &run_id);
        if !phase.has_tests {
            return Ok(harness::run(program, arguments, &environment, &mut self.signals)?);
        }
        self.listen_to_idle_system()?;
        fs::create_dir(folder).map_err(|error| {
            let message = format!("cannot make {}: {error}", folder.display());
            Failure::new(Slug::UnwritableFile, message, "set TMPDIR to a disk with room")
        })?;
        let Settings { tests: options, traces, lines, sources, .. } = self.settings;
        let mut line_measurement = LineMeasurement::prepare(lines, sources, self.inventory)?;
        let reports = Reports::before(options, folder.join("tests"))?;
        environment.set("SPANCOV_TESTS_DIR", &reports.own_folder);
        if self.adds_jvm_agent {
            jvm_agent::attach(&phase.command, &self.scratch.join("jvm"), &mut environment);
            terminal::findings(Level::Notice, &environment.notices);
        }

        self.receiver.watch();
        let start = self.now();
        let ending = line_measurement.around(&reports.own_folder, || {
            harness::run(program, arguments, &environment, &mut self.signals)
        })?;
        let range = TimeRange { start, end: self.now().plus(Duration::from_millis(1)) };
        // The next phase may stop a service, so its last spans and lines are taken now.
        let settled = self.receiver.settle(range, traces, &mut self.signals);
        line_measurement.take_last_dump();
        let tests = reports.read(options, start);
        tested.push(TestedPhase { phase, run_id, ending, range, tests, line_measurement, settled });
        Ok(ending)
    }

    fn listen_to_idle_system(&mut self) -> Result<()> {
        let length = self.settings.baseline.listening.filter(|_| self.idle.is_none());
        let Some(length) = length.filter(|length| !length.is_zero()) else {
            return Ok(());
        };
        let start = self.now();
        terminal::say(&format!("Listening to the idle system for {length:?}"));
        if !self.signals.wait_for(length) {
            let message = "interrupted before the command started";
            return Err(Failure::new(
                Slug::Interrupted,
                message,
                "a shorter --baseline waits less",
            ));
        }
        self.idle = Some(TimeRange { start, end: self.now() });
        Ok(())
    }

    fn now(&self) -> Time {
        self.settings.tests.on_services_clock(trace_receiver::now())
    }
}

/// Names the phase in a failure, if the run has several.
pub(super) fn in_phase(phase: &Phase, mut failure: Failure) -> Failure {
    if phase.name.is_some() {
        failure.message = format!("in {phase}: {}", failure.message);
        if let (Slug::NoTestsRan, Some(help)) = (failure.code, &mut failure.help) {
            help.push_str("; if the phase is not meant to run any, give it `tests = false`");
        }
    }
    failure
}
