//! What agents send, by its path. Every port answers all of it.

mod bulk;
mod grpc;
mod http;

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    http::header::CONTENT_TYPE,
    response::Response,
};
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, TracesData};
use prost::Message;
use tracer::wire::{self, Invalid, SegmentCollection, SegmentObject};

use crate::{
    forward::Encoding,
    intake::{Intake, Received},
    refusal::Refusal,
};

/// Turns one message into spans.
type Decode = fn(&[u8]) -> Result<Received<'_>, Refusal>;

pub(crate) fn router(intake: Arc<Intake>) -> Router {
    Router::new().fallback(answer).with_state(intake)
}

async fn answer(State(intake): State<Arc<Intake>>, request: Request) -> Response {
    let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = media_type.unwrap_or_default().split(';').next().unwrap_or_default();
    match media_type.trim().to_ascii_lowercase().as_str() {
        "application/grpc" | "application/grpc+proto" => grpc::answer(intake, request).await,
        other => http::answer(&intake, other, request).await,
    }
}

/// An `ExportTraceServiceRequest` has the same bytes as a `TracesData`.
fn otlp_protobuf(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_protobuf(message, &bulk::OTLP)?;
    let traces = TracesData::decode(message).map_err(Refusal::malformed)?;
    Ok(Received { traces, as_sent: Some((Encoding::Protobuf, message)) })
}

fn otlp_json(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_json(message)?;
    Ok(Received {
        as_sent: Some((Encoding::Json, message)),
        ..converted(wire::otlp_json(message))?
    })
}

fn zipkin_json(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_json(message)?;
    converted(wire::zipkin_json(message))
}

fn zipkin_protobuf(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_protobuf(message, &bulk::ZIPKIN)?;
    converted(wire::zipkin_protobuf(message))
}

fn skywalking_json(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_json(message)?;
    converted(wire::skywalking_json(message))
}

fn skywalking_segment(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_protobuf(message, &bulk::SEGMENT)?;
    let segment = SegmentObject::decode(message).map_err(Refusal::malformed)?;
    converted(Ok(wire::skywalking(&[segment])))
}

fn skywalking_segments(message: &[u8]) -> Result<Received<'_>, Refusal> {
    bulk::check_protobuf(message, &bulk::SEGMENTS)?;
    let collection = SegmentCollection::decode(message).map_err(Refusal::malformed)?;
    converted(Ok(wire::skywalking(&collection.segments)))
}

fn converted(result: Result<Vec<ResourceSpans>, Invalid>) -> Result<Received<'static>, Refusal> {
    let resource_spans = result.map_err(Refusal::malformed)?;
    Ok(Received { traces: TracesData { resource_spans }, as_sent: None })
}
