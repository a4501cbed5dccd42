//! What the services themselves say that they served.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use anyhow::{Result, ensure};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::spancov::{Report, endpoint_name, list, same_lines, text};

#[derive(Default)]
pub(crate) struct Log(Vec<Request>);

struct Request {
    service: &'static str,
    trace: String,
    method: String,
    route: String,
    user_agent: String,
}

impl Request {
    fn endpoint(&self) -> String {
        format!("{} {} {}", self.service, self.method, self.route)
    }

    fn test(&self) -> Option<String> {
        let id = self.user_agent.split(' ').find_map(|word| word.strip_prefix("test.id/"))?;
        Some(percent_decode_str(id).decode_utf8_lossy().into_owned())
    }
}

impl Log {
    /// Takes in a line of a service's output, if it is one of `RequestLog`'s.
    pub(super) fn add(&mut self, service: &'static str, line: &str) {
        let Some((_, fields)) = line.trim_end().split_once(": request\t") else { return };
        let fields: Vec<_> = fields.split('\t').map(str::to_owned).collect();
        if let Ok([trace, method, route, user_agent]) = <[String; 4]>::try_from(fields) {
            self.0.push(Request { service, trace, method, route, user_agent });
        }
    }

    /// Whether anybody asked for an endpoint, written as `SERVICE METHOD ROUTE`.
    pub(crate) fn has(&self, endpoint: &str) -> bool {
        self.0.iter().any(|request| request.endpoint() == endpoint)
    }

    /// Every endpoint that anybody asked for.
    pub(crate) fn endpoints(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(Request::endpoint)
    }

    /// Leaves out the requests of a client that is not the suite.
    pub(crate) fn without(mut self, user_agent: &str) -> Self {
        self.0.retain(|request| request.user_agent != user_agent);
        self
    }

    /// Checks that a report has exactly the hits of the tagged traces, for the suite and for each
    /// of `tests` tests, and no warning.
    pub(crate) fn check(&self, report: &Report, tests: usize) -> Result<()> {
        let listed = list(&report.0["tests"]).len();
        ensure!(listed == tests, "{listed} tests are reported, not {tests}");
        same_lines(&self.figures(), &figures(&report.0))
    }

    /// Only the first hops see the user agent. The trace id ties the later ones to them.
    fn figures(&self) -> BTreeSet<String> {
        let tests: BTreeMap<_, _> =
            self.0.iter().filter_map(|request| Some((&request.trace, request.test()?))).collect();
        let mut hits = BTreeMap::<_, usize>::new();
        let mut lines = BTreeSet::new();
        for request in self.0.iter().filter(|request| request.service != "gateway") {
            let Some(test) = tests.get(&request.trace) else { continue };
            *hits.entry(request.endpoint()).or_default() += 1;
            if test != "(setup)" {
                lines.insert(format!("{} by {test}", request.endpoint()));
            }
        }
        lines.insert(format!("{} covered", hits.len()));
        lines.extend(hits.iter().map(|(endpoint, hits)| format!("{endpoint} {hits} times")));
        lines
    }
}

/// A table with a header, separated by tabs.
impl Display for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "service\ttrace\tmethod\troute\tuser_agent")?;
        for Request { service, trace, method, route, user_agent } in &self.0 {
            writeln!(formatter, "{service}\t{trace}\t{method}\t{route}\t{user_agent}")?;
        }
        Ok(())
    }
}

fn figures(report: &Value) -> BTreeSet<String> {
    let tests: Vec<_> = list(&report["tests"]).iter().map(|test| text(&test["id"])).collect();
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
