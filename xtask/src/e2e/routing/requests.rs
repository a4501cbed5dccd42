//! Tries every method on every path, and compares what is served with what is listed.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use ureq::http::Request;

use super::Listed;
use crate::spancov::same_lines;

pub(super) const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

pub(super) fn compare(url: &str, endpoints: &[Listed], hidden: &[&str]) -> Result<()> {
    let agent =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent();
    let mut paths: BTreeSet<_> = endpoints.iter().map(|endpoint| example(&endpoint.path)).collect();
    paths.extend(hidden.iter().map(ToString::to_string));
    let (mut served, mut listed) = (BTreeSet::new(), BTreeSet::new());
    for (path, method) in paths.iter().flat_map(|path| METHODS.map(|method| (path, method))) {
        let line = format!("{method} {path}");
        let request = Request::builder().method(method).uri(format!("{url}{path}"));
        let sent = if method == "GET" || method == "DELETE" {
            agent.run(request.body(())?)
        } else {
            agent.run(request.header("Content-Type", "application/json").body("{}")?)
        };
        if ![404, 405].contains(&sent.with_context(|| line.clone())?.status().as_u16()) {
            served.insert(line.clone());
        }
        if endpoints.iter().any(|endpoint| {
            [method, "ANY"].contains(&endpoint.method.as_str()) && example(&endpoint.path) == *path
        }) {
            listed.insert(line);
        }
    }
    same_lines(&served, &listed)
}

/// A path for a template. A regex that may span slashes is made to.
fn example(template: &str) -> String {
    let value = |segment| match segment {
        _ if str::ends_with(segment, ".+}") => "1/1",
        _ if str::starts_with(segment, '{') => "1",
        literal => literal,
    };
    template.split('/').map(value).collect::<Vec<_>>().join("/")
}
