//! What agents send, converted to OTLP for the collector.
//!
//! Reading the result gives the same spans as reading what was sent. Every attribute of a span
//! is kept, and so are its links and the attributes of OTLP's events; annotations and logs are not.

#[cfg(test)]
mod tests;

use opentelemetry_proto::tonic::trace::v1::ResourceSpans;

pub use crate::conventions::uses::{
    Use, graphql_root_fields, is_kubernetes_call, is_logged, only_ids, use_of,
};
pub use crate::formats::skywalking::messages::{SegmentCollection, SegmentObject};
use crate::formats::{
    json::{self, Flaw},
    otlp,
    skywalking::segment,
    zipkin,
};

/// Why a request's body is not what its protocol asks for.
#[derive(Debug, thiserror::Error)]
#[error("not valid {protocol}: {cause}")]
pub struct Invalid {
    protocol: &'static str,
    cause: String,
}

/// Converts an OTLP export request in JSON, with ids in hex or Base64 and enums as numbers or names.
pub fn otlp_json(body: &[u8]) -> Result<Vec<ResourceSpans>, Invalid> {
    from_json("OTLP JSON", body, otlp::json_to_protobuf)
}

/// Converts a JSON list of Zipkin's spans, of version 2 or 1.
pub fn zipkin_json(body: &[u8]) -> Result<Vec<ResourceSpans>, Invalid> {
    from_json("Zipkin JSON", body, zipkin::json_to_otlp)
}

/// Converts Zipkin's `ListOfSpans`.
pub fn zipkin_protobuf(body: &[u8]) -> Result<Vec<ResourceSpans>, Invalid> {
    zipkin::protobuf_to_otlp(body)
        .map_err(|error| Invalid { protocol: "Zipkin protobuf", cause: error.to_string() })
}

/// Converts one of SkyWalking's segments in JSON, or a list of them.
pub fn skywalking_json(body: &[u8]) -> Result<Vec<ResourceSpans>, Invalid> {
    from_json("SkyWalking JSON", body, |text| {
        let is_list = text.trim_start().starts_with('[');
        Ok(skywalking(&if is_list { json::parse(text)? } else { vec![json::parse(text)?] }))
    })
}

/// Converts SkyWalking's segments.
pub fn skywalking(segments: &[SegmentObject]) -> Vec<ResourceSpans> {
    segment::to_otlp(segments)
}

fn from_json(
    protocol: &'static str,
    body: &[u8],
    convert: impl FnOnce(&str) -> Result<Vec<ResourceSpans>, Flaw>,
) -> Result<Vec<ResourceSpans>, Invalid> {
    convert(&String::from_utf8_lossy(body)).map_err(|flaw| Invalid {
        protocol,
        cause: format!("{} (byte {})", flaw.cause, flaw.offset),
    })
}
