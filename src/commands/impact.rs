//! `spancov impact`.

mod changes;

use std::path::PathBuf;

use clap::Args;
use model::{Change, Coverage, TestName, Warning};
use viz::{Format, Kind, Subject};

use self::changes::Query;
use crate::{
    config::Config,
    failure::{Exit, Failure, Result},
    files,
    options::{self, Outputs, Sources},
    output::Plan,
    stored, terminal, verdict,
};

#[derive(Args)]
#[command(
    about = "Choose the tests that a change may break, and show changed endpoints without a test",
    after_help = "Examples:\n  spancov impact coverage.json --base origin/main\n  \
                  mvn verify $(spancov impact coverage.json --base origin/main -o maven)"
)]
#[command(mut_args(options::writing(&[Kind::Impact])))]
#[command(mut_args(options::without(&["inventory"])))]
pub(crate) struct Impact {
    /// A file that `report -o json` wrote, ideally on the base
    #[arg(value_name = "COVERAGE")]
    coverage: PathBuf,

    /// The branch or commit that the change starts from; the working tree is where it ends
    #[arg(long, value_name = "REF")]
    base: String,

    /// Files whose changes do not matter, as a Git pattern from the top of the repository
    #[arg(long = "ignore", value_name = "PATTERN")]
    ignored: Vec<String>,

    /// Choose only among the tests of this suite
    #[arg(long, value_name = "LABEL")]
    suite: Option<String>,

    /// Exit with 2 on any warning
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    allow: options::Allowed,

    #[command(flatten)]
    sources: Sources,

    #[command(flatten)]
    output: Outputs,
}

impl Impact {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let output = self.output.or_options_of(config.output);
        let plan = Plan::new(&output, Kind::Impact)?;
        let coverage = stored::read_coverage(&self.coverage)?;
        let mut sources = self.sources.or(config.sources);
        if sources.paths.is_empty() {
            sources.paths.push(".".into());
        }
        let roots = files::expand(&sources.paths, "--source")?;
        let written = output.formats.iter().filter_map(|one| one.file.as_ref());
        let own_files = written.chain([&self.coverage]).filter_map(|file| file.canonicalize().ok());
        let (base, ignored) = (&self.base, &self.ignored);
        let query = Query { base, ignored, own_files: own_files.collect(), coverage: &coverage };
        let found = query.changes(&roots)?;

        let (now, placed) = analyzer::place(&roots, &sources.scan_options(), &found.files)?;
        let placed =
            placed.into_iter().zip(found.earlier).map(|(one, earlier)| Change { earlier, ..one });
        let mut changes: Vec<_> = placed.chain(found.settled).collect();
        changes.sort_by(|a, b| (a.earlier, &a.file).cmp(&(b.earlier, &b.file)));
        let mut impact = model::Impact {
            base: found.base,
            warnings: [found.warnings, coverage.warnings.clone()].concat(),
            notices: found.notices,
            ..matcher::impact(&coverage, &now, changes, found.test_files.into_iter().collect())
        };
        let is_gone =
            |id: &str| found.deleted_tests.iter().any(|file| TestName::parse(id).is_in(file));
        impact.tests.retain(|test| !is_gone(&test.id));
        if let Some(label) = &self.suite {
            keep_suite(&mut impact, &coverage, label)?;
        }
        let formats = || output.formats.iter().map(|one| one.format);
        let unfit = formats().filter(|format| viz::cannot_filter(&impact, *format));
        let unfit: Vec<_> = unfit.map(unfit_ids).collect();
        impact.warnings.extend(unfit);

        plan.write(Subject::Impact(&impact))?;
        if output.formats.iter().any(|one| one.file.is_none() && one.format != Format::Text) {
            explain(&impact);
        }
        let allowed = verdict::allowed(self.allow, config.gates.allow, &impact.warnings);
        if self.strict || config.gates.strict {
            verdict::refuse_warnings(&impact.warnings, &allowed)?;
        }
        Ok(Exit::Done)
    }
}

fn keep_suite(impact: &mut model::Impact, coverage: &Coverage, label: &str) -> Result<()> {
    let is_own = |suite: &Option<String>| suite.as_deref() == Some(label);
    impact.tests.retain(|test| is_own(&test.suite));
    impact.total_tests = coverage.tests.iter().filter(|test| is_own(&test.suite)).count();
    if impact.total_tests == 0 {
        let message = format!("the coverage has no test of a suite `{label}`");
        return Err(Failure::new("unknown-suite", message, "give a label of `report --suite`"));
    }
    Ok(())
}

fn unfit_ids(runner: Format) -> Warning {
    Warning::new(
        "unfit-test-ids",
        format!(
            "{} cannot name every chosen test, so the filter is empty and all run",
            runner.name()
        ),
        "choose that runner's tests with --suite, or have its reports name classes and methods",
    )
}

/// A script takes standard output, so the reasons to run more go to standard error.
fn explain(impact: &model::Impact) {
    let wide = impact.changes.iter().filter(|one| one.everything || !one.services.is_empty());
    for change in wide {
        let extent =
            if change.everything { "the system".into() } else { change.services.join(", ") };
        let Change { file, reason, .. } = change;
        terminal::say(&format!(
            "{} selects every test of {}: {}",
            file.escape_debug(),
            extent.escape_debug(),
            reason.escape_debug()
        ));
    }
    terminal::say_styled(&viz::impact_summary(impact));
}
