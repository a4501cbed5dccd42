//! From counts to the stored coverage.

mod advice;
mod no_requests;
mod observed;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Coverage, Edge, Endpoint, EndpointCoverage, Excluded, Method, Reason, Run, SCHEMA, Seen,
    ServiceCoverage, SpanAccount, TestCoverage, TraceId, Tracing, TurnedAway, Unmatched,
    VersionCoverage, VersionPair,
};
use xxhash_rust::xxh3::Xxh3;

use self::advice::{Advice, Evidence};
pub use self::observed::with_observed;
use crate::{
    count::{Counts, EdgeCounts, EndpointCounts, Graph, Measurement, MissedAddress},
    record::{Node, RecordedSpans},
    resolve::Ending,
    sections,
    system::{IndexedService, System},
};

pub(crate) fn assemble(measurement: Measurement<'_>, mut counts: Counts) -> Coverage {
    let Measurement { system, recorded, scope, attributor } = measurement;
    let services = services(system, recorded, &counts);
    let evidence =
        Evidence { system, recorded, scope, attributor, counts: &counts, services: &services };
    let advice = Advice::give(&evidence);
    let mut coverage = Coverage {
        schema: SCHEMA,
        count: scope.count,
        kinds: system.narrowing.kinds.clone(),
        languages: system.narrowing.languages.clone(),
        tagged_only: scope.tagged_only,
        count_untagged: scope.count_untagged,
        coarse: counts.coarse,
        revision: system.inventory.revision.clone(),
        runs: vec![run(measurement, &counts)],
        services,
        tests: tests(measurement, &counts),
        edges: edges(system, recorded, std::mem::take(&mut counts.graph)),
        calls: system.inventory.calls.clone(),
        ui_calls: system.inventory.ui_calls.clone(),
        broken_calls: system.inventory.broken_calls.clone(),
        unknown_calls: system.inventory.unknown_calls.clone(),
        unresolved: advice.unresolved,
        excluded_unresolved: advice.excluded_unresolved,
        spans: account(recorded, &counts, &advice.explained),
        ..Coverage::default()
    };
    list_unmatched(system, recorded, &counts, &advice.explained, &mut coverage);
    sections::operations::assemble(measurement, &mut counts, &mut coverage);
    for (id, counts) in std::mem::take(&mut counts.endpoints).into_iter().enumerate() {
        let endpoint = system.endpoint(id).clone();
        match &system.exclusions[id] {
            None => coverage.endpoints.push(EndpointCoverage {
                untraceable: advice.untraceable.contains(&id),
                ..endpoint_coverage(endpoint, counts, system, recorded)
            }),
            Some(_) if system.is_left_out(id) => {}
            Some(exclusion) => coverage.excluded.push(Excluded {
                endpoint,
                reason: exclusion.reason.clone(),
                rule: exclusion.rule.clone(),
            }),
        }
    }
    let (inventory, reports) = (&system.inventory, scope.tests);
    coverage.warnings.extend(inventory.warnings.iter().cloned().chain(advice.warnings));
    coverage.warnings.extend(reports.into_iter().flat_map(|runs| runs.warnings.clone()));
    coverage.warnings.extend(attributor.warnings.iter().cloned());
    coverage.notices.extend(inventory.notices.iter().cloned().chain(advice.notices));
    coverage.notices.extend(reports.into_iter().flat_map(|runs| runs.notices.clone()));
    coverage.warnings.sort();
    coverage.notices.sort();
    for endpoint in &mut coverage.endpoints {
        if scope.count.covers(&endpoint.traffic) {
            endpoint.suites.extend(scope.suite.clone());
        }
    }
    sections::derive(&mut coverage);
    coverage
}

pub(crate) fn observed_endpoints(measurement: Measurement<'_>, counts: &Counts) -> Vec<Endpoint> {
    let Measurement { system, recorded, scope, attributor } = measurement;
    let services = services(system, recorded, counts);
    let evidence = Evidence { system, recorded, scope, attributor, counts, services: &services };
    observed::endpoints(&evidence, &Advice::give(&evidence))
}

