//! `spancov impact`.

mod changes;
pub(super) mod execution;
pub(super) mod filters;

use std::{collections::BTreeSet, path::PathBuf};

use clap::Args;
use model::{Change, Coverage, Slug, TestCoverage};
use viz::{Format, Kind, Subject};

use self::{changes::Query, execution::Execution};
use crate::{
    args::{self, Outputs, Sources},
    config::Config,
    failure::{Exit, Failure, Result},
    files, gate_plan,
    output::Plan,
    stored, terminal,
};

#[derive(Args)]
#[command(
    about = "Choose the tests that a change may break, and show changed endpoints without a test",
    after_help = "Examples:\n  spancov impact coverage.json --base origin/main\n  \
                  spancov impact coverage.json --base origin/main -- mvn verify\n  \
                  mvn verify $(spancov impact coverage.json --base origin/main -o maven)"
)]
#[command(mut_args(args::writing(&[Kind::Impact])))]
#[command(mut_args(args::without(&["inventory"])))]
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
    allow: args::Allowed,

    #[command(flatten)]
    sources: Sources,

    #[command(flatten)]
    output: Outputs,

    #[command(flatten)]
    execution: Execution,
}

impl Impact {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let output = self.output.or_options_of(config.output);
        let plan = Plan::new(&output, Kind::Impact)?;
        let coverage = stored::read_coverage(&self.coverage)?;
        let runner = self.execution.runner()?;
        let suite = self.suite.as_deref();
        suite.map(|label| check_suite(&coverage, label)).transpose()?;
        let mut sources = self.sources.or(config.sources);
        if sources.paths.is_empty() {
            sources.paths.push(".".into());
        }
        let roots = files::expand(&sources.paths, "--source")?;
        let written = output.formats.iter().filter_map(|destination| destination.file.as_ref());
        let own_files = written.chain([&self.coverage]).filter_map(|file| file.canonicalize().ok());
        let (base, ignored) = (&self.base, &self.ignored);
        let query = Query { base, ignored, own_files: own_files.collect(), coverage: &coverage };
        let found = query.changes(&roots)?;

        let (now, placed) = analyzer::place(&roots, &sources.scan_options(), &found.files)?;
        let placed = placed
            .into_iter()
            .zip(found.earlier)
            .map(|(change, earlier)| Change { earlier, ..change });
        let mut changes: Vec<_> = placed.chain(found.settled).collect();
        changes.sort_by(|a, b| (a.earlier, &a.file).cmp(&(b.earlier, &b.file)));
        let mut impact = model::Impact {
            base: found.base,
            warnings: [found.warnings, coverage.warnings.clone()].concat(),
            notices: found.notices,
            ..insights::impact(&coverage, &now, changes, &found.test_files, suite)
        };
        let formats = output.formats.iter().map(|destination| destination.format).chain(runner);
        impact.warnings.extend(filters::prepare(&mut impact.filter, formats)?);

        plan.write(Subject::Impact(&impact))?;
        if output
            .formats
            .iter()
            .any(|destination| destination.file.is_none() && destination.format != Format::Text)
        {
            explain(&impact);
        }
        let allowed = gate_plan::allowed(self.allow, config.gates.allow, &impact.warnings);
        if self.strict || config.gates.strict {
            gate_plan::refuse_warnings(&impact.warnings, &allowed)?;
        }
        // Where any test or a test's own file may have changed, its name may have too.
        let rewritten = found.test_files.iter().flat_map(|file| &file.tests);
        let rewritten: BTreeSet<_> = rewritten.map(|&test| test as usize).collect();
        let expected = impact.tests.iter().map(|test| test.position);
        let expected = expected.filter(|test| !impact.everything && !rewritten.contains(test));
        let expected: Vec<_> = expected.map(|test| &coverage.tests[test]).collect();
        self.execution.run(&impact.filter, &coverage, &expected, config.tests, &config.run)
    }
}

fn check_suite(coverage: &Coverage, label: &str) -> Result<()> {
    let is_own = |test: &TestCoverage| test.suite.as_deref() == Some(label);
    if !coverage.tests.iter().any(is_own) {
        let message = format!("the coverage has no test of a suite `{label}`");
        return Err(Failure::new(Slug::UnknownSuite, message, "give a label of `report --suite`"));
    }
    Ok(())
}

/// A script takes standard output, so the reasons to run more go to standard error.
fn explain(impact: &model::Impact) {
    let wide =
        impact.changes.iter().filter(|change| change.everything || !change.services.is_empty());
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
