//! A batch's links, as each format stores them.

use super::{
    elastic::{find, transaction},
    *,
};

#[test]
fn every_format_gives_the_links_of_a_batch() {
    let time = "2026-03-02T10:00:00Z";
    let links =
        |trace: &str, span: &str| json!([{ trace: "a", span: "1" }, { trace: "b", span: "2" }]);
    let reference =
        |trace, span| json!({ "refType": "FOLLOWS_FROM", "traceID": trace, "spanID": span });
    let mut jaeger = stored_span(7);
    jaeger["references"] = json!([reference("a", "1"), reference("b", "2")]);
    let row = |traces: Value, spans: Value| {
        json!({
            "Timestamp": time, "SpanId": "7", "SpanKind": "Consumer", "ServiceName": "mail",
            "SpanAttributes": {}, "Links.TraceId": traces, "Links.SpanId": spans,
        })
    };
    for document in [
        json!({ "scopeSpans": [{ "spans": [{ "spanId": "7", "links": links("traceId", "spanId") }] }] }),
        jaeger,
        json!({ "traceId": "c", "id": "7", "tags": { "otlp.link.0": "a|1||{}|0", "otlp.link.1": "b|2||{}|0" } }),
        json!({ "spanId": "7", "kind": "Consumer", "startTime": time, "links": links("traceId", "spanId") }),
        json!({ "span_id": "7", "kind": "Consumer", "@timestamp": time, "links": links("trace_id", "span_id") }),
        transaction(&json!({ "span": { "links": links("trace.id", "span.id") } })),
        row(json!(["a", "b"]), json!(["1", "2"])),
        row(json!("['a','b']"), json!("['1','2']")),
    ] {
        let found = find(&document, |span| {
            Some(
                span.links
                    .iter()
                    .map(|link| format!("{:x}:{}", link.trace.low(), link.span.0))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        });
        assert_eq!(found.as_deref(), Some("a:1 b:2"), "{document}");
    }
}

#[test]
fn a_reference_of_skywalking_leads_to_the_producer_s_span() {
    let ids = |span: &Span<'_>| Some(format!("{:?}", (span.trace, span.id)));
    let producer = json!({ "traceId": "t.2", "traceSegmentId": "s.2", "service": "shop", "spans": [{ "spanId": 3 }] });
    let reference = |trace, segment| json!({ "traceId": trace, "parentTraceSegmentId": segment, "parentSpanId": 3 });
    let consumer = json!({ "traceId": "t.1", "traceSegmentId": "s.9", "service": "mail", "spans": [{
        "parentSpanId": -1, "spanLayer": "MQ", "refs": [reference("t.1", "s.1"), reference("t.2", "s.2")],
    }] });
    let second_link =
        |span: &Span<'_>| Some(format!("{:?}", (span.links[1].trace, span.links[1].span)));
    assert_eq!(find(&consumer, second_link), find(&producer, ids));
}
