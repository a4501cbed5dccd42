//! `spancov render`.

use std::path::PathBuf;

use clap::Args;
use viz::{Kind, Subject};

use crate::{
    args::{self, Outputs},
    config::Config,
    failure::{Exit, Result},
    files,
    output::Plan,
    stored::{self, Stored},
};

#[derive(Args)]
#[command(about = "Write any format from a saved coverage or inventory", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Inventory, Kind::Coverage, Kind::Trend])))]
pub(crate) struct Render {
    /// A file that `-o json` wrote. Several coverages give their trend
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: Outputs,
}

const EXAMPLES: &str = "\
Examples:
  spancov render coverage.json -o report.html -o badge=coverage.svg
  spancov render nightly/*.json -o trend.html";

impl Render {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let output = self.output.or_options_of(config.output);
        let [file] = &files::expand(&self.files, "FILE")?[..] else {
            let plan = Plan::new(&output, Kind::Trend)?;
            plan.write(Subject::Trend(&insights::trend(&stored::read_parts(&self.files)?)))?;
            return Ok(Exit::Done);
        };
        match Stored::read(file)? {
            Stored::Inventory(inventory) => {
                Plan::new(&output, Kind::Inventory)?.write(Subject::Inventory(&inventory))?;
            }
            Stored::Coverage(coverage) => {
                Plan::new(&output, Kind::Coverage)?.write(Subject::Coverage(&coverage))?;
            }
        }
        Ok(Exit::Done)
    }
}
