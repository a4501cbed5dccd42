//! OTLP as JSON. Protobuf's JSON form also allows the names in the schema, and `null` for a default.

use model::{Link, Span};
use opentelemetry_proto::tonic::{common::v1 as common, resource, trace::v1 as proto};
use serde::Deserialize;

use super::{
    STATUS_ERROR, UNNAMED_SERVICE,
    convert::{link, span_bytes, trace_bytes},
    value::{self, Id, KeyValue},
};
use crate::{
    conventions::{self, Attributes},
    formats::{
        Decoder, Format,
        json::{self, Flaw, Text},
    },
};

pub(in crate::formats) const RESOURCE_SPANS: Format = Format {
    name: "OTLP record",
    claims: |keys| {
        keys.any(&["scopeSpans", "instrumentationLibrarySpans"])
            || keys.any(&["scope_spans", "instrumentation_library_spans"])
    },
    decode: |text, decoder| emit(&json::parse(text)?, decoder),
};

/// Framing takes a request apart, unless it lies in a log's line or a search hit.
pub(in crate::formats) const REQUEST: Format = Format {
    name: "OTLP request",
    claims: |keys| keys.has("resourceSpans"),
    decode: |text, decoder| {
        let records = json::parse::<Request<'_>>(text)?.records;
        let records = records.ok_or_else(|| Flaw::new("it has no list of resources"))?;
        let mut with_spans = records.iter().filter(|record| record.scopes().is_some());
        with_spans.try_for_each(|record| emit(record, decoder))
    },
};

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow, rename = "resourceSpans", alias = "resource_spans")]
    records: Option<Vec<ResourceSpans<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResourceSpans<'a> {
    #[serde(borrow)]
    resource: Option<Attributed<'a>>,
    #[serde(alias = "scope_spans")]
    scope_spans: Option<Vec<ScopeSpans<'a>>>,
    #[serde(alias = "instrumentation_library_spans")]
    instrumentation_library_spans: Option<Vec<ScopeSpans<'a>>>,
}

/// A resource or an event.
#[derive(Deserialize)]
struct Attributed<'a> {
    #[serde(borrow)]
    attributes: Option<Vec<KeyValue<'a>>>,
}

#[derive(Deserialize)]
struct ScopeSpans<'a> {
    #[serde(borrow, alias = "instrumentationLibrary", alias = "instrumentation_library")]
    scope: Option<Scope<'a>>,
    spans: Option<Vec<OtlpSpan<'a>>>,
}

#[derive(Deserialize)]
struct Scope<'a> {
    #[serde(borrow)]
    name: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OtlpSpan<'a> {
    #[serde(borrow, alias = "trace_id")]
    trace_id: Option<Id<'a>>,
    #[serde(alias = "span_id")]
    span_id: Option<Id<'a>>,
    #[serde(alias = "parent_span_id")]
    parent_span_id: Option<Id<'a>>,
    name: Option<Text<'a>>,
    #[serde(default, deserialize_with = "value::span_kind")]
    kind: i32,
    #[serde(default, alias = "start_time_unix_nano", deserialize_with = "json::whole_number")]
    start_time_unix_nano: u64,
    #[serde(default, alias = "end_time_unix_nano", deserialize_with = "json::whole_number")]
    end_time_unix_nano: u64,
    #[serde(alias = "trace_state")]
    trace_state: Option<Text<'a>>,
    attributes: Option<Vec<KeyValue<'a>>>,
    events: Option<Vec<Attributed<'a>>>,
    links: Option<Vec<OtlpLink<'a>>>,
    status: Option<Status>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OtlpLink<'a> {
    #[serde(borrow, alias = "trace_id")]
    trace_id: Option<Id<'a>>,
    #[serde(alias = "span_id")]
    span_id: Option<Id<'a>>,
}

#[derive(Deserialize)]
struct Status {
    #[serde(default, deserialize_with = "value::status_code")]
    code: i32,
}

impl<'a> Attributed<'a> {
    fn attributes(&self) -> &[KeyValue<'a>] {
        self.attributes.as_deref().unwrap_or_default()
    }
}

