//! The scalars and attribute values of OTLP's JSON, in each spelling that its writers use.

use std::{borrow::Cow, fmt};

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE},
};
use model::{SpanId, TraceId};
use opentelemetry_proto::tonic::common::v1::{self as proto, any_value::Value};
use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::formats::json::{self, Raw, Text};

/// Lists and maps nested deeper than this lose their content when they are converted.
const MAX_DEPTH: usize = 16;

#[derive(Deserialize)]
#[serde(remote = "Self")]
pub(super) struct KeyValue<'a> {
    #[serde(borrow, default)]
    pub(super) key: Text<'a>,
    value: Option<AnyValue<'a>>,
}

impl<'de: 'a, 'a> Deserialize<'de> for KeyValue<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(json::ATTRIBUTE, KeyValueVisitor)
    }
}

struct KeyValueVisitor;

impl<'de> Visitor<'de> for KeyValueVisitor {
    type Value = KeyValue<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute")
    }

    /// This calls the derived function, which `remote` has made the type's own.
    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        fields: D,
    ) -> Result<Self::Value, D::Error> {
        KeyValue::deserialize(fields)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut texts: A) -> Result<Self::Value, A::Error> {
        let key = texts.next_element()?.unwrap_or_default();
        Ok(KeyValue { key, value: texts.next_element()?.map(AnyValue::String) })
    }
}

impl KeyValue<'_> {
    #[inline]
    pub(super) fn text(&self) -> Option<Cow<'_, str>> {
        self.value.as_ref()?.text()
    }

    pub(super) fn to_protobuf(&self, depth: usize) -> proto::KeyValue {
        let value = self.value.as_ref().map(|value| value.to_protobuf(depth));
        proto::KeyValue { key: self.key.to_owned(), value, ..Default::default() }
    }
}

/// Only a string is decoded at once, since most other values are never looked at.
enum AnyValue<'a> {
    Empty,
    String(Text<'a>),
    Other(Sort, Raw<'a>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier)]
enum Sort {
    #[serde(rename = "stringValue", alias = "string_value")]
    String,
    #[serde(rename = "intValue", alias = "int_value")]
    Int,
    #[serde(rename = "boolValue", alias = "bool_value")]
    Bool,
    #[serde(rename = "doubleValue", alias = "double_value")]
    Double,
    #[serde(rename = "arrayValue", alias = "array_value")]
    Array,
    #[serde(rename = "kvlistValue", alias = "kvlist_value")]
    Map,
    #[serde(rename = "bytesValue", alias = "bytes_value")]
    Bytes,
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
struct Values<T> {
    values: Option<Vec<T>>,
}

fn values<'a, T: Deserialize<'a>>(list: Raw<'a>) -> Vec<T> {
    let list = serde_json::from_str::<Values<T>>(list.0);
    list.ok().and_then(|list| list.values).unwrap_or_default()
}

impl AnyValue<'_> {
    fn to_protobuf(&self, depth: usize) -> proto::AnyValue {
        let text = self.scalar().unwrap_or_default();
        let value = match *self {
            Self::String(_) => Some(Value::StringValue(text.into_owned())),
            Self::Other(Sort::Int, _) => json::integer(&text).map(Value::IntValue),
            Self::Other(Sort::Bool, _) => text.parse().ok().map(Value::BoolValue),
            Self::Other(Sort::Double, _) => text.parse().ok().map(Value::DoubleValue),
            Self::Other(Sort::Bytes, raw) => {
                raw.text().and_then(|text| bytes(&text)).map(Value::BytesValue)
            }
            Self::Other(Sort::Array, raw) if depth < MAX_DEPTH => {
                let values = values::<Self>(raw)
                    .iter()
                    .map(|member| member.to_protobuf(depth + 1))
                    .collect();
                Some(Value::ArrayValue(proto::ArrayValue { values }))
            }
            Self::Other(Sort::Map, raw) if depth < MAX_DEPTH => {
                let values = values::<KeyValue<'_>>(raw)
                    .iter()
                    .map(|member| member.to_protobuf(depth + 1))
                    .collect();
                Some(Value::KvlistValue(proto::KeyValueList { values }))
            }
            _ => None,
        };
        proto::AnyValue { value }
    }

    /// A scalar as text, and a list as a JSON array of its scalars' texts.
    #[inline]
    fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Other(Sort::Array, list) => Self::list_text(*list),
            _ => self.scalar(),
        }
    }

    fn list_text(list: Raw<'_>) -> Option<Cow<'_, str>> {
        let values = values::<AnyValue<'_>>(list);
        let texts: Vec<_> = values.iter().filter_map(AnyValue::scalar).collect();
        serde_json::to_string(&texts).ok().map(Cow::Owned)
    }

    #[inline]
    fn scalar(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::String(text) => Some(Cow::Borrowed(text)),
            Self::Other(Sort::Int | Sort::Bool | Sort::Double, value) => value.text(),
            _ => None,
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for AnyValue<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(AnyValueVisitor)
    }
}

struct AnyValueVisitor;

impl<'de> Visitor<'de> for AnyValueVisitor {
    type Value = AnyValue<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a value such as {"stringValue": "…"}"#)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut value = None;
        while let Some(sort) = map.next_key()? {
            let found = match sort {
                Sort::String => map.next_value::<Option<_>>()?.map(AnyValue::String),
                Sort::Unknown => map.next_value::<IgnoredAny>().map(|_| None)?,
                _ => map.next_value::<Option<_>>()?.map(|raw| AnyValue::Other(sort, raw)),
            };
            value = found.or(value);
        }
        Ok(value.unwrap_or(AnyValue::Empty))
    }
}

