//! Full reports from large trace files, beside DuckDB merely counting their server spans.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::load::{Format, Load, SERVERS_IN_A_TRACE, SPANS_IN_A_TRACE};
use super::stopwatch::{Timed, best_of};
use crate::spancov::{Spancov, list};
use crate::{scratch::Scratch, tools};

const PAIRS: &str = r#"struct("key" varchar, "value" struct(stringValue varchar))[]"#;

pub(super) fn speed(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let load = Load { traces: 300_000 };
    let otlp = report(spancov, scratch, load, Format::Otlp, 3)?;
    let query = format!(
        "with r as (select unnest(resourceSpans) r from read_ndjson('traces', columns = {{resourceSpans:
           'struct(resource struct(attributes {PAIRS}), scopeSpans struct(spans struct(kind int, attributes {PAIRS})[])[])[]'}})),
         scopes as (select r.resource.attributes[1].value.stringValue service, unnest(r.scopeSpans) sc from r),
         spans as (select service, unnest(sc.spans) s from scopes),
         counts as (select service, [a.value.stringValue for a in s.attributes if a.key = 'url.path'][1], count(*) n
                    from spans where s.kind = 2 group by all)
         select sum(n) from counts"
    );
    let duckdb = tools::install(&["duckdb-cli=1.5.1"])?.join("bin/duckdb");
    let peer = best_of(3, scratch, duckdb, &["-noheader", "-csv", "-c", &query])?;
    ensure!(
        peer.output.trim() == (load.traces * SERVERS_IN_A_TRACE).to_string(),
        "DuckDB counted {}",
        peer.output
    );
    println!("  DuckDB                    {peer}");
    println!("  {:.1} times as fast (goal: 4)", peer.seconds / otlp.seconds);
    let jaeger = report(spancov, scratch, load, Format::Jaeger, 3)?;
    println!(
        "  Jaeger takes {:.1} times as long as OTLP (goal: at most 2)",
        jaeger.seconds / otlp.seconds
    );
    Ok(())
}

pub(super) fn scale(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let small =
        report(spancov, scratch, Load { traces: 1_000_000 / SPANS_IN_A_TRACE }, Format::Otlp, 1)?;
    let large =
        report(spancov, scratch, Load { traces: 10_000_000 / SPANS_IN_A_TRACE }, Format::Otlp, 1)?;
    println!(
        "  ten times the input takes {:.1} times as long (goal: at most 12, under 1 GB)",
        large.seconds / small.seconds
    );
    Ok(())
}

fn report(
    spancov: &Spancov,
    scratch: &Scratch,
    load: Load,
    format: Format,
    runs: usize,
) -> Result<Timed> {
    let bytes = load.write(scratch, format)?;
    let arguments = [
        "report",
        "--inventory",
        "inventory.json",
        "--tests",
        "tests.csv",
        "--traces",
        "traces",
        "-o",
        "json",
    ];
    let timed = best_of(runs, scratch, spancov.path(), &arguments)?;
    let coverage: Value = serde_json::from_str(&timed.output)?;
    let (read, hits) = (load.traces * SPANS_IN_A_TRACE, load.traces * SERVERS_IN_A_TRACE);
    let spans =
        json!({ "read": read, "hits": hits, "set_aside": { "not-a-request": read - hits } });
    ensure!(coverage["spans"] == spans, "the spans are {}", coverage["spans"]);
    ensure!(
        coverage["suite"] == json!({ "covered": 15_000, "total": 20_000 }),
        "the suite is {}",
        coverage["suite"]
    );
    ensure!(
        list(&coverage["tests"]).iter().all(|test| test["covered"] != 0),
        "a test covers nothing"
    );
    println!("  {format:?}, {:.2} GB, {read} spans {timed}", bytes as f64 / 1e9);
    Ok(timed)
}
