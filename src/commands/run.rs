//! `spancov run`.

mod reports;

use std::{
    ffi::OsString,
    hash::{BuildHasher, RandomState},
    path::Path,
    time::Duration,
};

use clap::Args;
use harness::{Ending, Environment, Signals};
use matcher::System;
use model::{ALL_TESTS_ID, TimeRange, Warning};
use viz::{Kind, Level};

use self::reports::Reports;
use crate::{
    config::Config,
    failure::{Exit, Failure, Result},
    files,
    lines::Survey,
    measurement::Measurement,
    options::{self, Collecting, Idle, Running},
    reception::{self, Reception, now},
    terminal,
    verdict::Verdict,
};

#[derive(Args)]
#[command(about = "Run the tests, receive their traces, and report", after_help = EXAMPLES)]
#[command(mut_args(options::writing(&[Kind::Coverage])))]
pub(crate) struct Run {
    #[command(flatten)]
    measurement: Measurement,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    collecting: Collecting,

    /// The command that runs the tests
    #[arg(last = true, required = true, value_name = "COMMAND", help_heading = "Arguments")]
    command: Vec<OsString>,
}

const EXAMPLES: &str = "\
Here --baseline also takes a length, such as 30s: the time to listen before the command starts.
Exit status 3 means that the command failed.

Examples:
  spancov run --source . -- mvn verify
  spancov run --source . --listen 0.0.0.0 --out traces.jsonl -o report.html -- npx playwright test
  spancov run --source . --traces http://localhost:9200 -- ./gradlew test";

/// All that is known once the command has ended and its spans have come.
struct Aftermath {
    ending: Ending,
    range: TimeRange,
    reports: Reports,
    survey: Survey,
    warnings: Vec<Warning>,
    /// Whether no span came at all.
    is_silent: bool,
    /// An error if a store did not catch up with the command.
    settled: Result<()>,
}

impl Run {
    pub(crate) fn run(self, mut config: Config) -> Result<Exit> {
        // The config's trace files are of earlier runs, and for `report`.
        config.traces.keep_live_sources();
        let flag = reception::collector_flag(&self.collecting, &self.running);
        let collecting = self.collecting.or(std::mem::take(&mut config.collector));
        let running = self.running.or(std::mem::take(&mut config.run));
        let mut measurement = self.measurement.or(config);
        reception::refuse_idle_collector(flag, &measurement.traces)?;
        let verdict = Verdict::prepare(&measurement.output, &measurement.gates)?;
        let asked = measurement.tests.range()?;
        let idle = idle_length(&mut measurement)?;
        let system = measurement.system()?;
        let survey = Survey::prepare(&measurement.lines, &measurement.sources, system.inventory())?;

        let scratch = files::scratch()?;
        let Measurement { traces, traffic, .. } = &measurement;
        let reception = Reception::open(traces, traffic, &collecting, &running, scratch.path())?;
        let mut aftermath = attend(
            &self.command,
            &mut measurement,
            reception,
            survey,
            &running,
            idle,
            scratch.path(),
        )?;
        if let Some(TimeRange { start, end }) = asked {
            let own = aftermath.range;
            aftermath.range = TimeRange { start: own.start.max(start), end: own.end.min(end) };
        }

        let Ending { status, interrupted } = aftermath.ending;
        let outcome = report(&measurement, &system, verdict, aftermath);
        if status.success() && !interrupted {
            return outcome;
        }
        if let Err(failure) = outcome {
            terminal::failure(&failure);
        }
        let verb = if interrupted { "was interrupted" } else { "failed" };
        let message = format!("`{}` {verb} ({status})", self.command[0].display());
        terminal::failure(&Failure::new("command-failed", message, "its own output is above"));
        Ok(Exit::CommandFailed)
    }
}

