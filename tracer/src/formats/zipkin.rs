//! Zipkin's spans as JSON, also as Elasticsearch stores them. A record is one span.

mod protobuf;
mod v1;

use std::borrow::Cow;

use model::{Link, Span, SpanId, SpanKind, TraceId};
use opentelemetry_proto::tonic::trace::v1::ResourceSpans;
use serde::Deserialize;

pub(crate) use protobuf::to_otlp as protobuf_to_otlp;

use super::{
    Decoder, Format,
    json::{self, Fields, Flaw, Text},
    otlp::{self, UNNAMED_SERVICE},
    tagged::{self, Tagged},
};
use crate::conventions;

pub(super) const SPAN: Format = Format {
    name: "Zipkin span",
    claims: |keys| {
        keys.any(&["localEndpoint", "binaryAnnotations"]) || (keys.has("traceId") && keys.has("id"))
    },
    decode,
};

/// A span of either version.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ZipkinSpan<'a> {
    #[serde(borrow)]
    trace_id: Text<'a>,
    id: Text<'a>,
    parent_id: Option<Text<'a>>,
    name: Option<Text<'a>>,
    kind: Option<Text<'a>>,
    #[serde(default, deserialize_with = "json::whole_number")]
    timestamp: i64,
    #[serde(default, deserialize_with = "json::whole_number")]
    duration: i64,
    local_endpoint: Option<Endpoint<'a>>,
    remote_endpoint: Option<Endpoint<'a>>,
    tags: Option<Fields<'a>>,
    annotations: Option<Vec<v1::Annotation<'a>>>,
    binary_annotations: Option<Vec<v1::BinaryAnnotation<'a>>>,
}

#[derive(Deserialize)]
struct Endpoint<'a> {
    #[serde(borrow, rename = "serviceName")]
    service: Option<Text<'a>>,
}

fn service_of<'a>(endpoint: Option<&'a Endpoint<'_>>) -> Option<&'a str> {
    tagged::non_empty(endpoint?.service.as_deref()?)
}

fn decode(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    json::parse::<ZipkinSpan<'_>>(text)?.tagged().emit(decoder);
    Ok(())
}

/// Converts a list of spans.
pub(crate) fn json_to_otlp(text: &str) -> Result<Vec<ResourceSpans>, Flaw> {
    let spans: Vec<ZipkinSpan<'_>> = json::parse(text)?;
    Ok(otlp::convert(spans.iter().map(ZipkinSpan::tagged)))
}

impl ZipkinSpan<'_> {
    fn tagged(&self) -> Tagged<'_> {
        let outline = Span {
            trace: TraceId::parse(&self.trace_id),
            id: SpanId::parse(&self.id),
            parent: self.parent_id.as_deref().map(SpanId::parse).filter(|id| id.0 != 0),
            service: service_of(self.local_endpoint.as_ref()).unwrap_or(UNNAMED_SERVICE),
            kind: conventions::kind(self.kind.as_deref().unwrap_or_default()),
            name: self.name.as_deref().unwrap_or_default(),
            start: tagged::time(self.timestamp),
            ..Span::default()
        };
        if self.is_v1() {
            return self.tagged_v1(outline);
        }
        let tags = self.tags.iter().flat_map(Fields::texts).collect();
        complete(outline, self.duration, service_of(self.remote_endpoint.as_ref()), tags)
    }
}

/// Applies what Zipkin's encodings share.
fn complete<'a>(
    mut outline: Span<'a>,
    duration: i64,
    remote: Option<&'a str>,
    mut tags: Vec<(&'a str, Cow<'a, str>)>,
) -> Tagged<'a> {
    // The tag's value is a message, which may be empty.
    outline.error = tags.iter().any(|(key, value)| *key == "error" && value.is_empty());
    if outline.kind == SpanKind::Client {
        tags.extend(remote.map(|service| ("peer.service", service.into())));
    }
    let end = outline.start.and_then(|start| tagged::time(start.micros().saturating_add(duration)));
    // Zipkin has no links. The Collector's exporter writes each as a tag, `TRACE|SPAN|…`.
    let links =
        tags.iter().filter(|(key, _)| key.starts_with("otlp.link.")).filter_map(|(_, link)| {
            let mut ids = link.split('|');
            Link::parse(ids.next()?, ids.next()?)
        });
    Tagged { outline, end, links: links.collect(), tags }
}
