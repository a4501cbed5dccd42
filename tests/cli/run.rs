//! `spancov run`. The command is a script that waits for its input to close, while the test plays
//! the services.

use std::{os::unix::fs::MetadataExt, path::Path, process::Command};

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
    Listening::start(sandbox.command(&line).env("TMPDIR", sandbox.path("")))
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
fn a_second_runner_counts_beside_the_listener_and_the_build_tools_own_report_does_not() {
    let sandbox = Sandbox::example();
    let ran = run(&sandbox, "", "mv windows \"$SPANCOV_TESTS_DIR/1.jsonl\"", |run, _| {
        let start = Timestamp::now();
        run.serve("/loans/7", &[]);
        let earlier =
            json!({"test": "old", "start": "2020-01-01T00:00:00Z", "end": "2020-01-01T00:01:00Z"});
        let exact = json!({"test": "exact", "start": start, "end": Timestamp::now(), "module": "ui",
            "selector": {"kind": "jvm", "class": "p.C"}});
        let displayed =
            r#"<testsuite name="p.C"><testcase classname="Shown" name="a"/></testsuite>"#;
        sandbox
            .write("windows", format!("{earlier}\n{exact}\n"))
            .write("ui/target/failsafe-reports/TEST-p.C.xml", displayed)
            .write("junit.xml", JUNIT);
    });
    assert_eq!(outline(&ran, 0), json!([["A.a", "exact"], ["/loans/{id}"]]));
    assert!(ran.stdout.contains("failsafe"), "{}", ran.stdout);
}

#[test]
fn the_listener_stands_in_for_the_build_tools_reports_that_are_named() {
    let sandbox = Sandbox::example();
    let script = "mv ui.jsonl unit.jsonl \"$SPANCOV_TESTS_DIR\"";
    let ran = run(&sandbox, "--tests ui/target/surefire-reports/*.xml", script, |run, _| {
        let start = Timestamp::now();
        run.serve("/loans/7", &[]);
        for module in ["ui", "unit"] {
            let line =
                json!({"test": module, "start": start, "end": Timestamp::now(), "module": module});
            sandbox
                .write(&format!("{module}.jsonl"), line.to_string())
                .write(&format!("{module}/target/surefire-reports/TEST-A.xml"), JUNIT);
        }
    });
    assert_eq!(outline(&ran, 0), json!([["ui"], ["/loans/{id}"]]));
}

#[test]
fn two_runs_that_read_one_folder_at_once_both_warn() {
    let sandbox = Sandbox::example();
    let work = |run: &Listening, _: &str| {
        run.serve("/loans/7", &[]);
        sandbox.write(&format!("test-results/{}.xml", run.address().replace(':', "-")), JUNIT);
    };
    let warns = |ran: &Ran| ran.stdout.contains("reports-of-another-run");
    let outer = run(&sandbox, "", "true", |outer, id| {
        assert!(warns(&run(&sandbox, "", "true", work)));
        work(outer, id);
    });
    assert!(warns(&outer));
    let alone = run(&sandbox, "", "true", work);
    assert!(alone.status == 0 && !warns(&alone));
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
    for slip in [
        "-o tests.csv/c.json",
        "-o json=services",
        "--source absent",
        "-o json -o dot",
        "--baseline absent.jsonl",
        "--since never",
    ] {
        assert_eq!(sandbox.run(&format!("run --listen 127.0.0.1:0 {slip} -- touch ran")).status, 2);
        assert!(!sandbox.path("ran").exists(), "{slip}");
    }
}

#[test]
fn a_signal_reaches_the_command_and_what_came_is_reported() {
    for (signal, number) in [("TERM", 15), ("HUP", 1)] {
        // Under `nohup`, this process and all that it starts ignore a hang-up.
        let probe = Command::new("sh").args(["-c", &format!("kill -{signal} $$")]).status();
        if probe.unwrap().success() {
            continue;
        }
        let sandbox = Sandbox::example();
        let mut run = launch(&sandbox, "--tests absent", "true");
        run.wait_for("started ");
        run.serve("/loans/7", &[]);
        run.signal(signal);
        let ran = run.finish();
        assert_eq!(outline(&ran, 3), json!([["(all)"], ["/loans/{id}"]]));
        let message = format!("`sh` was interrupted (signal: {number} ");
        assert!(ran.stderr.contains(&message), "{}", ran.stderr);
    }
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let sandbox = Sandbox::example();
    let line = "trap '' HUP; exec \"$0\" run --listen 127.0.0.1:0 --settle 0 -o json -- \
                sh -c 'echo started; read -r line'";
    let mut shell = Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_spancov")]).current_dir(sandbox.path(""));
    sandbox.write("spancov.toml", "sources.paths = 'services'");
    let mut run = Listening::start(&mut shell);
    run.wait_for("started");
    run.signal("HUP");
    run.serve("/loans/7", &[("test.id", "T")]);
    run.type_line("go on");
    assert_eq!(outline(&run.finish(), 0), json!([["T"], ["/loans/{id}"]]));
}

#[test]
fn the_coverage_of_a_killed_command_says_so() {
    for (script, is_killed) in [("kill -KILL $$", true), ("exit 137", true), ("exit 1", false)] {
        let ran = run(&Sandbox::example(), "", script, |run, _| {
            run.serve("/loans/7", &[("test.id", "T")]);
        });
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        let mut warnings = report["warnings"].as_array().unwrap().iter();
        let says_so =
            warnings.any(|warning| warning["code"] == "interrupted" && warning["bias"] == "low");
        assert_eq!((ran.status, says_so), (3, is_killed), "{script}");
    }
}

#[test]
fn a_failed_report_keeps_its_recording_in_a_private_folder() {
    let sandbox = Sandbox::example();
    let ran = run(&sandbox, "--tests junit.xml", "true", |run, _| {
        run.serve("/loans/7", &[]);
        sandbox.write("junit.xml", &JUNIT[..30]);
    });
    assert_eq!(ran.status, 2);
    let (_, rest) = ran.stderr.split_once("`spancov report --traces ").unwrap();
    let recording = Path::new(rest.split_once('`').unwrap().0);
    assert_eq!(recording.parent().unwrap().metadata().unwrap().mode() & 0o777, 0o700);
    let report = sandbox.json(&format!("report --traces {}", recording.display()));
    assert_eq!(report["spans"]["hits"], 1);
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
