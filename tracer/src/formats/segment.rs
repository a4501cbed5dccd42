//! SkyWalking's segments: what one thread of one service did for one trace.
//!
//! Field numbers are those of `language-agent/Tracing.proto`, unchanged since 8.0.

use base64::{Engine, engine::general_purpose::STANDARD};
use model::{Span, SpanId, SpanKind, Time, TraceId};
use prost::Message;
use serde::Deserialize;

use super::{
    Decoder, Format,
    json::{self, Flaw, Text},
};
use crate::conventions::Attributes;

pub(super) const STORED: Format = Format {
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
}

#[derive(Message)]
struct Segment {
    #[prost(string, tag = "1")]
    trace_id: String,
    #[prost(string, tag = "2")]
    id: String,
    #[prost(message, repeated, tag = "3")]
    spans: Vec<SegmentSpan>,
    #[prost(string, tag = "4")]
    service: String,
}

#[derive(Message)]
struct SegmentSpan {
    #[prost(int32, tag = "1")]
    id: i32,
    /// Negative in the segment's first span.
    #[prost(int32, tag = "2")]
    parent: i32,
    #[prost(int64, tag = "3")]
    start_millis: i64,
    #[prost(message, repeated, tag = "5")]
    references: Vec<Reference>,
    #[prost(string, tag = "6")]
    name: String,
    #[prost(string, tag = "7")]
    peer: String,
    #[prost(int32, tag = "8")]
    kind: i32,
    #[prost(int32, tag = "9")]
    layer: i32,
    #[prost(bool, tag = "11")]
    is_error: bool,
    #[prost(message, repeated, tag = "12")]
    tags: Vec<Tag>,
}

#[derive(Message)]
struct Reference {
    #[prost(int32, tag = "1")]
    kind: i32,
    #[prost(string, tag = "3")]
    segment: String,
    #[prost(int32, tag = "4")]
    span: i32,
    #[prost(string, tag = "5")]
    service: String,
}

#[derive(Message)]
struct Tag {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

const ENTRY: i32 = 0;
const EXIT: i32 = 1;
const UNKNOWN_LAYER: i32 = 0;
const HTTP_LAYER: i32 = 3;
const MESSAGE_LAYER: i32 = 4;
const CROSS_PROCESS: i32 = 0;

fn decode_stored(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let stored: Stored<'_> = json::parse(text)?;
    let bytes = STANDARD
        .decode(&*stored.data_binary)
        .map_err(|error| Flaw::new(format!("`data_binary` is not Base64: {error}")))?;
    let segment = Segment::decode(&*bytes)
        .map_err(|error| Flaw::new(format!("`data_binary` cannot be decoded: {error}")))?;
    if segment.service.is_empty() {
        return Err(Flaw::new("`data_binary` names no service, as it does from SkyWalking 8 on"));
    }
    decoder.held_back.saw_segments = true;
    for span in &segment.spans {
        emit(&segment, span, decoder);
    }
    Ok(())
}

fn emit(segment: &Segment, span: &SegmentSpan, decoder: &mut Decoder<'_>) {
    let mut attributes = Attributes::new(decoder.options);
    for tag in &span.tags {
        attributes.add(&tag.key, || Some(tag.value.as_str().into()));
    }
    let reference = span.references.first();
    let within = (span.parent >= 0).then(|| span_id(&segment.id, span.parent));
    let caller = reference.filter(|to| to.kind == CROSS_PROCESS).map(|to| to.service.as_str());
    decoder.emit(
        &attributes,
        Span {
            trace: TraceId::parse(&segment.trace_id),
            trace_label: Some(&segment.trace_id),
            id: span_id(&segment.id, span.id),
            parent: reference.map(|to| span_id(&to.segment, to.span)).or(within),
            service: &segment.service,
            kind: match (span.kind, span.layer) {
                (ENTRY, HTTP_LAYER | UNKNOWN_LAYER) => SpanKind::Server,
                (ENTRY, _) => SpanKind::Consumer,
                (EXIT, MESSAGE_LAYER) => SpanKind::Producer,
                (EXIT, _) => SpanKind::Client,
                _ => SpanKind::Internal,
            },
            name: &span.name,
            start: (span.start_millis > 0).then_some(Time::from_millis(span.start_millis)),
            error: span.is_error,
            peer: Some(span.peer.as_str()).filter(|peer| !peer.is_empty()),
            caller: caller.filter(|service| !service.is_empty()),
            ..Span::default()
        },
    );
}

/// Spans are numbered within their segment, so an id within the trace needs both.
fn span_id(segment: &str, span: i32) -> SpanId {
    // An odd factor keeps distinct ids distinct, and moves neighbouring ones far apart.
    let base = SpanId::parse(segment).0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    SpanId(base.wrapping_add_signed(span.into()).max(1))
}
