//! ast-grep as the peer of a scan. It only finds the calls and attributes that are named like
//! routes or requests, and follows no value.

use std::{collections::BTreeSet, path::Path};

use anyhow::Result;
use serde_json::Value;

use super::peers;
use super::stopwatch::{Timed, best_of};
use crate::scratch::Scratch;
use crate::spancov::{list, text};

/// For each of ast-grep's dialects of scripts, the extensions of its files.
const DIALECTS: [(&str, &[&str]); 3] =
    [("typescript", &["ts", "mts"]), ("tsx", &["tsx"]), ("javascript", &["js", "jsx", "mjs"])];
/// The names that declare a route in a Node service, or send a request in a front end.
const SCRIPT_CALLS: &str = r"(^|\.)(?i:get|post|put|patch|delete|all|route|fetch|ajax|request)$";

/// A rule that finds each node of a kind whose field fits a regex.
pub(super) fn rule(language: &str, kinds: &[&str], field: &str, names: &str) -> String {
    let kinds: Vec<_> = kinds.iter().map(|kind| format!("{{kind: {kind}}}")).collect();
    let rule =
        format!("{{any: [{}], has: {{field: {field}, regex: '{names}'}}}}", kinds.join(", "));
    format!("{{id: {language}, language: {language}, rule: {rule}}}")
}

/// A rule for each dialect of scripts in which the scan found an endpoint or a request, so that
/// the peer searches the same kinds of file. Other scripts, such as copies of libraries, cost it
/// nothing.
pub(super) fn script_rules(inventory: &Value) -> Vec<String> {
    let requests = list(&inventory["front_ends"]).iter().flat_map(|own| list(&own["requests"]));
    let extensions: BTreeSet<_> = (list(&inventory["endpoints"]).iter().chain(requests))
        .filter_map(|found| Path::new(text(&found["file"])).extension()?.to_str())
        .collect();
    let used = DIALECTS.iter().filter(|(_, own)| own.iter().any(|end| extensions.contains(end)));
    used.map(|(dialect, _)| rule(dialect, &["call_expression"], "function", SCRIPT_CALLS)).collect()
}

/// Times a search of a tree. The output has a line of JSON for each match.
pub(super) fn search(scratch: &Scratch, rules: &[String], tree: &str) -> Result<Timed> {
    let program = peers::newest(scratch, "ast-grep-cli", "bin/ast-grep")?;
    let rules = rules.join("\n---\n");
    let arguments = ["scan", "--inline-rules", &rules, "--globs=!*.min.js", "--json=stream", tree];
    best_of(3, scratch, program, &arguments)
}