/// An id: hex by OTLP's rules, and Base64 from a generic protobuf printer.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Id<'a>(#[serde(borrow)] Text<'a>);

impl Id<'_> {
    pub(super) fn trace(&self) -> TraceId {
        self.base64().map_or_else(|| TraceId::parse(&self.0), |bytes| super::trace_id(&bytes))
    }

    pub(super) fn span(&self) -> SpanId {
        self.base64().map_or_else(|| SpanId::parse(&self.0), |bytes| super::span_id(&bytes))
    }

    /// Eight and sixteen bytes both need padding, which tells Base64 from hex.
    #[inline]
    fn base64(&self) -> Option<Vec<u8>> {
        (self.0.as_bytes().last() == Some(&b'=')).then(|| bytes(&self.0))?
    }
}

fn bytes(base64: &str) -> Option<Vec<u8>> {
    STANDARD.decode(base64).or_else(|_| URL_SAFE.decode(base64)).ok()
}

pub(super) fn span_kind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let names = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"];
    let text = Raw::deserialize(deserializer)?.0;
    json::variant(text, "SPAN_KIND_", &names)
        .ok_or_else(|| D::Error::custom(format!("{text} is not a kind of span")))
}

/// Early versions had a name for each of gRPC's codes, and the spans' HTTP status says as much.
pub(super) fn status_code<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let text = Raw::deserialize(deserializer)?.0;
    Ok(json::variant(text, "STATUS_CODE_", &["UNSET", "OK", "ERROR"]).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_reads_alike_in_its_usual_form_and_in_any_other() {
        let list = r#"[{"key":"é","value":{"stringValue":"1"}},{"key":"é","value":{"intValue":1}},
            {"key":"\u00e9","value":{"stringValue":"1"}},{"key":"é","value":{"stringValue":"\u0031"}},
            {"key":"é","value":{"stringValue":"1"},"more":0},{"value":{"stringValue":"1"}, "key":"é"}]"#;
        let attributes: Vec<KeyValue<'_>> = json::parse(list).unwrap();
        assert_eq!(attributes.len(), 6);
        for attribute in &attributes {
            assert_eq!((&*attribute.key, attribute.text()), ("é", Some("1".into())));
        }
    }
}