fn services(system: &System, recorded: &RecordedSpans, counts: &Counts) -> Vec<ServiceCoverage> {
    let unheard = |indexed: &IndexedService| ServiceCoverage {
        service: indexed.service.clone(),
        tracing: Tracing::NoTracesSeen,
        ..ServiceCoverage::default()
    };
    let mut services: Vec<_> = system.services.iter().map(unheard).collect();
    for (source, counts) in recorded.sources.iter().zip(&counts.sources) {
        let Node::Listed(id) = source.node else { continue };
        let service = &mut services[id];
        service.spans += counts.spans;
        if counts.in_tests {
            service.tracing = Tracing::Traced;
        } else if (counts.spans > 0 || source.was_heard) && service.tracing != Tracing::Traced {
            service.tracing = Tracing::NotCalled;
        }
        if source.name != service.service.name {
            service.traced_as.push(source.name.clone());
        }
    }
    for &(node, version) in &counts.versions {
        let Node::Listed(id) = node else { continue };
        let version = recorded.version(Some(version));
        services[id].versions.push(VersionCoverage { version, ..VersionCoverage::default() });
    }
    for (id, (service, indexed)) in services.iter_mut().zip(&system.services).enumerate() {
        service.traced_as.sort();
        service.versions.sort_by(|a, b| a.version.cmp(&b.version));
        let has_inferred_hits =
            counts.endpoints[indexed.endpoints.clone()].iter().any(|counts| counts.inferred > 0);
        if !indexed.setup.deployed {
            service.tracing = Tracing::NotDeployed;
        } else if !indexed.setup.traced || has_inferred_hits {
            service.tracing = Tracing::Inferred;
        } else if service.tracing == Tracing::NotCalled && !counts.unanswered[id].is_empty() {
            // Tests did call it, so it is not they that are lacking.
            service.tracing = Tracing::NoTracesSeen;
        }
    }
    services
}

fn tests(measurement: Measurement<'_>, counts: &Counts) -> Vec<TestCoverage> {
    let Measurement { recorded, attributor, .. } = measurement;
    let listed = attributor.tests().iter().zip(&counts.tests).map(|(test, own)| {
        let largest = own.largest.filter(|&(_, trace)| trace != TraceId::NONE && !counts.coarse);
        TestCoverage {
            spans: own.spans,
            trace: largest.map(|(_, trace)| recorded.trace_label(trace)),
            trace_spans: largest.map_or(0, |(spans, _)| spans),
            ..attributor.entry(test, own.tagged)
        }
    });
    listed.collect()
}

fn run(measurement: Measurement<'_>, counts: &Counts) -> Run {
    let tests = measurement.attributor.tests();
    let mut digest = Xxh3::new();
    digest.update(&counts.digest.to_le_bytes());
    let times = tests.iter().flat_map(|test| &test.windows).chain(&counts.period);
    times.for_each(|range| digest.update(&range.start.micros().to_le_bytes()));
    for test in tests {
        digest.update(test.id.as_bytes());
    }
    Run {
        digest: format!("{:032x}", digest.digest128()),
        suite: measurement.scope.suite.clone(),
        period: counts.period,
        sample: counts.sample.iter().copied().collect(),
        ..Run::default()
    }
}

fn edges(system: &System, recorded: &RecordedSpans, graph: Graph) -> Vec<Edge> {
    let name = |node| recorded.name(node, system).to_owned();
    let pair = |((from, to), hits)| VersionPair {
        from: recorded.version(from),
        to: recorded.version(to),
        hits,
    };
    let mut edges: Vec<_> = (graph.into_edges())
        .map(|EdgeCounts { from, to, calls, versions }| Edge {
            from: name(from),
            to: name(to),
            versions: versions.into_iter().map(pair).collect(),
            kinds: calls.kinds,
            failed_in: calls.failed_in,
            traffic: calls.traffic,
            ..Edge::default()
        })
        .collect();
    edges.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
    edges
}

/// `explained` has the reason for each unlisted service whose requests are no gap in the total.
fn account(
    recorded: &RecordedSpans,
    counts: &Counts,
    explained: &BTreeMap<usize, Reason>,
) -> SpanAccount {
    let unlisted = counts.sources.iter().enumerate().map(|(source, own)| {
        (explained.get(&source).copied().unwrap_or(Reason::UnknownService), own.unlisted_requests)
    });
    let known = counts.reasons.iter().chain(&recorded.set_aside).map(|(&reason, &n)| (reason, n));
    let mut set_aside = BTreeMap::new();
    for (reason, spans) in known.chain(unlisted).filter(|&(_, spans)| spans > 0) {
        *set_aside.entry(reason.slug().to_owned()).or_default() += spans;
    }
    SpanAccount {
        read: counts.read + recorded.set_aside.values().sum::<u64>(),
        hits: counts.hits,
        set_aside,
    }
}

