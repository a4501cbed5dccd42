//! Hands the workers SkyWalking's call counts for the minutes of the tests. They hold them against
//! the segments, to tell whether the server samples.

use std::time::Duration;

use jiff::tz::TimeZone;
use model::{Time, TimeRange};
use serde_json::{Value, json};

use super::{Result, StoreOptions, fan_out::Drain};
use crate::{formats::CALLS_METRIC, workers::Origin};

const MINUTE: Duration = Duration::from_secs(60);
/// Sampling shows in any part of a long run, and one query for metrics takes 500 minutes at most.
const MOST_MINUTES: u32 = 240;

/// `range`, widened to whole minutes.
pub(super) fn whole_minutes(range: TimeRange) -> TimeRange {
    TimeRange { start: floor(range.start), end: ceiling(range.end) }
}

fn ceiling(time: Time) -> Time {
    floor(time.plus(MINUTE).minus(Duration::from_micros(1)))
}

fn floor(time: Time) -> Time {
    Time::from_millis(time.millis().div_euclid(60_000).saturating_mul(60_000))
}

/// The minutes of the tests, up to `now`, of which all segments are in the range that was `read`.
pub(super) fn minutes_to_compare(
    options: &StoreOptions,
    read: TimeRange,
    now: Time,
) -> Option<TimeRange> {
    let tests = options.tests.unwrap_or(read);
    let tests = whole_minutes(TimeRange { end: tests.end.min(now), ..tests });
    let end = tests.end.min(floor(read.end));
    let start = tests.start.max(ceiling(read.start)).max(end.minus(MINUTE * MOST_MINUTES));
    (start < end).then_some(TimeRange { start, end })
}

/// A count as the server stores it.
pub(super) fn row(service_id: &str, bucket: i64, calls: u64) -> Value {
    json!({
        "metric_table": CALLS_METRIC, "entity_id": service_id, "time_bucket": bucket, "total": calls,
    })
}

/// Sends `rows`, whose buckets are in `zone`, to the workers.
pub(super) fn send(rows: &[Value], zone: TimeZone, drain: &mut Drain<'_, '_>) -> Result<()> {
    let origin = Origin::new("SkyWalking's call counts".to_owned(), Some(zone));
    let lines = rows.iter().map(Value::to_string).collect::<Vec<_>>().join("\n");
    drain.run(&origin, (&[lines], 1), None, |lines, outlet| {
        // The text is our own, so it has no fault to report.
        drop(outlet.pour(lines.as_bytes()));
        Ok(())
    })
}
