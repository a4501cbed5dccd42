//! The times of a report, and the doubts about them.

use std::time::Duration;

use input::xml::Node;
use jiff::tz::TimeZone;
use model::{Precision, Time, TimeError, TimeRange};

use crate::Fault;

/// Reads the times of one report, and keeps an example of each doubtful kind.
pub(crate) struct Clock<'a> {
    zone: Option<&'a TimeZone>,
    /// When the report was written, if that is known.
    period: Option<TimeRange>,
    zoneless: Option<String>,
    secondless: Option<String>,
    utc_writer: Option<&'static str>,
}

impl<'a> Clock<'a> {
    pub(crate) fn new(zone: Option<&'a TimeZone>, period: Option<TimeRange>) -> Self {
        Self { zone, period, zoneless: None, secondless: None, utc_writer: None }
    }

    pub(crate) fn read(&mut self, field: &'static str, text: &str) -> Result<Time, Fault> {
        let mut parsed = Time::parse_with_precision(text, self.zone);
        if let Err(TimeError::NoZone(_) | TimeError::ZoneName(_)) = parsed
            && let Some(time) = self.within_period(text)
        {
            parsed = Ok(time);
        }
        if let Err(TimeError::NoZone(value)) = parsed {
            self.zoneless.get_or_insert(value);
            parsed = Time::parse_with_precision(text, Some(&TimeZone::UTC));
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

    /// Reads a time in this machine's zone or, as a container would write it, in UTC: whichever
    /// puts it into the period in which it is known to have been written.
    fn within_period(&self, text: &str) -> Option<(Time, Precision)> {
        let period = self.period?.widened(Duration::from_secs(60));
        let zones = [TimeZone::system(), TimeZone::UTC];
        let readings = zones.iter().flat_map(|zone| Time::parse_with_precision(text, Some(zone)));
        readings.into_iter().find(|(time, _)| period.contains(*time))
    }

    /// The range between two attributes of an element, if it has both.
    pub(crate) fn between(
        &mut self,
        node: Node<'_, '_>,
        [from, to]: [&'static str; 2],
    ) -> Result<Option<TimeRange>, Fault> {
        let mut time = |name| {
            let text = node.attribute(name).filter(|text| !text.trim().is_empty());
            text.map(|text| self.read(name, text)).transpose()
        };
        Ok(time(from)?.zip(time(to)?).map(|(start, end)| TimeRange { start, end }))
    }

    /// Reads a time from a writer that, if it is named, leaves the `Z` off its times in UTC.
    pub(crate) fn read_from(
        &mut self,
        utc_writer: Option<&'static str>,
        field: &'static str,
        text: &str,
    ) -> Result<Time, Fault> {
        if utc_writer.is_none() || !matches!(Time::parse(text, None), Err(TimeError::NoZone(_))) {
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
