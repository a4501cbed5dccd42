//! Writes the spans of other protocols as OTLP.

use std::collections::BTreeMap;

use model::{Link, SpanId, SpanKind, Time, TraceId};
use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, KeyValue, any_value::Value},
    resource::v1::Resource,
    trace::v1::{
        ResourceSpans, ScopeSpans, Span, Status,
        span::{self, SpanKind as Kind},
    },
};

use super::STATUS_ERROR;
use crate::{conventions, formats::tagged::Tagged};

/// Groups the spans by service.
pub(in crate::formats) fn convert<'a>(
    spans: impl Iterator<Item = Tagged<'a>>,
) -> Vec<ResourceSpans> {
    let mut services = BTreeMap::<_, Vec<_>>::new();
    for tagged in spans {
        services.entry(tagged.outline.service).or_default().push(span(&tagged));
    }
    let resource_spans = |(service, spans)| ResourceSpans {
        resource: Some(Resource {
            attributes: vec![attribute("service.name", service)],
            ..Resource::default()
        }),
        scope_spans: vec![ScopeSpans { spans, ..ScopeSpans::default() }],
        ..ResourceSpans::default()
    };
    services.into_iter().map(resource_spans).collect()
}

fn span(Tagged { outline, end, tags, links }: &Tagged<'_>) -> Span {
    let nanos = |time: Option<Time>| {
        time.map_or(0, |time| time.micros().cast_unsigned().saturating_mul(1000))
    };
    // OTLP has no field for these.
    let fields =
        [(conventions::TRACE_LABEL, outline.trace_label), (conventions::CALLER, outline.caller)];
    let fields = fields.into_iter().filter_map(|(key, value)| Some(attribute(key, value?)));
    let kind = match outline.kind {
        SpanKind::Server => Kind::Server,
        SpanKind::Client => Kind::Client,
        SpanKind::Consumer => Kind::Consumer,
        SpanKind::Producer => Kind::Producer,
        SpanKind::Internal => Kind::Internal,
    };
    Span {
        trace_id: trace_bytes(outline.trace),
        span_id: span_bytes(outline.id),
        parent_span_id: outline.parent.map(span_bytes).unwrap_or_default(),
        name: outline.name.to_owned(),
        kind: kind.into(),
        start_time_unix_nano: nanos(outline.start),
        end_time_unix_nano: nanos(*end),
        attributes: fields.chain(tags.iter().map(|(key, value)| attribute(key, value))).collect(),
        links: links.iter().copied().map(link).collect(),
        status: outline.error.then(|| Status { code: STATUS_ERROR, ..Status::default() }),
        ..Span::default()
    }
}

pub(super) fn link(link: Link) -> span::Link {
    span::Link {
        trace_id: trace_bytes(link.trace),
        span_id: span_bytes(link.span),
        ..Default::default()
    }
}

fn attribute(key: &str, value: &str) -> KeyValue {
    let value = Some(AnyValue { value: Some(Value::StringValue(value.to_owned())) });
    KeyValue { key: key.to_owned(), value, ..KeyValue::default() }
}

pub(super) fn trace_bytes(id: TraceId) -> Vec<u8> {
    u128::from_str_radix(&id.to_string(), 16).unwrap_or_default().to_be_bytes().into()
}

pub(super) fn span_bytes(id: SpanId) -> Vec<u8> {
    id.0.to_be_bytes().into()
}
