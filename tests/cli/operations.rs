//! The matrix of operations, from spans and from logs.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SHOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/shop");

/// `SERVICE SYSTEM VERB RESOURCE HITS [TESTS]`.
fn cells(report: &Value) -> Vec<String> {
    let cell = |operation: &Value| {
        let names =
            ["service", "system", "verb", "resource"].map(|key| operation[key].as_str().unwrap());
        format!("{} {} {}", names.join(" "), operation["hits"], operation["tests"])
    };
    report["operations"].as_array().into_iter().flatten().map(cell).collect()
}

fn shop(arguments: &[&str]) -> (Option<i32>, Value) {
    let sandbox = Sandbox::empty();
    let mut command = sandbox.command("report -o json --config");
    let output = command.arg(format!("{SHOP}/spancov.toml")).args(arguments).output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

#[test]
fn the_shop_s_matrix_is_what_its_handlers_query() {
    // By the catalog's sources, each request to one of these runs exactly one statement.
    let statements = [
        ("select", "product", &["GET /products", "GET /products/{sku}", "GET /categories"][..]),
        ("insert", "review", &["POST /products/{sku}/reviews"]),
        ("select", "review", &["GET /products/{sku}/reviews"]),
    ];
    let log = fs::read_to_string(format!("{SHOP}/recording/handlers.tsv")).unwrap();
    let (_, report) = shop(&[]);
    let expected = statements.map(|(verb, table, routes)| {
        let handlers =
            log.lines().filter_map(|row| row.strip_prefix("catalog ")?.split('\t').next());
        let hits = handlers.filter(|handler| routes.contains(handler)).count();
        let endpoints = report["endpoints"].as_array().unwrap().iter().filter(|endpoint| {
            let [method, path] = ["method", "path"].map(|key| endpoint[key].as_str().unwrap());
            endpoint["service"] == "catalog"
                && routes.contains(&format!("{method} {path}").as_str())
        });
        let tests = endpoints.flat_map(|endpoint| endpoint["tests"].as_array().unwrap());
        let tests: std::collections::BTreeSet<_> = tests.map(Value::as_u64).collect();
        format!("catalog h2 {verb} {table} {hits} {}", json!(tests))
    });
    assert_eq!(cells(&report), expected);
}

#[test]
fn the_gate_needs_a_reference_or_a_list() {
    assert_eq!(shop(&["--fail-under", "operations=1"]).0, Some(2));
    // Tests select from both tables and insert into one: 3 of 4.
    let listed = ["--expect-operation", "catalog H2 SELECT, insert product,review", "--fail-under"];
    assert_eq!(shop(&[&listed[..], &["operations=75"]].concat()).0, Some(0));
    assert_eq!(shop(&[&listed[..], &["operations=76"]].concat()).0, Some(1));
}

#[test]
fn what_only_the_reference_does_is_a_gap() {
    let sandbox = Sandbox::example();
    let span = json!([{
        "traceId": "a1", "id": "b1", "kind": "CLIENT", "name": "delete", "timestamp": 1_778_490_001_000_000_u64,
        "localEndpoint": { "serviceName": "loans" }, "tags": { "db.system": "mysql", "db.sql.table": "loan" },
    }]);
    sandbox
        .write("live/more.json", span.to_string())
        .write("live/all.json", sandbox.read("traces.json"));
    let report = sandbox.json("report --reference live");
    assert_eq!(cells(&report), ["loans mysql delete loan 0 []"]);
    assert_eq!(report["operations"][0]["reference_hits"], 1);
    let text = sandbox.run("report --reference live --full").stdout;
    assert!(text.contains("Operations that no test reaches"), "{text}");
}

fn event(id: &str, user: &str, time: &str, code: Option<u16>) -> String {
    let event = json!({
        "auditID": id, "verb": "update", "user": { "username": user },
        "requestReceivedTimestamp": format!("2026-05-11T{time}.000000Z"),
        "objectRef": { "resource": "deployments", "apiGroup": "apps", "subresource": "scale" },
        "responseStatus": code.map(|code| json!({ "code": code })),
    });
    format!("{event}\n")
}

#[test]
fn an_audit_log_counts_each_request_of_a_service_once() {
    let (sandbox, loans) = (Sandbox::example(), "system:serviceaccount:library:loans");
    let rotated = event("1", loans, "09:00:01", None);
    let current = [
        event("1", loans, "09:00:01", Some(409)),
        event("2", loans, "09:01:00", Some(200)),
        event("3", "system:serviceaccount:library:robot", "09:02:01", Some(200)),
        event("4", "system:serviceaccount:kube-system:catalog", "09:02:01", Some(200)),
        event("5", "system:kube-scheduler", "09:02:01", Some(200)),
        r#"{"auditID":"6","ver"#.into(),
    ];
    sandbox.write("audit-1.log", rotated).write("audit.log", current.concat());
    let alias = "[services.members]\naliases = ['system:serviceaccount:library:robot']";
    sandbox.edit("spancov.toml", |config| config + alias);
    let report = sandbox.json("report --strict --audit-log audit*.log");
    let expected = [
        "loans kubernetes update deployments.apps/scale 1 [0]",
        "members kubernetes update deployments.apps/scale 1 [1]",
    ];
    assert_eq!(cells(&report), expected);
    assert_eq!(report["operations"][0]["errors"], 1);
    assert_eq!(report["spans"], sandbox.json("report")["spans"]);
    assert!(sandbox.run("report --audit-log tests.csv").stderr.contains("[bad-audit-log]"));
    // Only the last line can be one that the server is still writing.
    sandbox.edit("audit.log", |log| format!("{log}\n{log}"));
    assert!(sandbox.run("report --audit-log audit.log").stderr.contains("[bad-audit-log]"));
}

const PLAIN: &str = r"report --operations-log app.log --operations-service loans --operations-pattern ^(?<time>.{19}).(?<verb>\w+).(?<resource>\S+)$";

fn with_plain_log() -> Sandbox {
    let sandbox = Sandbox::example();
    let log = "\u{feff}2026-05-11 11:00:05 RESTART node\r\n\r\nstarted\r\n2026-05-11 11:02:05 restart node\r\n";
    sandbox.write("app.log", log);
    sandbox
}

#[test]
fn a_plain_log_needs_the_zone_of_its_times() {
    let sandbox = with_plain_log();
    let report = sandbox.json(&format!("{PLAIN} --operations-zone +02:00"));
    assert_eq!(cells(&report), ["loans log restart node 2 [0,1]"]);
    assert!(sandbox.run(PLAIN).stderr.contains("[bad-log-time]: app.log:1: "));
    let wrong = sandbox.json(&format!("{PLAIN} --operations-zone UTC"));
    assert_eq!(wrong["warnings"][0]["code"], "log-outside-tests");
    assert!(sandbox.run(&PLAIN.replace("<verb>", "<Verb>")).stderr.contains("[bad-log-pattern]"));
    sandbox.edit("app.log", |log| log.replace('\n', ""));
    assert_eq!(cells(&sandbox.json(&format!("{PLAIN} --operations-zone +02:00"))), cells(&report));
}

#[test]
fn merged_shards_have_the_matrix_of_one_run() {
    let (sandbox, line) = (with_plain_log(), format!("{PLAIN} --operations-zone +02:00"));
    let tests = sandbox.read("tests.csv");
    let rows: Vec<_> = tests.lines().collect();
    for shard in [1, 2] {
        sandbox.write("shard.csv", format!("{}\n{}\n", rows[0], rows[shard]));
        let part = sandbox.json(&format!("{line} --tests shard.csv"));
        sandbox.write(&format!("{shard}.json"), part.to_string());
    }
    assert_eq!(cells(&sandbox.json("merge 2.json 1.json")), ["loans log restart node 2 [0,1]"]);
}

#[test]
fn names_that_hold_data_are_cut_off_with_a_warning() {
    let sandbox = Sandbox::example();
    let lines = (0..1200).map(|n| format!("2026-05-11 09:00:05 read k{}x{}\n", n / 100, n % 100));
    sandbox.write("app.log", lines.collect::<Vec<_>>().concat());
    let report = sandbox.json(&format!("{PLAIN} --operations-zone UTC"));
    assert_eq!(cells(&report).len(), 1000);
    assert_eq!(report["warnings"][0]["code"], "too-many-operations");
}

#[test]
fn a_reference_can_supply_the_endpoints_of_a_service_that_was_not_read() {
    let sandbox = Sandbox::example();
    let span = json!([{
        "traceId": "a1", "id": "b1", "kind": "SERVER", "timestamp": 1_778_490_001_000_000_u64,
        "localEndpoint": { "serviceName": "mailer" },
        "tags": { "http.method": "GET", "http.route": "/letters/:id", "http.path": "/letters/7" },
    }]);
    sandbox.write("live.json", span.to_string());
    let scanned = sandbox.json("report")["suite"]["total"].as_u64().unwrap();
    let report = sandbox.json("report --reference live.json --reference-inventory");
    assert_eq!(report["suite"]["total"], scanned + 1);
    assert_eq!(report["warnings"][0]["code"], "observed-total");
    assert_eq!(report["reference"]["gaps"][0]["path"], "/letters/{id}");
}
