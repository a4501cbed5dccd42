//! How large the HTML report of a large system is, and how quickly a browser answers in it.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{e2e::step, large_coverage::Size, scratch::Scratch, spancov::Spancov, web};

const MOST_BYTES: u64 = 5_000_000;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let mut coverage = Size::LARGE.coverage(1);
    println!("  services in layers");
    measure(spancov, scratch, &coverage)?;
    coverage["edges"] = tangled_edges(&coverage);
    println!("  each service calls a quarter of the others");
    measure(spancov, scratch, &coverage)
}

/// Edges with no layers among them, as when tests cross services at random.
fn tangled_edges(coverage: &Value) -> Value {
    let Size { services, tests, .. } = Size::LARGE;
    let name = |position: usize| &coverage["services"][position]["name"];
    let pairs = (0..services).flat_map(|from| (0..services).map(move |to| (from, to)));
    let edges = pairs.filter(|(from, to)| (from * 31 + to * 17) % 4 == 1).map(|(from, to)| {
        let test = (from * 7919 + to * 104_729) % tests;
        json!({ "from": name(from), "to": name(to), "hits": 1, "tests": [test] })
    });
    edges.collect()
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
