//! The part `bikes`: a system in Go, Python and Node.js, measured with no config. Its README in
//! `testdata/bikes` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;

use super::step;
use crate::loopback::free_address;
use crate::scratch::Scratch;
use crate::shop::maven;
use crate::spancov::{Report, Spancov, endpoint_name, list, same_lines, text};
use crate::{in_repository, process, tools};

/// The endpoints whose handlers no test runs.
const UNCOVERED: [&str; 3] = [
    "fleet POST /bikes/{id}/repairs",
    "rentals GET /v1/rentals/overdue",
    "storefront GET /api/staff/takings",
];

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let system = maven::copy(scratch, "testdata/bikes")?;
    fs::copy(in_repository("integrations/pytest/conftest.py"), system.join("tests/conftest.py"))?;
    let node = tools::install(&["nodejs=22"])?.join("bin");
    let path = format!("{}:{}", node.display(), env::var("PATH")?);
    let script = |name: &str| {
        let mut command = Command::new(system.join(name));
        command.current_dir(&system).env("PATH", &path);
        command
    };
    step("the services are installed", || process::run(&mut script("install.sh")))?;

    step("the hits of the suite and of each test equal what the handlers logged", || {
        let log = scratch.path("handlers.tsv");
        let mut tests = script("test.sh");
        tests.env("HANDLER_LOG", &log);
        for port in ["FLEET_PORT", "RENTALS_PORT", "STOREFRONT_PORT"] {
            tests.env(port, free_address()?.port().to_string());
        }
        let listen = free_address()?.to_string();
        let Report(report) = spancov.run_around(&["--listen", &listen], &tests)?;
        same_lines(&logged(&fs::read_to_string(log)?)?, &reported(&report))
    })
}

fn logged(log: &str) -> Result<BTreeSet<String>> {
    let mut hits = BTreeMap::from(UNCOVERED.map(|endpoint| (endpoint, 0)));
    let mut lines = BTreeSet::new();
    for line in log.lines() {
        let (endpoint, test) = line.split_once('\t').context("a logged line names no test")?;
        *hits.entry(endpoint).or_default() += 1;
        lines.insert(format!("{endpoint} by {test}"));
    }
    lines.extend(hits.iter().map(|(endpoint, hits)| format!("{endpoint} {hits} times")));
    Ok(lines)
}

fn reported(report: &Value) -> BTreeSet<String> {
    let mut lines: BTreeSet<_> = list(&report["warnings"]).iter().map(Value::to_string).collect();
    for endpoint in list(&report["endpoints"]) {
        let name = endpoint_name(endpoint);
        lines.insert(format!("{name} {} times", endpoint["hits"]));
        for (position, test) in list(&report["tests"]).iter().enumerate() {
            if list(&endpoint["tests"]).contains(&position.into()) {
                let id = text(&test["id"]).trim_start_matches("tests.test_bikes.");
                lines.insert(format!("{name} by {id}"));
            }
        }
    }
    lines
}
