//! What the page's script reads. `web/src/types.d.ts` describes it.
//!
//! It is no stored format, so it is shaped for size: long lists go a field at a time, services and
//! files are positions, and lists of tests are packed.

use std::collections::{BTreeMap, BTreeSet};

use model::{Coverage, EndpointCoverage, OpenCall, Reason, TestIndex, Tracing, Warning};
use serde_json::{Value, json};

use crate::{
    Options,
    graph::Graph,
    remarks::{handler_name, handler_verdict, is_untagged_only},
    words::{direction, has_figure, test_notes},
};

/// An object with a list for each field: `columns!(for row in rows => { "name": row.name })`.
macro_rules! columns {
    (for $row:pat in $rows:expr => { $($name:literal: $value:expr),* $(,)? }) => {
        object([$(($name, $rows.iter().map(|$row| json!($value)).collect())),*])
    };
}

/// Unlike `json!`, it does not copy its values.
fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().collect()
}

pub(super) fn of(coverage: &Coverage, graph: &Graph<'_>, options: &Options) -> Value {
    let revision = coverage.revision.as_deref();
    let of_endpoints = coverage.endpoints.iter().filter_map(|one| one.endpoint.file.as_deref());
    let of_calls = coverage.calls.iter().map(|call| call.site.file.as_str());
    let files: Vec<_> = of_endpoints.chain(of_calls).collect::<BTreeSet<_>>().into_iter().collect();
    let set_aside: Vec<_> =
        coverage.spans.set_aside.iter().filter(|(_, count)| **count > 0).collect();
    let positions: Positions<'_> = coverage
        .endpoints
        .iter()
        .enumerate()
        .map(|(at, one)| (one.endpoint.sort_key(), at))
        .collect();
    let unreached =
        coverage.removal_candidates.iter().filter_map(|one| positions.get(&one.sort_key()));
    object([
        ("suite", json!(coverage.suite)),
        ("suites", json!(coverage.suites)),
        ("statistics", json!(coverage.statistics)),
        ("sourceUrl", json!(options.source_url.as_ref().map(|url| url.at(revision)))),
        ("sourceRoot", json!(options.source_root)),
        ("traceUrl", json!(options.trace_url.as_ref().map(|url| url.at(revision)))),
        ("files", json!(files)),
        (
            "services",
            columns!(for node in graph.nodes => {
                "name": node.name,
                "covered": node.ratio().covered,
                "total": node.ratio().total,
                "listed": node.listed.is_some(),
                "silent": node.is_silent() && node.ratio().total > 0,
                "idle": node.listed.is_some_and(|service| service.tracing == Tracing::NotCalled),
                "notes": node.notes(),
            }),
        ),
        ("endpoints", endpoints(&coverage.endpoints, graph, &files)),
        ("tests", tests(coverage)),
        (
            "edges",
            columns!(for arrow in graph.arrows => {
                "from": arrow.from,
                "to": arrow.to,
                "hits": arrow.edge.traffic.hits,
                "errors": arrow.edge.traffic.errors,
                "failureSeen": arrow.edge.failure_seen,
                "tests": pack(&arrow.edge.traffic.tests),
            }),
        ),
        ("dependencies", dependencies(coverage, graph, &positions, &files)),
        ("depth", super::depth::of(coverage, &positions)),
        ("brokenCalls", open_calls(&coverage.broken_calls)),
        ("unknownCalls", open_calls(&coverage.unknown_calls)),
        ("removalCandidates", json!(unreached.collect::<Vec<_>>())),
        ("lines", json!(coverage.lines.as_ref().map(super::lines::of))),
        ("next", json!(coverage.test_next)),
        (
            "excluded",
            columns!(for one in coverage.excluded => {
                "service": one.endpoint.service,
                "method": one.endpoint.address.method(),
                "path": one.endpoint.address.path(),
                "file": one.endpoint.file,
                "line": one.endpoint.line,
                "reason": one.reason,
            }),
        ),
        ("unresolved", json!(coverage.unresolved)),
        ("excludedUnresolved", json!(coverage.excluded_unresolved)),
        (
            "unmatched",
            columns!(for one in coverage.unmatched => {
                "service": one.service,
                "method": one.method,
                "path": one.path,
                "reason": one.reason,
                "hits": one.hits,
            }),
        ),
        ("unmatchedTruncated", json!(coverage.unmatched_truncated)),
        ("warnings", warnings(coverage)),
        ("notices", json!(coverage.notices)),
        ("spans", json!({ "read": coverage.spans.read, "hits": coverage.spans.hits })),
        (
            "setAside",
            columns!(for one in set_aside => {
                "reason": one.0,
                "meaning": Reason::meaning(one.0),
                "count": one.1,
            }),
        ),
    ])
}

