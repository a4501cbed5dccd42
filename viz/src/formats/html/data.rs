//! What the page's script reads. `web/src/types.d.ts` describes it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use model::{
    Coverage, EndpointCoverage, OpenCall, Reason, Signature, TestIndex, TestSet, Tracing, Warning,
};
use serde_json::{Value, json};

use super::{
    columns::{Pool, columns, object, pack},
    depth, lines,
};
use crate::{
    formats::svg::Line,
    graph::{CallGraph, Graph, position_of},
    options::Options,
    wording::{direction, kinds_in, notes, reasons},
};

pub(super) fn of(
    coverage: &Coverage,
    graph: &Graph<'_>,
    lines: &[Line],
    options: &Options,
) -> Value {
    let mut shared_tests = HashMap::new();
    for result in &coverage.endpoints {
        let turned_away = result.turned_away.iter().map(|requests| &requests.tests);
        for tests in turned_away.chain([&result.ambiguous_tests]) {
            shared_tests.entry(tests).or_insert_with(|| tests.iter().collect());
        }
    }
    let data = Data {
        coverage,
        graph,
        shared_tests: &shared_tests,
        files: Pool::new(),
        test_lists: Pool::new(),
    };
    let revision = coverage.revision.as_deref();
    let kinds = kinds_in(coverage).into_iter();
    let kinds =
        kinds.map(|(kind, title, ratio)| json!({ "name": kind, "title": title, "ratio": ratio }));
    let set_aside: Vec<_> =
        coverage.spans.set_aside.iter().filter(|(_, count)| **count > 0).collect();
    object([
        ("suite", json!(coverage.suite)),
        ("suites", json!(coverage.suites)),
        ("kinds", kinds.collect()),
        ("frontEnd", json!(coverage.of_ui())),
        ("frontEndCalls", data.front_end_calls()),
        ("statistics", json!(coverage.statistics)),
        ("sourceUrl", json!(options.source_url.as_ref().map(|url| url.at(revision)))),
        ("sourceRoot", json!(options.source_root)),
        ("traceUrl", json!(options.trace_url.as_ref().map(|url| url.at(revision)))),
        ("services", services(graph)),
        ("endpoints", data.endpoints()),
        ("tests", tests(coverage)),
        ("edges", data.edges(lines)),
        ("dependencies", data.dependencies()),
        ("depth", depth::of(coverage, &data.test_lists)),
        ("brokenCalls", open_calls(&coverage.broken_calls)),
        ("unknownCalls", open_calls(&coverage.unknown_calls)),
        ("removalCandidates", json!(data.positions(&coverage.removal_candidates))),
        ("lines", json!(lines::of(coverage))),
        ("next", json!(coverage.test_next)),
        ("nextLeftOut", json!(coverage.test_next_left_out)),
        ("cheapGains", json!(coverage.cheap_gains)),
        ("excluded", excluded(coverage)),
        ("unresolved", json!(coverage.unresolved)),
        ("excludedUnresolved", json!(coverage.excluded_unresolved)),
        ("unmatched", unmatched(coverage)),
        ("unmatchedTruncated", json!(coverage.unmatched_truncated)),
        ("warnings", coverage.warnings.iter().map(warning).collect()),
        ("notices", json!(coverage.notices)),
        ("spans", json!({ "read": coverage.spans.read, "hits": coverage.spans.hits })),
        ("setAside", columns!(for entry in set_aside => { "reason": entry.0, "count": entry.1 })),
        ("reasons", reasons_in(coverage)),
        // The fields above have filled these two.
        ("files", json!(data.files.values())),
        ("testLists", data.test_lists.values().into_iter().map(pack).collect()),
    ])
}

/// Writes the lists that refer to services, files and tests by position.
struct Data<'a> {
    coverage: &'a Coverage,
    graph: &'a Graph<'a>,
    /// Each distinct set of tests that share requests, as a list.
    shared_tests: &'a HashMap<&'a TestSet, Vec<TestIndex>>,
    files: Pool<'a, str>,
    test_lists: Pool<'a, [TestIndex]>,
}

