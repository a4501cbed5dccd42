//! `spancov report`.

use clap::Args;
use viz::Kind;

use crate::{
    args,
    config::Config,
    failure::{Exit, Result},
    gate_plan::GatePlan,
    pipeline,
    settings::Settings,
};

#[derive(Args)]
#[command(about = "Measure which endpoints the tests reached, from their traces", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Coverage])))]
#[command(mut_args(args::without(&["jacoco-reset", "jacoco-per-test"])))]
pub(crate) struct Report {
    #[command(flatten)]
    measuring: args::Measuring,
}

const EXAMPLES: &str = "\
Examples:
  spancov report --source . --traces traces.json --tests results.csv
  spancov report --source . --traces http://localhost:9200 --tests target/surefire-reports \\
      -o coverage.json -o badge=coverage.svg --fail-under 80";

impl Report {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let settings = Settings::resolve(self.measuring, config)?;
        GatePlan::prepare(&settings.output, &settings.gates)?.deliver(pipeline::report(&settings)?)
    }
}
