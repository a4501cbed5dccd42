//! `merge` adds up shards that belong together, and passes no others as sound.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, ratio};

const HOUR: u64 = 3600;

/// One request to `shop`.
#[derive(Clone, Copy)]
struct Request {
    id: u64,
    path: &'static str,
    status: u16,
    /// Seconds after the first.
    time: u64,
}

fn get(id: u64, path: &'static str) -> Request {
    Request { id, path, status: 200, time: id }
}

fn shop() -> Sandbox {
    let endpoint = |path| json!({"service": "shop", "method": "GET", "path": path});
    let inventory = json!({"schema": 1, "endpoints": (["/a", "/b", "/c"].map(endpoint))});
    let sandbox = Sandbox::empty();
    sandbox.write("inventory.json", inventory.to_string());
    sandbox
}

/// Measures `requests` with these flags, and saves that as `NAME.json`.
fn shard(sandbox: &Sandbox, name: &str, flags: &str, requests: &[Request]) {
    let span = |&Request { id, path, status, time }: &Request| {
        json!({
            "traceId": format!("{id:032x}"), "id": format!("{id:016x}"), "kind": "SERVER",
            "timestamp": (1_780_000_000 + time) * 1_000_000, "duration": 1000,
            "localEndpoint": {"serviceName": "shop"},
            "tags": {"http.method": "GET", "http.path": path, "http.status_code": status.to_string()},
        })
    };
    sandbox.write("spans.json", requests.iter().map(span).collect::<Value>().to_string());
    let line = format!("report --inventory inventory.json --traces spans.json -o {name}.json");
    let ran = sandbox.run(&format!("{line} {flags}"));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

fn change(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut Value)) {
    sandbox.edit(&format!("{name}.json"), |text| {
        let mut coverage = serde_json::from_str(&text).unwrap();
        change(&mut coverage);
        coverage.to_string()
    });
}

/// Each warning of the merged files, as its slug, its bias and its message.
fn warnings(sandbox: &Sandbox, files: &str) -> Vec<String> {
    let merged = sandbox.json(&format!("merge {files}"));
    let words = |warning: &Value| {
        ["code", "bias", "message"].map(|field| warning[field].as_str().unwrap()).join(" ")
    };
    merged["warnings"].as_array().unwrap().iter().map(words).collect()
}

#[track_caller]
fn assert_one_warning(warnings: &[String], start: &str, details: &str) {
    let is_it = |warning: &String| warning.starts_with(start) && warning.contains(details);
    assert!(matches!(warnings, [only] if is_it(only)), "{warnings:?}");
}

#[test]
fn shards_that_counted_one_request_overlap_and_those_that_only_ran_together_do_not() {
    let sandbox = shop();
    shard(&sandbox, "one", "", &[get(1, "/a"), get(3, "/a")]);
    shard(&sandbox, "two", "", &[get(2, "/b"), get(3, "/a")]);
    shard(&sandbox, "apart", "", &[get(2, "/b"), Request { time: 3, ..get(4, "/a") }]);
    assert_eq!(warnings(&sandbox, "one.json apart.json --strict"), [""; 0]);

    let overlapping = warnings(&sandbox, "two.json one.json -o both.json");
    assert_one_warning(&overlapping, "shared-requests high", "\n  one.json and two.json");
    assert_eq!(sandbox.run("merge one.json two.json --fail-under 1").status, 2);
    assert_one_warning(
        &warnings(&sandbox, "both.json"),
        "shared-requests",
        "two runs in both.json",
    );
}

#[test]
fn large_shards_that_share_a_twentieth_of_their_requests_overlap() {
    let sandbox = shop();
    for (name, ids) in [("one", 1..=4000), ("two", 3801..=7800), ("apart", 4001..=8000)] {
        shard(&sandbox, name, "", &ids.map(|id| get(id, "/a")).collect::<Vec<_>>());
    }
    assert_one_warning(&warnings(&sandbox, "one.json two.json"), "shared-requests", "");
    assert_eq!(warnings(&sandbox, "one.json apart.json"), [""; 0]);
}

