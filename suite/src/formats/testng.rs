//! `testng-results.xml`. Its times are cut to whole seconds, and its durations are not.

use std::{collections::HashMap, time::Duration};

use input::xml::Node;
use model::{Selector, TestStatus, TimeRange};

use super::xml::{at, attribute, children};
use crate::{
    Fault,
    files::File,
    infer,
    name::Name,
    report::{Attempt, Origin, Placed, Report, Timing, status_of},
    time::Clock,
};

/// One call of a test or configuration method.
struct Call<'a, 'input> {
    node: Node<'a, 'input>,
    class: &'a str,
    /// From its earliest start to its latest end.
    window: Option<TimeRange>,
    duration: Duration,
}

pub(super) fn read(
    root: Node<'_, '_>,
    file: &File,
    clock: &mut Clock<'_>,
) -> Result<Report, Placed> {
    let mut report = Report::default();
    for test in children(root, "suite").flat_map(|suite| children(suite, "test")) {
        let mut calls = Vec::new();
        for class in children(test, "class") {
            for node in children(class, "test-method") {
                let class = attribute(class, "name").unwrap_or_default();
                calls.push(Call::read(node, class, clock).map_err(at(node))?);
            }
        }
        calls.sort_by_key(|call| call.window);
        let (setups, calls): (Vec<_>, Vec<_>) = calls.iter().partition(|c| c.is("is-config"));
        let setups: Vec<_> = setups.iter().filter_map(|call| call.window).collect();
        let suite = test.parent().and_then(|suite| attribute(suite, "name"));
        let origin = Origin {
            module: Some(file.module()),
            variant: attribute(test, "name").map(str::to_owned),
            namesakes: 0,
            key: suite.map(str::to_owned),
        };
        let attempts = attempts(&calls, &origin)?;
        report.attempts.extend(doubts(&attempts, &setups));
        report.attempts.extend(attempts);
        report.setups.extend(setups);
    }
    Ok(report)
}

fn attempts(calls: &[&Call<'_, '_>], origin: &Origin) -> Result<Vec<Attempt>, Placed> {
    let (mut counts, mut retried) = (HashMap::<_, usize>::new(), HashMap::<_, Vec<_>>::new());
    let attempt = |call: &&Call<'_, '_>| {
        let method = attribute(call.node, "name").ok_or(Fault::Missing("name"));
        let method = (call.class.to_owned(), method.map_err(at(call.node))?.to_owned());
        let values = children(call.node, "params").flat_map(|params| params.descendants());
        let values: String = values.filter(Node::is_text).filter_map(|text| text.text()).collect();
        // A retry may print its parameters with other addresses in them.
        let waiting = retried.entry(method.clone()).or_default();
        let same = waiting.iter().position(|(earlier, _)| *earlier == values);
        let number = match same.or(waiting.len().checked_sub(1)) {
            Some(position) => waiting.remove(position).1,
            None => *counts.entry(method.clone()).and_modify(|count| *count += 1).or_insert(1),
        };
        // An attempt that was retried is written as skipped, although it ran.
        let status = if call.is("retried") {
            waiting.push((values, number));
            TestStatus::Failed
        } else {
            attribute(call.node, "status").map(status_of).unwrap_or_default()
        };
        let has_rows = attribute(call.node, "data-provider").is_some();
        let selector = Some(Selector::method(call.class, &method.1));
        let title = if has_rows { format!("{}[{number}]", method.1) } else { method.1 };
        let attempt = Attempt::new(Name::within(call.class, &title), status, call.window);
        Ok(Attempt {
            origin: Origin { namesakes: if has_rows { 0 } else { number - 1 }, ..origin.clone() },
            timing: Timing::Inferred,
            selector,
            ..attempt.map_err(at(call.node))?
        }
        .lasting(Some(call.duration)))
    };
    calls.iter().map(attempt).collect()
}

/// Where a test's uncertain edge reaches into a configuration method, a request may as well serve
/// the neighbouring test. That one gets the edge too, which makes the request ambiguous.
fn doubts(attempts: &[Attempt], setups: &[TimeRange]) -> Vec<Attempt> {
    let timed: Vec<_> =
        attempts.iter().filter_map(|attempt| Some((attempt, attempt.window?))).collect();
    let mut doubts = Vec::new();
    for pair in timed.windows(2) {
        let [(first, early), (second, late)] = *pair else { continue };
        let tail = early.start.plus(first.duration.unwrap_or_default());
        let head = late.end.minus(second.duration.unwrap_or_default());
        let edges = [
            (second, TimeRange { start: tail, ..early }),
            (first, TimeRange { end: head, ..late }),
        ];
        for (neighbour, edge) in edges {
            if setups.iter().any(|setup| setup.overlaps(edge)) {
                let (window, status) = (Some(edge), TestStatus::Unknown);
                doubts.push(Attempt { window, status, duration: None, ..neighbour.clone() });
            }
        }
    }
    doubts
}

impl<'a, 'input> Call<'a, 'input> {
    fn read(node: Node<'a, 'input>, class: &'a str, clock: &mut Clock<'_>) -> Result<Self, Fault> {
        let written = attribute(node, "duration-ms").and_then(|millis| millis.parse().ok());
        let duration = written.map(Duration::from_millis);
        let stamps = clock.between(node, ["started-at", "finished-at"])?;
        let window = stamps.map(|stamps| infer::from_whole_seconds(stamps, duration));
        Ok(Self { node, class, window, duration: duration.unwrap_or_default() })
    }

    fn is(&self, flag: &str) -> bool {
        attribute(self.node, flag) == Some("true")
    }
}
