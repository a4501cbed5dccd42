//! The scan of a real repository in each further language, beside ast-grep merely finding the
//! calls and attributes that are named like routes. Where the scan reads a front end, ast-grep
//! searches its scripts too.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Options, ast_grep, stopwatch::best_of};
use crate::scratch::Scratch;
use crate::spancov::{Spancov, list, text};

/// For each language but those of scripts: the kind of node that declares a route, its field with
/// the name, and the names.
const ROUTES: [(&str, &str, &str, &str); 3] = [
    (
        "go",
        "call_expression",
        "function",
        r"\.(?i:get|post|put|patch|delete|any|handle|handlefunc)$",
    ),
    (
        "python",
        "call",
        "function",
        r"(\.(get|post|put|patch|delete|route|register|add_resource)|path)$",
    ),
    ("csharp", "attribute", "name", "^(Http(Get|Post|Put|Patch|Delete)|Route)$"),
];

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, options: &Options) -> Result<()> {
    if options.repositories.is_empty() {
        println!("  skipped: name repositories with --repository LANGUAGE=DIR");
    }
    for repository in &options.repositories {
        let (language, tree) =
            repository.split_once('=').context("write --repository LANGUAGE=DIR")?;
        let tree = std::path::absolute(tree)?;
        let tree = tree.to_str().context("the tree's name is not UTF-8")?.trim_end_matches('/');
        compare(spancov, scratch, language, tree).context(repository.clone())?;
    }
    Ok(())
}

fn compare(spancov: &Spancov, scratch: &Scratch, language: &str, tree: &str) -> Result<()> {
    let routes = ROUTES.iter().find(|(own, ..)| *own == language);
    ensure!(
        routes.is_some() || matches!(language, "javascript" | "typescript"),
        "the language is none of go, python, javascript, typescript and csharp"
    );
    let own = best_of(3, scratch, spancov.path(), &["scan", tree, "-o", "json"])?;
    let inventory: Value = serde_json::from_str(&own.output)?;
    let mut rules = ast_grep::script_rules(&inventory);
    rules.extend(
        routes.map(|(_, kind, field, names)| ast_grep::rule(language, &[kind], field, names)),
    );
    let peer = ast_grep::search(scratch, &rules, tree)?;

    let mut files = BTreeSet::new();
    for line in peer.output.lines() {
        files.insert(text(&serde_json::from_str::<Value>(line)?["file"]).to_owned());
    }
    let endpoints = list(&inventory["endpoints"]);
    let is_agreed =
        |endpoint: &&Value| files.contains(&format!("{tree}/{}", text(&endpoint["file"])));
    let agreed = endpoints.iter().filter(is_agreed).count();
    ensure!(
        2 * agreed > endpoints.len(),
        "only {agreed} of {} endpoints lie in files where ast-grep finds routes",
        endpoints.len()
    );
    println!("  {language}, {tree}");
    println!("    ast-grep {peer}  {} matches", peer.output.lines().count());
    println!("    spancov  {own}  {} endpoints", endpoints.len());
    println!("    {:.1} times as fast (goal: 2)", peer.seconds / own.seconds);
    Ok(())
}
