//! Which indices hold traces, and how to select a time in each.

use std::{collections::BTreeSet, time::Duration};

use jiff::tz::TimeZone;
use model::{Time, TimeRange};
use serde_json::{Value, json};

use crate::formats;

const RELATIONS: &str = "endpoint_relation_server_side";

/// The name of each kind of index without its prefix and its date or number.
const STEMS: [(&str, Content); 4] = [
    ("jaeger-span-", Content::JaegerSpans),
    ("segment-", Content::Segments),
    ("endpoint_relation_server_side-", Content::Relations),
    ("metrics-all-", Content::MergedMetrics),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    JaegerSpans,
    Segments,
    Relations,
    /// All of SkyWalking's metrics, the relations among them, from 9.2 on.
    MergedMetrics,
}

impl Content {
    pub(super) fn is_relations(self) -> bool {
        matches!(self, Self::Relations | Self::MergedMetrics)
    }
}

/// A series of indices with the same content.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Table {
    pub(super) content: Content,
    /// Jaeger's index prefix or SkyWalking's namespace, with its separator.
    pub(super) prefix: String,
    /// The names up to the first digit of their suffix, which leaves out `jaeger-span-archive`.
    start: String,
}

/// Whether a part of a URL's path is meant as an index, and not as a proxy's prefix.
pub(super) fn is_index(part: &str) -> bool {
    part.contains('*') || STEMS.iter().any(|(stem, _)| part.contains(stem))
}

/// The tables among `indices`, in the order of [`Content`].
pub(super) fn tables(indices: &[String]) -> Vec<Table> {
    let found = indices.iter().filter_map(|index| {
        STEMS.iter().find_map(|&(stem, content)| {
            let (prefix, suffix) = index.rsplit_once(stem)?;
            let fits = if content == Content::JaegerSpans {
                suffix.starts_with(|c: char| c.is_ascii_digit())
            } else {
                let is_day = suffix.len() == 8 && suffix.bytes().all(|b| b.is_ascii_digit());
                is_day && (prefix.is_empty() || prefix.ends_with('_'))
            };
            let start = || index[..=prefix.len() + stem.len()].to_owned();
            fits.then(|| Table { content, prefix: prefix.to_owned(), start: start() })
        })
    });
    found.collect::<BTreeSet<_>>().into_iter().collect()
}

impl Table {
    pub(super) fn pattern(&self) -> String {
        format!("{}*", self.start)
    }

    pub(super) fn time_field(&self) -> &'static str {
        match self.content {
            Content::JaegerSpans => "startTime",
            Content::Segments => "start_time",
            Content::Relations | Content::MergedMetrics => "time_bucket",
        }
    }

    /// Selects the table's documents in `range`. Only buckets depend on `zone`.
    pub(super) fn query(&self, range: TimeRange, zone: &TimeZone) -> Value {
        let last = range.end.minus(Duration::from_micros(1));
        let times = match self.content {
            Content::JaegerSpans => range.start.micros()..=last.micros(),
            Content::Segments => range.start.millis()..=last.millis(),
            Content::Relations | Content::MergedMetrics => formats::minute_buckets(range, zone),
        };
        // Some versions read a bound as a double, which does not hold the ends of an `i64`.
        let [from, to] = [times.start(), times.end()].map(|time| *time.clamp(&0, &(1 << 53)));
        let mut filters =
            vec![json!({ "range": { self.time_field(): { "gte": from, "lte": to } } })];
        if self.content == Content::MergedMetrics {
            filters.push(json!({ "term": { "metric_table": RELATIONS } }));
        }
        json!({ "bool": { "filter": filters } })
    }

    /// The time at which one of its documents lies.
    pub(super) fn period(&self, document: &Value, zone: &TimeZone) -> Option<TimeRange> {
        let value = document[self.time_field()].as_i64()?;
        let start = match self.content {
            Content::JaegerSpans => Time::from_micros(value),
            Content::Segments => Time::from_millis(value),
            Content::Relations | Content::MergedMetrics => {
                return formats::bucket_period(value, zone);
            }
        };
        Some(TimeRange { start, end: start.plus(Duration::from_micros(1)) })
    }
}
