//! OTLP and SkyWalking over gRPC. A unary call is read as a stream of one message, and every
//! answer is the empty message: full success in OTLP, and no commands in SkyWalking.

use std::sync::Arc;

use axum::{
    body::{Body, Bytes},
    extract::Request,
    response::Response,
};
use prost::bytes::Buf;
use tonic::{
    Code, Status, Streaming,
    codec::{Codec, CompressionEncoding, DecodeBuf, Decoder, EncodeBuf, Encoder},
    codegen::BoxFuture,
    server::{ClientStreamingService, Grpc},
};

use super::Content;
use crate::{
    intake::Intake,
    refusal::{Cause, MAX_BYTES, Refusal},
    signs_of_life,
};

pub(super) async fn answer(intake: Arc<Intake>, request: Request) -> Response {
    let path = request.uri().path();
    let is_otlp = path.starts_with("/opentelemetry.proto.collector.");
    // SkyWalking's agents before 8.4 leave out the package.
    let is_skywalking = path.starts_with("/skywalking.") || !path.contains('.');
    let content = match path.rsplit(['.']).next().map(|end| end.trim_start_matches('/')) {
        _ if !is_otlp && !is_skywalking => {
            return Status::unimplemented("spancov takes OTLP and SkyWalking's protocol")
                .into_http();
        }
        Some("TraceService/Export") => Content::Spans(super::otlp_protobuf),
        Some("TraceSegmentReportService/collect") => Content::Spans(super::skywalking_segment),
        Some("TraceSegmentReportService/collectInSync") => {
            Content::Spans(super::skywalking_segments)
        }
        Some("MetricsService/Export" | "LogsService/Export") => {
            Content::SignOfLife(super::otlp_protobuf_senders)
        }
        Some("ManagementService/keepAlive" | "ManagementService/reportInstanceProperties") => {
            Content::SignOfLife(signs_of_life::in_skywalking_protobuf)
        }
        _ => Content::Nothing,
    };
    let encoding = request.headers().get("grpc-encoding");
    if content.is_spans() && encoding.is_some_and(|name| name != "gzip" && name != "identity") {
        intake
            .note(&Cause::Unsupported.because("over gRPC, only gzip is read of all compressions"));
    }
    let mut server = Grpc::new(Undecoded)
        .accept_compressed(CompressionEncoding::Gzip)
        .max_decoding_message_size(MAX_BYTES);
    server.client_streaming(Call { intake, content, is_otlp }, request).await.map(Body::new)
}

#[derive(Clone)]
struct Call {
    intake: Arc<Intake>,
    content: Content,
    is_otlp: bool,
}

impl ClientStreamingService<Bytes> for Call {
    type Response = ();
    type Future = BoxFuture<tonic::Response<()>, Status>;

    fn call(&mut self, request: tonic::Request<Streaming<Bytes>>) -> Self::Future {
        Box::pin(self.clone().read(request.into_inner()))
    }
}

impl Call {
    async fn read(self, mut messages: Streaming<Bytes>) -> Result<tonic::Response<()>, Status> {
        // One bad message of a stream does not cost the others.
        let mut outcome = Ok(tonic::Response::new(()));
        while let Some(message) = messages.message().await.map_err(|status| self.broken(status))? {
            if let Err(refusal) = self.content.take(&message, &self.intake) {
                outcome = Err(self.refuse(refusal));
            }
        }
        outcome
    }

    fn broken(&self, status: Status) -> Status {
        match status.code() {
            _ if !self.content.is_spans() => status,
            Code::OutOfRange | Code::ResourceExhausted => self.refuse(Refusal::too_large()),
            Code::Internal => self.refuse(Refusal::malformed(status.message())),
            _ => status,
        }
    }

    fn refuse(&self, refusal: Refusal) -> Status {
        self.intake.note(&refusal);
        let code = match refusal.cause {
            Cause::Malformed | Cause::Unsupported => Code::InvalidArgument,
            // SkyWalking's agent never sends again, and the codes below stop its tracing for 30 s.
            _ if !self.is_otlp => Code::Internal,
            // Without a `RetryInfo`, OTLP's clients take this as final.
            Cause::TooLarge => Code::ResourceExhausted,
            Cause::Unwritable | Cause::Stopped => Code::Unavailable,
        };
        Status::new(code, refusal.text)
    }
}

/// Gives each message as its bytes.
struct Undecoded;

impl Codec for Undecoded {
    type Encode = ();
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Undecoded {
    type Item = ();
    type Error = Status;

    fn encode(&mut self, (): (), _: &mut EncodeBuf<'_>) -> Result<(), Status> {
        Ok(())
    }
}

impl Decoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}
