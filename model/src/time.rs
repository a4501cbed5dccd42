//! Instants and ranges of them.

mod calendar;
mod number;
mod reading;
mod written;

use std::{fmt, time::Duration};

use jiff::Timestamp;

pub use number::{parse_length, parse_seconds};
pub use reading::{Precision, TimeError};

/// An instant, in microseconds since the Unix epoch. It is shown as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// Before every span and test.
    pub const MIN: Self = Self(i64::MIN);
    /// After every span and test.
    pub const MAX: Self = Self(i64::MAX);

    /// From microseconds since the epoch.
    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    /// From milliseconds since the epoch.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis.saturating_mul(1000))
    }

    /// Microseconds since the epoch.
    pub const fn micros(self) -> i64 {
        self.0
    }

    /// Milliseconds since the epoch, rounded down.
    pub const fn millis(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// This instant, later by `duration`.
    #[must_use]
    #[inline]
    pub fn plus(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(whole_micros(duration)))
    }

    /// This instant, earlier by `duration`.
    #[must_use]
    pub fn minus(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(whole_micros(duration)))
    }
}

#[inline]
fn whole_micros(duration: Duration) -> i64 {
    i64::try_from(duration.as_micros()).unwrap_or(i64::MAX)
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_microsecond())
    }
}

impl From<Time> for Timestamp {
    fn from(time: Time) -> Self {
        Self::from_microsecond(time.0).unwrap_or(if time.0 < 0 { Self::MIN } else { Self::MAX })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Timestamp::from(*self).fmt(f)
    }
}

/// A stretch of time that includes its start and not its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeRange {
    /// The first instant inside.
    pub start: Time,
    /// The first instant after.
    pub end: Time,
}

impl TimeRange {
    /// Whether `time` is inside.
    #[inline]
    pub fn contains(self, time: Time) -> bool {
        self.start <= time && time < self.end
    }

    /// Whether some instant is inside both.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.start.max(other.start) < self.end.min(other.end)
    }

    /// The shortest range that holds both.
    #[must_use]
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// This range with `margin` added at each end.
    #[must_use]
    pub fn widened(self, margin: Duration) -> Self {
        Self { start: self.start.minus(margin), end: self.end.plus(margin) }
    }

    /// Its length, or zero if it ends before it starts.
    pub fn duration(self) -> Duration {
        Duration::from_micros(self.end.0.saturating_sub(self.start.0).try_into().unwrap_or(0))
    }
}

impl fmt::Display for TimeRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.start, self.end) {
            (Time::MIN, Time::MAX) => f.write_str("any time"),
            (Time::MIN, end) => write!(f, "until {end}"),
            (start, Time::MAX) => write!(f, "from {start}"),
            (start, end) => write!(f, "{start} to {end}"),
        }
    }
}
