//! Times as programs write them and as people type them.

use jiff::{Timestamp, tz::TimeZone};

use super::{
    Time,
    calendar::{self, Zone},
    number,
};

/// Why a text is not one certain instant. Each variant holds the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the variants")]
pub enum TimeError {
    #[error("`{0}` is neither a time such as 2026-03-02T10:00:00Z nor a Unix epoch")]
    Unreadable(String),
    #[error("`{0}` does not show which number is the day, the month and the year")]
    DateOrder(String),
    #[error("`{0}` is an epoch that a spreadsheet has rounded")]
    Rounded(String),
    #[error("`{0}` names no time zone; add `Z` or an offset such as `+01:00`")]
    NoZone(String),
    #[error("`{0}` has a zone abbreviation, and those can stand for several zones")]
    ZoneName(String),
    #[error("`{0}` is skipped or repeated where the clocks change, so it needs its offset")]
    ClockChange(String),
    #[error("`{0}` has no time of day")]
    DateOnly(String),
}

/// The smallest unit in which a time is written, fractions aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// A bare date, which stands for its midnight.
    Day,
    /// A time of day without seconds, as spreadsheets save it.
    Minute,
    /// Seconds or finer.
    Second,
}

impl Time {
    /// Reads RFC 3339, a Unix epoch in any usual unit, or another unambiguous spelling.
    ///
    /// A time that names no zone is in `zone`, and an error without one.
    pub fn parse(text: &str, zone: Option<&TimeZone>) -> Result<Self, TimeError> {
        Self::parse_with_precision(text, zone).map(|(time, _)| time)
    }

    /// As [`Self::parse`], for a reader to which a coarse time is doubtful.
    pub fn parse_with_precision(
        text: &str,
        zone: Option<&TimeZone>,
    ) -> Result<(Self, Precision), TimeError> {
        let text = text.trim();
        let iso = || text.parse::<Timestamp>().map(|time| (time.into(), Precision::Second));
        // A table of spans has millions of times, most often in RFC 3339.
        if text.as_bytes().get("2026-03-02T10:00".len()) == Some(&b':')
            && let Ok(time) = iso()
        {
            return Ok(time);
        }
        if let Some(time) = number::parse_epoch(text)? {
            return Ok((time, Precision::Second));
        }
        let written = match calendar::parse(text) {
            Ok(written) => written,
            // The rarer forms of ISO 8601, such as the one without separators.
            Err(error) => return iso().map_err(|_| error),
        };
        let zone = match (&written.zone, zone) {
            (Zone::Known(zone), _) | (_, Some(zone)) => zone,
            (Zone::Abbreviated, None) => return Err(TimeError::ZoneName(text.to_owned())),
            (Zone::Missing, None) => return Err(TimeError::NoZone(text.to_owned())),
        };
        let instant = zone.to_ambiguous_timestamp(written.local);
        let error =
            if instant.is_ambiguous() { TimeError::ClockChange } else { TimeError::Unreadable };
        Ok((instant.unambiguous().map_err(|_| error(text.to_owned()))?.into(), written.precision))
    }
}
