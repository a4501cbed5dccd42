//! Mochawesome's JSON, from Mocha or Cypress. It has the run's start and end, and durations.

use std::{collections::HashMap, path::Path};

use model::{TestStatus, TimeRange};
use serde::Deserialize;

use super::values::{Instant, Values, millis};
use crate::{
    Fault, infer,
    name::Name,
    report::{Attempt, Origin, Placed, Report, status_of},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] = &[&["stats.testsRegistered"]];

#[derive(Deserialize)]
struct Run {
    stats: Stats,
    /// A run with no test has `false` for its suite.
    results: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
struct Stats {
    start: Instant,
    end: Instant,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    file: Option<String>,
    tests: Vec<Test>,
    suites: Vec<Suite>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    title: String,
    full_title: String,
    /// Absent where a failed hook kept the test from running.
    state: Option<String>,
    duration: Option<f64>,
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut report = Report::default();
    values.each(|Run { stats, results }| {
        let is_one_run = results.len() == 1;
        let mut attempts = Vec::new();
        for result in results.into_iter().filter(serde_json::Value::is_object) {
            let root = Suite::deserialize(result)
                .map_err(|error| Fault::Syntax { syntax: "JSON", cause: error.to_string() })?;
            collect(&root, None, &values.file.module(), &mut attempts)?;
        }
        let mut seen = HashMap::<_, usize>::new();
        for Attempt { name, origin, .. } in &mut attempts {
            let count = seen.entry((name.id.clone(), origin.key.clone())).or_default();
            origin.namesakes = std::mem::replace(count, *count + 1);
        }
        let (start, end) = (stats.start.read("start", clock)?, stats.end.read("end", clock)?);
        // `mochawesome-merge` lists the specs in the order of their files, and not of their runs.
        let place = if is_one_run { infer::in_sequence } else { infer::share };
        place(&mut attempts, TimeRange { start, end });
        report.attempts.extend(attempts);
        Ok(())
    })?;
    Ok(report)
}

/// Lists the tests in the order in which Mocha runs them: a suite's own, and then its inner suites'.
fn collect(
    suite: &Suite,
    outer_file: Option<&str>,
    module: &Path,
    attempts: &mut Vec<Attempt>,
) -> Result<(), Fault> {
    let file = suite.file.as_deref().filter(|file| !file.is_empty()).or(outer_file);
    for test in &suite.tests {
        let name = Name { title: test.title.clone(), ..Name::within("", &test.full_title) };
        let status = test.state.as_deref().map_or(TestStatus::Skipped, status_of);
        let (module, key) = (Some(module.to_owned()), file.map(str::to_owned));
        let attempt = Attempt::new(name, status, None)?.lasting(test.duration.map(millis));
        attempts.push(Attempt { origin: Origin { module, key, ..Origin::default() }, ..attempt });
    }
    suite.suites.iter().try_for_each(|inner| collect(inner, file, module, attempts))
}