pub(super) type Positions<'a> = BTreeMap<(&'a str, &'a model::Address), usize>;

fn warnings(coverage: &Coverage) -> Value {
    let warnings = coverage.warnings.iter().map(|warning| {
        let Warning { code, message, help, .. } = warning;
        let direction = direction(warning.direction());
        json!({ "code": code, "message": message, "help": help, "direction": direction })
    });
    warnings.collect()
}

/// The handlers that share an endpoint, each with its verdict.
fn handlers(endpoint: &EndpointCoverage) -> Value {
    let handlers = endpoint.endpoint.handlers.iter().zip(&endpoint.handlers_ran);
    let described = handlers.map(|(handler, &ran)| {
        json!({
            "name": handler_name(handler),
            "conditions": handler.conditions,
            "file": handler.file,
            "line": handler.line,
            "verdict": handler_verdict(ran),
        })
    });
    described.collect()
}

fn endpoints(endpoints: &[EndpointCoverage], graph: &Graph<'_>, files: &[&str]) -> Value {
    let callers = |one: &EndpointCoverage| -> Vec<_> {
        let callers = one.callers.iter();
        callers
            .filter_map(|(name, traffic)| {
                Some((graph.position(name)?, traffic.hits, traffic.errors))
            })
            .collect()
    };
    columns!(for one in endpoints => {
        "service": graph.position(&one.endpoint.service),
        "method": one.endpoint.address.method(),
        "path": one.endpoint.address.path(),
        "file": one.endpoint.file.as_deref().and_then(|file| files.binary_search(&file).ok()),
        "line": one.endpoint.line,
        "handler": one.endpoint.handler,
        "labels": one.endpoint.labels,
        "covered": one.covered,
        "flag": one.flag,
        "hits": one.traffic.hits,
        "tests": pack(&one.traffic.tests),
        "turnedAway": one.turned_away,
        "handlers": handlers(one),
        "untraceable": one.untraceable,
        "untaggedOnly": is_untagged_only(one),
        "ambiguousTests": pack(&one.ambiguous_tests),
        "ambiguousHits": one.ambiguous_hits,
        "inferredHits": one.inferred_hits,
        "outsideTests": one.outside_tests,
        "statuses": one.statuses,
        "declaredStatuses": one.declared_statuses,
        "parameters": one.query_parameters,
        "callers": callers(one),
        "suites": one.suites,
        "trace": one.traces.first(),
    })
}

fn tests(coverage: &Coverage) -> Value {
    columns!(for test in coverage.tests => {
        "name": test.full_name(),
        "covered": test.ratio.covered,
        "total": test.ratio.total,
        "measured": has_figure(test),
        "status": test.status,
        "notes": test_notes(test),
        "ambiguous": test.ambiguous,
        "millis": test.duration_ms,
        "spans": test.spans,
        "trace": test.trace,
    })
}

fn dependencies(
    coverage: &Coverage,
    graph: &Graph<'_>,
    positions: &Positions<'_>,
    files: &[&str],
) -> Value {
    let mut sites = BTreeMap::<_, Vec<_>>::new();
    for call in &coverage.calls {
        let site = (files.binary_search(&&*call.site.file).ok(), call.site.line);
        sites.entry((&*call.from, call.target())).or_default().push(site);
    }
    let pairs = coverage.dependencies.pairs.iter().filter_map(|pair| {
        let target = (&*pair.to, &pair.address);
        Some((
            pair,
            graph.position(&pair.from)?,
            positions.get(&target)?,
            sites.get(&(&*pair.from, target))?,
        ))
    });
    let pairs: Vec<_> = pairs.collect();
    columns!(for one in pairs => {
        "covered": one.0.covered,
        "hits": one.0.traffic.hits,
        "errors": one.0.traffic.errors,
        "from": one.1,
        "endpoint": one.2,
        "sites": one.3,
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

/// Ascending positions as the gaps between them, in base 32 with the low digit first. A digit is
/// the character 63 + its value, + 32 if more of the gap follow. Most gaps take one or two.
pub(super) fn pack(positions: &[TestIndex]) -> String {
    let mut packed = String::new();
    let mut previous = 0;
    for &position in positions {
        let mut gap = position.saturating_sub(previous);
        while gap >= 32 {
            packed.extend(char::from_u32(63 + 32 + gap % 32));
            gap /= 32;
        }
        packed.extend(char::from_u32(63 + gap));
        previous = position;
    }
    packed
}
