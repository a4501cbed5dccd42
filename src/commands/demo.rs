//! `spancov demo`.

use clap::Args;
use viz::Kind;

use crate::{
    args::{self, Outputs},
    config::Config,
    failure::{Exit, Result},
    files,
    gate_plan::GatePlan,
    pipeline,
    settings::Settings,
    terminal,
};

#[derive(Args)]
#[command(about = "Report on a recording of the sample shop's Selenium suite", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Coverage])))]
pub(crate) struct Demo {
    #[command(flatten)]
    output: Outputs,
}

const EXAMPLES: &str = "\
Examples:
  spancov demo
  spancov demo -o report.html";

const CONFIG: &str = "
sources.inventories = 'inventory.json'
traces.paths = 'traces.jsonl'
tests.paths = 'tests.jsonl'";

const FILES: [(&str, &str); 4] = [
    ("spancov.toml", CONFIG),
    ("inventory.json", include_str!("../../testdata/shop/recording/inventory.json")),
    ("traces.jsonl", include_str!("../../testdata/shop/recording/traces.jsonl")),
    ("tests.jsonl", include_str!("../../testdata/shop/recording/tests.jsonl")),
];

impl Demo {
    /// The recording goes through files, so that the demo takes the same path as any report.
    pub(crate) fn run(self) -> Result<Exit> {
        let folder = files::scratch()?;
        for (name, text) in FILES {
            files::write_atomically(&folder.path().join(name), |out| {
                out.write_all(text.as_bytes())
            })?;
        }
        let config = Config::load(Some(&folder.path().join("spancov.toml")))?;
        let settings = Settings::resolve(crate::args::Measuring::default(), config)?;
        let exit = GatePlan::prepare(&self.output, &settings.gates)?
            .deliver(pipeline::report(&settings)?)?;
        terminal::say(
            "This is a sample. For your own system, run `spancov init` in its repository.",
        );
        Ok(exit)
    }
}
