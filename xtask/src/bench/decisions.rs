//! How long the commands on saved coverage take on a large system.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{large_coverage::Size, scratch::Scratch, spancov::Spancov};

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let save = |seed: u64| {
        let mut coverage = Size::LARGE.coverage(seed);
        coverage["runs"] = json!([{ "digest": seed.to_string() }]);
        scratch.write(&format!("{seed}.json"), &coverage.to_string())
    };
    let (one, two) = (save(1)?, save(2)?);
    let timed = |name: &str, arguments: &[&str], status| -> Result<Vec<u8>> {
        let began = Instant::now();
        let output = spancov.run(arguments, status)?;
        println!("  {name:24}{:.2} s", began.elapsed().as_secs_f64());
        Ok(output.stdout)
    };
    let json = |name: &str, arguments: &[&str]| -> Result<Value> {
        Ok(serde_json::from_slice(&timed(name, &[arguments, &["-o", "json"]].concat(), 0)?)?)
    };
    // Every fourth endpoint is uncovered, whatever the seed.
    let suite = json("merge of two", &["merge", &one, &two])?["suite"].take();
    ensure!(suite == json!({ "covered": 15_000, "total": 20_000 }), "merge gave {suite}");
    let diff = json("diff", &["diff", &one, &two])?;
    ensure!(diff["new"] == suite && diff["added"] == json!([]), "diff found a change");
    let trend = json("trend of two", &["render", &one, &two])?;
    ensure!(trend["flickering_endpoints"] == json!([]), "an endpoint flickers");
    for options in [&["--by", "count"][..], &["--by", "time"], &["--order"]] {
        let chosen = json(
            &format!("minimize {}", options.join(" ")),
            &[&["minimize", &one], options].concat(),
        )?;
        ensure!(chosen["covered"] == suite["covered"], "minimize lost coverage");
        println!(
            "    cost {} of {}, bound {}",
            chosen["cost"], chosen["suite_cost"], chosen["lower_bound"]
        );
    }
    let gaps = scratch.write("gaps.txt", "")?;
    timed(
        "every gate",
        &[
            "merge",
            &one,
            "--base",
            &two,
            "--no-drop",
            "--no-new-gaps",
            "--known-gaps",
            &gaps,
            "--fail-under-service",
            "50",
        ],
        1,
    )?;
    for format in ["markdown", "csv", "junit", "cobertura", "sonar", "prometheus", "shields"] {
        ensure!(!timed(format, &["render", &one, "-o", format], 0)?.is_empty(), "no {format}");
    }
    Ok(())
}
