//! Zipkin's v2 spans as protobuf. Field numbers are those of `zipkin.proto`.

use std::collections::BTreeMap;

use model::{Span, SpanKind};
use opentelemetry_proto::tonic::trace::v1::ResourceSpans;
use prost::{DecodeError, Message};

use crate::formats::{
    otlp::{self, UNNAMED_SERVICE},
    tagged::{self, Tagged},
};

#[derive(Message)]
struct ListOfSpans {
    #[prost(message, repeated, tag = "1")]
    spans: Vec<ZipkinSpan>,
}

#[derive(Message)]
struct ZipkinSpan {
    #[prost(bytes = "vec", tag = "1")]
    trace_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    parent_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "3")]
    id: Vec<u8>,
    #[prost(int32, tag = "4")]
    kind: i32,
    #[prost(string, tag = "5")]
    name: String,
    #[prost(fixed64, tag = "6")]
    timestamp: u64,
    #[prost(uint64, tag = "7")]
    duration: u64,
    #[prost(message, optional, tag = "8")]
    local_endpoint: Option<Endpoint>,
    #[prost(message, optional, tag = "9")]
    remote_endpoint: Option<Endpoint>,
    #[prost(btree_map = "string, string", tag = "11")]
    tags: BTreeMap<String, String>,
}

#[derive(Message)]
struct Endpoint {
    #[prost(string, tag = "1")]
    service_name: String,
}

pub(crate) fn to_otlp(bytes: &[u8]) -> Result<Vec<ResourceSpans>, DecodeError> {
    Ok(otlp::convert(ListOfSpans::decode(bytes)?.spans.iter().map(ZipkinSpan::tagged)))
}

impl ZipkinSpan {
    fn tagged(&self) -> Tagged<'_> {
        let [local, remote] = [&self.local_endpoint, &self.remote_endpoint]
            .map(|endpoint| tagged::non_empty(&endpoint.as_ref()?.service_name));
        let outline = Span {
            trace: otlp::trace_id(&self.trace_id),
            id: otlp::span_id(&self.id),
            parent: Some(otlp::span_id(&self.parent_id)).filter(|id| id.0 != 0),
            service: local.unwrap_or(UNNAMED_SERVICE),
            kind: match self.kind {
                1 => SpanKind::Client,
                2 => SpanKind::Server,
                3 => SpanKind::Producer,
                4 => SpanKind::Consumer,
                _ => SpanKind::Internal,
            },
            name: &self.name,
            start: tagged::time(self.timestamp.cast_signed()),
            ..Span::default()
        };
        let tags = self.tags.iter().map(|(key, value)| (key.as_str(), value.into())).collect();
        super::complete(outline, self.duration.cast_signed(), remote, tags)
    }
}
