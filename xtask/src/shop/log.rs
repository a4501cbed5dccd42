//! What the shop's handlers themselves say of when they ran.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use anyhow::{Result, ensure};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::spancov::{Report, endpoint_name, list, same_lines, text};

#[derive(Default)]
pub(crate) struct Log {
    calls: Vec<Call>,
    /// By trace id. Only the gateway sees the user agent that began a trace.
    user_agents: BTreeMap<String, String>,
}

/// One run of a handler.
struct Call {
    endpoint: String,
    trace: String,
}

impl Log {
    /// Takes in a line of a service's output, if `HandlerLog` or `VisitorLog` wrote it.
    pub(super) fn add(&mut self, service: &str, line: &str) {
        let fields: Vec<_> = line.trim_end().split('\t').collect();
        let [start, trace, value] = fields[..] else { return };
        if start.ends_with(": handler") {
            self.calls.push(Call { endpoint: format!("{service} {value}"), trace: trace.into() });
        } else if start.ends_with(": visitor") {
            self.user_agents.insert(trace.into(), value.into());
        }
    }

    /// Whether the handler of an endpoint, written as `SERVICE METHOD PATH`, ran for anybody.
    pub(crate) fn has(&self, endpoint: &str) -> bool {
        self.calls.iter().any(|call| call.endpoint == endpoint)
    }

    /// Every endpoint whose handler ran for anybody.
    pub(crate) fn endpoints(&self) -> impl Iterator<Item = String> {
        self.calls.iter().map(|call| call.endpoint.clone())
    }

    /// Whether any request named a test.
    pub(crate) fn has_tags(&self) -> bool {
        self.calls.iter().any(|call| self.test(call).is_some())
    }

    /// Takes a client that is not the suite for one that names no test.
    pub(crate) fn without(mut self, user_agent: &str) -> Self {
        self.user_agents.retain(|_, other| other != user_agent);
        self
    }

    /// Checks that a report has a hit for exactly each time that a handler ran in a tagged trace,
    /// for the suite and for each of `tests` tests, and no warning.
    pub(crate) fn check(&self, report: &Report, tests: usize) -> Result<()> {
        let listed: Vec<_> = list(&report.0["tests"]).iter().map(tag_of).collect();
        ensure!(listed.len() == tests, "not {tests} tests are reported, but {listed:?}");
        same_lines(&self.figures(), &figures(&report.0))
    }

    fn user_agent(&self, call: &Call) -> &str {
        self.user_agents.get(&call.trace).map_or("-", String::as_str)
    }

    fn test(&self, call: &Call) -> Option<String> {
        let id = self.user_agent(call).split(' ').find_map(|word| word.strip_prefix("test.id/"))?;
        Some(percent_decode_str(id).decode_utf8_lossy().into_owned())
    }

    fn figures(&self) -> BTreeSet<String> {
        let mut hits = BTreeMap::<_, usize>::new();
        let mut lines = BTreeSet::new();
        for call in &self.calls {
            let Some(test) = self.test(call) else { continue };
            *hits.entry(&call.endpoint).or_default() += 1;
            if test != "(setup)" {
                lines.insert(format!("{} by {test}", call.endpoint));
            }
        }
        lines.insert(format!("{} covered", hits.len()));
        lines.extend(hits.iter().map(|(endpoint, hits)| format!("{endpoint} {hits} times")));
        lines
    }
}

/// A table with a header, separated by tabs. Its `test` is `-` where the trace names none.
impl Display for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "endpoint\ttest\ttrace")?;
        for call in &self.calls {
            let test = self.test(call).unwrap_or_else(|| "-".into());
            writeln!(formatter, "{}\t{test}\t{}", call.endpoint, call.trace)?;
        }
        Ok(())
    }
}

/// The id that a test's requests carry. The shop has namesakes only in Playwright's projects.
fn tag_of(test: &Value) -> String {
    let id = text(&test["id"]);
    test["module"].as_str().map_or_else(|| id.into(), |project| format!("[{project}] › {id}"))
}

/// The covered endpoints of a report with their hits and tests, and its warnings, one a line.
pub(crate) fn figures(report: &Value) -> BTreeSet<String> {
    let tests: Vec<_> = list(&report["tests"]).iter().map(tag_of).collect();
    let mut lines = BTreeSet::from([format!("{} covered", report["suite"]["covered"])]);
    for endpoint in list(&report["endpoints"]) {
        let name = endpoint_name(endpoint);
        if endpoint["hits"] != 0 {
            lines.insert(format!("{name} {} times", endpoint["hits"]));
        }
        for (position, test) in tests.iter().enumerate() {
            if list(&endpoint["tests"]).contains(&position.into()) {
                lines.insert(format!("{name} by {test}"));
            }
        }
    }
    lines.extend(list(&report["warnings"]).iter().map(|warning| format!("warning {warning}")));
    lines
}
