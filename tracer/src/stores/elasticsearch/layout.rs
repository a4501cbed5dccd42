//! Which indices hold traces, and how to select a time in each.

use std::{collections::BTreeMap, time::Duration};

use jiff::tz::TimeZone;
use model::{Time, TimeRange};
use serde_json::{Value, json};

use crate::formats;

const RELATIONS: &str = "endpoint_relation_server_side";
/// What matches the layouts that may be data streams. Elasticsearch hides their indices.
pub(super) const DATA_STREAMS: &str = "*jaeger.spans,traces-*,ss4o_traces-*";

/// The name of each kind of index without its prefix and its date or number. The first that fits
/// decides.
const STEMS: [(&str, Content); 7] = [
    ("jaeger-span-", Content::JaegerSpans),
    ("otel-v1-apm-span-", Content::PrepperSpans),
    ("-span-", Content::ZipkinSpans),
    (":span-", Content::ZipkinSpans),
    ("segment-", Content::Segments),
    ("endpoint_relation_server_side-", Content::Relations),
    ("metrics-all-", Content::MergedMetrics),
];

/// Parts of the names of trace indices that spancov does not read.
const FOREIGN: [(&str, &str); 2] =
    [("-transaction-", "Elastic APM 7"), ("zipkin_span-", "SkyWalking's Zipkin receiver")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    JaegerSpans,
    ZipkinSpans,
    PrepperSpans,
    /// What Elastic's APM Server writes.
    ApmEvents,
    /// What the Collector's `elasticsearch` exporter writes.
    OtelSpans,
    /// What the Collector's `opensearch` exporter writes.
    SimpleSchemaSpans,
    Segments,
    Relations,
    /// All of SkyWalking's metrics, the relations among them, from 9.2 on.
    MergedMetrics,
}

impl Content {
    pub(super) fn is_relations(self) -> bool {
        matches!(self, Self::Relations | Self::MergedMetrics)
    }

    /// What it is, and what stands for the prefix of its indices where they have none.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::JaegerSpans => ("Jaeger's spans", "jaeger"),
            Self::ZipkinSpans => ("Zipkin's spans", "zipkin"),
            Self::PrepperSpans => ("Data Prepper's spans", "otel"),
            Self::ApmEvents => ("Elastic APM's transactions and spans", "default"),
            Self::OtelSpans => ("OpenTelemetry's spans", "default"),
            Self::SimpleSchemaSpans => ("the Simple Schema's spans", "default"),
            Self::Segments => ("SkyWalking's segments", "skywalking"),
            Self::Relations | Self::MergedMetrics => ("SkyWalking's relations", "skywalking"),
        }
    }
}

/// A series of indices with the same content.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Table {
    pub(super) content: Content,
    /// The index prefix or namespace, as `--index-prefix` names it.
    pub(super) prefix: String,
    /// A data stream's name, or a pattern that ends in the first digit of the suffix, which
    /// leaves out `jaeger-span-archive`.
    pub(super) pattern: String,
}

/// Whether a part of a URL's path is meant as an index, and not as a proxy's prefix.
pub(in crate::stores) fn is_index(part: &str) -> bool {
    part.contains('*') || Table::of(part, &[]).is_some()
}

/// A prefix as a user may write it: in any case, with or without its separator.
pub(super) fn bare(prefix: &str) -> String {
    prefix.trim_end_matches(['-', '_', '.', ':']).to_lowercase()
}

/// What matches every index of traces that has one of `prefixes`, or any prefix.
pub(super) fn patterns(prefixes: &[String]) -> String {
    let stems = STEMS.iter().filter(|(_, content)| *content != Content::ZipkinSpans);
    let stems = stems.map(|(stem, _)| format!("*{stem}*"));
    let zipkin = prefixes.iter().map(String::as_str).chain(["*zipkin*"]);
    let zipkin = zipkin.map(|prefix| format!("{prefix}-span-*"));
    stems.chain(zipkin).chain([DATA_STREAMS.to_owned()]).collect::<Vec<_>>().join(",")
}

/// The tables among `indices` in the order of [`Content`], and how many indices each has.
pub(super) fn tables(indices: &[String], prefixes: &[String]) -> BTreeMap<Table, u64> {
    let mut tables = BTreeMap::new();
    for table in indices.iter().filter_map(|index| Table::of(index, prefixes)) {
        *tables.entry(table).or_default() += 1;
    }
    tables
}

