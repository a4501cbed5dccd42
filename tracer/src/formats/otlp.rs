//! OpenTelemetry's protocol. A record is one `ResourceSpans`: the spans of one process.

mod json;
mod value;

use model::{SpanKind, Time};

pub(super) use json::RESOURCE_SPANS;

/// What OpenTelemetry's SDKs call a service that was given no name.
pub(super) const UNNAMED_SERVICE: &str = "unknown_service";

const STATUS_ERROR: i32 = 2;

fn kind(number: i32) -> SpanKind {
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
