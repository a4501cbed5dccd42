//! The messages of SkyWalking's agents, in protobuf and in its JSON form.
//!
//! Field numbers are those of `language-agent/Tracing.proto`, unchanged since 8.0. Logs and other
//! fields that say nothing about a request are left out.

use prost::Message;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::value::RawValue;

use crate::formats::json;

/// Several segments.
#[derive(Clone, PartialEq, Message)]
pub struct SegmentCollection {
    /// In no particular order.
    #[prost(message, repeated, tag = "1")]
    pub segments: Vec<SegmentObject>,
}

/// What one thread of one service did for one trace.
#[derive(Clone, PartialEq, Message, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SegmentObject {
    /// Any text.
    #[prost(string, tag = "1")]
    #[serde(default)]
    pub trace_id: String,
    /// Any text, unique among all segments.
    #[prost(string, tag = "2")]
    pub trace_segment_id: String,
    /// In the order in which they ended.
    #[prost(message, repeated, tag = "3")]
    #[serde(default, deserialize_with = "json::or_default")]
    pub spans: Vec<SpanObject>,
    /// The service's name, with its group and namespace if it has them.
    #[prost(string, tag = "4")]
    pub service: String,
    /// The name of the process.
    #[prost(string, tag = "5")]
    #[serde(default, deserialize_with = "json::or_default")]
    pub service_instance: String,
}

/// A span of a segment.
#[derive(Clone, PartialEq, Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SpanObject {
    /// Its number within the segment, from 0.
    #[prost(int32, tag = "1")]
    #[serde(deserialize_with = "json::whole_number")]
    pub span_id: i32,
    /// Negative in the segment's first span.
    #[prost(int32, tag = "2")]
    #[serde(deserialize_with = "json::whole_number")]
    pub parent_span_id: i32,
    /// Milliseconds since the epoch.
    #[prost(int64, tag = "3")]
    #[serde(deserialize_with = "json::whole_number")]
    pub start_time: i64,
    /// Milliseconds since the epoch.
    #[prost(int64, tag = "4")]
    #[serde(deserialize_with = "json::whole_number")]
    pub end_time: i64,
    /// Its causes in other segments.
    #[prost(message, repeated, tag = "5")]
    #[serde(deserialize_with = "json::or_default")]
    pub refs: Vec<SegmentReference>,
    /// In an entry span, the endpoint's name.
    #[prost(string, tag = "6")]
    #[serde(deserialize_with = "json::or_default")]
    pub operation_name: String,
    /// In an exit span, the address that it called.
    #[prost(string, tag = "7")]
    #[serde(deserialize_with = "json::or_default")]
    pub peer: String,
    /// 0 entry, 1 exit, 2 local.
    #[prost(int32, tag = "8")]
    #[serde(deserialize_with = "span_type")]
    pub span_type: i32,
    /// 0 unknown, 1 database, 2 RPC, 3 HTTP, 4 message queue, 5 cache, and later ones.
    #[prost(int32, tag = "9")]
    #[serde(deserialize_with = "span_layer")]
    pub span_layer: i32,
    /// The library whose plugin recorded it, by its number in SkyWalking's list. 0 is none.
    #[prost(int32, tag = "10")]
    #[serde(deserialize_with = "json::whole_number")]
    pub component_id: i32,
    /// Whether it failed.
    #[prost(bool, tag = "11")]
    #[serde(deserialize_with = "json::or_default")]
    pub is_error: bool,
    /// Its attributes.
    #[prost(message, repeated, tag = "12")]
    #[serde(deserialize_with = "json::or_default")]
    pub tags: Vec<KeyStringValuePair>,
}

/// A span of another segment.
#[derive(Clone, PartialEq, Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SegmentReference {
    /// 0 from another process, 1 from another thread.
    #[prost(int32, tag = "1")]
    #[serde(alias = "type", deserialize_with = "ref_type")]
    pub ref_type: i32,
    /// That segment's trace, which for a message of a batch need not be this one.
    #[prost(string, tag = "2")]
    #[serde(deserialize_with = "json::or_default")]
    pub trace_id: String,
    /// That segment's id.
    #[prost(string, tag = "3")]
    #[serde(alias = "parentSegmentId", deserialize_with = "json::or_default")]
    pub parent_trace_segment_id: String,
    /// The span's number in it.
    #[prost(int32, tag = "4")]
    #[serde(deserialize_with = "json::whole_number")]
    pub parent_span_id: i32,
    /// The service that recorded it.
    #[prost(string, tag = "5")]
    #[serde(deserialize_with = "json::or_default")]
    pub parent_service: String,
}

/// An attribute.
#[derive(Clone, PartialEq, Message, Deserialize)]
#[serde(default)]
pub struct KeyStringValuePair {
    /// Its name.
    #[prost(string, tag = "1")]
    pub key: String,
    /// Its value.
    #[prost(string, tag = "2")]
    #[serde(deserialize_with = "any_text")]
    pub value: String,
}

pub(super) const ENTRY: i32 = 0;
pub(super) const EXIT: i32 = 1;
pub(super) const UNKNOWN_LAYER: i32 = 0;
pub(super) const RPC_LAYER: i32 = 2;
pub(super) const HTTP_LAYER: i32 = 3;
pub(super) const MESSAGE_LAYER: i32 = 4;
pub(super) const GRAPHQL_COMPONENT: i32 = 92;
pub(super) const CROSS_PROCESS: i32 = 0;

pub(super) fn span_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let text = <&RawValue>::deserialize(deserializer)?.get();
    json::variant(text, "", &["Entry", "Exit", "Local"])
        .ok_or_else(|| D::Error::custom(format!("{text} is not a type of span")))
}

/// New versions add layers. In one that is not known, the tags tell whether a span is HTTP.
pub(super) fn span_layer<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let names = ["Unknown", "Database", "RPCFramework", "Http", "MQ", "Cache", "FAAS"];
    let text = <&RawValue>::deserialize(deserializer)?.get();
    Ok(json::variant(text, "", &names).unwrap_or(UNKNOWN_LAYER))
}

/// Agents write `CrossProcess`, and GraphQL `CROSS_PROCESS`.
fn ref_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let text = <&RawValue>::deserialize(deserializer)?.get();
    json::variant(&text.replace('_', ""), "", &["CrossProcess", "CrossThread"])
        .ok_or_else(|| D::Error::custom(format!("{text} is not a type of reference")))
}

fn any_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(json::text_of(Deserialize::deserialize(deserializer)?).unwrap_or_default().into_owned())
}
