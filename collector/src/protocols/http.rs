//! OTLP, Zipkin and SkyWalking over HTTP.
//!
//! The answers follow <https://opentelemetry.io/docs/specs/otlp/#otlphttp-response>, which asks more
//! than the other two do. A request is taken whole or not at all, so there is no partial success.

use std::io::Read;

use axum::{
    extract::Request,
    http::{
        Method, StatusCode,
        header::{ALLOW, CONTENT_ENCODING, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use flate2::read::MultiGzDecoder;
use futures_util::StreamExt;
use prost::Message;

use super::Content;
use crate::{
    intake::Intake,
    refusal::{Cause, MAX_BYTES, Refusal},
    signs_of_life,
};

const PROTOBUF: &str = "application/x-protobuf";
const JSON: &str = "application/json";
const PATHS: &str = "spancov takes spans at /v1/traces (OTLP), /api/v2/spans (Zipkin) and \
                     /v3/segments (SkyWalking)";

pub(super) async fn answer(intake: &Intake, media_type: &str, request: Request) -> Response {
    let is_protobuf = matches!(media_type, PROTOBUF | "application/protobuf");
    let unsupported = |text: &str| Err(Cause::Unsupported.because(text));
    let path = format!("/{}", request.uri().path().trim_matches('/'));
    let content: Result<Content, Refusal> = match path.as_str() {
        "/v1/traces" if is_protobuf => Ok(Content::Spans(super::otlp_protobuf)),
        "/v1/traces" if media_type == JSON => Ok(Content::Spans(super::otlp_json)),
        "/v1/traces" => {
            unsupported("OTLP's content type is application/x-protobuf or application/json")
        }
        "/api/v2/spans" if is_protobuf => Ok(Content::Spans(super::zipkin_protobuf)),
        "/api/v1/spans" | "/api/v2/spans" if media_type.ends_with("thrift") => {
            unsupported("Zipkin's Thrift is not read")
        }
        "/api/v1/spans" | "/api/v2/spans" => Ok(Content::Spans(super::zipkin_json)),
        "/v3/segment" | "/v3/segments" => Ok(Content::Spans(super::skywalking_json)),
        "/v1/metrics" | "/v1/logs" if is_protobuf => {
            Ok(Content::SignOfLife(super::otlp_protobuf_senders))
        }
        "/v1/metrics" | "/v1/logs" => Ok(Content::SignOfLife(super::otlp_json_senders)),
        "/v3/management/keepAlive" | "/v3/management/reportProperties" => {
            Ok(Content::SignOfLife(signs_of_life::in_skywalking_json))
        }
        _ if path.starts_with("/v3/") || path == "/v1development/profiles" => Ok(Content::Nothing),
        _ => {
            discard(request).await;
            return reply(StatusCode::NOT_FOUND, Some(PATHS), is_protobuf);
        }
    };
    if request.method() != Method::POST {
        let refusal =
            reply(StatusCode::METHOD_NOT_ALLOWED, Some("spans are sent with POST"), false);
        return ([(ALLOW, "POST")], refusal).into_response();
    }
    let outcome = match content {
        Ok(Content::Nothing) | Err(_) => {
            discard(request).await;
            content.map(drop)
        }
        Ok(content) => match body(request).await {
            Err(_) if !content.is_spans() => Ok(()),
            body => body.and_then(|body| content.take(&body, intake)),
        },
    };
    let refusal = match outcome {
        Ok(()) if path.starts_with("/api/") => return StatusCode::ACCEPTED.into_response(),
        Ok(()) => return reply(StatusCode::OK, None, is_protobuf),
        Err(refusal) => refusal,
    };
    intake.note(&refusal);
    let status = match refusal.cause {
        Cause::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Cause::Malformed => StatusCode::BAD_REQUEST,
        Cause::Unsupported => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        // The one status of the 500s that fits and that agents try again after.
        Cause::Unwritable | Cause::Stopped => StatusCode::SERVICE_UNAVAILABLE,
    };
    reply(status, Some(&refusal.text), is_protobuf)
}

async fn body(request: Request) -> Result<Vec<u8>, Refusal> {
    let encoding = request.headers().get(CONTENT_ENCODING);
    let encoding = encoding.map(|name| name.as_bytes().to_ascii_lowercase()).unwrap_or_default();
    let mut chunks = request.into_body().into_data_stream();
    let mut sent = Vec::new();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(Refusal::malformed)?;
        if sent.len() + chunk.len() > MAX_BYTES {
            drop(sent);
            while let Some(Ok(_)) = chunks.next().await {}
            return Err(Refusal::too_large());
        }
        sent.extend_from_slice(&chunk);
    }
    match encoding.as_slice() {
        b"" | b"identity" => Ok(sent),
        b"gzip" | b"x-gzip" => unpacked(MultiGzDecoder::new(sent.as_slice())),
        b"zstd" => unpacked(zstd::Decoder::new(sent.as_slice()).map_err(Refusal::malformed)?),
        _ => Err(Cause::Unsupported.because("of all compressions only gzip and zstd are read")),
    }
}

fn unpacked(decoder: impl Read) -> Result<Vec<u8>, Refusal> {
    let mut plain = Vec::new();
    decoder.take(MAX_BYTES as u64 + 1).read_to_end(&mut plain).map_err(Refusal::malformed)?;
    if plain.len() > MAX_BYTES { Err(Refusal::too_large()) } else { Ok(plain) }
}

/// A client that is cut off while it sends sees a broken connection, and not our answer.
async fn discard(request: Request) {
    let mut chunks = request.into_body().into_data_stream();
    while let Some(Ok(_)) = chunks.next().await {}
}

/// `google.rpc.Status`. Without a message it is empty, as an export's response is.
#[derive(Message)]
struct Status {
    #[prost(string, tag = "2")]
    message: String,
}

fn reply(status: StatusCode, message: Option<&str>, is_protobuf: bool) -> Response {
    let body = match message {
        _ if is_protobuf => Status { message: message.unwrap_or_default().into() }.encode_to_vec(),
        Some(message) => serde_json::json!({ "message": message }).to_string().into(),
        None => "{}".into(),
    };
    (status, [(CONTENT_TYPE, if is_protobuf { PROTOBUF } else { JSON })], body).into_response()
}
