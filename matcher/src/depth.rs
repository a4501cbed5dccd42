//! The measures below "called once", worked out from the traffic of endpoints and edges.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Coverage, Depth, Edge, EndpointCoverage, ParameterLocation, Ratio, Seen, Tally, VersionPair,
};

pub(crate) fn derive(coverage: &mut Coverage) {
    for endpoint in &mut coverage.endpoints {
        responses(endpoint, &coverage.ignored_statuses);
        parameters(endpoint);
    }
    for edge in &mut coverage.edges {
        edge.failure_seen = Seen::judge(edge.traffic.errors > 0, edge.traffic.without_status > 0);
    }
    versions(coverage);

    let endpoints = || coverage.endpoints.iter();
    let serving = coverage.services.iter().filter(|service| service.ratio.total > 0);
    let mixed = coverage
        .edges
        .iter()
        .filter(|edge| edge.versions.len() > 1)
        .flat_map(|edge| &edge.versions);
    let has_phase = |phase| coverage.suites.iter().any(|suite| is_phase(&suite.label, phase));
    let in_phase =
        |one: &EndpointCoverage, phase| one.suites.iter().any(|label| is_phase(label, phase));
    let upgraded = has_phase("before") && has_phase("after");
    let before = || endpoints().filter(|one| upgraded && in_phase(one, "before"));
    coverage.depth = Depth {
        services: Ratio::count(serving.map(|service| service.ratio.covered > 0)),
        handlers: handlers(coverage),
        statuses: Tally::of(endpoints().flat_map(|one| one.declared_statuses.values().copied())),
        parameters: Tally::of(endpoints().flat_map(|one| one.query_parameters.values().copied())),
        failures: Tally::of(coverage.edges.iter().map(|edge| edge.failure_seen)),
        version_pairs: Ratio::count(mixed.map(|pair| pair.hits > 0)),
        upgrade: upgraded.then(|| Ratio::count(before().map(|one| in_phase(one, "after")))),
        unchecked_after_upgrade: before()
            .filter(|one| !in_phase(one, "after"))
            .map(|one| (&one.endpoint).into())
            .collect(),
    };
}

/// An endpoint with one handler, or with none that is known, counts as one that ran if it is covered.
fn handlers(coverage: &Coverage) -> Ratio {
    Ratio::count(coverage.endpoints.iter().flat_map(|endpoint| {
        let shared = endpoint.handlers_ran.iter().map(|ran| *ran == Seen::Yes);
        shared.chain(endpoint.handlers_ran.is_empty().then_some(endpoint.covered))
    }))
}

/// `before`, or `ui-before` where several suites run in each phase.
pub fn is_phase(label: &str, phase: &str) -> bool {
    label.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(phase))
}

/// A request that was turned away covers nothing, but a test that saw its 401 has seen that status.
fn responses(result: &mut EndpointCoverage, ignored: &[u16]) {
    let turned_away = result.turned_away.iter().flat_map(|requests| requests.statuses.keys());
    let seen: BTreeSet<_> = result.statuses.keys().chain(turned_away).collect();
    let classes =
        seen.iter().filter_map(|status| Some(format!("{}xx", status.parse::<u16>().ok()? / 100)));
    result.status_classes = classes.collect::<BTreeSet<_>>().into_iter().collect();
    let blind = result.traffic.hits > result.statuses.values().sum();
    let declared = result.endpoint.handlers.iter().flat_map(|handler| &handler.statuses);
    result.declared_statuses = declared
        .filter(|status| !ignored.contains(status))
        .map(|status| (status.to_string(), Seen::judge(seen.contains(&status.to_string()), blind)))
        .collect();
}

fn parameters(one: &mut EndpointCoverage) {
    // Spring also binds a query parameter from a form's body, which no span records.
    let parameters = || one.endpoint.handlers.iter().flat_map(|handler| &handler.parameters);
    let may_be_form = !matches!(one.endpoint.address.method(), "GET" | "HEAD")
        && parameters().all(|parameter| parameter.location != ParameterLocation::Body);
    let blind = one.hits_without_query > 0 || may_be_form && one.traffic.hits > 0;
    let used = std::mem::take(&mut one.query_parameters);
    for name in one.endpoint.query_parameters() {
        one.query_parameters
            .insert(name.into(), Seen::judge(used.get(name) == Some(&Seen::Yes), blind));
    }
}

fn versions(coverage: &mut Coverage) {
    let mut covered = BTreeMap::<_, u64>::new();
    for one in &coverage.endpoints {
        for version in &one.versions {
            *covered.entry((&one.endpoint.service, version)).or_default() += 1;
        }
    }
    let mut ran = BTreeMap::new();
    for service in &mut coverage.services {
        for one in &mut service.versions {
            let covered = covered.get(&(&service.service.name, &one.version)).copied().unwrap_or(0);
            one.ratio = Ratio { covered, ..service.ratio };
        }
        let names: Vec<_> = service.versions.iter().map(|one| one.version.clone()).collect();
        ran.insert(&service.service.name, names);
    }
    for edge in &mut coverage.edges {
        edge.versions = matrix(edge, |service| ran.get(service).map_or(&[], Vec::as_slice));
    }
}

/// Every pair of the versions that the two ends ran in, with those that never met.
fn matrix<'a>(edge: &Edge, ran: impl Fn(&String) -> &'a [String]) -> Vec<VersionPair> {
    let mut met = BTreeMap::<_, u64>::new();
    for pair in edge.versions.iter().filter(|pair| pair.hits > 0) {
        *met.entry((pair.from.as_str(), pair.to.as_str())).or_default() += pair.hits;
    }
    let side = |service, seen: BTreeSet<&str>| {
        let all: BTreeSet<_> =
            ran(service).iter().map(String::as_str).chain(seen).map(str::to_owned).collect();
        if all.is_empty() { BTreeSet::from([String::new()]) } else { all }
    };
    let from_versions = side(&edge.from, met.keys().map(|pair| pair.0).collect());
    let to_versions = side(&edge.to, met.keys().map(|pair| pair.1).collect());
    let pairs = from_versions.iter().flat_map(|from| to_versions.iter().map(move |to| (from, to)));
    let pairs = pairs.map(|(from, to)| {
        let hits = met.get(&(from.as_str(), to.as_str())).copied().unwrap_or(0);
        VersionPair { from: from.clone(), to: to.clone(), hits }
    });
    // One pair of no versions says nothing.
    let named = from_versions.iter().chain(&to_versions).any(|version| !version.is_empty());
    pairs.filter(|_| named).collect()
}
