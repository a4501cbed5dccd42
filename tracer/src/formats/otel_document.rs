//! OpenTelemetry's spans as documents of Elasticsearch or OpenSearch, one span to a document.
//!
//! Three writers store them. Data Prepper's documents are flat by default, with keys such as
//! `span.attributes.http@method`. The Collector's `opensearch` exporter writes the Simple Schema,
//! which has the same names for a span's own fields. Its `elasticsearch` exporter has other names.

use std::{borrow::Cow, time::Duration};

use jiff::Timestamp;
use model::{Span, SpanId, Time, TraceId};

use super::{
    Decoder, Format,
    json::{Flat, Flaw},
    otlp::UNNAMED_SERVICE,
};
use crate::conventions::{self, Attributes};

// Log documents have the two ids too, but no kind.
pub(super) const OPENSEARCH: Format = Format {
    name: "span of Data Prepper or the Simple Schema",
    claims: |keys| keys.has("spanId") && keys.has("kind") && keys.has("startTime"),
    decode: |text, decoder| OPENSEARCH_NAMES.decode(text, decoder),
};

pub(super) const ELASTICSEARCH: Format = Format {
    name: "OpenTelemetry span of Elasticsearch",
    claims: |keys| keys.has("span_id") && keys.has("kind") && keys.has("@timestamp"),
    decode: |text, decoder| ELASTICSEARCH_NAMES.decode(text, decoder),
};

/// What a layout calls the fields of a span.
struct FieldNames {
    trace: &'static str,
    span: &'static str,
    parent: &'static str,
    start: &'static str,
    trace_state: &'static str,
    scope: &'static [&'static str],
}

const OPENSEARCH_NAMES: FieldNames = FieldNames {
    trace: "traceId",
    span: "spanId",
    parent: "parentSpanId",
    start: "startTime",
    trace_state: "traceState",
    scope: &["instrumentationScope.name", "instrumentationLibrary.name"],
};

const ELASTICSEARCH_NAMES: FieldNames = FieldNames {
    trace: "trace_id",
    span: "span_id",
    parent: "parent_span_id",
    start: "timestamp",
    trace_state: "trace_state",
    scope: &["scope.name"],
};

const SERVICE: &[&str] =
    &["serviceName", "resource.attributes.service.name", "resource.service.name"];

impl FieldNames {
    fn decode(&self, text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
        let fields = Flat::parse(text)?;
        let (id, kind) = (fields.require(self.span)?, fields.require("kind")?);
        let start = fields.require(self.start)?;
        let start = date(start).ok_or_else(|| {
            Flaw::new(format!("the start {start:?} is neither RFC 3339 nor epoch milliseconds"))
        })?;

        let events = fields.get("events").filter(|events| events.starts_with('['));
        let events =
            events.map(Flat::parse_each).transpose().map_err(|flaw| Flaw::new(flaw.cause))?;

        let mut attributes = Attributes::new(decoder.options);
        for (key, value) in fields.iter() {
            let value = || Some(Cow::Borrowed(value));
            let own = key.strip_prefix("span.").unwrap_or(key).strip_prefix("attributes.");
            if let Some(key) = own {
                attributes.add(key, value);
            } else if let Some(key) = key.strip_prefix("resource.") {
                attributes.add_of_process(key.strip_prefix("attributes.").unwrap_or(key), value);
            }
        }
        for (key, value) in events.iter().flatten() {
            if let Some(key) = key.strip_prefix("attributes.") {
                attributes.add_logged(key, || Some(value.into()));
            }
        }
        attributes.add(conventions::SCOPE, || fields.first(self.scope).map(Cow::Borrowed));
        let trace_state = fields.get(self.trace_state);
        attributes.add(conventions::TRACE_STATE, || trace_state.map(Cow::Borrowed));
        attributes.links = fields.links("links", self.trace, self.span);
        let outline = Span {
            trace: TraceId::parse(fields.get(self.trace).unwrap_or_default()),
            id: SpanId::parse(id),
            parent: fields.get(self.parent).map(SpanId::parse).filter(|id| id.0 != 0),
            service: fields.first(SERVICE).unwrap_or(UNNAMED_SERVICE),
            kind: conventions::kind(kind),
            name: fields.get("name").unwrap_or_default(),
            start: Some(start).filter(|start| start.micros() > 0),
            error: fields.get("status.code").is_some_and(is_error_status),
            ..Span::default()
        };
        decoder.emit(&attributes, outline);
        Ok(())
    }
}

/// Whether the code of a span's status, as a number or a name, is that of an error.
pub(super) fn is_error_status(code: &str) -> bool {
    matches!(code, "2" | "Error" | "STATUS_CODE_ERROR")
}

/// Reads a date field of a document: RFC 3339, or epoch milliseconds with or without a fraction.
pub(crate) fn date(text: &str) -> Option<Time> {
    let (millis, nanos) = text.split_once('.').unwrap_or((text, ""));
    let Ok(millis) = millis.parse() else { return text.parse::<Timestamp>().ok().map(Time::from) };
    // Some versions of the exporter do not pad the nanoseconds with zeros, so `.45` may be 45 of
    // them or 450,000. Only six digits are certain.
    let nanos = nanos.parse().ok().filter(|_| nanos.len() == 6).unwrap_or(0);
    Some(Time::from_millis(millis).plus(Duration::from_nanos(nanos)))
}
