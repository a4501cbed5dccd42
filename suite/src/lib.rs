//! Which tests ran, and when.
//!
//! [`read`] finds the files, and each module of `formats` turns the files that it recognises into
//! attempts: one for each time that a test ran. `fold` joins the attempts of all files into
//! tests. Every time goes through one `Clock`, which remembers what it had to assume.
//!
//! ```
//! let time = suite::parse_time("2026-03-02 11:00:00 +01:00", None).unwrap();
//! assert_eq!(time.to_string(), "2026-03-02T10:00:00Z");
//! ```

mod error;
mod files;
mod findings;
mod fold;
mod formats;
mod report;
mod time;

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

use jiff::tz::TimeZone;
use model::{SETUP_ID, TestRuns};

pub use error::{Error, Fault};
pub use time::{TimeError, parse_time};

use crate::{findings::Findings, time::Clock};

/// How to read reports.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The zone of times that name none. Without it they are read as UTC, with a warning.
    pub zone: Option<TimeZone>,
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
    for found in files::find(paths)?.into_iter().filter(|found| !stale.contains(&found.canonical)) {
        let file = found.load()?;
        let mut clock = Clock::new(options.zone.as_ref());
        let report = match formats::read(&file, &mut clock) {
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
            report.attempts.into_iter().partition(|attempt| attempt.id == SETUP_ID);
        attempts.extend(tests);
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
    runs.tests = fold::tests(attempts);
    runs.setups.sort();
    runs.setups.dedup();
    findings.add_to(&mut runs);
    Ok(runs)
}
