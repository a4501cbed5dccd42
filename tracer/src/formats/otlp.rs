//! OpenTelemetry's protocol. A record is one `ResourceSpans`: the spans of one process.

mod convert;
mod in_log;
mod json;
mod protobuf;
mod value;

use model::{SpanId, SpanKind, Time, TraceId};

pub(super) use convert::convert;
pub(crate) use in_log::otlp_start;
pub(crate) use json::to_protobuf as json_to_protobuf;
pub(super) use json::{REQUEST, RESOURCE_SPANS};
pub(super) use protobuf::{decode as decode_protobuf, shows_span};

/// What OpenTelemetry's SDKs call a service that was given no name.
pub(super) const UNNAMED_SERVICE: &str = "unknown_service";

const STATUS_ERROR: i32 = 2;

/// The id in these big-endian bytes.
pub(super) fn trace_id(bytes: &[u8]) -> TraceId {
    bytes.iter().fold(0, |id, &byte| id << 8 | u128::from(byte)).into()
}

/// The id in these big-endian bytes.
pub(super) fn span_id(bytes: &[u8]) -> SpanId {
    SpanId(trace_id(bytes).low())
}

pub(super) fn kind(number: i32) -> SpanKind {
    match number {
        2 => SpanKind::Server,
        3 => SpanKind::Client,
        4 => SpanKind::Producer,
        5 => SpanKind::Consumer,
        _ => SpanKind::Internal,
    }
}

fn start(nanos: u64) -> Option<Time> {
    (nanos > 0).then(|| Time::from_micros((nanos / 1000).cast_signed()))
}
