//! Metrics, logs and heartbeats, of which only the service's name is recorded.

use model::{Reason, Span, SpanSink};
use prost::Message;
use serde_json::json;
use tracer::{ReadOptions, Source};

use crate::{
    fixture::{Fixture, JSON, PROTOBUF, field, text},
    grpc::{call, frame},
};

struct Heard(Vec<String>);

impl SpanSink for Heard {
    fn span(&mut self, _: &Span<'_>) {}
    fn tally(&mut self, _: &Span<'_>, _: std::time::Duration) {}
    fn set_aside(&mut self, _: Reason) {}
    fn heard_from(&mut self, service: &str) {
        self.0.push(service.to_owned());
    }
}

#[test]
fn each_sender_is_heard_from_once_when_the_recording_is_read() {
    let fixture = Fixture::start(|_| {});
    let export = |service| {
        let resource = field(1, &text("service.name", service).encode_to_vec());
        field(1, &[field(1, &resource), field(2, b"SECRET")].concat())
    };
    let name = json!({"key": "service.name", "value": {"stringValue": "c"}});
    let logs = json!({"resourceLogs": [{"resource": {"attributes": [name]}, "scopeLogs": []}]});
    for _ in 0..2 {
        fixture.post("/v1/metrics", PROTOBUF, &export("a"));
        let metrics = "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export";
        call(&fixture, metrics, frame(false, &export("b")));
        fixture.post("/v1/logs", JSON, logs.to_string().as_bytes());
        let ping = [field(1, b"d"), field(2, b"instance")].concat();
        call(&fixture, "/skywalking.v3.ManagementService/keepAlive", frame(false, &ping));
        fixture.post("/v3/management/keepAlive", JSON, br#"{"service": "e"}"#);
        assert_eq!(fixture.post("/v1/metrics", PROTOBUF, b"\x0a\x05").0, 200);
    }
    let mut sinks = [Heard(Vec::new())];
    let sources = [Source::Path(fixture.file.clone())];
    tracer::read(&sources, &ReadOptions::default(), &mut sinks, &|_| {}).unwrap();
    assert_eq!(sinks[0].0, ["a", "b", "c", "d", "e"]);
    assert!(!std::fs::read_to_string(&fixture.file).unwrap().contains("SECRET"));
    let summary = fixture.collector.stop();
    assert_eq!((summary.spans, summary.refused), (0, vec![]));
}
