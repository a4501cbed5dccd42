//! The recording of the shop, against what its services logged themselves.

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
fn the_report_equals_the_services_own_log() {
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
    assert_eq!(report["tests"].as_array().unwrap().len(), 8);
    // The controllers declare 10 in catalog, 6 in stock, 9 in orders and 6 in payments.
    assert_eq!(report["suite"]["total"], 31);
}

#[test]
fn the_manual_shows_the_recipes_that_are_run() {
    for recipe in ["integrations/playwright/spancov.js", "integrations/pytest/conftest.py"] {
        assert!(read("docs/test-ids.md").contains(&read(recipe)), "{recipe} has changed");
    }
}

fn logged() -> Hits {
    let log = read("testdata/shop/recording/requests.tsv");
    let rows: Vec<Vec<_>> = log.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let test_of = |row: &[&str]| {
        let id = row[4].split(' ').find_map(|word| word.strip_prefix("test.id/"))?;
        Some(id.replace("%5B", "[").replace("%5D", "]"))
    };
    let tests: BTreeMap<_, _> =
        rows.iter().filter_map(|row| Some((row[1], test_of(row)?))).collect();

    let mut hits = Hits::new();
    for row in rows.iter().filter(|row| row[0] != "gateway") {
        let Some(test) = tests.get(row[1]) else { continue };
        let (count, tests) = hits.entry([row[0], row[2], row[3]].join(" ")).or_default();
        *count += 1;
        tests.extend((test != "%28setup%29").then(|| test.clone()));
    }
    hits
}

fn reported(report: &Value) -> Hits {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let id = |position: &Value| {
        text(&report["tests"][usize::try_from(position.as_u64().unwrap()).unwrap()]["id"])
    };
    let mut hits = Hits::new();
    for endpoint in report["endpoints"].as_array().unwrap().iter().filter(|one| one["hits"] != 0) {
        let name = ["service", "method", "path"].map(|field| text(&endpoint[field])).join(" ");
        let tests = endpoint["tests"].as_array().into_iter().flatten().map(id).collect();
        hits.insert(name, (endpoint["hits"].as_u64().unwrap(), tests));
    }
    hits
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
