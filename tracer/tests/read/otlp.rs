use super::*;

const CALL: [&str; 2] = ["Client orders GET", "Server orders GET /a/7 < Client orders GET"];

fn resource_spans() -> Value {
    let attribute = |key, value| json!([{ "key": key, "value": { "stringValue": value } }]);
    let client = json!({ "traceId": "0A", "spanId": "00000000000000ff", "name": "GET", "kind": 3 });
    let server = json!({
        "traceId": "0a", "spanId": "02", "parentSpanId": "00000000000000FF", "name": "GET",
        "kind": 2, "startTimeUnixNano": "1000", "attributes": attribute("url.path", "/a/7"),
    });
    json!({
        "resource": { "attributes": attribute("service.name", "orders") },
        "scopeSpans": [{ "spans": [client, server] }],
    })
}

#[test]
fn every_wrapping_and_spelling_reads_the_same() {
    let bare = resource_spans();
    let request = json!({ "resourceSpans": [bare] });
    let (resource, scopes) = (&bare["resource"], &bare["scopeSpans"]);
    for text in [
        bare.to_string(),
        format!("{request}\n{{\"resourceMetrics\":[]}}\n"),
        format!("{:#}", json!({ "result": request })),
        json!({ "trace": request, "metrics": {} }).to_string(),
        json!({ "batches": [{ "resource": {} }, bare] }).to_string(),
        format!(r#"{{"scopeSpans":{scopes},"resource":{resource}}}"#),
        format!(
            r#"{{"resource":{resource},"scopeSpans":{scopes},"instrumentationLibrarySpans":{scopes}}}"#
        ),
        request.to_string().replace("scopeSpans", "instrumentationLibrarySpans"),
        request.to_string().replace("00000000000000ff", "AAAAAAAAAP8="),
        request.to_string().replace("\"kind\":2", "\"kind\":\"SPAN_KIND_SERVER\""),
        request.to_string().replace("\"1000\"", "1e3").replace("SpanId", "_span_id"),
    ] {
        assert_eq!(read_text(&text), CALL, "{text}");
    }
}

/// The schema makes them `fixed64`, and the collector records whichever it is sent.
#[test]
fn a_time_may_fill_all_64_bits() {
    let text = resource_spans().to_string();
    let with = |start: &str, end: &str| {
        read_text(&text.replace("\"1000\"", &format!(r#""{start}","endTimeUnixNano":"{end}""#)))
    };
    let last = u64::MAX.to_string();
    assert_eq!(with("1000", &last), CALL);
    assert_eq!(with(&last, &last), CALL);
    for beyond in ["18446744073709551616", "-1"] {
        assert!(with("1000", beyond)[0].contains("not a whole number in range"), "{beyond}");
    }
}

#[test]
fn a_trace_that_tempo_cut_short_is_refused() {
    let trace = json!({ "resourceSpans": [resource_spans()] });
    let text = json!({ "trace": trace, "status": "PARTIAL", "message": "too large" }).to_string();
    assert_eq!(
        read_text(&text),
        [r#"partial-answer: t.json is a partial answer: Tempo cut a trace short: "too large""#]
    );
}

#[test]
fn a_record_that_breaks_before_its_spans_is_not_taken_for_one_without_any() {
    let whole = resource_spans().to_string();
    for text in [
        format!("{whole}\n{}", whole.replacen("\"key\":", "key:", 1)),
        format!("INFO {whole}\nINFO {}\n", &whole[..30]),
    ] {
        assert!(read_text(&text)[0].starts_with("broken-traces: t.json, line 2 "), "{text}");
    }
    assert_eq!(read_text(&format!("{whole}\n{{}}")), CALL);
}
