//! The runners' own formats. 1772445600 is 10:00:00.

use serde_json::{Value, json};
use suite::ReadOptions;

use crate::{one, outcome};

const INFERRED: &str = "notice test-windows-inferred\n";

fn epoch(second: i64) -> i64 {
    (1_772_445_600 + second) * 1000
}

fn time(second: u8) -> String {
    format!("2026-03-02T10:00:{second:02}.000Z")
}

#[test]
fn allure_has_retries_rows_fixtures_and_attachments() {
    let result = |history: &str, status: &str, start: i64| {
        let id = format!("[engine:junit-jupiter]/[test-template-invocation:#{history}]");
        json!({"uuid": "u", "historyId": history, "fullName": "p.C.m", "name": "a row",
               "status": status, "start": epoch(start), "stop": epoch(start + 1),
               "labels": [{"name": "junit.platform.uniqueid", "value": id}]})
        .to_string()
    };
    let fixture = json!({"uuid": "c", "befores": [{"start": epoch(0), "stop": epoch(1)}]});
    let files = [
        ("a-result.json", result("1", "passed", 3)),
        ("b-result.json", result("1", "broken", 1)),
        ("c-result.json", result("2", "skipped", 5)),
        ("d-container.json", fixture.to_string()),
        ("00000000-0000-0000-0000-000000000000-attachment.xml", "<testsuite>".into()),
    ];
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    assert_eq!(
        outcome(&files, &["."], &ReadOptions::default()),
        "p.C.m[1] Passed [10:00:01-10:00:02 10:00:03-10:00:04]\np.C.m[2] Skipped [10:00:05-10:00:06]\n\
         setups [10:00:00-10:00:01]\n"
    );
}

#[test]
fn playwright_has_projects_retries_and_hidden_hooks() {
    let result = |status: &str, worker: u8, start: u8| json!({"status": status, "workerIndex": worker, "startTime": time(start), "duration": 1000});
    let specs = json!([
        {"title": "adds", "tests": [
            {"projectName": "firefox", "results": [result("passed", 0, 0)]},
            {"projectName": "webkit", "results": [result("timedOut", 1, 0), result("passed", 2, 9)]}]},
        {"title": "pays", "tests": [{"projectName": "firefox", "results": [result("failed", 0, 5)]}]}]);
    let file = json!({"title": "cart.spec.ts", "suites": [{"title": "cart", "specs": specs}]});
    assert_eq!(
        one(json!({"config": {}, "suites": [file]}).to_string()),
        format!(
            "cart.spec.ts › cart › adds (firefox) Passed [10:00:00-10:00:05]\n\
             cart.spec.ts › cart › adds (webkit) Passed [10:00:00-10:00:01 10:00:09-10:00:10]\n\
             cart.spec.ts › cart › pays Failed [10:00:05-10:00:06]\n{INFERRED}"
        )
    );
}

#[test]
fn newman_places_its_requests_in_order() {
    let execution = |id: &str, assertion: Value| {
        json!({"item": {"id": id, "name": "Pay"}, "cursor": {"ref": id},
               "response": {"responseTime": 2001}, "assertions": [assertion]})
    };
    let (first, second) = (execution("1", json!({})), execution("2", json!({"error": {}})));
    let summary = json!({
        "collection": {"item": [{"name": "Cart", "item": [{"id": "1", "name": "Add"}]}]},
        "run": {"timings": {"started": epoch(0), "completed": epoch(5)},
                "executions": [first, first, second]}});
    assert_eq!(
        one(summary.to_string()),
        format!(
            "Cart / Add Passed [10:00:00-10:00:03]\nPay Failed [10:00:02-10:00:05]\n{INFERRED}"
        )
    );
}

