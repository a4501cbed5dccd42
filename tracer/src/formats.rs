//! Decodes one record into spans. A format is one module and one row of [`FORMATS`].

mod access_log;
mod elastic_apm;
mod envelope;
mod jaeger;
pub(crate) mod json;
mod otel_document;
pub(crate) mod otlp;
mod remarks;
mod row;
mod sampled;
pub(crate) mod skywalking;
mod tagged;
pub(crate) mod zipkin;

use std::sync::Arc;

use jiff::tz::TimeZone;
use model::{Span, SpanSink};
use serde::Deserialize;
use serde_json::value::RawValue;

pub(crate) use access_log::{LogFile, is_entry as is_access_log_entry};
pub(crate) use envelope::{Envelope, Page, SavedPages, SearchReply};
pub(crate) use jaeger::is_cut_warning;
use json::{Fields, Flaw, Keys, nesting::container_length};
pub(crate) use otel_document::date as document_date;
pub(crate) use remarks::Remarks;
pub(crate) use row::{Columns, clickhouse::unescape_cell};
pub(crate) use sampled::Sampled;
pub(crate) use skywalking::call_counts::CALLS_METRIC;
pub(crate) use skywalking::{
    buckets::{bucket_period, bucket_zone, minute_buckets},
    relation::HeldBack,
};
use skywalking::{call_counts, graphql, relation, segment};

use crate::{ReadOptions, conventions::Attributes, place::Place};

const FORMATS: &[&Format] = &[
    &otlp::RESOURCE_SPANS,
    &otlp::REQUEST,
    &jaeger::TRACE,
    &jaeger::SPAN,
    &zipkin::SPAN,
    &otel_document::OPENSEARCH,
    &otel_document::ELASTICSEARCH,
    &elastic_apm::EVENT,
    &row::clickhouse::JSON_ROW,
    &segment::SENT,
    &segment::STORED,
    &relation::ROW,
    &call_counts::ROW,
    &graphql::SPAN,
    &graphql::ANSWER,
];

/// How records are written.
#[derive(Clone, Default)]
pub(crate) enum Encoding {
    #[default]
    Json,
    /// OTLP's `ResourceSpans`.
    Protobuf,
    /// The cells of a table's row, each ended by a zero byte.
    Row(Arc<Columns>),
    /// A line of this access log.
    AccessLog(Arc<LogFile>),
}

