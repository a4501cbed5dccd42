//! `spancov collect`.

use std::process::Command;

use expect_test::expect;
use serde_json::json;

use crate::{listening::Listening, sandbox::Sandbox};

const COLLECT: &str = "collect --out new.jsonl --listen 127.0.0.1:0";
const REPORT: &str = "report --source services --traces";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::example();
    sandbox.write("spancov.toml", "");
    sandbox
}

#[test]
fn acknowledged_spans_outlive_a_kill() {
    let sandbox = sandbox();
    for (signal, status) in [("KILL", -1), ("TERM", 0)] {
        let collect = Listening::start(&mut sandbox.command(COLLECT));
        assert_eq!(collect.serve("/loans/7", &[]), 200);
        collect.signal(signal);
        assert_eq!(collect.finish().status, status);
    }
    assert_eq!(sandbox.json(&format!("{REPORT} new.jsonl"))["spans"]["hits"], 2);
}

#[test]
fn a_failed_write_is_refused_and_spoils_no_later_line() {
    let sandbox = sandbox();
    // A limit on the size of files cuts a write short, as a full disk does.
    let line = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {COLLECT}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_spancov")]).current_dir(sandbox.path(""));
    let collect = Listening::start(&mut shell);
    assert_eq!(collect.serve("/loans/7", &[]), 200);
    assert_eq!(collect.serve("/loans/7", &[("user_agent.original", &"x".repeat(10_000))]), 503);
    assert_eq!(collect.serve("/loans/7", &[]), 200);
    collect.signal("TERM");
    let ran = collect.finish();
    assert!(
        ran.stderr.contains("[spans-refused]: refused a request: cannot write new.jsonl"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.status, 2);
    let report = sandbox.json(&format!("{REPORT} new.jsonl"));
    assert_eq!((&report["spans"]["hits"], &report["warnings"]), (&json!(2), &json!([])));
}

#[test]
fn a_recording_gives_the_coverage_of_what_was_sent() {
    let zipkin = json!([
        {"traceId": "0a", "id": "01", "kind": "SERVER", "name": "get /loans/{id}", "timestamp": 1_772_445_600_000_000_u64,
         "localEndpoint": {"serviceName": "loans"}, "tags": {"test-id": "T", "error": "no such loan"}},
        {"traceId": "0a", "id": "02", "parentId": "01", "kind": "CLIENT", "name": "get",
         "localEndpoint": {"serviceName": "loans"}},
        {"traceId": "0a", "id": "02", "parentId": "01", "kind": "SERVER", "shared": true, "name": "get",
         "localEndpoint": {"serviceName": "members"}, "tags": {"http.url": "/members/3?key=1"}},
    ]);
    let entry = |name: &str, refs| {
        json!({"spanId": 0, "parentSpanId": -1, "startTime": 1_772_445_600_000_u64, "spanType": "Entry",
               "spanLayer": "Http", "operationName": name, "refs": refs, "tags": [{"key": "test.id", "value": "T"}]})
    };
    let exit =
        json!({"spanId": 1, "parentSpanId": 0, "spanType": "Exit", "operationName": "/members/3"});
    let refs =
        json!([{"parentTraceSegmentId": "s.1", "parentSpanId": 1, "parentService": "loans"}]);
    let skywalking = json!([
        {"traceId": "t.9", "traceSegmentId": "s.2", "service": "members", "spans": [entry("GET:/members/3", refs)]},
        {"traceId": "t.9", "traceSegmentId": "s.1", "service": "loans", "spans": [exit, entry("GET:/loans/{id}", json!([]))]},
    ]);
    for (path, body) in [("/api/v2/spans", zipkin), ("/v3/segments", skywalking)] {
        let sandbox = sandbox();
        let collect = Listening::start(&mut sandbox.command(COLLECT));
        assert!(collect.post(path, &body.to_string()) < 300);
        let recorded = sandbox.json(&format!("{REPORT} new.jsonl"));
        let sent =
            sandbox.write("sent.json", body.to_string()).json(&format!("{REPORT} sent.json"));
        let taken = sent["edges"].as_array().unwrap().iter().find(|edge| edge["hits"] != 0);
        assert_eq!(
            (&sent["suite"]["covered"], &taken.unwrap()["to"]),
            (&json!(2), &json!("members"))
        );
        for field in ["endpoints", "tests", "edges", "spans", "warnings"] {
            assert_eq!(recorded[field], sent[field], "{path}");
        }
    }
}

#[test]
fn mistakes_are_named() {
    let sandbox = sandbox();
    sandbox.refuses(
        "collect --out tests.csv --listen 127.0.0.1:0",
        expect![[r"
            error[not-a-recording]: tests.csv exists, and is not OTLP JSON lines that spans can be added to
            help: give --out a new file, or an earlier recording
        "]],
    );
    let first = Listening::start(&mut sandbox.command(COLLECT));
    let busy = sandbox.run(&format!("collect --out b.jsonl --listen {}", first.address()));
    let message = format!("error[port-in-use]: cannot listen on {}: another", first.address());
    assert!(busy.stderr.starts_with(&message), "{}", busy.stderr);
    assert!(!sandbox.path("b.jsonl").exists());
}
