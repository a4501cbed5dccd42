//! Windows for the cases of a suite that has a start, where the cases have none.

use std::time::Duration;

use input::xml::Node;
use model::{Time, TimeError, TimeRange};

use super::{length, writer::Writer};
use crate::{
    Fault,
    formats::xml::{attribute, children},
    infer,
    report::Attempt,
    time::Clock,
};

const FOLDED_RETRIES: [&str; 4] = ["flakyFailure", "flakyError", "rerunFailure", "rerunError"];

/// Returns the suite's own time if it is an outer suite, whose hooks run around the inner ones.
pub(super) fn windows(
    attempts: &mut [Attempt],
    suite: Node<'_, '_>,
    writer: Writer,
    clock: &mut Clock<'_>,
) -> Result<Option<TimeRange>, Fault> {
    // Mocha lists its suites side by side, so an outer one is one that has no cases.
    let is_outer = children(suite, "testsuite").next().is_some() && writer == Writer::Unknown
        || attempts.is_empty() && writer == Writer::Mocha;
    if attempts.is_empty() && !is_outer {
        return Ok(None);
    }
    let Some((start, doubt)) = stamp(suite, writer, clock)? else { return Ok(None) };
    // Suites in whole seconds may well begin within the same one, if they are short.
    let is_brief = length(suite).is_some_and(|length| length < doubt);
    let repeats = |other: Option<Node<'_, '_>>| {
        other.is_some_and(|other| other.attribute("timestamp") == suite.attribute("timestamp"))
    };
    let is_run_start = match writer {
        Writer::Playwright => true,
        Writer::Unknown => {
            let earlier = suite.prev_sibling_element();
            let is_earlier_brief = earlier.and_then(length).is_some_and(|length| length < doubt);
            repeats(suite.next_sibling_element()) && !is_brief
                || repeats(earlier) && !is_earlier_brief
        }
        _ => false,
    };
    let sum = attempts
        .iter()
        .filter_map(|attempt| attempt.duration)
        .fold(Duration::ZERO, Duration::saturating_add);
    let length = if is_run_start {
        suite.parent_element().and_then(length)
    } else {
        length(suite).or(attempts.iter().all(|attempt| attempt.duration.is_some()).then_some(sum))
    };
    let Some(length) = length else { return Ok(None) };
    let mut end = start.plus(length);
    // Mocha's time may leave out the hooks, but a suite's cases end before the next suite begins.
    if writer == Writer::Mocha
        && let Some(next) = suite.next_sibling_element()
        && let Some((next_start, _)) = stamp(next, writer, clock)?
    {
        end = next_start;
    }
    let whole = TimeRange { start, end: end.plus(doubt) };
    let has_folded_retries = children(suite, "testcase")
        .any(|case| FOLDED_RETRIES.iter().any(|name| children(case, name).next().is_some()));
    let rounding = Duration::from_millis(attempts.len() as u64 + 1);
    let is_parallel = writer != Writer::Mocha && sum > length.saturating_add(rounding);
    if is_run_start || is_parallel || has_folded_retries || writer == Writer::Surefire {
        infer::share(attempts, whole);
    } else {
        infer::in_sequence(attempts, whole);
    }
    // Some writers stamp the root when they write the file, long after the inner suites began.
    let first_inner = children(suite, "testsuite").next().map(|inner| stamp(inner, writer, clock));
    let holds_inner = first_inner.transpose()?.flatten().is_none_or(|(inner, _)| start <= inner);
    Ok((is_outer && holds_inner).then_some(whole))
}

/// An element's `timestamp` as written, and how much later the true time may be.
pub(super) fn stamp(
    suite: Node<'_, '_>,
    writer: Writer,
    clock: &mut Clock<'_>,
) -> Result<Option<(Time, Duration)>, Fault> {
    let Some(text) = attribute(suite, "timestamp") else { return Ok(None) };
    let start = match clock.read_from(writer.unmarked_utc(), "timestamp", text) {
        Err(Fault::Time { cause: TimeError::DateOnly(_), .. }) => return Ok(None),
        start => start?,
    };
    let is_cut = start.micros() % 1_000_000 == 0 && !text.contains(".000");
    Ok(Some((start, Duration::from_millis(if is_cut { 1000 } else { 1 }))))
}