#[test]
fn ctrf_falls_back_on_the_run() {
    let tests = json!([
        {"name": "a", "status": "passed", "start": epoch(3), "stop": epoch(4),
         "retryAttempts": [{"status": "failed", "start": epoch(1), "duration": 1000}]},
        {"name": "b", "status": "failed", "duration": 20},
        {"name": "c", "status": "pending"}]);
    let summary = json!({"start": epoch(0), "stop": epoch(9)});
    assert_eq!(
        one(json!({"results": {"summary": summary, "tests": tests}}).to_string()),
        "a Passed [10:00:01-10:00:02 10:00:03-10:00:04]\nb Failed [10:00:00-10:00:09]\n\
         c Skipped []\nnotice test-windows-shared\n"
    );
}

#[test]
fn a_cucumber_scenario_includes_its_background_and_hooks() {
    let step = |status: &str| json!([{"result": {"status": status, "duration": 1_000_000_000}}]);
    let elements = json!([
        {"type": "background", "steps": step("passed")},
        {"name": "Pay", "start_timestamp": time(0), "steps": step("passed"), "after": step("passed")},
        {"name": "Pay", "start_timestamp": time(4), "steps": step("failed")}]);
    assert_eq!(
        one(json!([{"name": "Cart", "uri": "cart.feature", "elements": elements}]).to_string()),
        format!(
            "Cart.Pay[1] Passed [10:00:00-10:00:04]\nCart.Pay[2] Failed [10:00:04-10:00:05]\n{INFERRED}"
        )
    );
}

#[test]
fn cucumber_messages_give_each_attempt() {
    let at = |second: i64| json!({"seconds": epoch(second) / 1000, "nanos": 0});
    let mut lines = vec![
        json!({"meta": {"protocolVersion": "27.0.0"}}),
        json!({"gherkinDocument": {"uri": "f", "feature": {"name": "Cart"}}}),
        json!({"pickle": {"id": "p", "uri": "f", "name": "Pay"}}),
        json!({"testCase": {"id": "c", "pickleId": "p"}}),
    ];
    for (status, start) in [("FAILED", 0), ("PASSED", 5)] {
        lines.extend([
            json!({"testCaseStarted": {"id": status, "testCaseId": "c", "timestamp": at(start)}}),
            json!({"testStepFinished": {"testCaseStartedId": status, "timestamp": at(start + 1),
                                        "testStepResult": {"status": status}}}),
            json!({"testCaseFinished": {"testCaseStartedId": status, "timestamp": at(start + 2)}}),
        ]);
    }
    let lines: Vec<_> = lines.iter().map(Value::to_string).collect();
    assert_eq!(one(lines.join("\n")), "Cart.Pay Passed [10:00:00-10:00:02 10:00:05-10:00:07]\n");
}

