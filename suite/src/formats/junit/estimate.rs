//! Windows for the cases of a suite that has a start, where the cases have none.

use std::time::Duration;

use model::{Time, TimeError, TimeRange};
use roxmltree::Node;

use super::{length, writer::Writer};
use crate::{
    Fault,
    formats::xml::{attribute, children},
    infer,
    report::Attempt,
    time::Clock,
};

const FOLDED_RETRIES: [&str; 4] = ["flakyFailure", "flakyError", "rerunFailure", "rerunError"];

pub(super) fn windows(
    attempts: &mut [Attempt],
    suite: Node<'_, '_>,
    writer: Writer,
    clock: &mut Clock<'_>,
) -> Result<(), Fault> {
    if writer == Writer::Afterwards {
        return Ok(());
    }
    let Some((start, doubt)) = start(suite, writer, clock)? else { return Ok(()) };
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
        .filter_map(|one| one.duration)
        .fold(Duration::ZERO, Duration::saturating_add);
    let length = if is_run_start {
        suite.parent_element().and_then(length)
    } else {
        length(suite).or(attempts.iter().all(|one| one.duration.is_some()).then_some(sum))
    };
    let Some(length) = length else { return Ok(()) };
    let mut end = start.plus(length);
    // Mocha's time may leave out the hooks, but a suite's cases end before the next suite begins.
    if writer == Writer::Mocha
        && let Some(next) = suite.next_sibling_element()
        && let Some((next_start, _)) = self::start(next, writer, clock)?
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
    Ok(())
}

/// The suite's start as written, and how much later the true one may be.
fn start(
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
