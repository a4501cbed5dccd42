//! The recording of the shop, against what its handlers logged themselves.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    process::Command,
};

use serde_json::Value;

/// For each endpoint that was hit, how often and by which tests.
type Hits = BTreeMap<String, (u64, BTreeSet<String>)>;

#[test]
fn the_report_equals_the_handlers_own_log() {
    let output = Command::new(env!("CARGO_BIN_EXE_spancov"))
        .args(["report", "--config", "testdata/shop/spancov.toml", "--strict", "-o", "json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();

    let logged = logged();
    assert_eq!(reported(&report), logged);
    assert_eq!(report["suite"]["covered"], logged.len());
    assert_eq!(report["tests"].as_array().unwrap().len(), 9);
    // The controllers declare 10 in catalog, 6 in stock, 9 in orders and 6 in payments.
    assert_eq!(report["suite"]["total"], 31);
}

#[test]
fn the_manual_shows_the_recipes_that_are_run() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let manual = read("docs/test-ids.md");
    for (first_word, file) in [
        ("import os", "integrations/pytest/conftest.py"),
        ("@Component", "testdata/recipes/kiosk/src/main/java/kiosk/TestIds.java"),
        ("RestAssured", "testdata/recipes/tagged/src/test/java/tagged/Steps.java"),
    ] {
        let code = manual[manual.find(first_word).unwrap()..].split("```").next().unwrap();
        assert!(words(&read(file)).contains(&words(code)), "{file} has changed");
    }
}

fn logged() -> Hits {
    let mut hits = Hits::new();
    for row in read("testdata/shop/recording/handlers.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let (endpoint, test) = (fields[0], fields[1]);
        if test != "-" {
            let (count, tests) = hits.entry(endpoint.into()).or_default();
            *count += 1;
            tests.extend((test != "(setup)").then(|| test.into()));
        }
    }
    hits
}

fn reported(report: &Value) -> Hits {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let id = |position: &Value| {
        text(&report["tests"][usize::try_from(position.as_u64().unwrap()).unwrap()]["id"])
    };
    let mut hits = Hits::new();
    let endpoints = report["endpoints"].as_array().unwrap().iter();
    for endpoint in endpoints.filter(|endpoint| endpoint["hits"] != 0) {
        let name = ["service", "method", "path"].map(|field| text(&endpoint[field])).join(" ");
        let tests = endpoint["tests"].as_array().into_iter().flatten().map(id).collect();
        hits.insert(name, (endpoint["hits"].as_u64().unwrap(), tests));
    }
    hits
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
