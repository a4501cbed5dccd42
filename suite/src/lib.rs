//! Which tests ran, and when.
//!
//! [`read`] finds the files, and each module of `formats` turns the files that it recognises into
//! attempts: one for each time that a test ran. `leftovers` takes out the files of earlier runs,
//! `fold` joins the attempts of the others into tests, and `infer` gives windows to those that have
//! only durations. Every time goes through one `Clock`, which remembers what it had to assume.

mod error;
mod files;
mod findings;
mod fold;
mod formats;
mod infer;
mod leftovers;
mod name;
mod pytest_nodes;
mod report;
mod time;

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

use jiff::{SignedDuration, tz::TimeZone};
use model::{SETUP_ID, TestRuns, Time, TimeRange};

pub use error::{Error, Fault};

use crate::{files::Found, findings::Findings, formats::Format, report::Report, time::Clock};

/// How to read reports.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The zone of times that name none. Without it they are read as UTC, with a warning.
    pub zone: Option<TimeZone>,
    /// How far the services' clock is ahead of the test runner's. It is added to every time.
    pub clock_offset: SignedDuration,
    /// Whether reports count however far apart they ran.
    pub keeps_earlier_runs: bool,
}

/// What is known of the reports that a command has just written.
#[derive(Clone, Debug)]
pub struct Fresh {
    /// When the command ran, by this machine's clock. It shows the zone of times that name none.
    pub period: TimeRange,
    /// The canonical paths of the files that are not to be read.
    pub skipped: BTreeSet<PathBuf>,
    /// Whether the paths are guesses, so that a file of no known format is skipped.
    pub are_guesses: bool,
}

/// A file that was read as a report.
struct Source<'a> {
    found: Found,
    format: Format,
    report: Report,
    clock: Clock<'a>,
    /// The number of a last line that its writer did not finish.
    torn_line: Option<usize>,
}

/// Reads test reports from files and folders, telling each one's format by its content.
///
/// The tests come sorted by id, whatever the order of `paths`.
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<TestRuns, Error> {
    let mut findings = Findings::default();
    let mut sources = sources(paths, options, None, &mut findings)?;
    if !options.keeps_earlier_runs {
        findings.leftovers = leftovers::remove(&mut sources);
    }
    combine(paths, sources, findings, options)
}

/// As [`read`], for the reports of one command.
pub fn read_fresh(
    paths: &[PathBuf],
    options: &ReadOptions,
    fresh: &Fresh,
) -> Result<TestRuns, Error> {
    let mut findings = Findings::default();
    let sources = sources(paths, options, Some(fresh), &mut findings)?;
    combine(paths, sources, findings, options)
}

fn sources<'a>(
    paths: &[PathBuf],
    options: &'a ReadOptions,
    fresh: Option<&Fresh>,
    findings: &mut Findings,
) -> Result<Vec<Source<'a>>, Error> {
    let mut sources = Vec::new();
    let (hasher, mut contents) = (RandomState::new(), HashSet::new());
    for found in files::find(paths)? {
        if found.is_attachment() || fresh.is_some_and(|run| run.skipped.contains(&found.canonical))
        {
            continue;
        }
        let must_be_report = found.root.is_none() && !fresh.is_some_and(|run| run.are_guesses);
        let file = found.load(|beginning| must_be_report || formats::may_be_report(beginning))?;
        let mut clock = Clock::new(options.zone.as_ref(), fresh.map(|run| run.period));
        let (format, report) = match formats::read(&file, &mut clock) {
            Ok(Some(report)) => report,
            Ok(None) if must_be_report && input::is_archive(&file.head) => {
                return Err(Error::Archive { file: file.name });
            }
            Ok(None) if must_be_report => return Err(Error::UnknownFormat { file: file.name }),
            Ok(None) => {
                findings.pass_over(&file);
                continue;
            }
            Err((offset, fault)) => {
                return Err(Error::Broken { line: file.line_at(offset), file: file.name, fault });
            }
        };
        // Equal bytes with times in them are a copy; without times they may be another module's.
        if !report.has_windows() || contents.insert(hasher.hash_one(&file.text)) {
            let torn_line = report.torn_at.map(|offset| file.line_at(offset));
            sources.push(Source { found, format, report, clock, torn_line });
        }
    }
    Ok(sources)
}

fn combine(
    paths: &[PathBuf],
    mut sources: Vec<Source<'_>>,
    mut findings: Findings,
    options: &ReadOptions,
) -> Result<TestRuns, Error> {
    infer::allow_for_untimed_hooks(sources.iter_mut().map(|source| &mut source.report));
    let mut runs = TestRuns::default();
    let mut attempts = Vec::new();
    for source in sources {
        findings.note(&source);
        let Source { found, format, report, .. } = source;
        let (setups, tests): (Vec<_>, Vec<_>) =
            report.attempts.into_iter().partition(|attempt| attempt.name.id == SETUP_ID);
        attempts.extend(tests.into_iter().map(|attempt| (format, attempt)));
        runs.setups.extend(setups.iter().filter_map(|setup| setup.window));
        runs.setups.extend(report.setups);
        runs.sources.push(found.name());
    }
    if attempts.is_empty() {
        return Err(findings.into_no_tests(paths, runs.sources.len()));
    }
    runs.setups.sort();
    runs.setups.dedup();
    findings.add_to(&mut runs, fold::tests(attempts));
    shift(&mut runs, options.clock_offset);
    Ok(runs)
}

fn shift(runs: &mut TestRuns, offset: SignedDuration) {
    let shift = if offset.is_negative() { Time::minus } else { Time::plus };
    let windows = runs.tests.iter_mut().flat_map(|test| &mut test.windows);
    for window in windows.chain(&mut runs.setups) {
        window.start = shift(window.start, offset.unsigned_abs());
        window.end = shift(window.end, offset.unsigned_abs());
    }
}
