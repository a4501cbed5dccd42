use base64::{Engine, engine::general_purpose::STANDARD};
use jiff::tz::{TimeZone, offset};

use super::*;

fn row(caller: &str, name: &str, bucket: u64) -> Value {
    let id = |service, name| format!("{}.1_{}", STANDARD.encode(service), STANDARD.encode(name));
    json!({ "source_endpoint": id(caller, "x"), "dest_endpoint": id("stock", name), "time_bucket": bucket })
}

/// A short protobuf field with a length.
fn field(number: u8, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&[number << 3 | 2, bytes.as_ref().len().try_into().unwrap()], bytes.as_ref()].concat()
}

/// A segment of one HTTP span, which has no parent in it.
fn segment(id: &str, service: &str, span: &[u8]) -> Value {
    let no_parent = [2 << 3, 255, 255, 255, 255, 255, 255, 255, 255, 255, 1];
    let span = [&no_parent[..], &[9 << 3, 3], span].concat();
    let bytes = [field(1, "t.1"), field(2, id), field(3, span), field(4, service)].concat();
    json!({ "segment_id": id, "trace_id": "t.1", "data_binary": STANDARD.encode(bytes) })
}

#[test]
fn minute_rows_are_tallies_in_the_given_zone() {
    let rows = [
        row("User", "{GET}/a/{id}", 202_603_021_000),
        row("orders", "Kafka/t/Consumer", 202_603_021_001),
        row("User", "{GET}/a/{id}", 2_026_030_210),
    ];
    let text = reply(&rows, 3).to_string();
    let options = ReadOptions { zone: Some(TimeZone::fixed(offset(8))), ..Default::default() };
    assert_eq!(
        read_folder(&[("t", text.as_bytes())], &options),
        [
            "Server stock GET /a/{id} at 2026-03-02T02:00:00Z for 60s",
            "Server stock orders at 2026-03-02T02:01:00Z for 60s",
            "rollup",
            "coarse-traces"
        ]
    );
    assert_eq!(read_text(&text).last().unwrap(), "traces-zone-assumed");
    let abandoned = row("User", "_abandoned", 202_603_021_000).to_string();
    assert_eq!(read_text(&abandoned)[2], "endpoint-names-abandoned");
}

#[test]
fn segments_link_to_their_callers_and_replace_rows() {
    let exit = [vec![8 << 3, 1], field(6, "/a/7")].concat();
    let reference = [field(3, "s.1"), field(5, "orders")].concat();
    let entry = [field(5, reference), field(6, "GET:/a/{id}")].concat();
    let documents = [
        row("orders", "GET:/a/{id}", 202_603_021_000),
        segment("s.2", "stock", &entry),
        segment("s.1", "orders", &exit),
    ];
    assert_eq!(
        read_text(&reply(&documents, 3).to_string()),
        ["Client orders /a/7", "Server stock GET /a/{id} orders < Client orders /a/7", "rollup"]
    );
}

#[test]
fn a_graphql_answer_needs_few_fields_and_must_be_whole() {
    let span = |kind, name| json!({ "segmentId": "s", "serviceCode": "web", "type": kind, "endpointName": name });
    let trace = json!({ "spans": [span("Exit", "/b"), span("Entry", "GET:/a")] });
    for answer in [&trace, &json!({ "data": { "queryTraces": { "traces": [trace] } } })] {
        let lines = read_text(&answer.to_string());
        assert_eq!(lines, ["Client web /b < Server web GET /a", "Server web GET /a"]);
    }
    let failed = json!({ "data": { "trace": trace }, "errors": [{ "message": "timeout" }] });
    assert!(read_text(&failed.to_string())[0].contains("it is incomplete"));
    let untyped = trace.to_string().replace("\"type\"", "\"other\"");
    assert!(read_text(&untyped)[0].ends_with("missing field `type`"));
}

#[test]
fn saved_call_counts_that_exceed_the_entry_spans_prove_sampling() {
    // 2026-03-02T10:00:00Z, and the same minute on a server at +08:00.
    let (start, bucket) = (1_772_445_600_000_i64, 202_603_021_800_i64);
    let segment =
        json!({ "traceSegmentId": "s", "service": "stock", "spans": [{ "startTime": start }] });
    let options = ReadOptions { zone: Some(TimeZone::fixed(offset(8))), ..Default::default() };
    for (bucket, total, is_sampled) in [
        (bucket, 1, false),
        (bucket, 2, true),
        // The segments of this minute may have expired, and an hour's row counts more than was read.
        (bucket - 41, 2, false),
        (bucket / 100, 2, false),
    ] {
        let id = format!("{}.1", STANDARD.encode("stock"));
        let count = json!({ "metric_table": "service_cpm", "entity_id": id, "time_bucket": bucket, "total": total });
        let lines = read_folder(&[("t", format!("{segment}\n{count}").as_bytes())], &options);
        assert_eq!(lines.last().unwrap() == "sampled-traces", is_sampled, "{bucket}: {lines:?}");
    }
}
