//! A dump after each test.
//!
//! The listeners do not wait for it, so it can hold the first moments of the next test.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use harness::jacoco::{Agents, Analysis, Dump, EndedTest, TestEnds};
use model::{SETUP_ID, Slug, TestLines, Warning};
use rayon::prelude::*;

use super::Meter;
use crate::failure::Result;

const LOOK_EVERY: Duration = Duration::from_millis(5);

/// A dump, and the tests that ended since the one before.
pub(super) struct Interval {
    ended: Vec<EndedTest>,
    pub(super) dump: Dump,
    /// Whether every agent answered.
    is_whole: bool,
}

/// Runs `tests`, and adds an interval whenever a listener ends one.
pub(super) fn watch<T>(
    agents: &mut Agents,
    reset: bool,
    folder: &Path,
    intervals: &mut Vec<Interval>,
    tests: impl FnOnce() -> T,
) -> T {
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (mut ends, mut is_running) = (TestEnds::in_folder(folder), true);
            while is_running {
                is_running = ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout);
                let ended = ends.take();
                if !ended.is_empty() {
                    let dump = agents.dump(reset);
                    intervals.push(Interval {
                        ended,
                        dump,
                        is_whole: agents.silent().next().is_none(),
                    });
                }
            }
        });
        let _running = running;
        tests()
    })
}

/// Each test's lines. With a `start`, counters were never reset, and only what is new counts.
pub(super) fn count(
    meter: &Meter,
    analyses: &BTreeMap<String, Analysis>,
    start: Option<&Dump>,
    intervals: &[Interval],
    notices: &mut Vec<Warning>,
) -> Result<Vec<TestLines>> {
    let mut notice =
        |message: String, help| notices.push(Warning::new(Slug::NoLinesPerTest, message, help));
    let mut all: Vec<_> = intervals.iter().flat_map(Interval::tests).collect();
    all.sort_by_key(|test| test.start);
    if all.is_empty() {
        notice(
            "no test has lines of its own, because no listener reported when a test ended".into(),
            "run the tests with `spancov run -- mvn …` or `-- gradle …`, which adds it",
        );
        return Ok(Vec::new());
    }
    if let Some([first, second]) = all.windows(2).find(|pair| pair[1].start < pair[0].end) {
        let message = format!(
            "{} and {} ran at the same time, so no test has lines of its own",
            first.test, second.test
        );
        notice(message, "run one test at a time");
        return Ok(Vec::new());
    }
    let of_services = analyses.par_iter().map(|(service, analysis)| {
        Ok((service, of_service(meter, service, analysis, start, intervals)?))
    });
    let of_services: Vec<_> = of_services.collect::<Result<_>>()?;
    let mut tests = Vec::new();
    for (at, interval) in intervals.iter().enumerate() {
        let has_dumps_around =
            interval.is_whole && intervals[..at].last().is_none_or(|before| before.is_whole);
        if let ([test], true) = (&interval.tests().collect::<Vec<_>>()[..], has_dumps_around) {
            let counts =
                of_services.iter().map(|(service, counts)| ((*service).clone(), counts[at]));
            let lines = counts.filter(|(_, count)| *count > 0).collect();
            tests.push(TestLines { id: test.test.clone(), lines });
        }
    }
    if tests.len() < all.len() {
        let message = format!(
            "no line coverage for {} of {} tests: they ended before the previous JaCoCo dump finished",
            all.len() - tests.len(),
            all.len()
        );
        notice(
            message,
            "make the tests longer than a dump takes, and check that every agent answers",
        );
    }
    Ok(tests)
}

/// The lines of each interval. JaCoCo's tool is started only where the service's probes changed.
fn of_service(
    meter: &Meter,
    service: &str,
    analysis: &Analysis,
    start: Option<&Dump>,
    intervals: &[Interval],
) -> Result<Vec<u64>> {
    let own = |dump: &Dump| {
        dump.get(service).map(|executions| executions.of_classes_in(analysis)).unwrap_or_default()
    };
    let mut probes = start.map(own).unwrap_or_default();
    let mut lines = meter.ran(service, &probes, analysis)?;
    let mut seen = lines.clone();
    let mut counts = Vec::new();
    for now in intervals.iter().map(|interval| own(&interval.dump)) {
        if now != probes {
            lines = meter.ran(service, &now, analysis)?;
            probes = now;
        }
        counts.push(lines.without(&seen).count());
        if start.is_some() {
            seen.unite(&lines);
        }
    }
    Ok(counts)
}

impl Interval {
    fn tests(&self) -> impl Iterator<Item = &EndedTest> {
        self.ended.iter().filter(|row| row.test != SETUP_ID)
    }
}
