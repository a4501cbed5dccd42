//! `spancov run`. The command is a script that waits for its input to close, while the test plays
//! the services.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    listening::Listening,
    sandbox::{Ran, Sandbox},
};

const JUNIT: &str = r#"<testsuite><testcase classname="A" name="a"/></testsuite>"#;

fn launch(sandbox: &Sandbox, options: &str, script: &str) -> Listening {
    sandbox.write(
        "spancov.toml",
        "sources.paths = 'services'\ntraces.paths = 'traces.json'\nrun.settle = 0",
    );
    sandbox.write("suite.sh", format!("echo \"started $SPANCOV_RUN_ID\"; read -r line; {script}"));
    let line = format!("run --listen 127.0.0.1:0 -o json {options} -- sh suite.sh");
    Listening::start(&mut sandbox.command(&line))
}

/// Calls `during` with the run's id while the command runs.
fn run(
    sandbox: &Sandbox,
    options: &str,
    script: &str,
    during: impl FnOnce(&Listening, &str),
) -> Ran {
    let mut run = launch(sandbox, options, script);
    let id = run.wait_for("started ");
    during(&run, &id);
    run.close_input();
    run.finish()
}

/// The tests' ids and the covered paths.
fn outline(ran: &Ran, status: i32) -> Value {
    assert_eq!(ran.status, status, "{}", ran.stderr);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let list = |name: &str| report[name].as_array().unwrap().iter();
    let covered = list("endpoints").filter(|endpoint| endpoint["hits"] != 0);
    let tests: Vec<_> = list("tests").map(|test| &test["id"]).collect();
    json!([tests, covered.map(|endpoint| &endpoint["path"]).collect::<Vec<_>>()])
}

fn fails(ran: &Ran, status: i32, code: &str) {
    assert!(ran.stderr.contains(&format!("error[{code}]")), "{}", ran.stderr);
    assert_eq!((ran.status, ran.stdout.as_str()), (status, ""));
}

#[test]
fn tags_name_the_tests_and_other_runs_do_not_count() {
    let script = "echo \"to $OTEL_EXPORTER_OTLP_ENDPOINT\"";
    let mut address = String::new();
    let ran = run(&Sandbox::example(), "--where stage=qa", script, |run, id| {
        run.serve("/loans/7", &[("test.id", "ours"), ("test.run", id), ("stage", "qa")]);
        run.serve("/members/7", &[("test.id", "theirs"), ("test.run", "x"), ("stage", "qa")]);
        address = run.address().into();
    });
    assert_eq!(outline(&ran, 0), json!([["ours"], ["/loans/{id}"]]));
    assert!(ran.stderr.contains(&format!("to http://{address}\n")), "{}", ran.stderr);
}

#[test]
fn only_fresh_reports_count_and_a_failed_command_is_still_reported() {
    for options in ["", "--tests */target/surefire-reports"] {
        let sandbox = Sandbox::example();
        sandbox.write("ui/target/surefire-reports/TEST-B.xml", JUNIT.replace('A', "B"));
        let ran = run(&sandbox, options, "exit 1", |run, _| {
            run.serve("/loans/7", &[]);
            sandbox
                .write("ui/target/surefire-reports/TEST-A.xml", JUNIT)
                .write("report.json", "{}");
        });
        assert_eq!(outline(&ran, 3), json!([["A.a"], ["/loans/{id}"]]));
    }
}

#[test]
fn the_listeners_windows_beat_other_reports() {
    let sandbox = Sandbox::example();
    let ran = run(&sandbox, "", "mv windows \"$SPANCOV_TESTS_DIR/1.jsonl\"", |run, _| {
        let start = Timestamp::now();
        run.serve("/loans/7", &[]);
        let earlier =
            json!({"test": "old", "start": "2020-01-01T00:00:00Z", "end": "2020-01-01T00:01:00Z"});
        let exact = json!({"test": "exact", "start": start, "end": Timestamp::now()});
        sandbox.write("windows", format!("{earlier}\n{exact}\n")).write("junit.xml", JUNIT);
    });
    assert_eq!(outline(&ran, 0), json!([["exact"], ["/loans/{id}"]]));
}

