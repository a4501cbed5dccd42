//! Cucumber's JSON report. Only some writers give a scenario's start.

use std::time::Duration;

use model::{Selector, TestStatus, TimeRange};
use serde::Deserialize;

use super::values::{Instant, Values, millis};
use crate::{
    name::{self, Name},
    report::{Attempt, Origin, Placed, Report, Timing},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] = &[
    &["elements", "keyword"],
    &["elements", "uri"],
    &["elements", "line"],
    &["elements", "description"],
    &["keyword", "uri"],
];

/// The most time that the runner is taken to spend between a scenario's steps.
const OVERHEAD: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct Feature {
    #[serde(default)]
    name: String,
    uri: Option<String>,
    #[serde(default)]
    elements: Vec<Element>,
}

/// A background, a scenario, a step or a hook.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Element {
    name: Option<String>,
    line: Option<u64>,
    #[serde(rename = "type")]
    kind: Option<String>,
    start_timestamp: Option<Instant>,
    before: Vec<Element>,
    steps: Vec<Element>,
    after: Vec<Element>,
    result: Option<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    status: String,
    /// In nanoseconds.
    duration: Option<f64>,
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut report = Report::default();
    values.each(|features: Vec<Feature>| {
        for feature in features {
            let (mut outcomes, mut scenarios) = (Vec::new(), Vec::new());
            for element in &feature.elements {
                element.list_outcomes(&mut outcomes);
                // A background is written before each scenario that it is part of.
                if element.kind.as_deref() != Some("background") {
                    scenarios.push((element, std::mem::take(&mut outcomes)));
                }
            }
            let titles =
                scenarios.iter().map(|(scenario, _)| scenario.name.as_deref().unwrap_or_default());
            let titles = name::numbered(&titles.collect::<Vec<_>>());
            for ((scenario, outcomes), title) in scenarios.iter().zip(titles) {
                let nanos: f64 = outcomes.iter().filter_map(|outcome| outcome.duration).sum();
                let duration = millis(nanos / 1e6);
                let start = scenario.start_timestamp.as_ref();
                let start = start.map(|start| start.read("start_timestamp", clock)).transpose()?;
                let window = start.map(|start| TimeRange { start, end: start.plus(duration) });
                let status = status(outcomes.iter().map(|outcome| outcome.status.as_str()));
                let name = Name::within(&feature.name, &title);
                let name = Name { title: scenario.name.clone().unwrap_or_default(), ..name };
                let attempt = Attempt::new(name, status, window)?;
                let place = scenario.line.map_or(title, |line| line.to_string());
                let key = Some(format!("{:?}:{place}:{}", feature.uri, attempt.name.title));
                let origin =
                    Origin { module: Some(values.file.module()), key, ..Origin::default() };
                let selector =
                    Some(Selector::scenario(&attempt.name.title, feature.uri.as_deref()));
                let attempt = Attempt { origin, selector, timing: Timing::Inferred, ..attempt };
                report.attempts.push(attempt.lasting(Some(duration)));
            }
        }
        Ok(())
    })?;
    close_gaps(&mut report.attempts);
    Ok(report)
}

impl Element {
    fn list_outcomes<'a>(&'a self, outcomes: &mut Vec<&'a Outcome>) {
        outcomes.extend(&self.result);
        for part in self.before.iter().chain(&self.steps).chain(&self.after) {
            part.list_outcomes(outcomes);
        }
    }
}

/// A scenario's status from those of its steps and hooks. One whose first steps ran is not skipped.
pub(super) fn status<'a>(steps: impl Iterator<Item = &'a str>) -> TestStatus {
    let words: Vec<_> = steps.map(str::to_lowercase).collect();
    let all = |word: &str| words.iter().all(|own| own == word);
    if words.iter().any(|word| ["failed", "ambiguous", "undefined"].contains(&word.as_str())) {
        TestStatus::Failed
    } else if all("passed") {
        TestStatus::Passed
    } else if all("skipped") {
        TestStatus::Skipped
    } else {
        TestStatus::Unknown
    }
}

/// The steps add up to a little less than their scenario, which ends where the next one begins.
fn close_gaps(attempts: &mut [Attempt]) {
    let mut starts: Vec<_> =
        attempts.iter().filter_map(|attempt| Some(attempt.window?.start)).collect();
    starts.sort();
    for window in attempts.iter_mut().filter_map(|attempt| attempt.window.as_mut()) {
        if let Some(&next) = starts.get(starts.partition_point(|&start| start < window.end)) {
            window.end = next.min(window.end.plus(OVERHEAD));
        }
    }
}