impl<'a> Data<'a> {
    fn endpoints(&self) -> Value {
        let callers = |result: &EndpointCoverage| -> Vec<_> {
            let callers = result.callers.iter();
            callers
                .filter_map(|(name, traffic)| {
                    Some((self.graph.position(name)?, traffic.hits, traffic.errors))
                })
                .collect()
        };
        let turned_away = |result: &'a EndpointCoverage| {
            let requests = result.turned_away.as_ref()?;
            Some(
                json!({ "statuses": requests.statuses, "tests": self.test_lists.position(&self.shared_tests[&requests.tests]) }),
            )
        };
        let mut endpoints = columns!(for result in self.coverage.endpoints => {
            "service": self.graph.position(&result.endpoint.service),
            "kind": result.endpoint.address.kind(),
            "method": result.endpoint.address.method(),
            "path": result.endpoint.address.path(),
            "file": result.endpoint.file.as_deref().map(|file| self.files.position(file)),
            "line": result.endpoint.line,
            "handler": result.endpoint.handler,
            "labels": result.endpoint.labels,
            "fromUi": result.endpoint.from_ui,
            "shadowedBy": result.endpoint.shadowed_by,
            "covered": result.covered,
            "flag": result.flag,
            "hits": result.traffic.hits,
            "tests": self.test_lists.position(&result.traffic.tests),
            "possibleTests": self.test_lists.position(&self.shared_tests[&result.ambiguous_tests]),
            "turnedAway": turned_away(result),
            "handlers": handlers(result),
            "untraceable": result.untraceable,
            "untaggedOnly": notes::is_untagged_only(result),
            "ambiguousHits": result.ambiguous_hits,
            "inferredHits": result.inferred_hits,
            "outsideTests": result.outside_tests,
            "statuses": result.statuses,
            "declaredStatuses": result.declared_statuses,
            "parameters": result.query_parameters,
            "callers": callers(result),
            "suites": result.suites,
            "trace": result.traces.first(),
        });
        let ways_in = CallGraph::new(self.coverage).ways_in();
        endpoints["uiEntry"] = ways_in.iter().map(|way| way.map(|way| way.entry)).collect();
        endpoints
    }

    fn edges(&self, lines: &[Line]) -> Value {
        let mut edges = columns!(for arrow in self.graph.arrows => {
            "from": arrow.from,
            "to": arrow.to,
            "noun": arrow.noun(),
            "hits": arrow.edge.traffic.hits,
            "errors": arrow.edge.traffic.errors,
            "failureSeen": arrow.edge.failure_seen,
            "tests": self.test_lists.position(&arrow.edge.traffic.tests),
            "failedIn": self.test_lists.position(&arrow.edge.failed_in),
        });
        edges["shape"] = lines.iter().map(|line| line.path.as_str()).collect();
        edges["look"] = lines.iter().map(|line| line.pen.class).collect();
        edges
    }

    fn dependencies(&self) -> Value {
        let coverage = self.coverage;
        // One line may build several URLs, and is listed once.
        let mut sites = BTreeMap::<_, BTreeSet<_>>::new();
        for call in &coverage.calls {
            let site = &call.site;
            let site =
                (self.files.position(&site.file), site.line, self.positions(&site.reached_from));
            sites
                .entry((&call.from, position_of(coverage, &call.to, &call.address)))
                .or_default()
                .insert(site);
        }
        let pairs = coverage.dependencies.pairs.iter().filter_map(|pair| {
            let ends =
                (self.graph.position(&pair.from)?, position_of(coverage, &pair.to, &pair.address)?);
            Some((pair, ends, sites.get(&(&pair.from, Some(ends.1)))?))
        });
        let pairs: Vec<_> = pairs.collect();
        columns!(for entry in pairs => {
            "covered": entry.0.covered,
            "hits": entry.0.traffic.hits,
            "errors": entry.0.traffic.errors,
            "from": entry.1.0,
            "endpoint": entry.1.1,
            "sites": entry.2,
        })
    }

    fn front_end_calls(&self) -> Value {
        let calls = self.coverage.ui_calls.iter();
        let calls: Vec<_> = calls
            .filter_map(|call| {
                Some((position_of(self.coverage, &call.to, &call.address)?, &call.site))
            })
            .collect();
        columns!(for call in calls => {
            "endpoint": call.0,
            "file": self.files.position(&call.1.file),
            "line": call.1.line,
        })
    }

    fn positions(&self, endpoints: &[Signature]) -> Vec<usize> {
        let position =
            |endpoint: &Signature| position_of(self.coverage, &endpoint.service, &endpoint.address);
        endpoints.iter().filter_map(position).collect()
    }
}

