//! `spancov scan`.

use std::path::PathBuf;

use clap::Args;
use viz::{Kind, Subject};

use crate::{
    args::{self, Outputs, Sources},
    config::Config,
    failure::{Exit, Result},
    gate_plan,
    output::Plan,
};

#[derive(Args)]
#[command(
    about = "List the services and endpoints that the sources declare",
    after_help = "Examples:\n  spancov scan\n  spancov scan services/ libraries/ -o inventory.json"
)]
#[command(mut_args(args::writing(&[Kind::Inventory])))]
pub(crate) struct Scan {
    /// A folder of sources [default: those of spancov.toml, else the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,

    /// Exit with 2 on any warning, or on a way in that is not read
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    allow: args::Allowed,

    #[command(flatten)]
    sources: Sources,

    #[command(flatten)]
    output: Outputs,
}

impl Scan {
    pub(crate) fn run(mut self, config: Config) -> Result<Exit> {
        let setup = config.setup();
        let plan = Plan::new(&self.output.or_options_of(config.output), Kind::Inventory)?;
        self.sources.paths.extend(self.folders);
        let mut sources = self.sources.or(config.sources);
        if sources.is_empty() {
            sources.paths.push(".".into());
        }
        let mut inventory = sources.read()?;
        setup.link_calls(&mut inventory);
        sources.narrowing().apply(&mut inventory);
        model::fill_in_biases(&mut inventory.warnings);
        plan.write(Subject::Inventory(&inventory))?;
        let warnings = insights::Side::Inventory(&inventory).warnings();
        let allowed = gate_plan::allowed(self.allow, config.gates.allow, &warnings);
        if self.strict || config.gates.strict {
            gate_plan::refuse_warnings(&warnings, &allowed)?;
        }
        Ok(Exit::Done)
    }
}
