//! `spancov render`.

use std::path::PathBuf;

use clap::Args;
use viz::{Kind, Subject};

use crate::{
    config::Config,
    failure::{Exit, Result},
    options::Outputs,
    output::Plan,
    stored::Stored,
};

#[derive(Args)]
#[command(about = "Write any format from a saved coverage or inventory", after_help = EXAMPLES)]
pub(crate) struct Render {
    /// A file that `-o json` wrote
    file: PathBuf,

    #[command(flatten)]
    output: Outputs,
}

const EXAMPLES: &str = "\
Example:
  spancov render coverage.json -o report.html -o badge=coverage.svg";

impl Render {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let output = self.output.or_options_of(config.output);
        match Stored::read(&self.file)? {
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