#[test]
fn spans_of_an_earlier_run_do_not_count() {
    let sandbox = Sandbox::example();
    for (path, template) in [("/loans/7", "/loans/{id}"), ("/members/7", "/members/{id}")] {
        let ran = run(&sandbox, "--out kept.jsonl", "true", |run, _| {
            run.serve(path, &[("test.id", path)]);
        });
        assert_eq!(outline(&ran, 0), json!([[path], [template]]));
    }
    assert_eq!(sandbox.read("kept.jsonl").lines().count(), 2);
}

#[test]
fn no_test_and_no_span_are_errors() {
    let sandbox = Sandbox::example();
    let untagged = |run: &Listening, _: &str| assert_eq!(run.serve("/loans/7", &[]), 200);
    fails(&run(&sandbox, "", "true", untagged), 2, "no-tests-ran");
    fails(&run(&sandbox, "--tests tests.csv", "true", untagged), 2, "no-tests-ran");
    fails(&run(&sandbox, "", "false", |_, _| {}), 3, "no-tests-ran");
    let silent = run(&sandbox, "", "true", |_, _| {
        sandbox.write("junit.xml", JUNIT);
    });
    fails(&silent, 2, "no-spans-received");
    fails(&sandbox.run("run --listen 127.0.0.1:0 -- ./absent"), 2, "cannot-run");
}

#[test]
fn a_slip_is_found_before_the_command_starts() {
    let sandbox = Sandbox::example();
    for slip in ["--source absent", "-o json -o dot", "--baseline absent.jsonl", "--since never"] {
        assert_eq!(sandbox.run(&format!("run --listen 127.0.0.1:0 {slip} -- touch ran")).status, 2);
        assert!(!sandbox.path("ran").exists(), "{slip}");
    }
}

#[test]
fn a_signal_reaches_the_command_and_what_came_is_reported() {
    let sandbox = Sandbox::example();
    let mut run = launch(&sandbox, "--tests absent", "true");
    run.wait_for("started ");
    run.serve("/loans/7", &[]);
    run.signal("TERM");
    let ran = run.finish();
    assert_eq!(outline(&ran, 3), json!([["(all)"], ["/loans/{id}"]]));
    assert!(ran.stderr.contains("`sh` was interrupted (signal: 15"), "{}", ran.stderr);
}

#[test]
fn late_spans_are_waited_for() {
    let sandbox = Sandbox::example();
    let mut run = launch(&sandbox, "--settle 1h", "true");
    run.wait_for("started ");
    let during = Timestamp::now();
    run.close_input();
    run.wait_for("Waiting ");
    let late = json!([{"traceId": "0a", "id": "01", "kind": "SERVER", "name": "get /loans/{id}",
        "timestamp": during.as_microsecond(), "localEndpoint": {"serviceName": "loans"}, "tags": {"test.id": "T"}}]);
    assert_eq!(run.post("/api/v2/spans", &late.to_string()), 202);
    run.signal("INT");
    let ran = run.finish();
    assert_eq!(outline(&ran, 0), json!([["T"], ["/loans/{id}"]]));
    assert!(ran.stderr.contains("warning[not-settled]"), "{}", ran.stderr);
}

#[test]
fn the_clock_offset_moves_the_run_as_it_moves_the_tests() {
    let sandbox = Sandbox::example();
    let ran = run(&sandbox, "--clock-offset 1h", "true", |run, _| {
        let ahead = Timestamp::now() + jiff::SignedDuration::from_hours(1);
        let span = json!([{"traceId": "0a", "id": "01", "kind": "SERVER", "name": "get /loans/{id}",
            "timestamp": ahead.as_microsecond(), "localEndpoint": {"serviceName": "loans"}, "tags": {"test.id": "T"}}]);
        assert_eq!(run.post("/api/v2/spans", &span.to_string()), 202);
        // By the services' clock, this was an hour before the run.
        run.serve("/members/1", &[("test.id", "T")]);
    });
    assert_eq!(outline(&ran, 0), json!([["T"], ["/loans/{id}"]]));
}

#[test]
fn a_baseline_can_be_a_time_to_listen() {
    let sandbox = Sandbox::example();
    let mut run = launch(&sandbox, "--baseline 2s", "true");
    run.wait_for("Listening to the idle system");
    run.serve("/members/1", &[]);
    run.wait_for("started ");
    run.serve("/members/1", &[]);
    run.serve("/loans/7", &[]);
    sandbox.write("junit.xml", JUNIT);
    run.close_input();
    assert_eq!(outline(&run.finish(), 0), json!([["A.a"], ["/loans/{id}"]]));
}