fn services(graph: &Graph<'_>) -> Value {
    columns!(for node in graph.nodes => {
        "name": node.name,
        "basePath": node.listed.map_or("", |listed| &listed.service.base_path),
        "covered": node.ratio().covered,
        "total": node.ratio().total,
        "listed": node.listed.is_some(),
        "silent": node.is_silent() && node.ratio().total > 0,
        "idle": node.listed.is_some_and(|service| service.tracing == Tracing::NotCalled),
        "notes": node.notes(),
    })
}

/// The handlers that share an endpoint, each with its verdict.
fn handlers(endpoint: &EndpointCoverage) -> Value {
    let handlers = endpoint.endpoint.handlers.iter().zip(&endpoint.handlers_ran);
    let described = handlers.map(|(handler, &ran)| {
        json!({
            "name": notes::handler_name(handler),
            "conditions": handler.conditions,
            "file": handler.file,
            "line": handler.line,
            "verdict": notes::handler_verdict(ran),
        })
    });
    described.collect()
}

fn tests(coverage: &Coverage) -> Value {
    columns!(for test in coverage.tests => {
        "name": test.full_name(),
        "covered": test.ratio.covered,
        "total": test.ratio.total,
        "measured": notes::has_figure(test),
        "status": test.status,
        "notes": notes::of_test(test).as_slice(),
        "ambiguous": test.ambiguous,
        "millis": test.duration_ms,
        "spans": test.spans,
        "trace": test.trace,
    })
}

fn open_calls(calls: &[OpenCall]) -> Value {
    columns!(for call in calls => {
        "from": call.from,
        "method": call.site.sends,
        "url": call.site.url,
        "file": call.site.file,
        "line": call.site.line,
        "reason": call.reason,
    })
}

fn excluded(coverage: &Coverage) -> Value {
    columns!(for excluded in coverage.excluded => {
        "service": excluded.endpoint.service,
        "method": excluded.endpoint.address.method(),
        "path": excluded.endpoint.address.path(),
        "file": excluded.endpoint.file,
        "line": excluded.endpoint.line,
        "reason": excluded.reason,
    })
}

fn unmatched(coverage: &Coverage) -> Value {
    columns!(for request in coverage.unmatched => {
        "service": request.service,
        "method": request.method,
        "path": request.path,
        "reason": request.reason,
        "hits": request.hits,
    })
}

fn warning(warning: &Warning) -> Value {
    let Warning { code, message, help, .. } = warning;
    json!({ "code": code, "message": message, "help": help, "direction": direction(warning.direction()) })
}

/// The words for each reason for which this coverage set spans aside.
fn reasons_in(coverage: &Coverage) -> Value {
    let unmatched = coverage.unmatched.iter().map(|request| &request.reason);
    let slugs: BTreeSet<_> = coverage.spans.set_aside.keys().chain(unmatched).collect();
    let described = slugs.into_iter().map(|slug| {
        let advice = reasons::advice(slug);
        let title = advice.as_ref().and_then(|advice| advice.title);
        let next_step = advice.map(|advice| advice.next_step);
        (slug, json!({ "meaning": Reason::meaning(slug), "title": title, "advice": next_step }))
    });
    described.collect()
}
