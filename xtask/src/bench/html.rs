//! How large the HTML report of a large system is, and how quickly a browser answers in it.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    e2e::step,
    large_coverage::{Size, service},
    scratch::Scratch,
    spancov::Spancov,
    web,
};

const MOST_BYTES: u64 = 5_000_000;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let mut coverage = Size::LARGE.coverage(1);
    println!("  services in layers");
    measure(spancov, scratch, &coverage)?;
    tangle(&mut coverage);
    println!("  each service calls a quarter of the others");
    measure(spancov, scratch, &coverage)
}

/// Gives it edges with no layers among them, as when tests cross services at random.
fn tangle(coverage: &mut Value) {
    let Size { services, tests, endpoints_each } = Size::LARGE;
    let pairs = (0..services).flat_map(|from| (0..services).map(move |to| (from, to)));
    let mut edges = Vec::new();
    for (from, to) in pairs.filter(|(from, to)| (from * 31 + to * 17) % 4 == 1) {
        let test = (from * 7919 + to * 104_729) % tests;
        // Every fourth endpoint stays uncovered.
        let endpoint = to * endpoints_each + test * 4 % endpoints_each;
        let [from, to] = [from, to].map(service);
        coverage["endpoints"][endpoint]["callers"][&from] = json!({ "hits": 1, "tests": [test] });
        edges.push(json!({ "from": from, "to": to, "hits": 1, "tests": [test] }));
    }
    coverage["edges"] = edges.into();
}

fn measure(spancov: &Spancov, scratch: &Scratch, coverage: &Value) -> Result<()> {
    let coverage = scratch.write("coverage.json", &coverage.to_string())?;
    let report = scratch.path("report.html");
    let output = report.to_str().context("the temporary folder's name is not UTF-8")?;
    step("render", || spancov.run(&["render", &coverage, "-o", output], 0))?;
    let bytes = fs::metadata(&report)?.len();
    println!("  {:.1} MB (goal: under 5)", bytes as f64 / 1e6);
    print!(
        "{}",
        web::run("bench", &[("REPORT", report.as_os_str()), ("COVERAGE", coverage.as_ref())])?
    );
    ensure!(bytes < MOST_BYTES, "the report is too large");
    Ok(())
}
