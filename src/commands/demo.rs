//! `spancov demo`.

use clap::Args;
use viz::Kind;

use crate::{
    config::Config,
    failure::{Exit, Result},
    files,
    measurement::Measurement,
    options::{self, Outputs},
    terminal,
    verdict::Verdict,
};

#[derive(Args)]
#[command(about = "Report on a recording of the sample shop's Selenium suite", after_help = EXAMPLES)]
#[command(mut_args(options::writing(&[Kind::Coverage])))]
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
        let measurement = Measurement::default().or(config);
        let exit =
            Verdict::prepare(&self.output, &measurement.gates)?.deliver(measurement.take()?)?;
        terminal::say(
            "This is a sample. For your own system, run `spancov init` in its repository.",
        );
        Ok(exit)
    }
}
