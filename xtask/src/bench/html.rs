//! How large the HTML report of a large system is, and how quickly a browser answers in it.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{e2e::step, large_coverage::Size, scratch::Scratch, spancov::Spancov, web};

const MOST_BYTES: u64 = 10_000_000;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let coverage = scratch.write("coverage.json", &Size::LARGE.coverage(1).to_string())?;
    let report = scratch.path("report.html");
    let output = report.to_str().context("the temporary folder's name is not UTF-8")?;
    step("render", || spancov.run(&["render", &coverage, "-o", output], 0))?;
    let bytes = fs::metadata(&report)?.len();
    println!("  {:.1} MB (goal: under 10)", bytes as f64 / 1e6);
    print!(
        "{}",
        web::run("bench", &[("REPORT", report.as_os_str()), ("COVERAGE", coverage.as_ref())])?
    );
    ensure!(bytes < MOST_BYTES, "the report is too large");
    Ok(())
}
