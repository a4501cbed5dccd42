//! Which tests ran, and when.
//!
//! [`read`] finds the files, and each module of `formats` turns the files that it recognises into
//! attempts: one for each time that a test ran. `fold` joins the attempts of all files into
//! tests, and `infer` gives windows to those that have only durations. Every time goes through one
//! `Clock`, which remembers what it had to assume.

mod error;
mod files;
mod findings;
mod fold;
mod formats;
mod infer;
mod name;
mod report;
mod time;

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

use jiff::{SignedDuration, tz::TimeZone};
use model::{SETUP_ID, TestRuns, Time};

pub use error::{Error, Fault};

use crate::{files::Found, findings::Findings, time::Clock};

/// How to read reports.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The zone of times that name none. Without it they are read as UTC, with a warning.
    pub zone: Option<TimeZone>,
    /// How far the services' clock is ahead of the test runner's. It is added to every time.
    pub clock_offset: SignedDuration,
}

/// Reads test reports from files and folders, telling each one's format by its content.
///
/// The tests come sorted by id, whatever the order of `paths`.
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<TestRuns, Error> {
    read_fresh(paths, options, &BTreeSet::new(), false)
}

/// As [`read`], without the `stale` files, which are given by their canonical paths. Where the
/// paths `are_guesses`, a file of no known format is passed over, as one in a folder is.
pub fn read_fresh(
    paths: &[PathBuf],
    options: &ReadOptions,
    stale: &BTreeSet<PathBuf>,
    are_guesses: bool,
) -> Result<TestRuns, Error> {
    let mut runs = TestRuns::default();
    let mut findings = Findings::default();
    let mut attempts = Vec::new();
    let (hasher, mut contents) = (RandomState::new(), HashSet::new());
    let is_report = |found: &&Found| !found.is_attachment() && !stale.contains(&found.canonical);
    for found in files::find(paths)?.iter().filter(is_report) {
        let file = found.load()?;
        let mut clock = Clock::new(options.zone.as_ref());
        let (format, report) = match formats::read(&file, &mut clock) {
            Ok(Some(report)) => report,
            Ok(None) if found.named && !are_guesses => {
                return Err(Error::UnknownFormat { file: file.name });
            }
            Ok(None) => {
                findings.pass_over(file.name);
                continue;
            }
            Err((offset, fault)) => {
                return Err(Error::Broken { line: file.line_at(offset), file: file.name, fault });
            }
        };
        // Equal bytes with times in them are a copy; without times they may be another module's.
        if report.has_windows() && !contents.insert(hasher.hash_one(&file.text)) {
            continue;
        }
        findings.note(&file, &report, &clock);
        let (setups, tests): (Vec<_>, Vec<_>) =
            report.attempts.into_iter().partition(|attempt| attempt.name.id == SETUP_ID);
        attempts.extend(tests.into_iter().map(|attempt| (format, attempt)));
        runs.setups.extend(setups.iter().filter_map(|setup| setup.window));
        runs.setups.extend(report.setups);
        runs.sources.push(file.name);
    }
    if attempts.is_empty() {
        return Err(Error::NoTests {
            paths: paths.to_vec(),
            reports: runs.sources.len(),
            passed_over: findings.passed_over(),
        });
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
