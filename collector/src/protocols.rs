//! What agents send, by its path. Every port answers all of it.

mod browsers;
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
    signs_of_life,
};

/// Turns one message into spans.
type Decode = fn(&[u8]) -> Result<Received<'_>, Refusal>;

/// Gives the services that a message with no spans came from.
type Senders = fn(&[u8]) -> Vec<String>;

/// What the messages at one path are good for.
#[derive(Clone, Copy)]
enum Content {
    Spans(Decode),
    SignOfLife(Senders),
    /// They are acknowledged and dropped, to keep the agent quiet.
    Nothing,
}

impl Content {
    fn take(self, message: &[u8], intake: &Intake) -> Result<(), Refusal> {
        match self {
            Self::Spans(decode) => return intake.accept(decode(message)?),
            Self::SignOfLife(senders) => intake.hear_from(senders(message)),
            Self::Nothing => {}
        }
        Ok(())
    }

    /// Whether refusing a message loses spans.
    fn is_spans(self) -> bool {
        matches!(self, Self::Spans(_))
    }
}

pub(crate) fn router(intake: Arc<Intake>) -> Router {
    Router::new().fallback(answer).with_state(intake)
}

async fn answer(State(intake): State<Arc<Intake>>, request: Request) -> Response {
    let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = media_type.unwrap_or_default().split(';').next().unwrap_or_default();
    match media_type.trim().to_ascii_lowercase().as_str() {
        "application/grpc" | "application/grpc+proto" => grpc::answer(intake, request).await,
        other => browsers::admit(request, |request| http::answer(&intake, other, request)).await,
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

fn otlp_protobuf_senders(message: &[u8]) -> Vec<String> {
    let checked = bulk::check_protobuf(message, &bulk::OTLP_RESOURCES);
    checked.map(|()| signs_of_life::in_otlp_protobuf(message)).unwrap_or_default()
}

fn otlp_json_senders(message: &[u8]) -> Vec<String> {
    bulk::check_json(message).map(|()| signs_of_life::in_otlp_json(message)).unwrap_or_default()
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