fn list_unmatched(
    system: &System,
    recorded: &RecordedSpans,
    counts: &Counts,
    explained: &BTreeMap<usize, Reason>,
    coverage: &mut Coverage,
) {
    let service = |source: usize| recorded.name(recorded.sources[source].node, system);
    let mut rows = BTreeMap::<_, u64>::new();
    for (miss, hits) in
        counts.misses.iter().filter(|(miss, _)| !explained.contains_key(&miss.source))
    {
        let path = recorded.sources[miss.source].samples.text(miss.path).unwrap_or_default();
        let method =
            miss.method.filter(|&method| method != Method::Any).map_or("?", Method::as_str);
        *rows.entry((service(miss.source), path, method, miss.reason.slug())).or_default() += hits;
    }
    for (&(source, address, reason), hits) in &counts.other_misses {
        let (method, path) = match address {
            MissedAddress::Listed(id) => {
                (system.endpoint(id).address.method(), system.endpoint(id).address.path())
            }
            MissedAddress::Unlisted(way) => (recorded.word(way.method), recorded.word(way.path)),
        };
        if !explained.contains_key(&source) {
            *rows.entry((service(source), path, method, reason.slug())).or_default() += hits;
        }
    }
    coverage.unmatched = (rows.into_iter())
        .map(|((service, path, method, reason), hits)| Unmatched {
            service: service.into(),
            method: method.into(),
            path: path.into(),
            reason: reason.into(),
            hits,
        })
        .collect();
    let cut = (0..recorded.sources.len()).filter(|source| {
        counts.sources[*source].paths_truncated && !explained.contains_key(source)
    });
    let names: BTreeSet<_> = cut.map(service).collect();
    coverage.unmatched_truncated = names.into_iter().map(Into::into).collect();
}

fn endpoint_coverage(
    endpoint: Endpoint,
    mut counts: EndpointCounts,
    system: &System,
    recorded: &RecordedSpans,
) -> EndpointCoverage {
    let turned_away = counts.turned_away();
    let callers = counts.callers.into_traffic().into_iter();
    let declared = endpoint.query_parameters();
    let used =
        declared.iter().zip(0..u64::BITS).filter(|(_, bit)| counts.parameters >> bit & 1 == 1);
    let versions: BTreeSet<_> =
        counts.versions.iter().map(|&version| recorded.version(Some(version))).collect();
    let by_text = |endings: &BTreeMap<Ending, u64>| {
        let mut statuses = BTreeMap::new();
        for (status, requests) in
            endings.iter().filter_map(|(ending, requests)| Some((ending.label()?, requests)))
        {
            *statuses.entry(status).or_default() += requests;
        }
        statuses
    };
    let handler_ran = |position: usize| {
        let has = |bits: u64| u32::try_from(position).ok().and_then(|at| bits.checked_shr(at));
        let is_possible = has(counts.handlers_possible).is_none_or(|bits| bits & 1 == 1);
        Seen::from_evidence(has(counts.handlers_ran).is_some_and(|bits| bits & 1 == 1), is_possible)
    };
    let shared_handlers = if endpoint.handlers.len() > 1 { endpoint.handlers.len() } else { 0 };
    EndpointCoverage {
        handlers_ran: (0..shared_handlers).map(handler_ran).collect(),
        turned_away: (turned_away > 0).then(|| TurnedAway {
            requests: turned_away,
            statuses: by_text(&counts.turned_away_statuses),
            tests: counts.turned_away_tests,
        }),
        query_parameters: used.map(|(&name, _)| (name.into(), Seen::Yes)).collect(),
        hits_without_query: if declared.is_empty() { 0 } else { counts.without_query },
        versions: versions.into_iter().collect(),
        tagged: counts.tagged,
        traffic: counts.traffic.finish(),
        ambiguous_tests: counts.ambiguous_tests,
        ambiguous_hits: counts.ambiguous_hits,
        shared_hits: counts.shared,
        inferred_hits: counts.inferred,
        outside_tests: counts.set_aside.remove(&Reason::OutsideTests).unwrap_or(0),
        set_aside: counts.set_aside.iter().map(|(reason, &n)| (reason.slug().into(), n)).collect(),
        statuses: by_text(&counts.statuses),
        callers: callers.map(|(node, own)| (recorded.name(node, system).into(), own)).collect(),
        traces: counts.examples.iter().map(|&trace| recorded.trace_label(trace)).collect(),
        ..endpoint.into()
    }
}