fn converted(attributes: &[KeyValue<'_>]) -> Vec<common::KeyValue> {
    attributes.iter().map(|attribute| attribute.to_protobuf(0)).collect()
}

impl<'a> ResourceSpans<'a> {
    /// While the field was being renamed, senders wrote their spans under both names.
    fn scopes(&self) -> Option<&[ScopeSpans<'a>]> {
        let (new, old) = (self.scope_spans.as_deref(), &self.instrumentation_library_spans);
        new.filter(|scopes| !scopes.is_empty()).or(old.as_deref()).or(new)
    }
}

fn emit(record: &ResourceSpans<'_>, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let scopes = record.scopes().ok_or_else(|| Flaw::new("it has no list of scopes"))?;
    let (mut shared, mut service) = (Attributes::new(decoder.options), None);
    for attribute in record.resource.iter().flat_map(Attributed::attributes) {
        shared.add_of_process(&attribute.key, || attribute.text());
        if &*attribute.key == "service.name" {
            service = attribute.text();
        }
    }
    let service = service.as_deref().unwrap_or(UNNAMED_SERVICE);
    // A resource with no span is how the collector records a sign of life.
    if scopes.iter().all(|scope| scope.spans.as_ref().is_none_or(Vec::is_empty)) {
        decoder.sink.heard_from(service);
    }
    for ScopeSpans { scope, spans } in scopes {
        let mut shared = shared.clone();
        shared.add(conventions::SCOPE, || Some(scope.as_ref()?.name.as_deref()?.into()));
        let mut attributes = shared.clone();
        for span in spans.iter().flatten() {
            attributes.reset_to(&shared);
            attributes.add(conventions::TRACE_STATE, || Some(span.trace_state.as_deref()?.into()));
            for attribute in span.attributes.iter().flatten() {
                attributes.add(&attribute.key, || attribute.text());
            }
            for field in span.events.iter().flatten().flat_map(Attributed::attributes) {
                attributes.add_logged(&field.key, || field.text());
            }
            attributes.links.extend(span.links());
            decoder.emit(&attributes, Span { service, ..span.outline() });
        }
    }
    Ok(())
}

/// Converts an export request.
pub(crate) fn to_protobuf(text: &str) -> Result<Vec<proto::ResourceSpans>, Flaw> {
    let scope_spans = |ScopeSpans { scope, spans }: &ScopeSpans<'_>| proto::ScopeSpans {
        scope: scope.as_ref().map(|scope| common::InstrumentationScope {
            name: scope.name.as_deref().unwrap_or_default().to_owned(),
            ..Default::default()
        }),
        spans: spans.iter().flatten().map(OtlpSpan::to_protobuf).collect(),
        ..Default::default()
    };
    let resource_spans = |record: &ResourceSpans<'_>| proto::ResourceSpans {
        resource: record.resource.as_ref().map(|resource| resource::v1::Resource {
            attributes: converted(resource.attributes()),
            ..Default::default()
        }),
        scope_spans: record.scopes().unwrap_or_default().iter().map(scope_spans).collect(),
        ..Default::default()
    };
    Ok(json::parse::<Request<'_>>(text)?.records.iter().flatten().map(resource_spans).collect())
}

impl OtlpSpan<'_> {
    fn to_protobuf(&self) -> proto::Span {
        let outline = self.outline();
        let event = |event: &Attributed<'_>| proto::span::Event {
            attributes: converted(event.attributes()),
            ..Default::default()
        };
        proto::Span {
            trace_id: trace_bytes(outline.trace),
            span_id: span_bytes(outline.id),
            parent_span_id: outline.parent.map(span_bytes).unwrap_or_default(),
            trace_state: self.trace_state.as_deref().unwrap_or_default().to_owned(),
            name: outline.name.to_owned(),
            kind: self.kind,
            start_time_unix_nano: self.start_time_unix_nano,
            end_time_unix_nano: self.end_time_unix_nano,
            attributes: converted(self.attributes.as_deref().unwrap_or_default()),
            events: self.events.iter().flatten().map(event).collect(),
            links: self.links().map(link).collect(),
            status: self
                .status
                .as_ref()
                .map(|status| proto::Status { code: status.code, ..Default::default() }),
            ..Default::default()
        }
    }

    fn links(&self) -> impl Iterator<Item = Link> {
        let links = self.links.iter().flatten();
        links.filter_map(|link| {
            Link::new(link.trace_id.as_ref()?.trace(), link.span_id.as_ref()?.span())
        })
    }

    fn outline(&self) -> Span<'_> {
        Span {
            trace: self.trace_id.as_ref().map(Id::trace).unwrap_or_default(),
            id: self.span_id.as_ref().map(Id::span).unwrap_or_default(),
            parent: self.parent_span_id.as_ref().map(Id::span).filter(|id| id.0 != 0),
            kind: super::kind(self.kind),
            name: self.name.as_deref().unwrap_or_default(),
            start: super::start(self.start_time_unix_nano),
            error: self.status.as_ref().is_some_and(|status| status.code == STATUS_ERROR),
            ..Span::default()
        }
    }
}