/// A kind of JSON record.
struct Format {
    /// What such a record is, for messages.
    name: &'static str,
    /// Whether a record with these keys means to be one, however broken it is.
    claims: fn(&Keys<'_>) -> bool,
    /// Gives the record's spans to the sink. On a record of another format it must fail, and
    /// before it gives any.
    decode: fn(&str, &mut Decoder<'_>) -> Result<(), Flaw>,
}

/// What a record was.
pub(crate) enum Outcome {
    Known,
    /// A search hit that holds something other than traces.
    OtherDocument,
    /// An action line of a bulk file, OTLP that holds no span, or other output in an access log.
    Filler,
    Unknown,
}

/// One worker's means of decoding.
pub(crate) struct Decoder<'a> {
    sink: &'a mut dyn SpanSink,
    options: &'a ReadOptions,
    /// The format of the last record, which spares nearly every record its recognition.
    last: Option<&'static Format>,
    /// The zone of the current records' time buckets, if it is known.
    pub(crate) zone: Option<TimeZone>,
    /// Where the current record begins.
    pub(crate) place: Place,
    pub(crate) held_back: HeldBack,
    pub(crate) sampled: Sampled,
    pub(crate) remarks: Remarks,
}

#[derive(Deserialize)]
struct Hit<'a> {
    #[serde(borrow, rename = "_source")]
    source: Option<&'a RawValue>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(sink: &'a mut dyn SpanSink, options: &'a ReadOptions) -> Self {
        let (place, held_back, sampled, remarks) = Default::default();
        Self { sink, options, last: None, zone: None, place, held_back, sampled, remarks }
    }

    pub(crate) fn decode(&mut self, encoding: &Encoding, record: &[u8]) -> Result<Outcome, Flaw> {
        let text = || encoding_rs::UTF_8.decode_without_bom_handling(record).0;
        match encoding {
            Encoding::Json => self.json(&text()),
            Encoding::Row(columns) => columns.decode(&text(), self).map(|()| Outcome::Known),
            Encoding::AccessLog(file) => file.decode(&text(), self),
            Encoding::Protobuf => match otlp::decode_protobuf(record, self) {
                // Metrics and logs are framed just like traces.
                Err(_) if !otlp::shows_span(record) => Ok(Outcome::Unknown),
                result => result.map(|()| Outcome::Known),
            },
        }
    }

    /// Decodes a record of any format, bare or as the `_source` of a search hit.
    fn json(&mut self, text: &str) -> Result<Outcome, Flaw> {
        // Elasticsearch begins a hit with `_index`, which saves a vain try of the last format.
        let is_hit =
            text.trim_start_matches(['{', ' ', '\t', '\r', '\n']).starts_with("\"_index\"");
        if !is_hit && self.document(text)? {
            return Ok(Outcome::Known);
        }
        if is_hit || Keys::of(text).any(&["_source", "_index"]) {
            return self.hit(text);
        }
        let keys = Keys::of(text);
        if keys.are(&["error", "status"]) {
            return Err(Flaw::new("this is a store's error reply, not the traces"));
        }
        let is_action = keys.are(&["index"]) || keys.are(&["create"]);
        let is_other_signal =
            keys.any(&["resourceMetrics", "resourceLogs", "scopeMetrics", "scopeLogs"]);
        // Only a whole record is known to have no spans after these keys.
        let is_spanless = keys.are_among(&["resource", "schemaUrl"]);
        if is_spanless && let Err(flaw) = json::parse::<Fields<'_>>(text) {
            return if keys.has("resource") { Err(flaw) } else { Ok(Outcome::Unknown) };
        }
        let is_filler = is_action || is_other_signal || is_spanless;
        Ok(if is_filler { Outcome::Filler } else { Outcome::Unknown })
    }

    /// Gives the sink a span, of which the format has set what it has fields for.
    fn emit(&mut self, attributes: &Attributes<'_>, outline: Span<'_>) {
        let span = attributes.complete(outline);
        if let Some(sign) = attributes.sampling() {
            let times = self.options.range.zip(span.start);
            if span.selected && times.is_none_or(|(range, start)| range.contains(start)) {
                self.sampled.add(span.service, sign);
            }
        }
        self.sink.span(&span);
    }

    fn hit(&mut self, text: &str) -> Result<Outcome, Flaw> {
        let source = match plain_source(text) {
            Some(source) => Some(source),
            None => json::parse::<Hit<'_>>(text)?.source.map(RawValue::get),
        };
        let Some(source) = source else { return Ok(Outcome::OtherDocument) };
        match self.document(source) {
            Ok(true) => Ok(Outcome::Known),
            // No format has checked its syntax.
            Ok(false) => json::parse::<Hit<'_>>(text).map(|_| Outcome::OtherDocument),
            Err(flaw) => Err(flaw.within(text, source)),
        }
    }

    /// Decodes `text`, and says whether any format claimed it.
    fn document(&mut self, text: &str) -> Result<bool, Flaw> {
        if self.last.is_some_and(|format| (format.decode)(text, self).is_ok()) {
            return Ok(true);
        }
        let Some(format) = claimant(&Keys::of(text)) else { return Ok(false) };
        self.last = Some(format);
        (format.decode)(text, self).map(|()| true).map_err(|flaw| Flaw {
            cause: format!("not a valid {}: {}", format.name, flaw.cause),
            ..flaw
        })
    }
}

/// The `_source` of a hit as Elasticsearch writes it: the first object inside. Finding it so spares
/// parsing it twice.
fn plain_source(hit: &str) -> Option<&str> {
    let start = memchr::memchr_iter(b'{', hit.as_bytes()).nth(1)?;
    let (before, source) = hit.split_at(start);
    source.get(..container_length(source.as_bytes())?).filter(|_| before.ends_with(",\"_source\":"))
}

fn claimant(keys: &Keys<'_>) -> Option<&'static Format> {
    FORMATS.iter().copied().find(|format| (format.claims)(keys))
}

/// Whether the beginning of a record or an envelope shows that it holds traces.
pub(crate) fn begins_known(fragment: &[u8]) -> bool {
    let text = String::from_utf8_lossy(fragment);
    let keys = Keys::of(&text);
    otlp::shows_span(fragment)
        || claimant(&keys).is_some()
        || keys.any(&[
            "traceID",
            "traceId",
            "TraceId",
            "_index",
            "_source",
            "_shards",
            "_scroll_id",
        ])
        || keys.any(&["resource", "resourceSpans"])
}
