//! Finds the service behind metrics, logs and heartbeats.
//!
//! A service that sends these and no span has a working agent and was not called, which a report
//! tells apart from a service that was never heard from. Nothing else of such a message is read,
//! and one that cannot be decoded names no service.

use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, InstrumentationScope, KeyValue, any_value::Value},
    resource::v1::Resource,
    trace::v1::{ResourceSpans, ScopeSpans, TracesData},
};
use prost::Message;
use serde::Deserialize;

const SERVICE_NAME: &str = "service.name";

/// How a sign of life is recorded: as a resource with no span, which is valid OTLP.
pub(crate) fn record(service: &str) -> TracesData {
    let value = Some(AnyValue { value: Some(Value::StringValue(service.to_owned())) });
    let attributes = vec![KeyValue { key: SERVICE_NAME.into(), value, ..KeyValue::default() }];
    let scope = InstrumentationScope { name: "spancov.sign-of-life".into(), ..Default::default() };
    let resource_spans = ResourceSpans {
        resource: Some(Resource { attributes, ..Resource::default() }),
        scope_spans: vec![ScopeSpans { scope: Some(scope), ..ScopeSpans::default() }],
        ..ResourceSpans::default()
    };
    TracesData { resource_spans: vec![resource_spans] }
}

/// The export requests of metrics and of logs give these fields the same numbers.
pub(crate) fn in_otlp_protobuf(message: &[u8]) -> Vec<String> {
    #[derive(Message)]
    struct Export {
        #[prost(message, repeated, tag = "1")]
        senders: Vec<Sender>,
    }
    #[derive(Message)]
    struct Sender {
        #[prost(message, optional, tag = "1")]
        resource: Option<Resource>,
    }
    let senders = Export::decode(message).unwrap_or_default().senders.into_iter();
    let attributes =
        senders.filter_map(|sender| sender.resource).flat_map(|resource| resource.attributes);
    let name = |attribute: KeyValue| match attribute.value?.value? {
        Value::StringValue(name) if attribute.key == SERVICE_NAME => Some(name),
        _ => None,
    };
    attributes.filter_map(name).collect()
}

pub(crate) fn in_otlp_json(message: &[u8]) -> Vec<String> {
    #[derive(Default, Deserialize)]
    struct Export {
        #[serde(rename = "resourceMetrics", alias = "resourceLogs")]
        senders: Vec<Sender>,
    }
    #[derive(Deserialize)]
    struct Sender {
        #[serde(default)]
        resource: serde_json::Value,
    }
    let Export { senders } = serde_json::from_slice(message).unwrap_or_default();
    let name = |sender: &Sender| {
        let mut attributes = sender.resource["attributes"].as_array()?.iter();
        let attribute = attributes.find(|attribute| attribute["key"] == SERVICE_NAME)?;
        Some(attribute["value"]["stringValue"].as_str()?.to_owned())
    };
    senders.iter().filter_map(name).collect()
}

/// The beginning of SkyWalking's `InstancePingPkg` and of its `InstanceProperties`.
#[derive(Deserialize, Message)]
struct Instance {
    #[prost(string, tag = "1")]
    service: String,
}

pub(crate) fn in_skywalking_protobuf(message: &[u8]) -> Vec<String> {
    Vec::from_iter(Instance::decode(message).map(|instance| instance.service))
}

pub(crate) fn in_skywalking_json(message: &[u8]) -> Vec<String> {
    Vec::from_iter(serde_json::from_slice(message).map(|instance: Instance| instance.service))
}
