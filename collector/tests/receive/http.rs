//! OTLP, Zipkin and SkyWalking over HTTP.

use crate::fixture::{Fixture, JSON, PROTOBUF, field, gzip, request, span};

const GZIP: &str = "Content-Type: application/x-protobuf\r\nContent-Encoding: gzip";

#[test]
fn each_protocol_is_recorded_before_it_is_answered() {
    let fixture = Fixture::start(|_| {});
    let otlp = br#"{"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "json"}]}]}]}"#;
    let zipkin = br#"[{"traceId": "0a", "id": "0b", "name": "zipkin"}]"#;
    let segment = br#"{"traceId": "t", "traceSegmentId": "s", "service": "a",
        "spans": [{"operationName": "skywalking"}]}"#;
    let charset = "Content-Type: Application/JSON; charset=utf-8";
    assert_eq!(
        fixture.post("/v1/traces", GZIP, &gzip(&request(span("gzip")))),
        (200, String::new())
    );
    assert_eq!(fixture.post("/v1/traces", charset, otlp), (200, "{}".into()));
    assert_eq!(fixture.post("/api/v2/spans", JSON, zipkin), (202, String::new()));
    assert_eq!(fixture.post("/v3/segment", JSON, segment).0, 200);
    assert_eq!(fixture.names(), ["gzip", "json", "zipkin", "skywalking"]);
    assert_eq!(fixture.collector.stop().spans, 4);
}

#[test]
fn what_holds_no_span_is_acknowledged_and_dropped() {
    let fixture = Fixture::start(|_| {});
    for path in ["/v1/traces", "/v1/metrics", "/v1/logs", "/v3/management/keepAlive"] {
        assert_eq!(fixture.post(path, JSON, b"{}"), (200, "{}".into()), "{path}");
    }
    assert_eq!(fixture.post("/", PROTOBUF, b"").0, 404);
    assert!(fixture.spans().is_empty());
    assert_eq!(fixture.collector.stop().refused, []);
}

#[test]
fn zstd_is_read() {
    let fixture = Fixture::start(|_| {});
    let packed = zstd::encode_all(request(span("zstd")).as_slice(), 0).unwrap();
    assert_eq!(fixture.post("/v1/traces", &GZIP.replace("gzip", "zstd"), &packed).0, 200);
    assert_eq!(fixture.names(), ["zstd"]);
}

#[test]
fn only_a_local_page_passes_the_preflight() {
    let fixture = Fixture::start(|_| {});
    let preflight = |origin: &str| {
        let headers = format!("Origin: {origin}\r\nAccess-Control-Request-Headers: content-type");
        fixture.exchange("OPTIONS /v1/traces", &headers, b"")
    };
    let answer = preflight("http://localhost:3000");
    assert!(answer.starts_with("HTTP/1.0 204"), "{answer}");
    assert!(answer.contains("access-control-allow-origin: http://localhost:3000\r\n"), "{answer}");
    assert!(answer.contains("access-control-allow-headers: content-type\r\n"), "{answer}");
    assert!(!preflight("https://example.org").contains("access-control"));
}

#[test]
fn bad_requests_are_refused_and_counted() {
    let fixture = Fixture::start(|_| {});
    let (status, answer) = fixture.post("/v1/traces", JSON, b"{\"resourceSpans\": [");
    assert_eq!(status, 400);
    assert!(answer.starts_with(r#"{"message":"the request cannot be decoded"#), "{answer}");
    assert_eq!(fixture.post("/v1/traces", PROTOBUF, b"\x0a\x05").0, 400);
    assert_eq!(fixture.post("/v1/traces", GZIP, b"plain").0, 400);
    assert_eq!(fixture.post("/v1/traces", "Content-Type: text/plain", b"{}").0, 415);
    fixture.send(span("sound"));
    assert_eq!(fixture.names(), ["sound"]);
    let refused = fixture.collector.stop().refused;
    assert!(refused[0].message.starts_with("refused 3 requests: "), "{refused:?}");
    assert!(refused[1].message.starts_with("refused a request: OTLP's content type"));
}

#[test]
fn size_and_nesting_have_limits() {
    let fixture = Fixture::start(|_| {});
    let mebibyte = vec![0; 1 << 20];
    assert_eq!(fixture.post("/v1/traces", PROTOBUF, &mebibyte.repeat(65)).0, 413);
    assert_eq!(fixture.post("/v1/traces", GZIP, &gzip(&mebibyte).repeat(65)).0, 413);
    let empty_spans = field(1, &field(2, &field(2, b"").repeat(2_100_000)));
    assert_eq!(fixture.post("/v1/traces", PROTOBUF, &empty_spans).0, 413);
    let deep = (0..1000).fold(Vec::new(), |value, _| field(5, &field(1, &value)));
    let deep = field(1, &field(2, &field(2, &field(9, &field(2, &deep)))));
    assert_eq!(fixture.post("/v1/traces", PROTOBUF, &deep).0, 400);
    assert_eq!(fixture.post("/api/v2/spans", JSON, &b"[".repeat(100_000)).0, 400);
    assert!(fixture.spans().is_empty());
}
