//! `spancov explain`.

use std::path::PathBuf;

use clap::{Arg, Args};
use model::{Coverage, Reason, Slug};
use viz::{Kind, Subject};

use crate::{
    args,
    config::Config,
    failure::{Exit, Failure, Result},
    output::{self, Plan},
    pipeline,
    settings::Settings,
    stored,
};

#[derive(Args)]
#[command(about = "Say why an endpoint, a service or a test has its coverage, or what a message means", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Explanation])))]
#[command(mut_args(args::without(&["jacoco-reset", "jacoco-per-test"])))]
#[command(mut_args(fitted))]
pub(crate) struct Explain {
    /// What to explain: a service, a path, SERVICE METHOD PATH, or the slug of a message
    ///
    /// A part of a service's name is enough. A path may be an endpoint's template or a concrete
    /// path that it serves.
    #[arg(value_name = "TOPIC", required_unless_present = "test", num_args = 1..=3)]
    words: Vec<String>,

    /// Explain this test instead; a part of its id is enough
    #[arg(long, value_name = "ID", conflicts_with = "words")]
    test: Option<String>,

    /// Read a saved coverage, instead of measuring as `report` does
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,

    #[command(flatten)]
    measuring: args::Measuring,
}

const EXAMPLES: &str = "\
Examples:
  spancov explain orders GET /orders/{id}/invoice --coverage coverage.json
  spancov explain orders --source . --traces traces.json
  spancov explain /orders/42/invoice --coverage coverage.json
  spancov explain --test paysByCard
  spancov explain unknown-service";

/// It checks no gate, and nothing about a saved coverage can be measured otherwise.
fn fitted(arg: Arg) -> Arg {
    match arg.get_help_heading() {
        None | Some("Output") => arg,
        Some("Gates") if arg.get_long() != Some("count") => arg.hide(true),
        Some(_) => arg.conflicts_with("coverage"),
    }
}

impl Explain {
    pub(crate) fn run(self, mut config: Config) -> Result<Exit> {
        let words: Vec<_> = self.words.iter().map(String::as_str).collect();
        // With a saved coverage, a service that has the name of a message can still be asked about.
        if let ([word], None) = (&words[..], &self.coverage)
            && let Some(entry) = catalogue_entry(word)
        {
            output::print(false, |out| out.write_all(entry.as_bytes()))?;
            return Ok(Exit::Done);
        }
        config.output.formats.clear();
        let settings = Settings::resolve(self.measuring, config)?;
        let plan = Plan::new(&settings.output, Kind::Explanation)?;
        let coverage = coverage(self.coverage, &settings)?;
        let explanations = match &self.test {
            Some(test) => insights::explain_test(&coverage, test)?,
            None => insights::explain(&coverage, &words)?,
        };
        plan.write(Subject::Explanations(&explanations))?;
        Ok(Exit::Done)
    }
}

/// What the catalogue says of a message, or of a reason for which spans are set aside.
fn catalogue_entry(word: &str) -> Option<String> {
    // People paste the start of a message, as in `warning[no-hits]:`.
    let slug = word.split(['[', ']']).nth(1).unwrap_or(word);
    if let Some(entry) = Slug::parse(slug).map(Slug::entry) {
        return Some(format!("{slug} ({})\n\n{}\n", entry.severity, entry.explanation));
    }
    let meaning = Reason::meaning(slug)?;
    Some(format!("{slug} (a reason for which a span is not counted)\n\nThe span: {meaning}.\n"))
}

fn coverage(saved: Option<PathBuf>, settings: &Settings) -> Result<Coverage> {
    match saved {
        Some(file) => stored::read_coverage(&file),
        None if settings.traces.paths.is_empty() => {
            let help = "give a saved one with --coverage FILE, or the options of `spancov report`; \
                        to ask about a message, check the spelling of its slug";
            Err(Failure::new(Slug::NoTraces, "there is no coverage to explain", help))
        }
        None => pipeline::report(settings),
    }
}
