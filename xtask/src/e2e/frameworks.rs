//! The part `frameworks`: the scan of each sample in `testdata/frameworks` against the
//! routes that its running framework lists. That folder's README describes a sample.

use std::collections::BTreeSet;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::step;
use crate::scratch::Scratch;
use crate::shop::maven;
use crate::spancov::{Spancov, list, same_lines, text};
use crate::{in_repository, process, tools};

const SAMPLES: &str = "testdata/frameworks";

/// The variable that narrows the part to the samples whose `LANGUAGE/NAME` starts with its value.
const ONLY: &str = "SPANCOV_SAMPLE";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let only = env::var(ONLY).unwrap_or_default();
    let mut samples = Vec::new();
    for language in subfolders(SAMPLES)? {
        let names = subfolders(&format!("{SAMPLES}/{language}"))?;
        samples.extend(names.iter().map(|name| format!("{language}/{name}")));
    }
    samples.retain(|sample| sample.starts_with(&only));
    ensure!(!samples.is_empty(), "no sample in {SAMPLES} starts with `{only}`");

    let mut failed = Vec::new();
    for sample in samples {
        let name = format!("{sample}: the scan equals the framework's own routes");
        if let Err(error) = step(&name, || compare(spancov, scratch, &sample)) {
            eprintln!("{error:#}");
            failed.push(sample);
        }
    }
    ensure!(failed.is_empty(), "these samples failed: {}", failed.join(", "));
    Ok(())
}

fn subfolders(folder: &str) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(in_repository(folder))? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            names.insert(entry.file_name().to_string_lossy().into_owned());
        }
    }
    Ok(names)
}

fn compare(spancov: &Spancov, scratch: &Scratch, sample: &str) -> Result<()> {
    let copy = maven::copy(scratch, &format!("{SAMPLES}/{sample}"))?;
    // The scan comes first, as the script installs packages into the copy.
    let scan = spancov.output(&["scan", &copy.display().to_string(), "-o", "json"])?;
    let scan: Value = serde_json::from_str(&scan)?;
    let unresolved = list(&scan["unresolved"]);
    ensure!(unresolved.is_empty(), "the scan left these unresolved: {unresolved:#?}");

    let mut script = Command::new("sh");
    script.args(["-eu", "routes.sh"]).current_dir(&copy).env("SPANCOV_TOOLS", tools::cache()?);
    let printed = process::run(&mut script)?;

    let endpoints = list(&scan["endpoints"]).iter();
    let mut scanned: BTreeSet<_> = endpoints
        .map(|endpoint| route(text(&endpoint["method"]), text(&endpoint["path"])))
        .collect();
    let mut served = BTreeSet::new();
    for line in printed.lines() {
        let Some((first, rest)) = line.trim().split_once(' ') else { continue };
        if first == "rule" {
            let (name, _) = rest.split_once(' ').context("a rule needs a name and a value")?;
            served.insert(format!("rule {rest}"));
            scanned.insert(format!("rule {name} {}", rule(&scan, name)));
        } else if first.bytes().all(|byte| byte.is_ascii_uppercase()) {
            served.insert(route(first, rest.trim()));
        }
    }
    ensure!(!served.is_empty(), "routes.sh printed no route:\n{printed}");
    same_lines(&served, &scanned)
}

/// One of the HTTP rules of the first service that has any.
fn rule(scan: &Value, name: &str) -> String {
    let mut rules = list(&scan["services"]).iter().map(|service| &service["http"]);
    let value = rules.find(|rules| rules.is_object()).map_or(&Value::Null, |rules| &rules[name]);
    // A flag that is off is left out of the scan.
    value.as_str().map_or_else(|| value.as_bool().unwrap_or_default().to_string(), str::to_owned)
}

/// A route in a form that is the same for the scan and for every framework. A variable is `{}`,
/// an optional one `{?}` and the rest of the path `{*}`. Names, types and regexes are dropped.
fn route(method: &str, path: &str) -> String {
    if matches!(method, "GRPC" | "GRAPHQL" | "KAFKA" | "RABBITMQ") {
        return format!("{method} {path}");
    }
    let mut shape = String::new();
    let mut rest = path.trim_matches('/');
    while let Some(first) = rest.chars().next() {
        let starts_segment = shape.is_empty() || shape.ends_with('/');
        let length = match first {
            '{' => closing(rest, '{', '}'),
            '<' => closing(rest, '<', '>'),
            ':' | '*' if starts_segment => rest.find('/').unwrap_or(rest.len()),
            _ => 0,
        };
        if length == 0 {
            shape.push(first);
            rest = &rest[first.len_utf8()..];
        } else {
            shape += variable_shape(&rest[..length]);
            rest = &rest[length..];
        }
    }
    format!("{method} /{shape}")
}

/// The length of the bracketed text that `text` starts with, or 0 if the bracket never closes.
fn closing(text: &str, open: char, close: char) -> usize {
    let mut depth = 0;
    let end = text.find(|character| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    });
    end.map_or(0, |position| position + 1)
}

fn variable_shape(variable: &str) -> &'static str {
    let takes_the_rest = ["*", "{*", "<path:"].iter().any(|start| variable.starts_with(start))
        || [":path}", "...}"].iter().any(|end| variable.ends_with(end));
    // The scan writes an optional variable with a regex as `{id?:REGEX}`.
    let name = variable.split(':').next().unwrap_or(variable);
    if takes_the_rest {
        "{*}"
    } else if variable.trim_end_matches('}').ends_with('?') || name.ends_with('?') {
        "{?}"
    } else {
        "{}"
    }
}

#[cfg(test)]
mod tests {
    use super::route;

    #[test]
    fn every_dialect_has_the_same_shape() {
        for path in ["/a/{id:[0-9]{2}}/{*rest}", "a/<int:id>/<path:rest>", "/a/:id/*/"] {
            assert_eq!(route("GET", path), "GET /a/{}/{*}");
        }
        assert_eq!(route("GET", "/jobs/{id}:cancel/:page?"), "GET /jobs/{}:cancel/{?}");
        assert_eq!(route("GET", "/jobs/{page?:[0-9]+}"), "GET /jobs/{?}");
    }
}
