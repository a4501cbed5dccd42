//! `spancov report`.

use clap::Args;
use viz::Kind;

use crate::{
    config::Config,
    failure::{Exit, Result},
    measurement::Measurement,
    options,
    verdict::Verdict,
};

#[derive(Args)]
#[command(about = "Measure which endpoints the tests reached, from their traces", after_help = EXAMPLES)]
#[command(mut_args(options::writing(&[Kind::Coverage])))]
#[command(mut_args(options::without(&["jacoco-reset", "jacoco-per-test"])))]
pub(crate) struct Report {
    #[command(flatten)]
    measurement: Measurement,
}

const EXAMPLES: &str = "\
Examples:
  spancov report --source . --traces traces.json --tests results.csv
  spancov report --source . --traces http://localhost:9200 --tests target/surefire-reports \\
      -o coverage.json -o badge=coverage.svg --fail-under 80";

impl Report {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let measurement = self.measurement.or(config);
        Verdict::prepare(&measurement.output, &measurement.gates)?.deliver(measurement.take()?)
    }
}
