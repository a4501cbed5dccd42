//! `spancov run`.

mod execution;
mod measuring;
pub(super) mod reports;

use std::{
    ffi::OsString,
    hash::{BuildHasher, RandomState},
    time::Duration,
};

use clap::Args;
use harness::{Environment, Signals};
use model::{Coverage, Warning};
use tempfile::TempDir;
use viz::{Kind, Level};

use self::{
    execution::{COMMAND_FAILED, Executed, Execution},
    measuring::Measuring,
};
use crate::{
    config::Config,
    failure::{Exit, Failure, Result},
    files,
    lines::Survey,
    measurement::Measurement,
    options::{self, Collecting, Idle, Running},
    phases::Phase,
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

    /// The command that runs the tests [default: the phases in spancov.toml]
    #[arg(last = true, value_name = "COMMAND", help_heading = "Arguments")]
    command: Vec<OsString>,
}

const EXAMPLES: &str = "\
Here --baseline also takes a length, such as 30s: the time to listen before the command starts.
Exit status 3 means that the command failed.

Examples:
  spancov run --source . -- mvn verify
  spancov run --source . --listen 0.0.0.0 --out traces.jsonl -o report.html -- npx playwright test
  spancov run --source . --traces http://localhost:9200 -- ./gradlew test";

impl Run {
    pub(crate) fn run(self, mut config: Config) -> Result<Exit> {
        // The config's trace files are of earlier runs, and for `report`.
        config.traces.keep_live_sources();
        let flag = reception::collector_flag(&self.collecting, &self.running);
        let collecting = self.collecting.or(std::mem::take(&mut config.collector));
        let running = self.running.or(std::mem::take(&mut config.run));
        let phases = Phase::list(self.command, &running.phases)?;
        let setup = config.setup();
        let mut measurement = self.measurement.or(config);
        reception::refuse_idle_collector(flag, &measurement.traces)?;
        let verdict = Verdict::prepare(&measurement.output, &measurement.gates)?;
        note_later_inputs(&measurement)?;
        let asked = measurement.tests.range()?;
        let idle = idle_length(&mut measurement)?;
        let system = measurement.system()?;
        let inventory = system.inventory();
        // Each phase gets a survey of its own. This one only checks the options.
        Survey::prepare(&measurement.lines, &measurement.sources, inventory)?;

        let scratch = files::scratch()?;
        let declared = reception::declared(inventory, &setup);
        let headers = declared.headers();
        let Measurement { traces, traffic, .. } = &measurement;
        let reception = Reception::open(
            Some(declared),
            traces,
            traffic,
            &collecting,
            &running,
            scratch.path(),
        )?;
        let mut environment = Environment::new(&reception.addresses());
        environment.capture_headers(&headers);
        terminal::findings(Level::Notice, &std::mem::take(&mut environment.notices));
        let execution = Execution {
            run_id: traffic.run_id.clone().unwrap_or_else(run_id),
            measurement: &mut measurement,
            inventory,
            reception: &reception,
            environment,
            signals: Signals::catch()?,
            idle,
            adds_jvm_agent: !running.no_jvm_agent,
            scratch: scratch.path(),
        };
        let Executed { tested, skipped, mut failures } = execution.run_all(&phases);
        let mut warnings = Vec::new();
        let is_silent = reception.close(&mut measurement.traces, &running, &mut warnings);

        let mut exit = Exit::BadInput;
        if !tested.is_empty() {
            let measuring =
                Measuring { measurement: &mut measurement, system: &system, asked, is_silent };
            match deliver(measuring.coverage(tested, skipped, &mut warnings), warnings, verdict) {
                Ok(verdict) if failures.is_empty() => return Ok(verdict),
                Ok(_) => {}
                Err(failure) => {
                    // Under `--strict` the report has been written.
                    if failure.code != "strict" {
                        keep_recording(scratch, &measurement);
                    }
                    failures.insert(0, failure);
                }
            }
        }
        for failure in &failures {
            terminal::failure(failure);
            if failure.code == COMMAND_FAILED {
                exit = Exit::CommandFailed;
            }
        }
        Ok(exit)
    }
}

/// Notes the files that are read only after the tests, so that an output that would replace one is
/// refused before them.
fn note_later_inputs(measurement: &Measurement) -> Result<()> {
    let paths = measurement.tests.paths.iter().chain(&measurement.traces.paths);
    for path in paths {
        match files::expand(std::slice::from_ref(path), "") {
            // The command has yet to write what a glob is for.
            Err(failure) if failure.code != "bad-glob" => return Err(failure),
            _ => {}
        }
    }
    Ok(())
}

fn deliver(coverage: Result<Coverage>, warnings: Vec<Warning>, verdict: Verdict) -> Result<Exit> {
    let mut coverage = coverage.inspect_err(|_| terminal::findings(Level::Warning, &warnings))?;
    coverage.warnings.extend(warnings);
    coverage.warnings.sort();
    verdict.deliver(coverage)
}

/// Leaves the temporary folder if it has the recording, so that the tests need not run again.
fn keep_recording(scratch: TempDir, measurement: &Measurement) {
    let mut paths = measurement.traces.paths.iter();
    let Some(recording) = paths.find(|path| path.starts_with(scratch.path())) else { return };
    let folder = scratch.keep();
    terminal::say(&format!(
        "Kept the recording for `spancov report --traces {}`; delete {} when you are done",
        recording.display(),
        folder.display()
    ));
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

fn run_id() -> String {
    format!("{:016x}", RandomState::new().hash_one((now(), std::process::id())))
}
