//! The scan of a real tree, beside ast-grep merely finding the mapping annotations and the
//! calls of its front ends, and the way from that tree to an HTML report.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Options, ast_grep, stopwatch::best_of};
use crate::scratch::Scratch;
use crate::spancov::{Spancov, list, text};

const MAPPINGS: &str = "(Request|Get|Post|Put|Delete|Patch)Mapping$";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, options: &Options) -> Result<()> {
    let Some(tree) = &options.tree else {
        println!("  skipped: name a tree of Java sources with --tree");
        return Ok(());
    };
    let tree = std::path::absolute(tree)?;
    let tree = tree.to_str().context("the tree's name is not UTF-8")?.trim_end_matches('/');
    let own = best_of(3, scratch, spancov.path(), &["scan", tree, "-o", "json"])?;
    let inventory: Value = serde_json::from_str(&own.output)?;
    let mut rules = ast_grep::script_rules(&inventory);
    rules.push(ast_grep::rule("java", &["annotation", "marker_annotation"], "name", MAPPINGS));
    let peer = ast_grep::search(scratch, &rules, tree)?;

    let mut matches = BTreeSet::new();
    for line in peer.output.lines() {
        let found: Value = serde_json::from_str(line)?;
        let line = found["range"]["start"]["line"].as_u64().map(|from_zero| from_zero + 1);
        matches.insert((text(&found["file"]).to_owned(), line));
    }
    let endpoints = list(&inventory["endpoints"]);
    let place = |endpoint: &Value| {
        (format!("{tree}/{}", text(&endpoint["file"])), endpoint["line"].as_u64())
    };
    let agreed = endpoints.iter().filter(|endpoint| matches.contains(&place(endpoint))).count();
    ensure!(
        agreed > 0 && 100 * agreed >= 95 * endpoints.len(),
        "only {agreed} of {} endpoints lie on an annotation",
        endpoints.len()
    );
    println!("  ast-grep {peer}  {} matches", matches.len());
    println!("  spancov  {own}  {} endpoints, {agreed} on those matches", endpoints.len());
    println!("  {:.1} times as fast (goal: 5)", peer.seconds / own.seconds);
    to_html(spancov, scratch, tree, endpoints)
}

/// With 100 requests for each `GET` endpoint that has no variable.
fn to_html(spancov: &Spancov, scratch: &Scratch, tree: &str, endpoints: &[Value]) -> Result<()> {
    let is_plain = |endpoint: &&Value| {
        endpoint["method"] == "GET" && !text(&endpoint["path"]).contains(['{', '*'])
    };
    let reached: Vec<_> = endpoints.iter().filter(is_plain).collect();
    let spans = reached.iter().cycle().zip(1..=100 * reached.len()).map(|(endpoint, number)| {
        let id = format!("{number:016x}");
        json!({
            "traceId": id, "id": id, "kind": "SERVER", "timestamp": 1_767_225_600_000_000_u64,
            "localEndpoint": { "serviceName": endpoint["service"] },
            "tags": { "http.method": "GET", "http.path": endpoint["path"], "test.id": "all" },
        })
    });
    let traces = scratch.write("traces.json", &spans.collect::<Value>().to_string())?;
    let arguments = ["report", "--source", tree, "--traces", &traces, "-o", "report.html"];
    let timed = best_of(3, scratch, spancov.path(), &arguments)?;
    let figure = format!("({}/{} endpoints)", reached.len(), endpoints.len());
    ensure!(timed.output.contains(&figure), "the report does not say {figure}");
    println!("  to HTML  {timed}  {} spans", 100 * reached.len());
    Ok(())
}
