//! The Common Test Report Format. Its tests may have times, and their order means nothing.

use std::{collections::BTreeMap, time::Duration};

use model::TimeRange;
use serde::Deserialize;

use super::values::{Instant, Values, millis};
use crate::{
    Fault, infer,
    name::Name,
    report::{Attempt, Origin, Placed, Report, Timing, status_of},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] =
    &[&["results.tool", "results.summary"], &["results.summary", "results.tests"]];

#[derive(Deserialize)]
struct Document {
    results: Results,
}

#[derive(Deserialize)]
struct Results {
    summary: Try,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    name: String,
    /// A string in early versions, and later a list.
    suite: Option<serde_json::Value>,
    browser: Option<String>,
    retry_attempts: Option<Vec<Try>>,
    #[serde(flatten)]
    last: Try,
}

#[derive(Deserialize)]
struct Try {
    status: Option<String>,
    start: Option<Instant>,
    stop: Option<Instant>,
    duration: Option<f64>,
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut report = Report::default();
    values.each(|Document { results }| {
        let mut untimed = Vec::new();
        let mut seen = BTreeMap::<_, usize>::new();
        for test in &results.tests {
            let variant = test.variant();
            let count = seen.entry((&test.name, variant.clone())).or_default();
            let module = Some(values.file.module());
            let origin = Origin { module, variant, namesakes: *count, key: None };
            *count += 1;
            for tried in test.retry_attempts.iter().flatten().chain([&test.last]) {
                let attempt =
                    Attempt { origin: origin.clone(), ..tried.attempt(&test.name, clock)? };
                if attempt.window.is_some() {
                    report.attempts.push(attempt);
                } else if std::ptr::eq(tried, &raw const test.last) {
                    untimed.push(attempt);
                }
            }
        }
        if let Some((whole, _)) = results.summary.window(clock)? {
            infer::share(&mut untimed, whole);
        }
        report.attempts.extend(untimed);
        Ok(())
    })?;
    Ok(report)
}

impl Test {
    fn variant(&self) -> Option<String> {
        let suites = self
            .suite
            .iter()
            .flat_map(|suite| suite.as_array().map_or(std::slice::from_ref(suite), Vec::as_slice));
        let parts = self.browser.as_deref().into_iter().chain(suites.filter_map(|s| s.as_str()));
        Some(parts.collect::<Vec<_>>().join(" > ")).filter(|variant| !variant.is_empty())
    }
}

impl Try {
    fn attempt(&self, name: &str, clock: &mut Clock<'_>) -> Result<Attempt, Fault> {
        let status = self.status.as_deref().map(status_of).unwrap_or_default();
        let timed = Attempt::excusing(status, self.window(clock))?;
        let attempt = Attempt::new(Name::within("", name), status, timed.map(|timed| timed.0))?;
        let timing = timed.map_or(attempt.timing, |timed| timed.1);
        Ok(Attempt { timing, ..attempt }.lasting(self.duration.map(millis)))
    }

    fn window(&self, clock: &mut Clock<'_>) -> Result<Option<(TimeRange, Timing)>, Fault> {
        // Writers without a clock put 0, and some put whole seconds for milliseconds.
        let epoch = |instant: &Instant| match instant {
            Instant::Epoch(number) => number.as_u64(),
            Instant::Text(_) => None,
        };
        let Some(written) = self.start.as_ref().filter(|start| epoch(start) != Some(0)) else {
            return Ok(None);
        };
        let start = written.read("start", clock)?;
        let end = match (&self.stop, self.duration) {
            (Some(stop), _) => stop.read("stop", clock)?,
            (None, Some(duration)) => start.plus(millis(duration)),
            (None, None) => return Ok(None),
        };
        Ok(Some(if epoch(written).is_some_and(|epoch| epoch < 10_000_000_000) {
            let end = end.max(start.plus(millis(self.duration.unwrap_or_default())));
            (TimeRange { start, end: end.plus(Duration::from_secs(1)) }, Timing::Inferred)
        } else {
            (TimeRange { start, end }, Timing::Recorded)
        }))
    }
}
