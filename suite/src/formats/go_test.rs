//! The events that `go test -json` prints, one on each line.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use model::{TestStatus, Time, TimeRange};
use serde::Deserialize;

use super::values::{Instant, Values, millis};
use crate::{
    name::Name,
    report::{Attempt, Placed, Report, status_of},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] =
    &[&["Action", "Package"], &["Action", "ImportPath"], &["Time", "Action", "Test"]];

/// `Elapsed` has two decimals.
const ROUNDING: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    time: Option<Instant>,
    action: String,
    #[serde(default)]
    package: String,
    test: Option<String>,
    elapsed: Option<f64>,
    output: Option<String>,
}

#[derive(Default)]
struct Package {
    tests: BTreeMap<String, Test>,
    /// From its first event to its last, which takes in `TestMain`.
    period: Option<TimeRange>,
    /// Whether Go only replayed an earlier run's output, with the times of the replay.
    is_cached: bool,
}

#[derive(Default)]
struct Test {
    running_since: Option<Time>,
    /// A parallel test pauses until the others have started, and so has two.
    windows: Vec<TimeRange>,
    status: TestStatus,
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut packages = BTreeMap::<String, Package>::new();
    values.each(|event: Event| {
        let time = event.time.as_ref().map(|time| time.read("Time", clock)).transpose()?;
        packages.entry(event.package.clone()).or_default().record(event, time);
        Ok(())
    })?;
    let mut report = Report::default();
    for (path, package) in &packages {
        let period = package.period.filter(|_| !package.is_cached);
        let mut own = Report::default();
        for (title, test) in package.leaves() {
            // A test that was running when the package timed out has no event for its end.
            let cut_off = test.running_since.zip(period);
            let cut_off = cut_off.map(|(start, period)| TimeRange { start, ..period });
            let windows = test.windows.iter().copied().chain(cut_off);
            let mut windows: Vec<_> = windows.map(|window| period.map(|_| window)).collect();
            windows.extend(windows.is_empty().then_some(None));
            for window in windows {
                let attempt = Attempt::new(Name::within(path, title), test.status, window);
                own.attempts.push(attempt.map_err(|fault| (0, fault))?);
            }
        }
        own.add_setups_around_tests(period.filter(|_| !package.tests.is_empty()));
        report.attempts.extend(own.attempts);
        report.setups.extend(own.setups);
    }
    Ok(report)
}

impl Package {
    fn record(&mut self, event: Event, time: Option<Time>) {
        let instant = time.map(|time| TimeRange { start: time, end: time });
        self.period = self.period.into_iter().chain(instant).reduce(TimeRange::hull);
        let Some(title) = event.test else {
            self.is_cached |= event.output.is_some_and(|line| line.contains("\t(cached)"));
            return;
        };
        let test = self.tests.entry(title).or_default();
        match event.action.as_str() {
            "run" | "cont" => test.running_since = test.running_since.or(time),
            action @ ("pause" | "pass" | "fail" | "skip") => {
                if action != "pause" && test.status != TestStatus::Failed {
                    test.status = status_of(action);
                }
                if let Some((start, reported)) = test.running_since.take().zip(time) {
                    // Before Go 1.20, a subtest's result is printed only when its parent ends.
                    let latest = event.elapsed.map(|seconds| millis(seconds * 1000.0));
                    let latest = latest.map(|length| start.plus(length).plus(ROUNDING));
                    let end = latest.map_or(reported, |latest| reported.min(latest));
                    test.windows.push(TimeRange { start, end });
                }
            }
            _ => {}
        }
    }

    /// A test that has subtests is their set-up. It is listed only if it failed by itself.
    fn leaves(&self) -> impl Iterator<Item = (&String, &Test)> {
        let parents_of = |wanted: fn(&Test) -> bool| -> BTreeSet<_> {
            let titles = self.tests.iter().filter(|(_, test)| wanted(test)).map(|(title, _)| title);
            titles.flat_map(|title| title.match_indices('/').map(|(at, _)| &title[..at])).collect()
        };
        let has_failed = |test: &Test| test.status == TestStatus::Failed;
        let (parents, parents_of_failures) = (parents_of(|_| true), parents_of(has_failed));
        self.tests.iter().filter(move |(title, test)| {
            let summaries = if has_failed(test) { &parents_of_failures } else { &parents };
            !summaries.contains(title.as_str())
        })
    }
}
