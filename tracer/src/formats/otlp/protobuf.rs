//! OTLP as protobuf.

use std::borrow::Cow;

use model::{Link, Span};
use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, any_value::Value},
    trace::v1::ResourceSpans,
};
use prost::Message;

use super::{STATUS_ERROR, UNNAMED_SERVICE, span_id, trace_id};
use crate::{
    conventions::{self, Attributes},
    formats::{Decoder, json::Flaw},
};

pub(in crate::formats) fn decode(bytes: &[u8], decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let record = ResourceSpans::decode(bytes)
        .map_err(|error| Flaw::new(format!("not valid OTLP traces: {error}")))?;
    let mut spans = record.scope_spans.iter().flat_map(|scope| &scope.spans);
    if !spans.all(|span| matches!((span.trace_id.len(), span.span_id.len()), (0 | 8 | 16, 0 | 8))) {
        return Err(Flaw::new("not valid OTLP traces: an id has the wrong length"));
    }
    let (mut shared, mut service) = (Attributes::new(decoder.options), None);
    for attribute in record.resource.iter().flat_map(|resource| &resource.attributes) {
        shared.add_of_process(&attribute.key, || text(attribute.value.as_ref()?));
        if attribute.key == "service.name" {
            service = attribute.value.as_ref().and_then(text);
        }
    }
    for scope in &record.scope_spans {
        let mut shared = shared.clone();
        shared.add(conventions::SCOPE, || Some(scope.scope.as_ref()?.name.as_str().into()));
        let mut attributes = shared.clone();
        for span in &scope.spans {
            attributes.reset_to(&shared);
            attributes.add(conventions::TRACE_STATE, || Some(span.trace_state.as_str().into()));
            for attribute in &span.attributes {
                attributes.add(&attribute.key, || text(attribute.value.as_ref()?));
            }
            for field in span.events.iter().flat_map(|event| &event.attributes) {
                attributes.add_logged(&field.key, || text(field.value.as_ref()?));
            }
            let links = span.links.iter();
            (attributes.links)
                .extend(links.filter_map(|link| {
                    Link::new(trace_id(&link.trace_id), span_id(&link.span_id))
                }));
            let outline = Span {
                trace: trace_id(&span.trace_id),
                id: span_id(&span.span_id),
                parent: Some(span_id(&span.parent_span_id)).filter(|id| id.0 != 0),
                service: service.as_deref().unwrap_or(UNNAMED_SERVICE),
                kind: super::kind(span.kind),
                name: &span.name,
                start: super::start(span.start_time_unix_nano),
                error: span.status.as_ref().is_some_and(|status| status.code == STATUS_ERROR),
                ..Span::default()
            };
            decoder.emit(&attributes, outline);
        }
    }
    Ok(())
}

/// Whether these bytes hold the two ids with which a span begins, however broken the rest is.
pub(in crate::formats) fn shows_span(bytes: &[u8]) -> bool {
    bytes.windows(20).any(|ids| ids.starts_with(b"\x0a\x10") && ids.ends_with(b"\x12\x08"))
}

/// A scalar as text, and a list as a JSON array of its scalars' texts.
fn text(value: &AnyValue) -> Option<Cow<'_, str>> {
    let Some(Value::ArrayValue(list)) = &value.value else { return scalar(value) };
    let texts: Vec<_> = list.values.iter().filter_map(scalar).collect();
    serde_json::to_string(&texts).ok().map(Cow::Owned)
}

fn scalar(value: &AnyValue) -> Option<Cow<'_, str>> {
    Some(match value.value.as_ref()? {
        Value::StringValue(text) => text.into(),
        Value::BoolValue(value) => value.to_string().into(),
        Value::IntValue(value) => value.to_string().into(),
        Value::DoubleValue(value) => value.to_string().into(),
        _ => return None,
    })
}
