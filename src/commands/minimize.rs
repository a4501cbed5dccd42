//! `spancov minimize`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use model::{Cost, Slug};
use viz::{Format, Kind, Subject};

use super::impact::{execution::Execution, filters};
use crate::{
    args::{self, Outputs, values::Length},
    config::Config,
    failure::{Exit, Failure, Result},
    output::Plan,
    stored, terminal,
};

#[derive(Args)]
#[command(about = "Name the smallest or quickest set of tests that keeps the coverage", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Selection])))]
#[command(mut_args(args::without(&["full"])))]
pub(crate) struct Minimize {
    /// A file that `report -o json` wrote
    file: PathBuf,

    /// What to keep low
    #[arg(long, value_name = "COST", default_value = "count")]
    by: By,

    /// Name all tests instead, in the order that reaches coverage soonest
    #[arg(long)]
    order: bool,

    /// How long to search for a set that is proved best
    #[arg(long, value_name = "LENGTH", default_value = "1s", conflicts_with = "order")]
    time_limit: Length,

    #[command(flatten)]
    output: Outputs,

    #[command(flatten)]
    execution: Execution,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    /// The number of tests
    Count,
    /// Their total duration
    Time,
}

const EXAMPLES: &str = "\
Equal coverage does not mean equal assertions: use the set as a smoke suite, and keep the rest.

Examples:
  spancov minimize coverage.json --by time > smoke-tests.txt
  spancov minimize coverage.json -- mvn verify
  spancov minimize coverage.json --order";

impl Minimize {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let output = self.output.or_options_of(config.output);
        let plan = Plan::new(&output, Kind::Selection)?;
        let formats = output.formats.iter().map(|destination| destination.format);
        let formats: Vec<_> = formats.chain(self.execution.runner()?).collect();
        if self.order && formats.iter().any(|format| Format::RUNNERS.contains(format)) {
            let message = "a runner's filter cannot give the tests an order";
            return Err(Failure::new(Slug::BadUsage, message, "leave out --order, or use -o text"));
        }
        let coverage = stored::read_coverage(&self.file)?;
        let by = match self.by {
            By::Count => Cost::Count,
            By::Time => Cost::Time,
        };
        let mut selection = if self.order {
            insights::prioritize(&coverage, by)?
        } else {
            insights::minimize(&coverage, by, self.time_limit.0)?
        };
        selection.warnings.extend(filters::prepare(&mut selection.filter, formats)?);
        plan.write(Subject::Selection(&selection))?;
        terminal::say(&viz::selection_account(&selection));
        let chosen = selection.tests.iter().map(|test| &coverage.tests[test.position]);
        self.execution.run(
            &selection.filter,
            &coverage,
            &chosen.collect::<Vec<_>>(),
            config.tests,
            &config.run,
        )
    }
}