#[test]
fn runs_of_several_commits_are_sound_only_as_the_phases_of_an_upgrade() {
    let sandbox = shop();
    let runs = [
        ("old", "", "aaa"),
        ("new", "", "bbb"),
        ("other", "--suite api", "ccc"),
        ("before", "--suite ui-before", "aaa"),
        ("after", "--suite ui-after", "bbb"),
        ("late", "--suite ui-after", "ccc"),
    ];
    for ((name, flags, commit), id) in runs.into_iter().zip(1..) {
        shard(&sandbox, name, flags, &[get(id, "/a")]);
        change(&sandbox, name, |coverage| coverage["revision"] = commit.into());
    }
    let mixed = warnings(&sandbox, "new.json old.json -o mixed.json");
    assert_one_warning(&mixed, "several-revisions high", "\n  aaa  old.json\n  bbb  new.json");
    for files in ["before.json after.json", "before.json after.json new.json"] {
        assert_eq!(warnings(&sandbox, files), [""; 0], "{files}");
    }
    for files in [
        "mixed.json",
        "new.json other.json",
        "before.json after.json late.json",
        "before.json after.json other.json",
    ] {
        assert_one_warning(&warnings(&sandbox, files), "several-revisions", "");
    }
}

#[test]
fn a_run_of_the_night_before_is_stale_unless_it_is_another_suite() {
    let sandbox = shop();
    for (name, flags, hours) in
        [("night", "", 0), ("retry", "", 8), ("next", "", 24), ("api", "--suite api", 24)]
    {
        shard(&sandbox, name, flags, &[Request { time: hours * HOUR, ..get(hours + 1, "/a") }]);
    }
    assert_eq!(warnings(&sandbox, "night.json retry.json"), [""; 0]);
    assert_eq!(warnings(&sandbox, "night.json api.json"), [""; 0]);
    let stale = warnings(&sandbox, "next.json night.json");
    assert_one_warning(&stale, "stale-run high", "before next.json began");
    assert!(stale[0].contains("\n  night.json  2026-05-28T20:26:40Z"), "{stale:?}");
}

#[test]
fn requests_that_were_turned_away_add_up_until_one_gets_through() {
    let sandbox = shop();
    let refused = |id, status| Request { status, ..get(id, "/b") };
    shard(&sandbox, "one", "--suite one", &[get(1, "/a"), refused(2, 401)]);
    shard(&sandbox, "two", "--suite two", &[get(3, "/a"), refused(4, 401), refused(5, 403)]);
    shard(&sandbox, "three", "", &[get(6, "/b")]);
    let closed = &sandbox.json("merge one.json two.json")["endpoints"][1];
    let all = json!({"requests": 3, "statuses": {"401": 2, "403": 1}, "tests": [0, 1]});
    assert_eq!((&closed["flag"], &closed["turned_away"]), (&"turned-away".into(), &all));

    let opened = &sandbox.json("merge one.json two.json three.json")["endpoints"][1];
    assert_eq!((&opened["flag"], &opened["covered"]), (&Value::Null, &true.into()));
}

