//! The documents follow the sources of APM Server and of the Collector's exporter.

use super::*;

/// A request that Elastic's Java agent recorded, with some fields replaced.
pub(super) fn transaction(changes: &Value) -> Value {
    let mut document = json!({
        "@timestamp": "2026-03-02T10:00:00.001Z", "timestamp": { "us": 1_772_445_600_001_002_i64 },
        "processor": { "event": "transaction" }, "agent": { "name": "java" },
        "trace": { "id": "a" }, "service": { "name": "orders" },
        "transaction": { "id": "1", "name": "Orders#one", "type": "request" },
        "url": { "path": "/a/7", "full": "http://orders/a/7" },
        "http": { "request": { "method": "GET" }, "response": { "status_code": 200 } },
    });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    document
}

fn read(document: &Value) -> Vec<String> {
    read_text(&reply(std::slice::from_ref(document), 1).to_string())
}

/// What `pick` finds in the span of a document.
pub(super) fn find(document: &Value, pick: fn(&Span<'_>) -> Option<String>) -> Option<String> {
    struct Picker(fn(&Span<'_>) -> Option<String>, Option<String>);
    impl SpanSink for Picker {
        fn span(&mut self, span: &Span<'_>) {
            self.1 = self.0(span);
        }
        fn tally(&mut self, _: &Span<'_>, _: Duration) {}
        fn set_aside(&mut self, _: Reason) {}
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), document.to_string()).unwrap();
    let (source, mut sinks) = (Source::Path(file.path().into()), [Picker(pick, None)]);
    tracer::read(&[source], &ReadOptions::default(), &mut sinks, &|_| {}).unwrap();
    sinks[0].1.take()
}

#[test]
fn the_java_agent_names_the_handler_and_carries_the_test() {
    let handler = find(&transaction(&json!({})), |span| Some(span.handler?.method.into()));
    assert_eq!(handler.as_deref(), Some("one"));
    for tagged in [
        json!({ "labels": { "baggage_test_id": "T.a" } }),
        json!({ "labels.http_request_header_x-test-id": ["T.a"] }),
        json!({ "http.request.headers": { "X-Test-Id": ["T.a"] } }),
        json!({ "http.request.headers": { "Baggage": "a=b,test.id=T.a" } }),
        json!({ "user_agent": { "original": "curl/8 test.id/T.a" } }),
    ] {
        let test = find(&transaction(&tagged), |span| span.test.map(Into::into));
        assert_eq!(test.as_deref(), Some("T.a"), "{tagged}");
    }
}

#[test]
fn only_a_request_that_was_served_is_a_server_span() {
    let url = json!({ "path": "/a/7", "original": "http://stock/a/7" });
    let from_otlp = json!({ "agent": { "name": "opentelemetry/java" }, "url": url });
    assert_eq!(read(&transaction(&from_otlp)), ["Client orders GET http://stock/a/7"]);
    let mut served = transaction(&from_otlp);
    served["labels"] = json!({ "http_route": "/a/{id}" });
    assert_eq!(read(&served), ["Server orders GET /a/{id} /a/7"]);
    let page =
        json!({ "transaction": { "id": "1", "name": "/a/7", "type": "page-load" }, "http": {} });
    assert_eq!(read(&transaction(&page)), ["Internal orders"]);
}

#[test]
fn errors_and_log_lines_with_the_same_ids_are_no_spans() {
    let error = json!({ "processor": { "event": "error" }, "error": { "id": "e" } });
    let line = json!({ "processor": {}, "message": "served" });
    let documents = [transaction(&json!({})), transaction(&error), transaction(&line)];
    let lines = read_text(&reply(&documents, 3).to_string());
    assert_eq!(lines, ["Server orders GET /a/7", "documents-passed-over"]);
}

#[test]
fn a_transaction_that_stands_for_others_shows_sampling() {
    let sampled = transaction(&json!({ "transaction.representative_count": 4 }));
    assert_eq!(read(&sampled), ["Server orders GET /a/7", "sampled-traces"]);
}

#[test]
fn the_exporters_time_is_trusted_only_as_far_as_it_is_certain() {
    for (written, expected) in [
        (json!("1772445600001.002003"), "2026-03-02T10:00:00.001002Z"),
        (json!("1772445600001.2003"), "2026-03-02T10:00:00.001Z"),
        (json!(1_772_445_600_001_i64), "2026-03-02T10:00:00.001Z"),
        (json!("2026-03-02T10:00:00.001002003Z"), "2026-03-02T10:00:00.001002Z"),
    ] {
        let span = json!({ "@timestamp": written, "span_id": "1", "kind": "Server" });
        assert_eq!(find(&span, |span| Some(span.start?.to_string())).as_deref(), Some(expected));
    }
}

#[test]
fn an_exception_is_found_among_the_events_of_a_stored_span() {
    let time = "2026-03-02T10:00:00Z";
    let thrown = json!({ "exception.type": "a.B" });
    let row = |events: Value| {
        json!({
            "Timestamp": time, "SpanId": "1", "SpanKind": "Server", "ServiceName": "orders",
            "SpanAttributes": {}, "Events.Attributes": events,
        })
    };
    for document in [
        json!({ "spanId": "1", "kind": "Server", "startTime": time, "events": [{ "attributes": thrown }] }),
        row(json!([{}, thrown])),
        row(json!("[{},{'exception.type':'a.B'}]")),
        row(json!(r#"['{"exception":{"message":"it\'s","type":"a.B"}}']"#)),
    ] {
        let exception = find(&document, |span| span.exception.map(Into::into));
        assert_eq!(exception.as_deref(), Some("a.B"), "{document}");
    }
}
