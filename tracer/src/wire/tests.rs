use std::time::Duration;

use model::{Reason, Span, SpanSink};
use prost::Message;
use serde_json::{Value, json};

use super::*;
use crate::{
    ReadOptions,
    formats::{Decoder, Encoding},
};

#[derive(Default)]
struct Printed(Vec<String>);

impl SpanSink for Printed {
    fn span(&mut self, span: &Span<'_>) {
        self.0.push(format!("{span:?}"));
    }

    fn tally(&mut self, _: &Span<'_>, _: Duration) {
        unreachable!("agents send no counts");
    }

    fn set_aside(&mut self, _: Reason) {
        unreachable!("agents send no summaries");
    }
}

fn spans(decode: impl FnOnce(&mut Decoder<'_>, &ReadOptions)) -> Vec<String> {
    let options = ReadOptions { filters: vec![("env".into(), "qa".into())], ..Default::default() };
    let mut sink = Printed::default();
    decode(&mut Decoder::new(&mut sink, &options), &options);
    sink.0.sort();
    sink.0
}

/// Holds that `records` and their conversion read alike, also without the attributes that are not
/// read, and that the spans show each of `facts`.
fn check(records: &[Value], mut converted: Vec<ResourceSpans>, facts: &[&str]) {
    let direct = spans(|decoder, _| {
        for record in records {
            decoder.decode(&Encoding::Json, record.to_string().as_bytes()).unwrap();
        }
    });
    let all = direct.concat();
    assert!(facts.iter().all(|fact| all.contains(fact)), "{facts:?} in {direct:#?}");
    assert!(format!("{converted:?}").contains("unread"));
    let indirect = spans(|decoder, options| {
        for record in &mut converted {
            for span in record.scope_spans.iter_mut().flat_map(|scope| &mut scope.spans) {
                span.attributes.retain(|attribute| {
                    let is_filtered = options.filters.iter().any(|(key, _)| *key == attribute.key);
                    is_filtered || use_of(&attribute.key, &options.test_tags).is_some()
                });
            }
            decoder.decode(&Encoding::Protobuf, &record.encode_to_vec()).unwrap();
        }
    });
    assert_eq!(indirect, direct);
}

#[test]
fn otlp_json_keeps_its_spans() {
    let record = json!({
        "resource": { "attributes": [
            { "key": "service.name", "value": { "stringValue": "orders" } },
            { "key": "env", "value": { "stringValue": "qa" } },
        ] },
        "instrumentationLibrarySpans": [{ "spans": [{
            "traceId": "AAAAAAAAAAEAAAAAAAAAAg==", "spanId": "0A", "name": "GET /a",
            "kind": "SPAN_KIND_SERVER", "startTimeUnixNano": 7000, "status": { "code": 2 },
            "events": [{ "attributes": [
                { "key": "handler.method_name", "value": { "stringValue": "one" } },
            ] }],
            "attributes": [
                { "key": "http.status_code", "value": { "intValue": "500" } },
                { "key": "unread", "value": { "kvlistValue": {} } },
                { "key": "http.request.header.x-test-id",
                  "value": { "arrayValue": { "values": [{ "stringValue": "T" }] } } },
            ],
        }] }],
    });
    let converted = otlp_json(json!({ "resourceSpans": [record] }).to_string().as_bytes()).unwrap();
    let facts =
        ["TraceId([1, 2])", "Some(500)", "test: Some(\"T\")", "selected: true", "method: \"one\""];
    check(&[record], converted, &facts);
}

#[test]
fn zipkin_keeps_both_halves_of_a_shared_span() {
    let half = |kind, service| {
        json!({
            "traceId": "1", "id": "2", "kind": kind, "name": "get /a", "timestamp": 7,
            "localEndpoint": { "serviceName": service }, "remoteEndpoint": { "serviceName": "far" },
            "tags": { "error": "", "unread": "x" },
        })
    };
    let records = [half("CLIENT", "web"), half("SERVER", "orders")];
    let converted = zipkin_json(json!(records).to_string().as_bytes()).unwrap();
    let facts = ["\"orders\", kind: Server", "peer: Some(\"far\")", "error: true"];
    check(&records, converted, &facts);

    // The same client span, by the field numbers of `zipkin.proto`.
    let span: &[&[u8]] = &[
        b"\x0a\x01\x01\x1a\x01\x02\x20\x01\x2a\x06get /a\x31\x07\0\0\0\0\0\0\0",
        b"\x42\x05\x0a\x03web\x4a\x05\x0a\x03far",
        b"\x5a\x07\x0a\x05error\x5a\x0b\x0a\x06unread\x12\x01x",
    ];
    let span = span.concat();
    let list = [&[0x0a, span.len().try_into().unwrap()], &*span].concat();
    check(&records[..1], zipkin_protobuf(&list).unwrap(), &["kind: Client"]);
}

#[test]
fn skywalking_keeps_names_parents_callers_and_labels() {
    let records = [
        json!({ "traceId": "t.1", "traceSegmentId": "s.1", "service": "web", "spans": [
            { "spanId": 1, "spanType": "Exit", "spanLayer": "Http", "peer": "orders:80" },
            { "parentSpanId": -1, "operationName": "Kafka/t/Consumer", "spanLayer": 4 },
        ] }),
        json!({ "traceId": "t.1", "traceSegmentId": "s.2", "service": "orders|qa|", "spans": [{
            "parentSpanId": -1, "operationName": "{GET}/a/{id}", "startTime": "7", "isError": true,
            "refs": [{ "parentTraceSegmentId": "s.1", "parentSpanId": 1, "parentService": "web" }],
            "tags": [{ "key": "test.id", "value": "T" }, { "key": "unread", "value": "x" }],
        }] }),
    ];
    let converted = skywalking_json(json!(records).to_string().as_bytes()).unwrap();
    let facts = ["Some(\"t.1\")", "caller: Some(\"web\")", "route: Some(\"/a/{id}\")", "orders:80"];
    check(&records, converted, &facts);
}

#[test]
fn a_body_of_another_protocol_is_refused() {
    assert_eq!(
        skywalking_json(br#"{"resourceSpans":[]}"#).unwrap_err().to_string(),
        "not valid SkyWalking JSON: missing field `traceSegmentId` (byte 19)"
    );
}
