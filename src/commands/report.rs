//! `spancov report`.

use clap::Args;
use viz::{Kind, Subject};

use crate::{
    config::Config,
    failure::{Exit, Result},
    measurement::Measurement,
    output::Plan,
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
        let plan = Plan::new(&measurement.output, Kind::Coverage)?;
        let range = measurement.tests.range()?;
        let system = measurement.system()?;
        let tests = measurement.tests.read()?;
        let coverage = measurement.measure(&system, tests.as_ref(), range)?;
        plan.write(Subject::Coverage(&coverage))?;
        measurement.gates.judge(&coverage)
    }
}
