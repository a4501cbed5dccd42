//! Times as programs write them and as people type them.

use jiff::{Timestamp, tz::TimeZone};

use super::{
    Precision, Time, TimeError,
    calendar::{self, Zone},
    number,
};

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