#[test]
fn a_handler_ran_if_it_did_in_any_shard_and_did_not_only_if_it_did_in_none() {
    let sandbox = shop();
    let shards = [
        ("one", [("w", "yes"), ("x", "no"), ("y", "no"), ("z", "no")]),
        ("two", [("z", "no"), ("y", "unknown"), ("x", "yes"), ("w", "unknown")]),
    ];
    for ((name, handlers), id) in shards.into_iter().zip(1..) {
        shard(&sandbox, name, "", &[get(id, "/a")]);
        change(&sandbox, name, |coverage| {
            let endpoint = &mut coverage["endpoints"][0];
            endpoint["handlers"] = json!(handlers.map(|(method, _)| json!({"method": method})));
            endpoint["handlers_ran"] = json!(handlers.map(|(_, ran)| ran));
        });
    }
    let endpoint = &sandbox.json("merge one.json two.json")["endpoints"][0];
    let verdict = |at: usize| {
        format!("{} {}", endpoint["handlers"][at]["method"], endpoint["handlers_ran"][at])
    };
    let mut verdicts = [0, 1, 2, 3].map(|at| verdict(at).replace('"', ""));
    verdicts.sort();
    assert_eq!(verdicts, ["w yes", "x yes", "y unknown", "z no"]);
}

#[test]
fn what_held_only_for_one_shard_does_not_hold_for_the_whole() {
    let sandbox = shop();
    shard(&sandbox, "idle", "", &[Request { status: 404, ..get(1, "/nothing") }]);
    shard(&sandbox, "busy", "", &[get(2, "/a")]);
    assert_one_warning(&warnings(&sandbox, "idle.json"), "no-hits", "");

    let item = |file| json!({"file": file, "line": 1, "code": "odd", "reason": "odd"});
    let excluded = |file| json!({"item": item(file), "reason": "retired", "rule": "file = *"});
    change(&sandbox, "idle", |coverage| {
        coverage["services"][0]["tracing"] = "not-called".into();
        coverage["excluded_unresolved"] = json!([excluded("A.java"), excluded("B.java")]);
    });
    change(&sandbox, "busy", |coverage| coverage["unresolved"] = json!([item("B.java")]));
    let merged = sandbox.json("merge idle.json busy.json");
    assert_eq!(merged["warnings"], json!([]));
    assert_eq!(merged["services"][0]["tracing"], "traced");
    assert_eq!(merged["excluded_unresolved"], json!([excluded("A.java")]));
}

#[test]
fn namesakes_whose_reports_were_gathered_from_two_modules_stay_two_tests() {
    let sandbox = shop();
    for (module, result, request) in
        [("admin", "<failure/>", get(1, "/a")), ("store", "", get(2, "/b"))]
    {
        let report = format!(
            r#"<testsuite name="Smoke">
              <properties><property name="basedir" value="/build/{module}"/></properties>
              <testcase classname="Smoke" name="loads" timestamp="2026-05-28T20:26:40Z" time="10">{result}</testcase>
            </testsuite>"#
        );
        sandbox.write("reports/TEST-Smoke.xml", report);
        shard(&sandbox, module, "--tests reports", &[request]);
    }
    let merged = sandbox.json("merge store.json admin.json");
    let line = |test: &Value| format!("{} {} {}", test["module"], test["status"], ratio(test));
    let tests: Vec<_> = merged["tests"].as_array().unwrap().iter().map(line).collect();
    assert_eq!(tests, [r#""admin" "failed" 1/3"#, r#""store" "passed" 1/3"#]);
}

#[test]
fn many_shards_that_are_read_in_batches_give_what_a_few_at_a_time_do() {
    let sandbox = shop();
    for id in 1..=6 {
        shard(&sandbox, &format!("shard-{id}"), "", &[get(id, if id < 6 { "/a" } else { "/b" })]);
    }
    sandbox.run("merge shard-1.json shard-2.json shard-3.json -o first.json");
    sandbox.run("merge shard-4.json shard-5.json shard-6.json -o second.json");
    let whole = sandbox.json("merge shard-*.json");
    assert_eq!((ratio(&whole["suite"]), &whole["spans"]["hits"]), ("2/3".into(), &6.into()));
    assert_eq!(whole, sandbox.json("merge first.json second.json"));
    assert_eq!(whole, sandbox.json("merge shard-*.json first.json"));

    let ran = sandbox.run("merge shard-*.json inventory.json");
    assert!(ran.status == 2 && ran.stderr.contains("inventory.json is an inventory"));
}
