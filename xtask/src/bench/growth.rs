//! Whether time, memory and the size of reports grow no faster than the job.

use std::{collections::BTreeSet, fmt::Write, fs};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::stopwatch::best_of;
use crate::{
    large_coverage::Size,
    scratch::Scratch,
    spancov::{Spancov, list},
};

/// Playwright's JUnit XML gives all the tests of a file one window, so each may have made every
/// request. Every fourth endpoint answers 401, which names those tests once more.
pub(super) fn shared_window(
    spancov: &Spancov,
    scratch: &Scratch,
    _: &super::Options,
) -> Result<()> {
    const START_SECONDS: usize = 1_772_445_600;
    let Size { services, endpoints_each, tests } = Size::LARGE;
    let total = services * endpoints_each;
    let (mut inventory, mut spans) = (String::new(), Vec::new());
    for endpoint in 0..total {
        let (service, path) = (format!("s{}", endpoint % services), format!("/e{endpoint}"));
        writeln!(inventory, "{service} GET {path}")?;
        let status = if endpoint % 4 == 3 { "401" } else { "200" };
        spans.push(json!({
            "traceId": format!("{:032x}", endpoint + 1), "id": format!("{:016x}", endpoint + 1),
            "kind": "SERVER", "timestamp": (START_SECONDS + endpoint * tests / total) * 1_000_000 + 500_000,
            "localEndpoint": { "serviceName": service },
            "tags": { "http.method": "GET", "http.path": path, "http.status_code": status },
        }));
    }
    scratch.write("inventory.txt", &inventory)?;
    scratch.write("traces.json", &json!(spans).to_string())?;

    let measure = |is_shared: bool| -> Result<[u64; 3]> {
        let mut windows = String::from("test,start,end\n");
        for test in 0..tests {
            let (start, end) = if is_shared { (0, tests) } else { (test, test + 1) };
            writeln!(windows, "Test{test},{},{}", START_SECONDS + start, START_SECONDS + end)?;
        }
        scratch.write("tests.csv", &windows)?;
        let line = "report --inventory inventory.txt --traces traces.json --tests tests.csv \
                    -o coverage.json -o report.html";
        let timed = best_of(1, scratch, spancov.path(), &line.split(' ').collect::<Vec<_>>())?;
        let text = fs::read(scratch.path("coverage.json"))?;
        let coverage: Value = serde_json::from_slice(&text)?;
        let covered = total / 4 * 3;
        let (field, expected) =
            if is_shared { ("ambiguous", covered) } else { ("covered", covered / tests) };
        ensure!(coverage["suite"]["covered"] == covered, "the suite is {}", coverage["suite"]);
        let is_right = |test: &&Value| test[field] == expected;
        ensure!(
            list(&coverage["tests"]).iter().filter(is_right).count() == tests,
            "a test is wrong"
        );
        let (json, html) = (text.len() as u64, fs::metadata(scratch.path("report.html"))?.len());
        let name = if is_shared { "one window" } else { "separate windows" };
        println!(
            "  {name:18}{timed}, {:.1} MB of JSON, {:.1} MB of HTML",
            json as f64 / 1e6,
            html as f64 / 1e6
        );
        Ok([timed.mebibytes, json, html])
    };
    let (separate, shared) = (measure(false)?, measure(true)?);
    let is_within_goal =
        shared.iter().zip(separate).all(|(&shared, separate)| shared <= 2 * separate);
    ensure!(is_within_goal, "one window takes more than twice the memory, JSON or HTML");
    Ok(())
}

/// Each shard has ten tests of its own, lists those that the others ran as skipped, and has run
/// one line of its own in each service.
pub(super) fn shards(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    const SHARDS: usize = 500;
    const FEW: usize = 5;
    const SKIPPED: usize = 1000;
    let size = Size { services: 25, endpoints_each: 40, tests: 10 };
    let mut shard = size.coverage(1);
    let skipped = (0..SKIPPED)
        .map(|test| json!({ "id": format!("Other{test}"), "covered": 0, "total": 0, "status": "skipped" }));
    shard["tests"] = list(&shard["tests"]).iter().cloned().chain(skipped).collect();
    shard["runs"] = json!([{ "digest": "NUMBER" }]);
    let lines = list(&shard["services"]).iter().map(|service| {
        json!({
            "name": service["name"], "covered": 0, "total": 0,
            "code": { "A.java": "1-5000" }, "ran": { "A.java": "NUMBER" },
        })
    });
    shard["lines"] = json!({ "covered": 0, "total": 0, "services": lines.collect::<Value>() });
    let text = shard.to_string().replace("journeys", "shardNUMBER");
    let save = |number: usize| {
        scratch.write(&format!("{number}.json"), &text.replace("NUMBER", &number.to_string()))
    };
    let files = (1..=SHARDS).map(save).collect::<Result<Vec<_>>>()?;

    let merge = |count: usize| -> Result<u64> {
        let files = files[..count].iter().map(String::as_str);
        let arguments: Vec<_> = ["merge", "-o", "json"].into_iter().chain(files).collect();
        let timed = best_of(1, scratch, spancov.path(), &arguments)?;
        let whole: Value = serde_json::from_str(&timed.output)?;
        ensure!(whole["suite"] == shard["suite"], "the suite is {}", whole["suite"]);
        ensure!(list(&whole["tests"]).len() == count * size.tests + SKIPPED, "tests are missing");
        ensure!(whole["lines"]["covered"] == count * size.services, "lines are missing");
        println!("  {count:3} shards {timed}");
        Ok(timed.mebibytes)
    };
    let (few, all) = (merge(FEW)?, merge(SHARDS)?);
    ensure!(all <= 2 * few, "{SHARDS} shards take more than twice the memory of {FEW}");
    Ok(())
}

pub(super) fn graph(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let draw = |services: usize| -> Result<f64> {
        let coverage = Size { services, endpoints_each: 4, tests: services / 10 }.coverage(1);
        let file = scratch.write("coverage.json", &coverage.to_string())?;
        let timed = best_of(10, scratch, spancov.path(), &["render", &file, "-o", "svg"])?;
        let ends = |call: &Value| format!("{} {}", call["from"], call["to"]);
        let edges: BTreeSet<_> = list(&coverage["calls"]).iter().map(ends).collect();
        let drawn = ["<g class=\"node", " → "].map(|mark| timed.output.matches(mark).count());
        ensure!(drawn == [services, edges.len()], "it drew {drawn:?} services and arrows");
        println!("  {services:4} services, {:5} arrows {timed}", edges.len());
        Ok(timed.seconds)
    };
    let (small, large) = (draw(500)?, draw(5000)?);
    println!("  ten times the services take {:.1} times as long (goal: at most 12)", large / small);
    Ok(())
}
