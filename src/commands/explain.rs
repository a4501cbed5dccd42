//! `spancov explain`.

use std::path::PathBuf;

use clap::Args;
use model::{Coverage, Method};
use viz::{Kind, Subject};

use crate::{
    config::Config,
    failure::{Exit, Failure, Result},
    measurement::Measurement,
    output::Plan,
    stored,
};

#[derive(Args)]
#[command(about = "Say why an endpoint, a service or a test has the coverage that it has", after_help = EXAMPLES)]
pub(crate) struct Explain {
    /// The service
    #[arg(required_unless_present = "test")]
    service: Option<String>,

    /// The endpoint's method
    #[arg(requires = "path", value_parser = method)]
    method: Option<Method>,

    /// The endpoint's template, or a path that it serves
    path: Option<String>,

    /// Explain this test instead; a part of its id is enough
    #[arg(long, value_name = "ID", conflicts_with = "service")]
    test: Option<String>,

    /// Read a saved coverage, instead of measuring as `report` does
    #[arg(long, value_name = "FILE", conflicts_with_all = ["source", "traces", "tests"])]
    coverage: Option<PathBuf>,

    #[command(flatten)]
    measurement: Measurement,
}

const EXAMPLES: &str = "\
Examples:
  spancov explain orders DELETE /orders/{id} --coverage coverage.json
  spancov explain orders --source . --traces traces.json
  spancov explain --test paysByCard";

fn method(name: &str) -> Result<Method, String> {
    Method::parse(name).ok_or_else(|| "it is not an HTTP method, or ANY".to_owned())
}

impl Explain {
    pub(crate) fn run(self, mut config: Config) -> Result<Exit> {
        config.output.formats.clear();
        let measurement = self.measurement.or(config);
        let plan = Plan::new(&measurement.output, Kind::Explanation)?;
        let coverage = coverage(self.coverage, &measurement)?;
        let explanations = match (&self.service, &self.test) {
            (Some(service), _) => {
                matcher::explain_service(&coverage, service, self.method.zip(self.path.as_deref()))?
            }
            (None, test) => matcher::explain_test(&coverage, test.as_deref().unwrap_or_default())?,
        };
        plan.write(Subject::Explanations(&explanations))?;
        Ok(Exit::Done)
    }
}

fn coverage(saved: Option<PathBuf>, measurement: &Measurement) -> Result<Coverage> {
    match saved {
        Some(file) => stored::read_coverage(&file),
        None if measurement.traces.paths.is_empty() => {
            let help = "give a saved one with --coverage FILE, or the options of `spancov report`";
            Err(Failure::new("no-traces", "there is no coverage to explain", help))
        }
        None => measurement.take(),
    }
}
