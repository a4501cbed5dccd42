//! The test reports that the command left.

mod builds;
mod rivals;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use harness::Snapshot;
use model::{Bias, Slug, TestRun, TestRuns, TestStatus, Time, TimeRange, Warning};

use self::{builds::Build, rivals::Rivals};
use crate::{
    args::Tests,
    failure::{Failure, Result},
    files, terminal,
    trace_receiver::now,
};

/// Some reports round their times down to the second.
const ROUNDING: Duration = Duration::from_secs(1);

pub(in crate::commands) struct Reports {
    /// Where our own listeners write.
    pub(in crate::commands) own_folder: PathBuf,
    earlier: Snapshot,
    /// When `earlier` was taken, by this machine's clock.
    since: Time,
    /// Absent on a file system without locks.
    rivals: Option<Rivals>,
}

impl Reports {
    /// Notes what is there before the command starts.
    pub(in crate::commands) fn before(options: &Tests, own_folder: PathBuf) -> Result<Self> {
        fs::create_dir(&own_folder).map_err(|error| {
            let message = format!("cannot make {}: {error}", own_folder.display());
            Failure::new(Slug::UnwritableFile, message, "set TMPDIR to a disk with room")
        })?;
        let (earlier, rivals) =
            (Snapshot::of(&places(options)), Rivals::watch(&options.paths).ok());
        Ok(Self { own_folder, earlier, since: now(), rivals })
    }

    /// The tests that ran since `start`, or none if there is no new report.
    pub(in crate::commands) fn read(
        &self,
        options: &Tests,
        start: Time,
    ) -> Result<Option<TestRuns>> {
        let is_named = !options.paths.is_empty();
        let mut fresh = places(options);
        fresh.retain(|place| {
            Snapshot::of(std::slice::from_ref(place)).has_news_since(&self.earlier)
        });
        let runs = self.read_with_listeners(options, fresh)?;
        let Some(mut runs) = runs else {
            if !is_named {
                return Ok(None);
            }
            let message = format!("the command wrote no test to {}", list(&options.paths));
            return Err(Failure::new(
                Slug::NoTestsRan,
                message,
                "check its output above, and --tests",
            ));
        };
        forget_before(&mut runs, start.minus(ROUNDING));
        if runs.tests.iter().all(|test| test.status == TestStatus::Skipped) {
            let message = "the command skipped every test";
            return Err(Failure::new(Slug::NoTestsRan, message, "check its output above"));
        }
        let is_own = |source: &String| Path::new(source).starts_with(&self.own_folder);
        if self.rivals.as_ref().is_some_and(Rivals::have_run) && !runs.sources.iter().all(is_own) {
            runs.warnings.push(shared_reports());
        }
        Ok(Some(runs))
    }

    /// Reads the fresh reports in `places`, and what our listeners wrote.
    fn read_with_listeners(
        &self,
        options: &Tests,
        mut places: Vec<PathBuf>,
    ) -> Result<Option<TestRuns>> {
        let is_named = !options.paths.is_empty();
        let builds: Vec<_> = places.iter().map(|place| Build::writing_to(place)).collect();
        let distinct: BTreeSet<_> = builds.iter().flatten().collect();
        let (mut own_files, mut listened_builds) = (Vec::new(), BTreeSet::<&Build>::new());
        for entry in fs::read_dir(&self.own_folder).into_iter().flatten().flatten() {
            let listened =
                self.read_fresh(options, &[entry.path()], true)?.unwrap_or_default().tests;
            let has_run = |build: &&Build| listened.iter().any(|test| build.ran(test));
            let own_builds: Vec<_> = distinct.iter().copied().filter(has_run).collect();
            // `--tests` may be there to leave out the tests of other modules.
            if !is_named || !own_builds.is_empty() || places.is_empty() && !listened.is_empty() {
                own_files.push(entry.path());
            }
            listened_builds.extend(own_builds);
        }
        let mut is_listened = builds
            .iter()
            .map(|build| build.as_ref().is_some_and(|own| listened_builds.contains(own)));
        let repeating: Vec<_> =
            places.extract_if(.., |_| is_listened.next() == Some(true)).collect();
        let all = [&own_files[..], &places].concat();
        let Some(mut runs) = self.read_fresh(options, &all, !is_named)? else { return Ok(None) };
        places.retain(|place| runs.sources.iter().any(|file| Path::new(file).starts_with(place)));
        if !is_named && !places.is_empty() {
            terminal::say(&format!("Found test reports in {}", list(&places)));
        }
        // The figures do not rest on these files, so a fault in one costs only a coarser filter.
        if let Ok(Some(built)) = self.read_fresh(options, &repeating, true) {
            builds::complete_selectors(&mut runs, &built);
        }
        Ok(Some(runs))
    }

    fn read_fresh(
        &self,
        options: &Tests,
        places: &[PathBuf],
        are_guesses: bool,
    ) -> Result<Option<TestRuns>> {
        let fresh = suite::Fresh {
            period: TimeRange { start: self.since, end: now() },
            skipped: Snapshot::of(places).unchanged_since(&self.earlier),
            are_guesses,
        };
        match options.read_fresh(places, &fresh) {
            Err(suite::Error::NoTests { .. }) => Ok(None),
            read => Ok(Some(read?)),
        }
    }
}

/// Where reports may be. What `--tests` names need not exist before the command has run.
fn places(options: &Tests) -> Vec<PathBuf> {
    if options.paths.is_empty() {
        return harness::usual_reports(Path::new("."));
    }
    let matches = |path| files::expand(std::slice::from_ref(path), "--tests").unwrap_or_default();
    options.paths.iter().flat_map(matches).collect()
}

/// Drops the earlier runs from a report that was added to, or restored from a build's cache.
fn forget_before(runs: &mut TestRuns, start: Time) {
    let is_earlier = |test: &TestRun| {
        !test.windows.is_empty() && test.windows.iter().all(|window| window.end < start)
    };
    // If they all are, the cause may be a time zone, and the error that follows shows both ranges.
    if runs.tests.iter().all(|test| is_earlier(test) || test.status == TestStatus::Skipped) {
        return;
    }
    runs.tests.retain(|test| !is_earlier(test));
    runs.tests.iter_mut().for_each(|test| test.windows.retain(|window| window.end >= start));
    runs.setups.retain(|window| window.end >= start);
}

fn shared_reports() -> Warning {
    Warning::new(
        Slug::ReportsOfAnotherRun,
        "another `spancov run` was reading the same folders, so some of the test reports may be its",
        "have each run write its reports to a place of its own, and name that with --tests",
    )
    .with_bias(Bias::Either)
}

/// Neither a report nor a span tells of a test.
pub(super) fn none(is_silent: bool) -> Failure {
    let spans = if is_silent { "no span came" } else { "no span carries a test's id" };
    let message = format!("the command ran no test: it left no new test report, and {spans}");
    Failure::new(
        Slug::NoTestsRan,
        message,
        "if it did run tests, name its reports with --tests PATH",
    )
}

fn list(paths: &[PathBuf]) -> String {
    model::some_of(&paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>())
}
