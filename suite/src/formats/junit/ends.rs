//! Windows from the writers whose `timestamp` is an end.

use std::time::Duration;

use input::xml::Node;
use model::{Time, TimeRange};

use super::{estimate::stamp, length, writer::Writer};
use crate::{
    Fault,
    formats::xml::{attribute, children},
    infer,
    report::{Attempt, Timing},
    time::Clock,
};

/// For a suite that is stamped when its last case has ended. Gives the suite's own time.
pub(super) fn of_suite(
    attempts: &mut [Attempt],
    suite: Node<'_, '_>,
    writer: Writer,
    clock: &mut Clock<'_>,
) -> Result<Option<TimeRange>, Fault> {
    let whole = before_stamp(suite, writer, clock)?;
    if let Some(whole) = whole {
        infer::in_sequence(attempts, whole);
    }
    Ok(whole)
}

/// For unittest-xml-reporting, which stamps each case. Gives the time from the start of the run to
/// the end of the suite, which holds `setUpClass`.
pub(super) fn of_cases(
    attempts: &mut [Attempt],
    suite: Node<'_, '_>,
    clock: &mut Clock<'_>,
) -> Result<Option<TimeRange>, Fault> {
    for (attempt, case) in attempts.iter_mut().zip(children(suite, "testcase")) {
        // A failure outside any test, as in `setUpClass`, is stamped with the year 1.
        if attribute(case, "timestamp").is_some_and(|stamp| !stamp.starts_with("0001-"))
            && let Some(window) = before_stamp(case, Writer::Unittest, clock)?
        {
            attempt.estimate(window, Timing::Inferred);
        }
    }
    let end = attempts.iter().filter_map(|attempt| Some(attempt.window?.end)).max();
    Ok(run_start(suite, clock).zip(end).map(|(start, end)| TimeRange { start, end }))
}

fn before_stamp(
    node: Node<'_, '_>,
    writer: Writer,
    clock: &mut Clock<'_>,
) -> Result<Option<TimeRange>, Fault> {
    let window = |((end, doubt), length): ((Time, Duration), _)| TimeRange {
        start: end.minus(length),
        end: end.plus(doubt),
    };
    Ok(stamp(node, writer, clock)?.zip(length(node)).map(window))
}

/// By default a suite's name ends in the local time at which the run began: `Pages-20260302100000`.
fn run_start(suite: Node<'_, '_>, clock: &mut Clock<'_>) -> Option<Time> {
    let (_, digits) = attribute(suite, "name")?.rsplit_once('-')?;
    let local = jiff::civil::DateTime::strptime("%Y%m%d%H%M%S", digits).ok()?;
    clock.read("name", &local.to_string()).ok()
}
