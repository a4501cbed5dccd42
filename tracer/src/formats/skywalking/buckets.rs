//! SkyWalking's time buckets: numbers that spell a time on its server's clock, with no zone.

use std::{ops::RangeInclusive, time::Duration};

use jiff::{
    Timestamp,
    civil::DateTime,
    tz::{Offset, TimeZone},
};
use model::{Time, TimeRange};

/// `yyyyMMddHHmm`. Hour and day buckets share the field, with fewer digits.
const MINUTES: RangeInclusive<i64> = 100_001_010_000..=999_912_312_359;
pub(super) const HOURS: RangeInclusive<i64> = 1_000_010_100..=9_999_123_123;
pub(super) const DAYS: RangeInclusive<i64> = 10_000_101..=99_991_231;

pub(super) fn minute_of(bucket: i64) -> Option<DateTime> {
    let digits = MINUTES.contains(&bucket).then(|| bucket.to_string())?;
    DateTime::strptime("%Y%m%d%H%M", digits).ok()
}

/// When summer time ends a minute occurs twice, and its period reaches over both.
pub(super) fn period_of(minute: DateTime, zone: &TimeZone) -> Option<TimeRange> {
    let instants = zone.to_ambiguous_timestamp(minute);
    let (start, last) = (instants.earlier().ok()?, instants.later().ok()?);
    Some(TimeRange { start: start.into(), end: Time::from(last).plus(Duration::from_secs(60)) })
}

/// The time that a minute bucket stands for.
pub(crate) fn bucket_period(bucket: i64, zone: &TimeZone) -> Option<TimeRange> {
    period_of(minute_of(bucket)?, zone)
}

/// The minute buckets that overlap `range`.
pub(crate) fn minute_buckets(range: TimeRange, zone: &TimeZone) -> RangeInclusive<i64> {
    let ends = [range.start, range.end.minus(Duration::from_micros(1))].map(Timestamp::from);
    // With the wider offset at each end, no bucket is lost where the clocks are set back.
    let [a, b] = ends.map(|end| zone.to_offset(end));
    let bucket = |time, offset: Offset| -> Option<i64> {
        let digits = offset.to_datetime(time).strftime("%Y%m%d%H%M").to_string();
        digits.parse().ok().filter(|bucket| MINUTES.contains(bucket))
    };
    bucket(ends[0], a.min(b)).unwrap_or(*MINUTES.start())
        ..=bucket(ends[1], a.max(b)).unwrap_or(*MINUTES.end())
}

/// The server's zone, from a segment's start and its bucket (`yyyyMMddHHmmss`).
pub(crate) fn bucket_zone(start: Time, second_bucket: i64) -> Option<TimeZone> {
    const QUARTER_HOUR: i64 = 15 * 60;
    let local = bucket_period(second_bucket / 100, &TimeZone::UTC)?.start;
    let seconds = (local.millis() - start.millis()) / 1000;
    let rounded = (seconds + QUARTER_HOUR / 2).div_euclid(QUARTER_HOUR) * QUARTER_HOUR;
    Some(TimeZone::fixed(Offset::from_seconds(rounded.try_into().ok()?).ok()?))
}
