use super::*;

const BOTH: [&str; 2] = ["Server orders GET /1", "Server orders GET /2"];

#[test]
fn every_way_of_saving_spans_reads_the_same() {
    let spans = [stored_span(1), stored_span(2)];
    let listed = spans.clone().map(|mut span| {
        (span["process"], span["processID"]) = (Value::Null, json!("p1"));
        span
    });
    let trace = json!({ "spans": listed, "processes": { "p1": { "serviceName": "orders" } } });
    for text in [
        format!("{:#}", json!({ "data": [trace], "errors": null })),
        trace.to_string(),
        trace.to_string().replace("\"startTime\":1", "\"startTime\":\"1.0\""),
        reply(&spans, 2).to_string(),
        format!("{}{}", reply(&spans[..1], 2), reply(&spans[1..], 2)),
        format!("{{\"index\":{{}}}}\r\n{}\r\n{}\r\n", spans[0], json!({ "_source": spans[1] })),
    ] {
        assert_eq!(read_text(&text), BOTH, "{text}");
        let utf16: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read_folder(&[("t", &utf16)], &ReadOptions::default()), BOTH);
    }
}

#[test]
fn pages_may_lie_in_several_files_but_a_copy_is_not_another_page() {
    let [one, two] = [1, 2].map(|id| reply(&[stored_span(id)], 2).to_string().into_bytes());
    let read =
        |a, b| read_folder(&[("a", a), ("b", b), ("log", b"[INFO] x")], &ReadOptions::default());
    assert_eq!(read(&one, &two), [BOTH[0], BOTH[1], "trace-files-passed-over"]);
    assert_eq!(
        read(&one, &one),
        ["partial-answer: a is a partial answer: the search found 2 hits, and 1 were saved"]
    );
}

#[test]
fn an_answer_that_admits_a_gap_is_refused() {
    for (key, value) in [
        ("timed_out", json!(true)),
        ("_shards", json!({ "total": 2, "successful": 1, "failed": 1 })),
        ("_shards", json!({ "total": 2, "successful": 1, "failed": 0 })),
        ("hits", json!({ "total": { "value": 1, "relation": "gte" }, "hits": [stored_span(1)] })),
        ("hits", json!({ "total": 2, "hits": [stored_span(1)] })),
    ] {
        let mut reply = reply(&[stored_span(1)], 1);
        reply[key] = value;
        assert!(read_text(&reply.to_string())[0].starts_with("partial-answer"), "{reply}");
    }
    assert_eq!(
        read_text(r#"{"data":null,"errors":[{"code":500,"msg":"down"}]}"#),
        [r#"partial-answer: t.json is a partial answer: Jaeger reported "down""#]
    );
}

#[test]
fn only_the_last_of_json_lines_may_be_torn() {
    let (span, torn) = (stored_span(1), r#"{"traceID":"a","spa"#);
    assert_eq!(read_text(&format!("{span}\n{torn}")), [BOTH[0], "torn-last-line"]);
    let middle = read_text(&format!("{span}\n{torn}\n{span}\n")).remove(0);
    assert!(middle.starts_with("broken-traces: t.json, line 3 "), "{middle}");
    for text in [format!("{span:#}\n{torn}"), format!("{{\"data\":[{torn}"), torn.to_owned()] {
        assert!(read_text(&text)[0].starts_with("cut-off-traces: t.json is cut off"), "{text}");
    }
}

#[test]
fn a_broken_record_is_named_by_its_line() {
    let text = format!("{}\n{{\n\"spanID\": 7}}", stored_span(1));
    let error = read_text(&text).remove(0);
    assert!(error.starts_with("broken-traces: t.json, line 3 "), "{error}");
    assert!(error.contains("not a valid Jaeger span: invalid type: integer `7`"), "{error}");
    let error = read_text(&format!("{}\n{{\"other\":1}}", stored_span(1))).remove(0);
    assert!(error.starts_with("broken-traces: t.json, line 2 "), "{error}");
}

#[test]
fn only_a_sampler_that_drops_traces_gives_a_warning() {
    for (tags, drops) in [
        (json!({ "sampler@type": "probabilistic", "sampler@param": 0.001 }), true),
        (json!({ "sampler@type": "probabilistic", "sampler@param": 1 }), false),
        (json!({ "sampler@type": "const", "sampler@param": true }), false),
        (json!({ "sampler@type": "ratelimiting", "sampler@param": 2 }), true),
        (json!({ "w3c@tracestate": "a=b,ot=rv:1;th:8" }), true),
        (json!({ "w3c@tracestate": "ot=th:0" }), false),
        (json!({ "SampleRate": 10 }), true),
        (json!({ "SampleRate": 1 }), false),
    ] {
        let mut span = stored_span(1);
        span["tag"] = tags;
        assert_eq!(
            read_text(&span.to_string()).contains(&"sampled-traces".into()),
            drops,
            "{span}"
        );
    }
}
