//! From counts to the stored coverage.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Coverage, Edge, Endpoint, EndpointCoverage, Excluded, Method, Reason, Run, SCHEMA, Seen,
    ServiceCoverage, SpanAccount, TestCoverage, TraceId, Tracing, Unmatched, VersionCoverage,
    VersionPair, Warning,
};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    Scope, System,
    advice::{Advice, Evidence},
    attribution::Roster,
    books::{Books, Node},
    join::{Counts, EndpointCounts},
    metrics,
};

pub(crate) fn assemble(
    system: &System,
    books: &Books,
    roster: &Roster,
    scope: &Scope<'_>,
    mut counts: Counts,
) -> Coverage {
    let services = services(system, books, &counts);
    let advice = Advice::give(&Evidence { system, books, counts: &counts, services: &services });
    let mut coverage = Coverage {
        schema: SCHEMA,
        count: scope.count,
        tagged_only: scope.tagged_only,
        coarse: counts.coarse,
        revision: system.inventory.revision.clone(),
        runs: vec![run(roster, scope, &counts)],
        services,
        tests: tests(books, roster, scope, &counts),
        edges: edges(system, books, &counts),
        calls: system.inventory.calls.clone(),
        broken_calls: system.inventory.broken_calls.clone(),
        unknown_calls: system.inventory.unknown_calls.clone(),
        unresolved: system.inventory.unresolved.clone(),
        spans: account(books, &counts, &advice.gateways),
        ..Coverage::default()
    };
    list_unmatched(system, books, &counts, &advice.gateways, &mut coverage);
    crate::operations::assemble(system, books, roster, scope, &mut counts, &mut coverage);
    for (id, counts) in std::mem::take(&mut counts.endpoints).into_iter().enumerate() {
        let endpoint = system.endpoint(id).clone();
        match &system.exclusions[id] {
            None => coverage.endpoints.push(endpoint_coverage(endpoint, counts, system, books)),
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
    coverage.notices.extend(inventory.notices.iter().cloned().chain(advice.notices));
    coverage.notices.extend(reports.into_iter().flat_map(|runs| runs.notices.clone()));
    coverage.notices.extend(several_runs(roster));
    coverage.warnings.sort();
    coverage.notices.sort();
    for endpoint in &mut coverage.endpoints {
        if scope.count.covers(&endpoint.traffic) {
            endpoint.suites.extend(scope.suite.clone());
        }
    }
    metrics::derive(&mut coverage);
    coverage
}

fn several_runs(roster: &Roster) -> Option<Warning> {
    let shown: Vec<_> = roster.runs.iter().take(5).map(String::as_str).collect();
    let message =
        format!("traces of {} runs count, among them {}", roster.runs.len(), shown.join(", "));
    let help = "if only one of them is yours, name it with --run-id";
    (shown.len() > 1).then(|| Warning::new("several-runs", message, help))
}

fn services(system: &System, books: &Books, counts: &Counts) -> Vec<ServiceCoverage> {
    let mut services: Vec<_> = (system.services.iter())
        .map(|member| ServiceCoverage { service: member.service.clone(), ..Default::default() })
        .collect();
    for (source, counts) in books.sources.iter().zip(&counts.sources) {
        let Node::Declared(id) = source.node else { continue };
        services[id].spans += counts.spans;
        if source.name != services[id].service.name {
            services[id].traced_as.push(source.name.clone());
        }
    }
    for &(node, version) in &counts.versions {
        let Node::Declared(id) = node else { continue };
        let version = books.version(Some(version));
        services[id].versions.push(VersionCoverage { version, ..VersionCoverage::default() });
    }
    for (service, member) in services.iter_mut().zip(&system.services) {
        service.traced_as.sort();
        service.versions.sort_by(|a, b| a.version.cmp(&b.version));
        service.tracing = match (member.setup.deployed, member.setup.traced, service.spans) {
            (false, ..) => Tracing::NotDeployed,
            (_, false, _) => Tracing::Inferred,
            (.., 0) => Tracing::NoTracesSeen,
            _ => Tracing::Traced,
        };
    }
    services
}

fn tests(books: &Books, roster: &Roster, scope: &Scope<'_>, counts: &Counts) -> Vec<TestCoverage> {
    let listed = roster.tests.iter().zip(&counts.tests).map(|(test, own)| {
        let largest = own.largest.filter(|&(_, trace)| trace != TraceId::NONE && !counts.coarse);
        TestCoverage {
            spans: own.spans,
            trace: largest.map(|(_, trace)| books.trace_label(trace)),
            trace_spans: largest.map_or(0, |(spans, _)| spans),
            ..roster.entry(test, own.tagged, scope)
        }
    });
    listed.collect()
}

fn run(roster: &Roster, scope: &Scope<'_>, counts: &Counts) -> Run {
    let mut digest = Xxh3::new();
    digest.update(&counts.digest.to_le_bytes());
    let times = roster.tests.iter().flat_map(|test| &test.windows).chain(&counts.period);
    times.for_each(|range| digest.update(&range.start.micros().to_le_bytes()));
    roster.tests.iter().for_each(|test| digest.update(test.id.as_bytes()));
    let digest = format!("{:032x}", digest.digest128());
    Run { digest, suite: scope.suite.clone(), period: counts.period, ..Run::default() }
}

fn edges(system: &System, books: &Books, counts: &Counts) -> Vec<Edge> {
    let name = |node| books.name(node, system).to_owned();
    let mut versions = BTreeMap::<_, Vec<_>>::new();
    for (&(caller, callee, (from, to)), &hits) in &counts.version_pairs {
        let pair = VersionPair { from: books.version(from), to: books.version(to), hits };
        versions.entry((caller, callee)).or_default().push(pair);
    }
    let mut edges: Vec<_> = (counts.graph.all_edges())
        .map(|(from, to, own)| Edge {
            from: name(from),
            to: name(to),
            versions: versions.remove(&(from, to)).unwrap_or_default(),
            traffic: own.clone().finish(),
            ..Edge::default()
        })
        .collect();
    edges.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
    edges
}

fn account(books: &Books, counts: &Counts, gateways: &BTreeSet<usize>) -> SpanAccount {
    let strangers = counts.sources.iter().enumerate().map(|(source, own)| {
        let gateway = gateways.contains(&source);
        (if gateway { Reason::Gateway } else { Reason::UnknownService }, own.unknown_requests)
    });
    let known = counts.reasons.iter().chain(&books.set_aside).map(|(&reason, &n)| (reason, n));
    let mut set_aside = BTreeMap::new();
    for (reason, spans) in known.chain(strangers).filter(|&(_, spans)| spans > 0) {
        *set_aside.entry(reason.slug().to_owned()).or_default() += spans;
    }
    SpanAccount {
        read: counts.read + books.set_aside.values().sum::<u64>(),
        hits: counts.endpoints.iter().map(|endpoint| endpoint.traffic.hits).sum(),
        set_aside,
    }
}

fn list_unmatched(
    system: &System,
    books: &Books,
    counts: &Counts,
    gateways: &BTreeSet<usize>,
    coverage: &mut Coverage,
) {
    let service = |source: usize| books.name(books.sources[source].node, system);
    let mut rows = BTreeMap::<_, u64>::new();
    for (miss, hits) in counts.misses.iter().filter(|(miss, _)| !gateways.contains(&miss.source)) {
        let path = books.sources[miss.source].samples.text(miss.path).unwrap_or_default();
        let method =
            miss.method.filter(|&method| method != Method::Any).map_or("?", Method::as_str);
        *rows.entry((service(miss.source), path, method, miss.reason.slug())).or_default() += hits;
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
    let cut = (0..books.sources.len())
        .filter(|source| counts.sources[*source].unlisted && !gateways.contains(source));
    let names: BTreeSet<_> = cut.map(service).collect();
    coverage.unmatched_truncated = names.into_iter().map(Into::into).collect();
}

fn endpoint_coverage(
    endpoint: Endpoint,
    mut counts: EndpointCounts,
    system: &System,
    books: &Books,
) -> EndpointCoverage {
    let ambiguous = counts.ambiguous.finish();
    let callers = counts.callers.into_iter();
    let declared = endpoint.query_parameters();
    let used =
        declared.iter().zip(0..u64::BITS).filter(|(_, bit)| counts.parameters >> bit & 1 == 1);
    let versions: BTreeSet<_> =
        counts.versions.iter().map(|&one| books.version(Some(one))).collect();
    EndpointCoverage {
        query_parameters: used.map(|(&name, _)| (name.into(), Seen::Yes)).collect(),
        hits_without_query: if declared.is_empty() { 0 } else { counts.without_query },
        versions: versions.into_iter().collect(),
        tagged: counts.tagged,
        traffic: counts.traffic.finish(),
        ambiguous_tests: ambiguous.tests,
        ambiguous_hits: ambiguous.hits,
        shared_hits: counts.shared,
        inferred_hits: counts.inferred,
        outside_tests: counts.set_aside.remove(&Reason::OutsideTests).unwrap_or(0),
        set_aside: counts.set_aside.iter().map(|(reason, &n)| (reason.slug().into(), n)).collect(),
        statuses: counts.statuses.iter().map(|(status, &n)| (status.to_string(), n)).collect(),
        callers: callers
            .map(|(node, own)| (books.name(node, system).into(), own.finish()))
            .collect(),
        traces: counts.examples.iter().map(|&trace| books.trace_label(trace)).collect(),
        ..endpoint.into()
    }
}
