//! JUnit XML. A case has a window where it has a `timestamp` and a `time`.

use std::{collections::HashMap, time::Duration};

use model::{TestStatus, TimeRange};
use roxmltree::Node;

use super::Outcome;
use crate::{
    Fault,
    files::File,
    report::{Attempt, Origin, Report, status_of},
    time::{Clock, parse_seconds},
};

pub(super) fn resembles(text: &str) -> bool {
    text.contains("<testsuite")
}

pub(super) fn read(root: Node<'_, '_>, file: &File, clock: &mut Clock<'_>) -> Outcome {
    if !root.has_tag_name("testsuite") && !root.has_tag_name("testsuites") {
        return Ok(None);
    }
    let module = file.module();
    let mut report = Report::default();
    let mut namesakes = Namesakes::default();
    for suite in root.descendants().filter(Node::is_element) {
        let mut windows = Vec::new();
        for case in suite.children().filter(|node| node.has_tag_name("testcase")) {
            let mut attempt =
                attempt(case, suite, clock).map_err(|fault| (case.range().start, fault))?;
            let namesakes = namesakes.before(&attempt, suite);
            attempt.origin = Origin { module: Some(module.clone()), namesakes };
            windows.extend(attempt.window);
            report.attempts.push(attempt);
        }
        // Writers that time no case may repeat the run's start on every suite, so a suite's own
        // time is trusted only beside timed cases.
        if !windows.is_empty() {
            let whole = window(suite, clock).map_err(|fault| (suite.range().start, fault))?;
            report.setups.extend(whole.into_iter().flat_map(|whole| gaps(whole, &mut windows)));
        }
    }
    Ok(Some(report))
}

fn attempt(
    case: Node<'_, '_>,
    suite: Node<'_, '_>,
    clock: &mut Clock<'_>,
) -> Result<Attempt, Fault> {
    let class = attribute(case, "classname").or_else(|| attribute(suite, "name"));
    let id = match (class, attribute(case, "name")) {
        // Mocha and Jest repeat the one attribute inside the other.
        (Some(class), Some(name)) if name == class || name.ends_with(&format!(" {class}")) => {
            name.to_owned()
        }
        (Some(class), Some(name)) => format!("{class}.{name}"),
        (Some(only), None) | (None, Some(only)) => only.to_owned(),
        (None, None) => return Err(Fault::Missing("name")),
    };
    let status = status(case);
    if status == TestStatus::Skipped {
        return Attempt::new(id, status, None);
    }
    let mut attempt = Attempt::new(id, status, window(case, clock)?)?;
    let seconds = attribute(case, "time").and_then(parse_seconds);
    attempt.duration = attempt.duration.or_else(|| Duration::try_from_secs_f64(seconds?).ok());
    Ok(attempt)
}

fn status(case: Node<'_, '_>) -> TestStatus {
    let child = |name| case.children().find(|node| node.has_tag_name(name));
    if child("failure").or_else(|| child("error")).is_some() {
        return TestStatus::Failed;
    }
    match (child("skipped"), attribute(case, "status").map(status_of)) {
        // pytest files an expected failure under `skipped`, although the test ran.
        (Some(skipped), _) if skipped.attribute("type") == Some("pytest.xfail") => {
            TestStatus::Failed
        }
        (Some(_), _) => TestStatus::Skipped,
        (None, None | Some(TestStatus::Unknown)) => TestStatus::Passed,
        (None, Some(status)) => status,
    }
}

fn window(node: Node<'_, '_>, clock: &mut Clock<'_>) -> Result<Option<TimeRange>, Fault> {
    let (Some(start), Some(time)) = (attribute(node, "timestamp"), attribute(node, "time")) else {
        return Ok(None);
    };
    let start = clock.read("timestamp", start)?;
    let unclear = || Fault::Duration(time.to_owned());
    let seconds = parse_seconds(time).ok_or_else(unclear)?;
    let length = Duration::try_from_secs_f64(seconds.abs()).map_err(|_| unclear())?;
    let end = if seconds < 0.0 { start.minus(length) } else { start.plus(length) };
    Ok(Some(TimeRange { start, end }))
}

/// The parts of `whole` that no window holds.
fn gaps(whole: TimeRange, windows: &mut [TimeRange]) -> Vec<TimeRange> {
    windows.sort();
    let mut gaps = Vec::new();
    let mut start = whole.start;
    for window in &*windows {
        gaps.push(TimeRange { start, end: window.start.min(whole.end) });
        start = start.max(window.end);
    }
    gaps.push(TimeRange { start, end: whole.end });
    gaps.retain(|gap| gap.start < gap.end);
    gaps
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute(name).map(str::trim).filter(|value| !value.is_empty())
}

/// Tells a retry from another test of the same name, such as the next row of parameters or the
/// same title in another browser: only a failure is retried, and only in its own suite.
#[derive(Default)]
struct Namesakes<'a> {
    latest: HashMap<String, (usize, TestStatus, [Option<&'a str>; 2])>,
}

impl<'a> Namesakes<'a> {
    fn before(&mut self, attempt: &Attempt, suite: Node<'a, '_>) -> usize {
        // Playwright puts the project's name in `hostname`.
        let place = [attribute(suite, "name"), attribute(suite, "hostname")];
        let count = match self.latest.get(&attempt.id) {
            None => 0,
            Some(&(count, TestStatus::Failed, earlier)) if earlier == place => count,
            Some(&(count, ..)) => count + 1,
        };
        self.latest.insert(attempt.id.clone(), (count, attempt.status, place));
        count
    }
}
