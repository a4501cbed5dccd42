//! Turns SkyWalking's segments into spans.

use base64::{Engine, engine::general_purpose::STANDARD};
use model::{Link, Span, SpanId, SpanKind, Time, TraceId};
use opentelemetry_proto::tonic::trace::v1::ResourceSpans;
use prost::Message;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::messages::{
    CROSS_PROCESS, ENTRY, EXIT, GRAPHQL_COMPONENT, HTTP_LAYER, MESSAGE_LAYER, RPC_LAYER,
    SegmentObject, SegmentReference, SpanObject, UNKNOWN_LAYER,
};
use crate::conventions::{SKYWALKING_COMPONENT, SKYWALKING_LAYER};
use crate::formats::{
    Decoder, Format, bucket_zone,
    json::{self, Flaw, Text},
    otlp,
    tagged::{self, Tagged, non_empty},
};

pub(in crate::formats) const SENT: Format = Format {
    name: "SkyWalking segment",
    claims: |keys| keys.has("traceSegmentId"),
    decode: |text, decoder| json::parse(text).map(|segment| emit(&segment, decoder)),
};

pub(in crate::formats) const STORED: Format = Format {
    name: "SkyWalking segment",
    // Other tables have a `data_binary` too, and logs and slow statements have a `trace_id`.
    claims: |keys| keys.has("segment_id") && keys.any(&["trace_id", "latency"]),
    decode: decode_stored,
};

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(borrow, rename = "segment_id")]
    _segment_id: Text<'a>,
    data_binary: Text<'a>,
    start_time: Option<&'a RawValue>,
    time_bucket: Option<&'a RawValue>,
}

fn decode_stored(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let stored: Stored<'_> = json::parse(text)?;
    let bytes = STANDARD
        .decode(&*stored.data_binary)
        .map_err(|error| Flaw::new(format!("`data_binary` is not Base64: {error}")))?;
    let segment = SegmentObject::decode(&*bytes)
        .map_err(|error| Flaw::new(format!("`data_binary` cannot be decoded: {error}")))?;
    if segment.service.is_empty() {
        return Err(Flaw::new("`data_binary` names no service, as it does from SkyWalking 8 on"));
    }
    let number = |value: Option<&RawValue>| value?.get().parse().ok();
    if decoder.held_back.calls.zone.is_none()
        && let Some((start, bucket)) = number(stored.start_time).zip(number(stored.time_bucket))
    {
        decoder.held_back.calls.zone = bucket_zone(Time::from_millis(start), bucket);
    }
    emit(&segment, decoder);
    Ok(())
}

fn emit(segment: &SegmentObject, decoder: &mut Decoder<'_>) {
    decoder.held_back.saw_segments = true;
    for span in &segment.spans {
        decoder.held_back.calls.add(&segment.service, span);
        segment.tagged(span).emit(decoder);
    }
}

pub(crate) fn to_otlp(segments: &[SegmentObject]) -> Vec<ResourceSpans> {
    otlp::convert(
        segments.iter().flat_map(|segment| segment.spans.iter().map(|span| segment.tagged(span))),
    )
}

impl SegmentObject {
    pub(super) fn tagged<'a>(&'a self, span: &'a SpanObject) -> Tagged<'a> {
        let trace = TraceId::parse(&self.trace_id);
        let link = |reference: &SegmentReference| {
            let segment = non_empty(&reference.parent_trace_segment_id)?;
            let trace = non_empty(&reference.trace_id).map_or(trace, TraceId::parse);
            Some(Link { trace, span: span_id(segment, reference.parent_span_id) })
        };
        // A consumer has a reference for each message of its batch. The first is also its parent.
        let is_delivery = (span.span_type, span.span_layer) == (ENTRY, MESSAGE_LAYER);
        let links = span.refs.iter().filter(|_| is_delivery).filter_map(link).collect();
        let reference = span.refs.first();
        let linked = reference.and_then(link).map(|link| link.span);
        let within = (span.parent_span_id >= 0)
            .then(|| span_id(&self.trace_segment_id, span.parent_span_id));
        let id = span_id(&self.trace_segment_id, span.span_id);
        let caller = reference.filter(|to| to.ref_type == CROSS_PROCESS);
        let outline = Span {
            trace,
            trace_label: non_empty(&self.trace_id),
            id,
            parent: linked.or(within).filter(|&parent| parent != id),
            service: &self.service,
            kind: match (span.span_type, span.span_layer) {
                (ENTRY, HTTP_LAYER | RPC_LAYER | UNKNOWN_LAYER) => SpanKind::Server,
                (ENTRY, _) => SpanKind::Consumer,
                (EXIT, MESSAGE_LAYER) => SpanKind::Producer,
                (EXIT, _) => SpanKind::Client,
                _ => SpanKind::Internal,
            },
            name: &span.operation_name,
            start: tagged::time(span.start_time.saturating_mul(1000)),
            error: span.is_error,
            caller: caller.and_then(|to| non_empty(&to.parent_service)),
            ..Span::default()
        };
        let peer = non_empty(&span.peer).filter(|_| span.span_type == EXIT);
        let layer = (span.span_layer == RPC_LAYER).then_some("RPCFramework");
        let fields = [
            ("server.address", peer),
            (SKYWALKING_LAYER, layer),
            ("service.instance.id", non_empty(&self.service_instance)),
        ];
        let fields = fields.into_iter().filter_map(|(key, value)| Some((key, value?.into())));
        let component = (span.span_type == ENTRY && span.component_id != 0
            || span.component_id == GRAPHQL_COMPONENT)
            .then(|| (SKYWALKING_COMPONENT, span.component_id.to_string().into()));
        let tags = span.tags.iter().map(|tag| (tag.key.as_str(), tag.value.as_str().into()));
        let end = tagged::time(span.end_time.saturating_mul(1000));
        Tagged { outline, end, links, tags: fields.chain(component).chain(tags).collect() }
    }
}

/// Spans are numbered within their segment, so an id within the trace needs both.
pub(super) fn span_id(segment: &str, span: i32) -> SpanId {
    // An odd factor keeps distinct ids distinct, and moves neighbouring ones far apart.
    let base = SpanId::parse(segment).0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    SpanId(base.wrapping_add_signed(span.into()).max(1))
}
