//! `spancov report`.

use clap::Args;

use crate::{
    config::Config,
    failure::{Exit, Result},
    measurement::Measurement,
    verdict::Verdict,
};

#[derive(Args)]
#[command(about = "Measure which endpoints the tests reached, from their traces", after_help = EXAMPLES)]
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