/// A layout among `indices` that spancov knows only by name.
pub(super) fn foreign(indices: &[String]) -> Option<(&'static str, &str)> {
    let find = |&(part, layout)| {
        Some((layout, &**indices.iter().find(|index| index.contains::<&str>(part))?))
    };
    FOREIGN.iter().find_map(find)
}

/// The content, the namespace and the pattern of an index or a data stream that is named
/// `TYPE-DATASET-NAMESPACE`. Teams give each environment a namespace, as others give it a prefix.
fn named_by_namespace(index: &str) -> Option<(Content, &str, String)> {
    // A stream's own indices are `.ds-NAME-NUMBER`, and get a further prefix when they are archived.
    let backed = index.split_once(".ds-").map(|(_, rest)| rest);
    let name = backed.unwrap_or(index);
    let mut parts = name.splitn(3, '-');
    let content = match (parts.next()?, parts.next()?) {
        // The datasets `apm.rum` and `apm.sampled` hold browsers' spans and a sampler's decisions.
        ("traces", "apm") => Content::ApmEvents,
        ("traces", dataset) if dataset.rsplit('.').next() == Some("otel") => Content::OtelSpans,
        ("ss4o_traces", _) => Content::SimpleSchemaSpans,
        _ => return None,
    };
    let rest = parts.next()?;
    // A date or a rollover's number may follow the namespace. Either begins with four digits.
    let is_suffix = |&dash: &usize| {
        rest.as_bytes()
            .get(dash + 1..dash + 5)
            .is_some_and(|year| year.iter().all(u8::is_ascii_digit))
    };
    let suffix = rest.match_indices('-').map(|(dash, _)| dash).find(is_suffix);
    let (namespace, suffix) = rest.split_at(suffix.unwrap_or(rest.len()));
    let stem = name.strip_suffix(suffix)?;
    let pattern = match suffix.get(..2) {
        Some(dash_and_digit) if backed.is_none() => format!("{stem}{dash_and_digit}*"),
        _ => stem.to_owned(),
    };
    Some((content, namespace, pattern))
}

impl Table {
    fn of(index: &str, prefixes: &[String]) -> Option<Self> {
        let new = |content: Content, prefix: &str, pattern| {
            let prefix =
                if prefix.is_empty() { content.names().1.to_owned() } else { bare(prefix) };
            Self { content, prefix, pattern }
        };
        if let Some((prefix, _)) = index.trim_start_matches(".ds-").split_once("jaeger.spans") {
            return Some(new(Content::JaegerSpans, prefix, format!("{prefix}jaeger.spans")));
        }
        if let Some((content, namespace, pattern)) = named_by_namespace(index) {
            return Some(new(content, namespace, pattern));
        }
        STEMS.iter().find_map(|&(stem, content)| {
            let (prefix, suffix) = index.rsplit_once(stem)?;
            let is_numbered = suffix.starts_with(|c: char| c.is_ascii_digit());
            let fits = match content {
                // Zipkin's prefix replaces its name, and Elastic APM has `apm-7.0.0-span-` too.
                Content::ZipkinSpans => {
                    is_numbered && (prefix.contains("zipkin") || prefixes.contains(&bare(prefix)))
                }
                Content::Segments | Content::Relations | Content::MergedMetrics => {
                    let is_day = suffix.len() == 8 && suffix.bytes().all(|b| b.is_ascii_digit());
                    is_day && (prefix.is_empty() || prefix.ends_with('_'))
                }
                _ => is_numbered,
            };
            fits.then(|| new(content, prefix, format!("{prefix}{stem}{}*", &suffix[..1])))
        })
    }

    pub(super) fn describe(&self) -> String {
        format!("{} in {}", self.content.names().0, self.pattern)
    }

    /// Each page costs the server a search, and a segment holds all of a request's spans.
    pub(super) fn page_size(&self) -> u64 {
        if self.content == Content::Segments { 2000 } else { 5000 }
    }

