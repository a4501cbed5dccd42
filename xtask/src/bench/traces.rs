//! Full reports from large trace files: their speed beside DuckDB merely counting the server spans,
//! and their memory.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::load::{Answer, Calls, Load};
use super::peers;
use super::stopwatch::{Timed, best_of, fed_by};
use crate::scratch::Scratch;
use crate::spancov::{Spancov, list};

const PAIRS: &str = r#"struct("key" varchar, "value" struct(stringValue varchar))[]"#;

/// 250 MB of OTLP, on 2,000 endpoints.
const MEDIUM: Load = Load { services: 50, tests: 1000, spans: 474_000, calls: Calls::InARing };
/// 20,000 endpoints.
const LARGE: Load = Load { services: 500, tests: 5000, spans: 1_000_000, calls: Calls::InARing };

const REPORT: [&str; 9] = [
    "report",
    "--inventory",
    "inventory.json",
    "--tests",
    "tests.csv",
    "--traces",
    "traces",
    "-o",
    "json=coverage.json",
];

pub(super) fn speed(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    // The script that pip puts on the path would add Python's start to the program's time.
    let duckdb = peers::newest(scratch, "duckdb-cli", "duckdb_cli/duckdb")?;
    // Left to itself, DuckDB 2.0 guesses the columns even when it is given them, and is much slower.
    let query = format!(
        "with r as (select unnest(resourceSpans) r from read_ndjson('traces', auto_detect = false, columns = {{resourceSpans:
           'struct(resource struct(attributes {PAIRS}), scopeSpans struct(spans struct(kind int, attributes {PAIRS})[])[])[]'}})),
         scopes as (select r.resource.attributes[1].value.stringValue service, unnest(r.scopeSpans) sc from r),
         spans as (select service, unnest(sc.spans) s from scopes),
         counts as (select service, [a.value.stringValue for a in s.attributes if a.key = 'url.path'][1], count(*) n
                    from spans where s.kind = 2 group by all)
         select sum(n) from counts"
    );
    let beside_duckdb = |load: Load| -> Result<Timed> {
        let own = report(spancov, scratch, load, ("OTLP", Load::write_otlp), 3)?;
        let peer = best_of(3, scratch, &duckdb, &["-noheader", "-csv", "-c", &query])?;
        let counted = peer.output.trim();
        ensure!(counted == load.answer().hits.to_string(), "DuckDB counted {counted}");
        println!("  DuckDB {peer}");
        println!("  {:.1} times as fast (goal: 4)", peer.seconds / own.seconds);
        Ok(own)
    };
    beside_duckdb(MEDIUM)?;
    let gigabyte = Load { spans: 4 * MEDIUM.spans, ..MEDIUM };
    let otlp = beside_duckdb(gigabyte)?;
    let jaeger = report(spancov, scratch, gigabyte, ("Jaeger", Load::write_jaeger), 3)?;
    println!("  Jaeger takes {:.1} times as long as OTLP", jaeger.seconds / otlp.seconds);
    Ok(())
}

pub(super) fn scale(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    let report = |load| report(spancov, scratch, load, ("OTLP", Load::write_otlp), 1);
    let ten_times = Load { spans: 10 * LARGE.spans, ..LARGE };
    let (small, large) = (report(LARGE)?, report(ten_times)?);
    println!(
        "  ten times the input takes {:.1} times as long (goal: at most 12, under 1 GB)",
        large.seconds / small.seconds
    );
    println!("  where each test reaches about 750 endpoints (goal: under 1 GB):");
    report(Load { calls: Calls::AtRandom, ..ten_times })?;
    Ok(())
}

/// A reference of a hundred times the suite's own traces, through a pipe so that it needs no 27 GB.
pub(super) fn reference(spancov: &Spancov, scratch: &Scratch, _: &super::Options) -> Result<()> {
    const ROUNDS: usize = 100;
    const TRACE_ID: &str = r#""traceId":""#;
    let load = Load { spans: 500_004, ..LARGE };
    write(scratch, load, Load::write_otlp)?;
    let traces = fs::read_to_string(scratch.path("traces"))?;
    let ids: Vec<_> = traces.match_indices(TRACE_ID).map(|(at, _)| at + TRACE_ID.len()).collect();
    let mut traces = traces.into_bytes();
    let arguments = [&REPORT[..], &["--reference", "-"]].concat();
    let timed = fed_by(scratch, spancov.path(), &arguments, |pipe| {
        (0..ROUNDS).try_for_each(|round| {
            // The number of the round goes into the lower half of each id, which makes it a new one.
            let digits = format!("{round:08x}");
            for &id in &ids {
                traces[id + 16..id + 24].copy_from_slice(digits.as_bytes());
            }
            pipe.write_all(&traces)
        })
    })?;
    let answer = load.answer();
    let coverage = check(scratch, &answer)?;
    let run = &coverage["reference"]["runs"][0];
    ensure!(
        run["hits"] == ROUNDS * answer.hits && run["reached"] == answer.covered,
        "the reference is {run}"
    );
    println!("  {} spans {timed} (goal: under 1 GB)", ROUNDS * answer.spans);
    Ok(())
}

type Writer = fn(Load, &mut dyn Write) -> io::Result<()>;

fn report(
    spancov: &Spancov,
    scratch: &Scratch,
    load: Load,
    (format, writer): (&str, Writer),
    runs: usize,
) -> Result<Timed> {
    write(scratch, load, writer)?;
    let timed = best_of(runs, scratch, spancov.path(), &REPORT)?;
    let answer = load.answer();
    check(scratch, &answer)?;
    let megabytes = |name| fs::metadata(scratch.path(name)).map(|file| file.len() / 1_000_000);
    println!(
        "  {format}, {} MB, {} spans, {} edges {timed}, {} MB of JSON",
        megabytes("traces")?,
        answer.spans,
        answer.edges,
        megabytes("coverage.json")?
    );
    Ok(timed)
}

fn write(scratch: &Scratch, load: Load, writer: Writer) -> Result<()> {
    scratch.write("inventory.json", &load.inventory())?;
    scratch.write("tests.csv", &load.tests_csv())?;
    let mut out = BufWriter::with_capacity(1 << 20, File::create(scratch.path("traces"))?);
    writer(load, &mut out)?;
    // Else the kernel would write it to disk during the first timed runs.
    Ok(out.into_inner()?.sync_all()?)
}

/// Holds the report's figures against the load's own, and gives the report.
fn check(scratch: &Scratch, answer: &Answer) -> Result<Value> {
    let coverage: Value = serde_json::from_slice(&fs::read(scratch.path("coverage.json"))?)
        .context("cannot read the report")?;
    let &Answer { spans, hits, endpoints, covered, ref covered_by_test, edges } = answer;
    let account =
        json!({ "read": spans, "hits": hits, "set_aside": { "not-a-request": spans - hits } });
    ensure!(coverage["spans"] == account, "the spans are {}", coverage["spans"]);
    let suite = json!({ "covered": covered, "total": endpoints });
    ensure!(coverage["suite"] == suite, "the suite is {}", coverage["suite"]);
    let by_test = list(&coverage["tests"]).iter().map(|test| &test["covered"]);
    ensure!(by_test.eq(covered_by_test.iter().copied()), "a test covers too much or too little");
    let found = list(&coverage["edges"]).len();
    ensure!(found == edges, "there are {found} edges, and not {edges}");
    Ok(coverage)
}
