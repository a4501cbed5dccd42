//! What tests show of an upgrade: which versions met, and what was checked again afterwards.

use std::collections::{BTreeMap, BTreeSet};

use model::{Coverage, Edge, EndpointCoverage, Ratio, VersionPair};

pub(super) fn derive(coverage: &mut Coverage) {
    versions(coverage);
    let mixed = coverage.edges.iter().filter(|edge| edge.versions.len() > 1);
    let pairs = mixed.flat_map(|edge| &edge.versions);
    coverage.depth.version_pairs = Ratio::count(pairs.map(|pair| pair.hits > 0));

    let has_phase = |phase| coverage.suites.iter().any(|suite| is_phase(&suite.label, phase));
    if !has_phase("before") || !has_phase("after") {
        return;
    }
    let in_phase =
        |result: &EndpointCoverage, phase| result.suites.iter().any(|label| is_phase(label, phase));
    let before = || coverage.endpoints.iter().filter(|result| in_phase(result, "before"));
    coverage.depth.upgrade = Some(Ratio::count(before().map(|result| in_phase(result, "after"))));
    let unchecked = before().filter(|result| !in_phase(result, "after"));
    coverage.depth.unchecked_after_upgrade =
        unchecked.map(|result| (&result.endpoint).into()).collect();
}

/// `before`, or `ui-before` where several suites run in each phase.
pub fn is_phase(label: &str, phase: &str) -> bool {
    label.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(phase))
}

fn versions(coverage: &mut Coverage) {
    let mut covered = BTreeMap::<_, u64>::new();
    for result in &coverage.endpoints {
        for version in &result.versions {
            *covered.entry((&result.endpoint.service, version)).or_default() += 1;
        }
    }
    let mut ran = BTreeMap::new();
    for service in &mut coverage.services {
        for version in &mut service.versions {
            let covered =
                covered.get(&(&service.service.name, &version.version)).copied().unwrap_or(0);
            version.ratio = Ratio { covered, ..service.ratio };
        }
        let names: Vec<_> =
            service.versions.iter().map(|version| version.version.clone()).collect();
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
