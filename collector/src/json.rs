//! Writes spans as a line of OTLP JSON: ids in hex, enums as numbers, 64-bit integers as strings,
//! and no field that has its default value.
//!
//! <https://opentelemetry.io/docs/specs/otlp/#json-protobuf-encoding>

use base64::{Engine, engine::general_purpose::STANDARD};
use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, KeyValue, any_value::Value},
    trace::v1::{ResourceSpans, ScopeSpans, Span, TracesData},
};
use serde::Serialize;

/// How every line begins.
pub(crate) const OPENING: &[u8] = br#"{"resourceSpans":"#;

pub(crate) fn line(traces: &TracesData) -> Vec<u8> {
    let mut out = Writer(Vec::with_capacity(1 << 16));
    out.object(|out| out.list("resourceSpans", &traces.resource_spans, resource_spans));
    out.0.push(b'\n');
    out.0
}

fn resource_spans(out: &mut Writer, spans: &ResourceSpans) {
    if let Some(resource) = &spans.resource {
        out.key("resource").object(|out| {
            attributes(out, &resource.attributes, resource.dropped_attributes_count);
        });
    }
    out.list("scopeSpans", &spans.scope_spans, scope_spans);
    out.field("schemaUrl", &spans.schema_url);
}

fn scope_spans(out: &mut Writer, spans: &ScopeSpans) {
    if let Some(scope) = &spans.scope {
        out.key("scope").object(|out| {
            out.field("name", &scope.name);
            out.field("version", &scope.version);
            attributes(out, &scope.attributes, scope.dropped_attributes_count);
        });
    }
    out.list("spans", &spans.spans, span);
    out.field("schemaUrl", &spans.schema_url);
}

fn span(out: &mut Writer, span: &Span) {
    out.id("traceId", &span.trace_id);
    out.id("spanId", &span.span_id);
    out.field("traceState", &span.trace_state);
    out.id("parentSpanId", &span.parent_span_id);
    out.field("flags", &span.flags);
    out.field("name", &span.name);
    out.field("kind", &span.kind);
    out.key("startTimeUnixNano").quoted(span.start_time_unix_nano);
    out.key("endTimeUnixNano").quoted(span.end_time_unix_nano);
    attributes(out, &span.attributes, span.dropped_attributes_count);
    out.list("events", &span.events, |out, event| {
        out.key("timeUnixNano").quoted(event.time_unix_nano);
        out.field("name", &event.name);
        attributes(out, &event.attributes, event.dropped_attributes_count);
    });
    out.field("droppedEventsCount", &span.dropped_events_count);
    out.list("links", &span.links, |out, link| {
        out.id("traceId", &link.trace_id);
        out.id("spanId", &link.span_id);
        out.field("traceState", &link.trace_state);
        attributes(out, &link.attributes, link.dropped_attributes_count);
        out.field("flags", &link.flags);
    });
    out.field("droppedLinksCount", &span.dropped_links_count);
    if let Some(status) = &span.status {
        out.key("status").object(|out| {
            out.field("message", &status.message);
            out.field("code", &status.code);
        });
    }
}

fn attributes(out: &mut Writer, attributes: &[KeyValue], dropped: u32) {
    out.list("attributes", attributes, key_value);
    out.field("droppedAttributesCount", &dropped);
}

fn key_value(out: &mut Writer, pair: &KeyValue) {
    out.key("key").plain(&pair.key);
    out.key("value").object(|out| pair.value.iter().for_each(|value| any_value(out, value)));
}

fn any_value(out: &mut Writer, value: &AnyValue) {
    match &value.value {
        Some(Value::StringValue(text)) => out.key("stringValue").plain(text),
        Some(Value::BoolValue(flag)) => out.key("boolValue").plain(flag),
        Some(Value::IntValue(number)) => out.key("intValue").quoted(number),
        Some(Value::DoubleValue(number)) => match *number {
            f64::INFINITY => out.key("doubleValue").plain("Infinity"),
            f64::NEG_INFINITY => out.key("doubleValue").plain("-Infinity"),
            number if number.is_nan() => out.key("doubleValue").plain("NaN"),
            number => out.key("doubleValue").plain(number),
        },
        Some(Value::ArrayValue(array)) => {
            out.key("arrayValue").object(|out| out.list("values", &array.values, any_value));
        }
        Some(Value::KvlistValue(pairs)) => {
            out.key("kvlistValue").object(|out| out.list("values", &pairs.values, key_value));
        }
        Some(Value::BytesValue(bytes)) => out.key("bytesValue").plain(STANDARD.encode(bytes)),
        // Only profiles have a table of strings to point into.
        Some(Value::StringValueStrindex(_)) | None => {}
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn object(&mut self, fields: impl FnOnce(&mut Self)) {
        self.0.push(b'{');
        fields(self);
        self.0.push(b'}');
    }

    fn key(&mut self, key: &str) -> &mut Self {
        if self.0.last() != Some(&b'{') {
            self.0.push(b',');
        }
        self.0.push(b'"');
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
        self
    }

    fn list<T>(&mut self, key: &str, items: &[T], fields: impl Fn(&mut Self, &T)) {
        if items.is_empty() {
            return;
        }
        self.key(key);
        for (position, item) in items.iter().enumerate() {
            self.0.push(if position == 0 { b'[' } else { b',' });
            self.object(|out| fields(out, item));
        }
        self.0.push(b']');
    }

    fn field<T: Serialize + Default + PartialEq>(&mut self, key: &str, value: &T) {
        if *value != T::default() {
            self.key(key).plain(value);
        }
    }

    fn id(&mut self, key: &str, id: &[u8]) {
        if id.is_empty() {
            return;
        }
        let digit = |half: u8| b"0123456789abcdef"[usize::from(half)];
        self.key(key).0.push(b'"');
        self.0.extend(id.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
        self.0.push(b'"');
    }

    fn quoted(&mut self, number: impl Serialize) {
        self.0.push(b'"');
        self.plain(number);
        self.0.push(b'"');
    }

    fn plain(&mut self, value: impl Serialize) {
        serde_json::to_writer(&mut self.0, &value).expect("a string or number can be written");
    }
}
