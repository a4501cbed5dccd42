//! `spancov run`.

mod execution;
mod measuring;
pub(super) mod reports;

use std::{
    ffi::OsString,
    hash::{BuildHasher, RandomState},
};

use clap::Args;
use harness::{Environment, Signals};
use model::{Coverage, Slug, Warning};
use tempfile::TempDir;
use viz::{Kind, Level};

use self::{
    execution::{Executed, Execution},
    measuring::Measuring,
};
use crate::{
    args::{self, Collecting, Running},
    config::Config,
    failure::{Exit, Result},
    files,
    gate_plan::GatePlan,
    lines::LineMeasurement,
    phases::Phase,
    pipeline,
    settings::Settings,
    terminal,
    trace_receiver::{self, TraceReceiver, now},
};

#[derive(Args)]
#[command(about = "Run the tests, receive their traces, and report", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Coverage])))]
pub(crate) struct Run {
    #[command(flatten)]
    measuring: args::Measuring,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    collecting: Collecting,

    /// The command that runs the tests [default: the phases in spancov.toml]
    #[arg(last = true, value_name = "COMMAND", help_heading = "Arguments")]
    command: Vec<OsString>,
}

const EXAMPLES: &str = "\
With no --source or --inventory, and none in spancov.toml, the working folder is scanned.
Here --baseline also takes a length, such as 30s: the time to listen before the command starts.
Exit status 3 means that the command failed.

Examples:
  spancov run -- mvn verify
  spancov run --source . --listen 0.0.0.0 --out traces.jsonl -o report.html -- npx playwright test
  spancov run --source . --traces http://localhost:9200 -- ./gradlew test";

impl Run {
    pub(crate) fn run(self, mut config: Config) -> Result<Exit> {
        // The config's trace files are of earlier runs, and for `report`.
        config.traces.keep_live_sources();
        let flag = trace_receiver::collector_flag(&self.collecting, &self.running);
        let collecting = self.collecting.or(std::mem::take(&mut config.collector));
        let running = self.running.or(std::mem::take(&mut config.run));
        let phases = Phase::list(self.command, &running.phases)?;
        let mut settings = Settings::resolve(self.measuring, config)?;
        if settings.sources.is_empty() && !settings.reference_inventory {
            settings.sources.paths.push(".".into());
        }
        trace_receiver::refuse_idle_collector(flag, &settings.traces)?;
        let gate_plan = GatePlan::prepare(&settings.output, &settings.gates)?;
        note_later_inputs(&settings)?;
        let system = pipeline::system(&settings)?;
        let inventory = system.inventory();
        // Each phase gets a line_measurement of its own. This one only checks the options.
        LineMeasurement::prepare(&settings.lines, &settings.sources, inventory)?;

        let scratch = files::scratch()?;
        let declared = trace_receiver::declared(inventory, &settings.setup);
        let headers = declared.headers();
        let Settings { traces, traffic, .. } = &settings;
        let receiver = TraceReceiver::open(
            Some(declared),
            traces,
            traffic,
            &collecting,
            &running,
            scratch.path(),
        )?;
        let mut environment = Environment::new(&receiver.addresses());
        environment.capture_headers(&headers);
        terminal::findings(Level::Notice, &std::mem::take(&mut environment.notices));
        let execution = Execution {
            run_id: traffic.run_id.clone().unwrap_or_else(run_id),
            settings: &settings,
            inventory,
            receiver: &receiver,
            environment,
            signals: Signals::catch()?,
            idle: None,
            adds_jvm_agent: !running.no_jvm_agent,
            scratch: scratch.path(),
        };
        let Executed { tested, skipped, mut failures, idle } = execution.run_all(&phases);
        let mut warnings = Vec::new();
        let traces = receiver.close(&settings.traces, &running, &mut warnings);

        let mut exit = Exit::BadInput;
        if !tested.is_empty() {
            let measuring =
                Measuring { settings: &settings, system: &system, traces: &traces, idle };
            match deliver(measuring.coverage(tested, skipped, &mut warnings), warnings, gate_plan) {
                Ok(gate_plan) if failures.is_empty() => return Ok(gate_plan),
                Ok(_) => {}
                Err(failure) => {
                    // Under `--strict` the report has been written.
                    if failure.code != Slug::Strict {
                        keep_recording(scratch, &traces);
                    }
                    failures.insert(0, failure);
                }
            }
        }
        for failure in &failures {
            terminal::failure(failure);
            if failure.code == Slug::CommandFailed {
                exit = Exit::CommandFailed;
            }
        }
        Ok(exit)
    }
}

/// Notes the files that are read only after the tests, so that an output that would replace one is
/// refused before them.
fn note_later_inputs(settings: &Settings) -> Result<()> {
    let paths = settings.tests.paths.iter().chain(&settings.traces.paths);
    for path in paths {
        match files::expand(std::slice::from_ref(path), "") {
            // The command has yet to write what a glob is for.
            Err(failure) if failure.code != Slug::BadGlob => return Err(failure),
            _ => {}
        }
    }
    Ok(())
}

fn deliver(
    coverage: Result<Coverage>,
    warnings: Vec<Warning>,
    gate_plan: GatePlan,
) -> Result<Exit> {
    let mut coverage = coverage.inspect_err(|_| terminal::findings(Level::Warning, &warnings))?;
    coverage.warnings.extend(warnings);
    coverage.warnings.sort();
    gate_plan.deliver(coverage)
}

/// Leaves the temporary folder if it has the recording, so that the tests need not run again.
fn keep_recording(scratch: TempDir, traces: &[std::path::PathBuf]) {
    let mut paths = traces.iter();
    let Some(recording) = paths.find(|path| path.starts_with(scratch.path())) else { return };
    let folder = scratch.keep();
    terminal::say(&format!(
        "Kept the recording for `spancov report --traces {}`; delete {} when you are done",
        recording.display(),
        folder.display()
    ));
}

fn run_id() -> String {
    format!("{:016x}", RandomState::new().hash_one((now(), std::process::id())))
}
