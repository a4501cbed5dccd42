//! Times as programs write them and as people type them.

mod calendar;
mod number;

use jiff::{Timestamp, tz::TimeZone};
use model::Time;

pub(crate) use number::parse_seconds;

use self::calendar::{Precision, Zone};
use crate::Fault;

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

/// Reads RFC 3339, a Unix epoch in any usual unit, or another unambiguous spelling.
///
/// A time that names no zone is in `zone`, and an error without one. A bare date is its midnight.
pub fn parse_time(text: &str, zone: Option<&TimeZone>) -> Result<Time, TimeError> {
    parse(text.trim(), zone).map(|(time, _)| time)
}

fn parse(text: &str, zone: Option<&TimeZone>) -> Result<(Time, Precision), TimeError> {
    if let Some(time) = number::parse_epoch(text)? {
        return Ok((time, Precision::Second));
    }
    let written = match calendar::parse(text) {
        Ok(written) => written,
        // The rarer forms of ISO 8601, such as the one without separators.
        Err(error) => {
            return Ok((text.parse::<Timestamp>().map_err(|_| error)?.into(), Precision::Second));
        }
    };
    let zone = match (&written.zone, zone) {
        (Zone::Known(zone), _) | (_, Some(zone)) => zone,
        (Zone::Abbreviated, None) => return Err(TimeError::ZoneName(text.to_owned())),
        (Zone::Missing, None) => return Err(TimeError::NoZone(text.to_owned())),
    };
    let instant = zone.to_ambiguous_timestamp(written.local);
    let error = if instant.is_ambiguous() { TimeError::ClockChange } else { TimeError::Unreadable };
    Ok((instant.unambiguous().map_err(|_| error(text.to_owned()))?.into(), written.precision))
}

/// Reads the times of one report, and keeps an example of each doubtful kind.
pub(crate) struct Clock<'a> {
    zone: Option<&'a TimeZone>,
    zoneless: Option<String>,
    secondless: Option<String>,
    utc_writer: Option<&'static str>,
}

impl<'a> Clock<'a> {
    pub(crate) fn new(zone: Option<&'a TimeZone>) -> Self {
        Self { zone, zoneless: None, secondless: None, utc_writer: None }
    }

    pub(crate) fn read(&mut self, field: &'static str, text: &str) -> Result<Time, Fault> {
        let mut parsed = parse(text, self.zone);
        if let Err(TimeError::NoZone(value)) = parsed {
            self.zoneless.get_or_insert(value);
            parsed = parse(text, Some(&TimeZone::UTC));
        }
        let (time, precision) = parsed.map_err(|cause| Fault::Time { field, cause })?;
        match precision {
            Precision::Day => {
                return Err(Fault::Time { field, cause: TimeError::DateOnly(text.to_owned()) });
            }
            Precision::Minute => _ = self.secondless.get_or_insert_with(|| text.to_owned()),
            Precision::Second => {}
        }
        Ok(time)
    }

    /// Reads a time from a writer that, if it is named, leaves the `Z` off its times in UTC.
    pub(crate) fn read_from(
        &mut self,
        utc_writer: Option<&'static str>,
        field: &'static str,
        text: &str,
    ) -> Result<Time, Fault> {
        if utc_writer.is_none() || !matches!(parse(text, None), Err(TimeError::NoZone(_))) {
            return self.read(field, text);
        }
        self.utc_writer = utc_writer;
        self.read(field, &if self.zone.is_some() { text.to_owned() } else { format!("{text}Z") })
    }

    /// The writer whose unmarked times are known to be UTC, and whether they were read so.
    pub(crate) fn utc_writer(&self) -> Option<(&'static str, bool)> {
        Some((self.utc_writer?, self.zone.is_none_or(|zone| *zone == TimeZone::UTC)))
    }

    /// The first time that was taken to be UTC.
    pub(crate) fn zoneless(&self) -> Option<&str> {
        self.zoneless.as_deref()
    }

    /// The first time that had no seconds.
    pub(crate) fn secondless(&self) -> Option<&str> {
        self.secondless.as_deref()
    }
}