    pub(super) fn time_field(&self) -> &'static str {
        match self.content {
            Content::JaegerSpans | Content::PrepperSpans | Content::SimpleSchemaSpans => {
                "startTime"
            }
            Content::ApmEvents | Content::OtelSpans => "@timestamp",
            Content::ZipkinSpans => "timestamp_millis",
            Content::Segments => "start_time",
            Content::Relations | Content::MergedMetrics => "time_bucket",
        }
    }

    /// Selects the table's documents in `range`. Only buckets depend on `zone`.
    pub(super) fn query(&self, range: TimeRange, zone: &TimeZone) -> Value {
        // Some versions read a bound as a double, and dates with nanoseconds end in 2262.
        let [start, last] = [range.start, range.end.minus(Duration::from_micros(1))]
            .map(|time| time.clamp(Time::from_micros(0), Time::from_micros(1 << 53)));
        let bounds = match self.content {
            Content::JaegerSpans => json!({ "gte": start.micros(), "lte": last.micros() }),
            Content::Segments => json!({ "gte": start.millis(), "lte": last.millis() }),
            Content::ZipkinSpans
            | Content::PrepperSpans
            | Content::ApmEvents
            | Content::OtelSpans
            | Content::SimpleSchemaSpans => {
                json!({ "gte": start.millis(), "lt": last.millis() + 1, "format": "epoch_millis" })
            }
            Content::Relations | Content::MergedMetrics => {
                let buckets = formats::minute_buckets(range, zone);
                json!({ "gte": buckets.start(), "lte": buckets.end() })
            }
        };
        let field = self.time_field();
        let within = json!({ "range": { field: bounds } });
        let filters = match self.content {
            Content::MergedMetrics => json!([within, { "term": { "metric_table": RELATIONS } }]),
            // Zipkin leaves the field out where its search is off or a span has no time.
            Content::ZipkinSpans => {
                let timeless = json!({ "bool": { "must_not": { "exists": { "field": field } } } });
                json!([{ "bool": { "should": [within, timeless] } }])
            }
            _ => json!([within]),
        };
        json!({ "bool": { "filter": filters } })
    }

    /// The time at which one of its documents lies.
    pub(super) fn period(&self, document: &Value, zone: &TimeZone) -> Option<TimeRange> {
        let value = &document[self.time_field()];
        let start = match self.content {
            Content::JaegerSpans => Time::from_micros(value.as_i64()?),
            Content::Segments | Content::ZipkinSpans => Time::from_millis(value.as_i64()?),
            Content::PrepperSpans
            | Content::ApmEvents
            | Content::OtelSpans
            | Content::SimpleSchemaSpans => {
                formats::document_date(value.to_string().trim_matches('"'))?
            }
            Content::Relations | Content::MergedMetrics => {
                return formats::bucket_period(value.as_i64()?, zone);
            }
        };
        Some(TimeRange { start, end: start.plus(Duration::from_micros(1)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_told_by_its_name() {
        for (index, expected) in [
            ("jaeger-span-2026-03-02", "jaeger: Jaeger's spans in jaeger-span-2*"),
            ("qa-jaeger-span-000007", "qa: Jaeger's spans in qa-jaeger-span-0*"),
            (".ds-qa.jaeger.spans-2026.03.02-000001", "qa: Jaeger's spans in qa.jaeger.spans"),
            ("zipkin:span-2026-03-02", "zipkin: Zipkin's spans in zipkin:span-2*"),
            ("named-span-2026-03-02", "named: Zipkin's spans in named-span-2*"),
            ("otel-v1-apm-span-000001", "otel: Data Prepper's spans in otel-v1-apm-span-0*"),
            ("segment-20260302", "skywalking: SkyWalking's segments in segment-2*"),
            ("my_qa_metrics-all-20260302", "my_qa: SkyWalking's relations in my_qa_metrics-all-2*"),
            ("traces-apm-qa", "qa: Elastic APM's transactions and spans in traces-apm-qa"),
            (".ds-traces-web.otel-qa-000001", "qa: OpenTelemetry's spans in traces-web.otel-qa"),
            (
                "partial-.ds-traces-web.otel-2026-2026.03.02-000001",
                "2026: OpenTelemetry's spans in traces-web.otel-2026",
            ),
            ("ss4o_traces-a-qa-2", "qa-2: the Simple Schema's spans in ss4o_traces-a-qa-2"),
            ("ss4o_traces-a-b-2026.03.02", "b: the Simple Schema's spans in ss4o_traces-a-b-2*"),
            ("traces-apm.rum-qa", ""),
            ("traces-apm.sampled-qa", ""),
            ("jaeger-span-archive", ""),
            ("apm-7.17.0-span-000001", ""),
            ("customer-segment-20260302", ""),
        ] {
            let table = Table::of(index, &["named".to_owned()]);
            let told = table.map(|table| format!("{}: {}", table.prefix, table.describe()));
            assert_eq!(told.unwrap_or_default(), expected);
        }
    }
}
