//! `spancov diff`.

use std::path::PathBuf;

use clap::Args;
use viz::{Kind, Subject};

use crate::{
    args::{self, Allowed, Outputs},
    config::Config,
    failure::{Exit, Result},
    gate_plan::{self, Outcome},
    output::Plan,
    stored::Stored,
};

#[derive(Args)]
#[command(about = "Show the endpoints newly covered, newly uncovered, added and removed", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Diff])))]
pub(crate) struct Diff {
    /// The earlier saved coverage or inventory
    old: PathBuf,

    /// The later one
    new: PathBuf,

    /// Exit with 1 if the suite's coverage fell
    #[arg(long)]
    no_drop: bool,

    /// Exit with 1 if an added endpoint is not covered
    #[arg(long)]
    no_new_gaps: bool,

    #[command(flatten)]
    allow: Allowed,

    #[command(flatten)]
    output: Outputs,
}

const EXAMPLES: &str = "\
Examples:
  spancov diff main.json branch.json -o markdown=comment.md --no-drop
  spancov scan -o new.json && spancov diff main.json new.json";

impl Diff {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let plan = Plan::new(&self.output.or_options_of(config.output), Kind::Diff)?;
        let (old, new) = (Stored::read(&self.old)?, Stored::read(&self.new)?);
        let diff = insights::diff(old.side(), new.side());
        plan.write(Subject::Diff(&diff))?;
        let allowed = gate_plan::allowed(self.allow, config.gates.allow, &diff.warnings);
        if !self.no_drop && !self.no_new_gaps {
            return Ok(Exit::Done);
        }
        let failed = gate_plan::against_base(&diff, self.no_drop, self.no_new_gaps)?;
        Ok(Outcome::of_gates(failed, &new.side().warnings(), &allowed).announce())
    }
}
