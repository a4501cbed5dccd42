//! `spancov faults`.

mod command;
mod effects;
mod proxies;
mod run;
mod trials;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use harness::Signals;
use model::Slug;
use viz::{Kind, Subject};

use self::proxies::Proxies;
use crate::{
    args::{self, Injecting, Outputs},
    config::Config,
    failure::{Exit, Failure, Result},
    output::Plan,
    stored,
};

#[derive(Args)]
#[command(
    about = "List the calls between services that no test has seen fail, or make them fail",
    after_help = EXAMPLES,
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true
)]
#[command(mut_args(args::writing(&[Kind::Faults])))]
pub(crate) struct Faults {
    #[command(subcommand)]
    action: Option<Action>,

    /// A file that `report -o json` wrote
    file: Option<PathBuf>,

    /// Take in the calls that a gateway forwards
    #[arg(long)]
    with_gateways: bool,

    #[command(flatten)]
    output: Outputs,
}

#[derive(Subcommand)]
enum Action {
    Run(Box<run::FaultsRun>),
    /// Run the proxies without any fault until Ctrl-C, for services that are set to call them
    #[command(after_help = PROXY_EXAMPLE)]
    #[command(mut_args(args::without(&["fault", "fail-on-unnoticed"])))]
    Proxy(Injecting),
}

const EXAMPLES: &str = "\
Examples:
  spancov faults coverage.json
  spancov faults run coverage.json --upstream stock=9082=http://localhost:8082 -- mvn test {maven}";

const PROXY_EXAMPLE: &str = "\
Example:
  spancov faults proxy --upstream stock=9082=http://localhost:8082";

impl Faults {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        match (self.action, self.file) {
            (Some(Action::Run(run)), _) => run.run(config),
            (Some(Action::Proxy(injecting)), _) => {
                let mut signals = Signals::catch()?;
                let _proxies = Proxies::start(&injecting.or(config.faults))?;
                signals.wait_until(|| false);
                Ok(Exit::Done)
            }
            (None, Some(file)) => {
                let plan = Plan::new(&self.output.or_options_of(config.output), Kind::Faults)?;
                let coverage = stored::read_coverage(&file)?;
                plan.write(Subject::Faults(&insights::unfailed_calls(
                    &coverage,
                    self.with_gateways,
                )))?;
                Ok(Exit::Done)
            }
            (None, None) => Err(Failure::new(
                Slug::BadUsage,
                "no coverage is named",
                "give a file that `spancov report -o json` wrote",
            )),
        }
    }
}
