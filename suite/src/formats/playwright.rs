//! Playwright's JSON report.

use std::collections::BTreeMap;

use model::{TestStatus, Time, TimeRange};
use serde::Deserialize;

use super::values::{Instant, Values, millis};
use crate::{
    Fault,
    name::Name,
    report::{Attempt, Origin, Placed, Report, Timing, status_of},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] = &[&["config", "suites"], &["suites", "errors", "stats"]];

#[derive(Deserialize)]
struct Run {
    suites: Vec<Suite>,
    stats: Option<Stats>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    start_time: Instant,
    duration: f64,
}

/// A file, or a `describe` in it.
#[derive(Deserialize)]
struct Suite {
    title: String,
    #[serde(default)]
    specs: Vec<Spec>,
    #[serde(default)]
    suites: Vec<Suite>,
}

#[derive(Deserialize)]
struct Spec {
    title: String,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    project_name: Option<String>,
    #[serde(default)]
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    status: Option<String>,
    start_time: Option<Instant>,
    #[serde(default)]
    duration: f64,
    worker_index: Option<i64>,
    /// Unlike the worker's index, it stays when a failure ends the worker.
    parallel_index: Option<i64>,
}

/// An attempt, with the worker and the `describe` in which it ran.
struct Turn {
    attempt: Attempt,
    lane: Option<i64>,
    scope: (Option<i64>, String),
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut report = Report::default();
    values.each(|run: Run| {
        let mut turns = Vec::new();
        for file in &run.suites {
            collect(file, &file.title, "", clock, &mut turns)?;
        }
        let end = run.stats.map(|stats| {
            Ok(stats.start_time.read("startTime", clock)?.plus(millis(stats.duration)))
        });
        allow_for_hooks(&mut turns, end.transpose()?);
        let module = Some(values.file.module());
        report.attempts.extend(turns.into_iter().map(|Turn { mut attempt, .. }| {
            attempt.origin.module.clone_from(&module);
            attempt
        }));
        Ok(())
    })?;
    Ok(report)
}

fn collect(
    suite: &Suite,
    file: &str,
    describes: &str,
    clock: &mut Clock<'_>,
    turns: &mut Vec<Turn>,
) -> Result<(), Fault> {
    // `--repeat-each` gives one title several times.
    let mut seen = BTreeMap::<_, usize>::new();
    for (spec, test) in suite.specs.iter().flat_map(|s| s.tests.iter().map(move |test| (s, test))) {
        let name = Name::in_file(file, &format!("{describes}{}", spec.title));
        let variant = test.project_name.clone().filter(|project| !project.is_empty());
        let count = seen.entry((&spec.title, &test.project_name)).or_default();
        let origin = Origin { variant, namesakes: *count, ..Origin::default() };
        *count += 1;
        let mut add = |status, window, lane, worker| {
            let attempt = Attempt::new(name.clone(), status, window)?;
            let attempt =
                Attempt { origin: origin.clone(), selector: name.in_playwright(), ..attempt };
            turns.push(Turn { attempt, lane, scope: (worker, format!("{file} {describes}")) });
            Ok(())
        };
        if test.results.is_empty() {
            add(TestStatus::Skipped, None, None, None)?;
        }
        for result in &test.results {
            let status = result.status.as_deref().map(status_of).unwrap_or_default();
            let start = result.start_time.as_ref().map(|start| start.read("startTime", clock));
            let start = Attempt::excusing(status, start.transpose())?;
            let window =
                start.map(|start| TimeRange { start, end: start.plus(millis(result.duration)) });
            add(
                status,
                window,
                result.parallel_index.or(result.worker_index),
                result.worker_index,
            )?;
        }
    }
    suite.suites.iter().try_for_each(|inner| {
        collect(inner, file, &format!("{describes}{} › ", inner.title), clock, turns)
    })
}

/// A test's start is taken before `beforeAll` hooks and worker fixtures, and its duration leaves
/// them out. So the first test of a `describe` on a worker may last until the worker's next one.
fn allow_for_hooks(turns: &mut [Turn], run_end: Option<Time>) {
    turns.sort_by_key(|turn| (turn.attempt.window.is_none(), turn.lane, turn.attempt.window));
    for lane in turns.chunk_by_mut(|a, b| a.lane == b.lane) {
        for position in 0..lane.len() {
            let is_first = position == 0 || lane[position - 1].scope != lane[position].scope;
            let next = lane.get(position + 1).and_then(|next| next.attempt.window);
            let turn = &mut lane[position];
            if let Some(window) = turn.attempt.window.filter(|_| is_first && turn.lane.is_some())
                && let Some(end) = next.map(|next| next.start).or(run_end)
                && end > window.end
            {
                turn.attempt.estimate(TimeRange { end, ..window }, Timing::Inferred);
            }
        }
    }
}
