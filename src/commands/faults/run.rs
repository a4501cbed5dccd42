//! `spancov faults run`.

use std::{ffi::OsString, path::PathBuf};

use clap::Args;
use harness::Signals;
use model::{Coverage, Faults, Inventory, Slug, TimeRange, TrialOutcome, Warning};
use viz::{Kind, Subject};

use super::{
    Proxies,
    command::Template,
    effects::{LineRecorder, StatusRecorder},
    trials::TrialRunner,
};
use crate::{
    args::{self, Allowed, Collecting, Injecting, Jacoco, Of, Outputs, Running, Traces},
    config::Config,
    failure::{Exit, Failure, Result},
    files,
    gate_plan::{self, Outcome},
    lines::{Meter, known_service},
    output::Plan,
    stored, terminal, trace_receiver,
};

#[derive(Args)]
#[command(about = "Run the quickest test of each call with that one call failing", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Faults])))]
#[command(mut_args(args::without(&["jacoco-xml", "jacoco-reset", "jacoco-per-test"])))]
pub(super) struct FaultsRun {
    /// A file that `report -o json` wrote
    file: PathBuf,

    /// Take in the calls that a gateway forwards
    #[arg(long)]
    with_gateways: bool,

    #[command(flatten)]
    injecting: Injecting,
    #[command(flatten)]
    allow: Allowed,
    #[command(flatten)]
    jacoco: Jacoco,
    #[command(flatten)]
    traces: Traces,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    collecting: Collecting,
    #[command(flatten)]
    output: Outputs,

    /// The command that runs one test
    #[arg(last = true, required = true, value_name = "COMMAND", help_heading = "Arguments")]
    command: Vec<OsString>,
}

const EXAMPLES: &str = "\
In the command, {test} and $SPANCOV_TEST are the test's id, and {maven}, {gradle}, {cucumber},
{pytest} and {playwright} are that runner's arguments for it. A test notices a fault by a status
other than 0.

Examples:
  spancov faults run coverage.json --upstream stock=9082=http://localhost:8082 -- mvn test {maven}
  spancov faults run coverage.json --upstream orders:payments=9084=http://localhost:8084 \\
      --fault status=500 --fault field=state=lost -- pytest {pytest}";

impl FaultsRun {
    pub(super) fn run(self, config: Config) -> Result<Exit> {
        let setup = config.setup();
        let plan = Plan::new(&self.output.or_options_of(config.output), Kind::Faults)?;
        let template = Template::new(self.command)?;
        let injecting = self.injecting.or(config.faults);
        let coverage = stored::read_coverage(&self.file)?;
        let inventory = inventory_of(&coverage);
        for (from, to) in injecting.upstreams.iter().map(Of::ends) {
            for name in from.into_iter().chain([to]) {
                known_service(name, &inventory, "--upstream")?;
            }
        }
        let meter = Meter::prepare(&self.jacoco.or(config.lines), &config.sources, &inventory)?;
        let mut faults = insights::unfailed_calls(&coverage, self.with_gateways);
        if let Some(file) = self.traces.paths.iter().find(|path| !files::is_url(path)) {
            let message = format!("--traces {} holds an earlier run", file.display());
            return Err(Failure::new(
                Slug::BadUsage,
                message,
                "give a store's URL, or leave it out",
            ));
        }
        let flag = trace_receiver::collector_flag(&self.collecting, &self.running);
        let (traces, running) = (self.traces.or(config.traces), self.running.or(config.run));
        trace_receiver::refuse_idle_collector(flag, &traces)?;

        let mut signals = Signals::catch()?;
        let statuses = StatusRecorder::start(
            traces,
            config.traffic,
            &self.collecting.or(config.collector),
            &running,
        )?;
        let proxies = Proxies::start(&injecting)?;
        let mut runner = TrialRunner::new(
            &coverage,
            &template,
            &mut signals,
            statuses.environment(),
            LineRecorder::start(meter),
        );
        let is_finished = runner.try_all(&mut faults, &proxies, &injecting.faults())?;
        let (mut runs, lines) = runner.close();
        for TimeRange { start, end } in runs.iter_mut().map(|run| &mut run.range) {
            [*start, *end] = [*start, *end].map(|time| config.tests.on_services_clock(time));
        }

        let system = matcher::System::new(inventory, &setup);
        statuses.add_to_trials(&system, &running, &mut signals, &runs, &coverage, &mut faults);
        faults.warnings.extend(proxies.warnings());
        drop((proxies, signals));
        lines.add_to_trials(&runs, &coverage, &mut faults)?;
        plan.write(Subject::Faults(&faults))?;
        if !is_finished {
            let help = "the report holds the trials that had ended";
            terminal::failure(&Failure::new(Slug::Interrupted, "the run was interrupted", help));
            return Ok(Exit::CommandFailed);
        }
        let allowed = gate_plan::allowed(self.allow, config.gates.allow, &faults.warnings);
        check_gate(&faults, injecting.fail_on_unnoticed, &allowed)
    }
}

fn inventory_of(coverage: &Coverage) -> Inventory {
    Inventory {
        services: coverage.services.iter().map(|service| service.service.clone()).collect(),
        endpoints: coverage.all_endpoints().cloned().collect(),
        ..Inventory::default()
    }
}

fn check_gate(faults: &Faults, fail_on_unnoticed: bool, allowed: &Allowed) -> Result<Exit> {
    let count = |outcome| faults.trials().filter(|(_, trial)| trial.outcome == outcome).count();
    let unnoticed = count(TrialOutcome::Unnoticed);
    if !faults.calls.is_empty() && unnoticed + count(TrialOutcome::Noticed) == 0 {
        let help = "point the calling service at the proxy's port, and check that its test passes without a fault";
        return Err(Failure::new(
            Slug::NoFaultFired,
            "no request of a test met a fault, so the trials show nothing",
            help,
        ));
    }
    if !fail_on_unnoticed {
        return Ok(Exit::Done);
    }
    let failed = (unnoticed > 0).then(|| {
        let message = format!("faults that no test noticed: {unnoticed}");
        Warning::new(Slug::UnnoticedFaults, message, "these tests passed while a dependency was failing; add an assertion on the data that it provides")
    });
    Ok(Outcome::of_gates(Vec::from_iter(failed), &faults.warnings, allowed).announce())
}