#[test]
fn cucumber_messages_name_a_row_by_its_place_in_the_feature() {
    let tables = json!([{"tableBody": [{"id": "a"}, {"id": "b"}]}, {"tableBody": [{"id": "c"}]}]);
    let outline = json!({"scenario": {"id": "s", "name": "Pay <n>", "examples": tables}});
    let rule = json!({"rule": {"name": "Cards", "children": [{"background": {}}, outline]}});
    let feature = json!({"name": "Cart", "children": [rule]});
    let mut lines = vec![json!({"gherkinDocument": {"uri": "f", "feature": feature}})];
    let at = json!({"seconds": (epoch(0) / 1000).to_string()});
    for row in ["b", "c"] {
        lines.extend([
            json!({"pickle": {"id": row, "uri": "f", "name": "Pay 5", "astNodeIds": ["s", row]}}),
            json!({"testCase": {"id": row, "pickleId": row}}),
            json!({"testCaseStarted": {"id": row, "testCaseId": row, "timestamp": at}}),
        ]);
    }
    let read = one(lines.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"));
    let ids: Vec<_> =
        read.lines().filter_map(|line| Some(line.split_once(" Unknown")?.0)).collect();
    assert_eq!(ids, ["Cart.Cards.Pay <n>[2.1]", "Cart.Cards.Pay <n>[2]"]);
}

#[test]
fn testng_narrows_whole_seconds_and_counts_a_retried_attempt() {
    let method = |attributes: &str, start: u8, end: u8, millis: u16| {
        format!(
            r#"<test-method {attributes} duration-ms="{millis}"
               started-at="2026-03-02T10:00:{start:02} UTC" finished-at="2026-03-02T10:00:{end:02} UTC"/>"#
        )
    };
    let read = |methods: &[String]| {
        one(format!(
            "<testng-results><suite><test><class name='C'>{}</class></test></suite></testng-results>",
            methods.concat()
        ))
    };
    let retried = [
        method(r#"name="m" data-provider="d" status="PASS""#, 7, 9, 1200),
        method(r#"name="m" data-provider="d" status="SKIP" retried="true""#, 3, 4, 1500),
        method(r#"name="open" is-config="true""#, 0, 1, 1000),
    ];
    assert_eq!(
        read(&retried),
        format!(
            "C.m[1] Passed [10:00:03-10:00:05 10:00:07.8-10:00:09.2]\n\
             setups [10:00:00-10:00:02]\n{INFERRED}"
        )
    );
    // The log-in for `b` may begin in the last second of `a`'s window.
    let adjacent = [
        method(r#"name="a" status="PASS""#, 0, 2, 2000),
        method(r#"name="logIn" is-config="true""#, 2, 5, 3000),
        method(r#"name="b" status="PASS""#, 8, 9, 1000),
    ];
    assert!(read(&adjacent).contains("C.b Passed [10:00:02-10:00:03 10:00:08-10:00:10]"));
}

#[test]
fn open_test_reporting_has_two_forms() {
    let namespace = r#"xmlns="https://schemas.opentest4j.org/reporting/core/0.2.0""#;
    let details = r#"<metadata><uniqueId>[test-template-invocation:#2]</uniqueId><type>TEST</type>
        </metadata><sources><methodSource className="p.C" methodName="m"/></sources>"#;
    let (start, end) = (time(1), time(3));
    let events = format!(
        r#"<events {namespace}><finished id="1" time="{end}"><result status="ERRORED"/></finished>
           <started id="1" name="a row" time="{start}">{details}</started></events>"#
    );
    let hierarchy = format!(
        r#"<execution {namespace}><root name="engine" start="{start}" duration="PT9S">
           <child name="a row" start="{start}" duration="PT2S">{details}<result status="FAILED"/>
           </child></root></execution>"#
    );
    for text in [events, hierarchy] {
        assert_eq!(one(text), "p.C.m[2] Failed [10:00:01-10:00:03]\n");
    }
}

#[test]
fn a_cut_off_report_of_a_known_format_is_an_error() {
    for text in [
        r#"{"config": {}, "suites": [{"ti"#,
        r#"{"results": {"tool": {}, "summary": {"#,
        r#"[{"line": 1, "elements": [{"#,
        r#"{"uuid": "u", "historyId": "h", "na"#,
        "<testng-results><suite>",
    ] {
        assert!(one(text).starts_with("broken-test-report: report:1: broken"), "{text}");
    }
}

#[test]
fn a_rerun_of_one_row_of_an_outline_is_a_retry() {
    let row = |line: u32, status: &str, second: u32| {
        let start = format!("2026-03-02T10:00:0{second}Z");
        let steps = json!([{"result": {"status": status}}]);
        json!({"name": "Pay", "line": line, "start_timestamp": start, "steps": steps})
    };
    let report = |rows| json!([{"name": "Cart", "uri": "f", "elements": rows}]).to_string();
    let first = report(json!([row(7, "passed", 1), row(8, "failed", 2)]));
    let rerun = report(json!([row(8, "passed", 5)]));
    let files = [("first.json", first.as_bytes()), ("rerun.json", rerun.as_bytes())];
    let found = crate::outcome(&files, &["."], &suite::ReadOptions::default());
    let tests: Vec<_> = found.lines().filter_map(|line| line.split_once(" [")).collect();
    assert_eq!(
        tests.iter().map(|test| test.0).collect::<Vec<_>>(),
        ["Cart.Pay[1] Passed", "Cart.Pay[2] Passed"]
    );
}
