//! `spancov merge`.

use std::path::PathBuf;

use clap::Args;
use viz::Kind;

use crate::{
    config::Config,
    failure::{Exit, Result},
    options::{self, Gates, Outputs},
    stored,
    verdict::Verdict,
};

#[derive(Args)]
#[command(about = "Join the coverages of sharded jobs and of separate suites", after_help = EXAMPLES)]
#[command(mut_args(options::writing(&[Kind::Coverage])))]
// Hits were counted when each file was measured.
#[command(mut_args(options::without(&["count"])))]
pub(crate) struct Merge {
    /// Files or globs of what `report -o json` wrote, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Allow different inventories, and count every endpoint of any
    #[arg(long)]
    union: bool,

    #[command(flatten)]
    output: Outputs,

    #[command(flatten)]
    gates: Gates,
}

const EXAMPLES: &str = "\
Example:
  spancov merge shard-*.json api.json -o coverage.json --fail-under 80";

impl Merge {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let gates = self.gates.or(config.gates);
        let verdict = Verdict::prepare(&self.output.or(config.output), &gates)?;
        verdict.deliver(matcher::merge(stored::read_parts(&self.files)?, self.union)?)
    }
}
