//! `spancov explain`.

use std::path::PathBuf;

use clap::{Arg, Args};
use model::{Address, Coverage};
use viz::{Kind, Subject};

use crate::{
    config::Config,
    failure::{Exit, Failure, Result},
    measurement::Measurement,
    options,
    output::Plan,
    stored,
};

#[derive(Args)]
#[command(about = "Say why an endpoint, a service or a test has the coverage that it has", after_help = EXAMPLES)]
#[command(mut_args(options::writing(&[Kind::Explanation])))]
#[command(mut_args(options::without(&["jacoco-reset", "jacoco-per-test"])))]
#[command(mut_args(fitted))]
pub(crate) struct Explain {
    /// The service
    #[arg(required_unless_present = "test")]
    service: Option<String>,

    /// The endpoint's method
    #[arg(requires = "path", value_parser = Address::method_named)]
    method: Option<&'static str>,

    /// The endpoint's template, or a path that it serves
    path: Option<String>,

    /// Explain this test instead; a part of its id is enough
    #[arg(long, value_name = "ID", conflicts_with = "service")]
    test: Option<String>,

    /// Read a saved coverage, instead of measuring as `report` does
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,

    #[command(flatten)]
    measurement: Measurement,
}

const EXAMPLES: &str = "\
Examples:
  spancov explain orders GET /orders/{id}/invoice --coverage coverage.json
  spancov explain orders --source . --traces traces.json
  spancov explain --test paysByCard";

/// It judges no gate, and nothing about a saved coverage can be measured otherwise.
fn fitted(arg: Arg) -> Arg {
    match arg.get_help_heading() {
        None | Some("Output") => arg,
        Some("Gates") if arg.get_long() != Some("count") => arg.hide(true),
        Some(_) => arg.conflicts_with("coverage"),
    }
}

impl Explain {
    pub(crate) fn run(self, mut config: Config) -> Result<Exit> {
        config.output.formats.clear();
        let measurement = self.measurement.or(config);
        let plan = Plan::new(&measurement.output, Kind::Explanation)?;
        let coverage = coverage(self.coverage, &measurement)?;
        let explanations = match (&self.service, &self.test) {
            (Some(service), _) => insights::explain_service(
                &coverage,
                service,
                self.method.zip(self.path.as_deref()),
            )?,
            (None, test) => insights::explain_test(&coverage, test.as_deref().unwrap_or_default())?,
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