/// Takes a `--baseline` that is a length out of the options, and checks the others.
fn idle_length(measurement: &mut Measurement) -> Result<Option<Duration>> {
    let mut longest = None;
    for idle in std::mem::take(&mut measurement.traffic.baseline) {
        match &idle {
            Idle::Period(start, end) => drop(measurement.tests.period("--baseline", start, end)?),
            Idle::Wait(length) => {
                longest = longest.max(Some(*length));
                continue;
            }
            Idle::Recording(path) if !files::is_url(path) && !path.exists() => {
                if files::expand(std::slice::from_ref(path), "--baseline")? == [path.clone()] {
                    let message = format!("--baseline {}: no such file", path.display());
                    let help = "give a recording, or a time to listen for, such as 30s";
                    return Err(Failure::new("unreadable-file", message, help));
                }
            }
            Idle::Recording(_) => {}
        }
        measurement.traffic.baseline.push(idle);
    }
    Ok(longest)
}

/// Runs the command and waits for its spans, which `measurement` then knows how to read.
fn attend(
    command: &[OsString],
    measurement: &mut Measurement,
    reception: Reception,
    mut survey: Survey,
    running: &Running,
    idle: Option<Duration>,
    scratch: &Path,
) -> Result<Aftermath> {
    let now = || measurement.tests.on_services_clock(now());
    let mut signals = Signals::catch()?;
    if let Some(length) = idle.filter(|length| !length.is_zero()) {
        let start = now();
        terminal::say(&format!("Listening to the idle system for {length:?}"));
        if !signals.wait_for(length) {
            let message = "interrupted before the command started";
            return Err(Failure::new("interrupted", message, "a shorter --baseline waits less"));
        }
        measurement.traffic.baseline.push(Idle::Period(start.to_string(), now().to_string()));
    }
    let reports = Reports::before(&measurement.tests, scratch.join("tests"))?;
    let mut environment = Environment::new(&reception.addresses());
    environment.set("SPANCOV_RUN_ID", &*measurement.traffic.run_id.get_or_insert_with(run_id));
    environment.set("SPANCOV_TESTS_DIR", &reports.own_folder);
    terminal::findings(Level::Notice, &environment.notices);

    reception.watch();
    let start = now();
    let ending = survey.around(&reports.own_folder, || {
        harness::run(&command[0], &command[1..], &environment, &mut signals)
    })?;
    let range = TimeRange { start, end: now().plus(Duration::from_millis(1)) };

    let mut warnings = Vec::new();
    let settled = reception.settle(range, &measurement.traces, &mut signals);
    let settled = settled.map(|warning| warnings.extend(warning));
    drop(signals);
    let is_silent = reception.close(&mut measurement.traces, running, &mut warnings);
    if ending.interrupted {
        let message = "the command was interrupted, so some tests may not have run";
        warnings.push(Warning::new("interrupted", message, "let it finish for the whole number"));
    }
    Ok(Aftermath { ending, range, reports, survey, warnings, is_silent, settled })
}

fn report(
    measurement: &Measurement,
    system: &System,
    verdict: Verdict,
    run: Aftermath,
) -> Result<Exit> {
    run.settled?;
    let show_warnings = |_: &Failure| terminal::findings(Level::Warning, &run.warnings);
    let tests = match run.reports.read(&measurement.tests, run.range.start) {
        // An interrupted runner may have left half a report, or none.
        Err(failure) if run.ending.interrupted => {
            terminal::failure(&failure);
            None
        }
        tests => tests.inspect_err(show_warnings)?,
    };
    if run.is_silent {
        terminal::findings(Level::Warning, &run.warnings);
        return Err(if tests.is_some() { reception::silence() } else { reports::none(true) });
    }
    let measured = measurement.measure(system, tests.as_ref(), Some(run.range));
    let mut coverage = measured.inspect_err(show_warnings).map_err(|failure| {
        let is_idle = tests.is_none()
            && matches!(failure.code, "no-spans" | "no-requests" | "no-spans-in-tests");
        if is_idle { reports::none(false) } else { failure }
    })?;
    let knows_tests = tests.is_some() || coverage.tests.iter().any(|test| test.id != ALL_TESTS_ID);
    if !knows_tests && !run.ending.interrupted {
        return Err(reports::none(false));
    }
    run.survey.finish(&measurement.sources, &mut coverage)?;
    coverage.warnings.extend(run.warnings);
    coverage.warnings.sort();
    verdict.deliver(coverage)
}

fn run_id() -> String {
    format!("{:016x}", RandomState::new().hash_one((now(), std::process::id())))
}
