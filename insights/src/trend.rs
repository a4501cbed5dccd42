//! Coverage over a series of runs, and what flickers between runs of the same code.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Attribution, Bias, Coverage, Doubt, EndpointIdentity, FlickeringEndpoint, FlickeringTest,
    ListedEndpoint, Ratio, SCHEMA, Slug, TestIndex, TestStatus, Trend, TrendPoint, Warning,
};
use rayon::prelude::*;

use crate::{Part, mode::Mode};

/// Orders the runs by time, or leaves them as given if one has none.
pub fn trend(parts: &[Part]) -> Trend {
    let mut seen = BTreeSet::new();
    let digests =
        |part: &Part| part.coverage.runs.iter().map(|run| run.digest.clone()).collect::<Vec<_>>();
    let mut parts: Vec<_> = parts
        .iter()
        .filter(|part| part.coverage.runs.is_empty() || seen.insert(digests(part)))
        .collect();
    let time =
        |part: &Part| part.coverage.runs.iter().filter_map(|run| Some(run.period?.start)).min();
    if parts.iter().all(|part| time(part).is_some()) {
        parts.sort_by_key(|part| time(part));
    }
    let point = |part: &&Part| TrendPoint {
        name: part.name.clone(),
        time: time(part),
        revision: part.coverage.revision.clone(),
        ratio: part.coverage.suite,
    };
    let groups = comparable(&parts);
    Trend {
        schema: SCHEMA,
        runs: parts.iter().map(point).collect(),
        flickering_endpoints: flickering_endpoints(&groups),
        flickering_tests: flickering_tests(&groups),
        warnings: doubts(&parts),
    }
}

/// One coverage, with the identities of its endpoints worked out once.
struct Measured<'a> {
    coverage: &'a Coverage,
    identities: Vec<EndpointIdentity>,
}

/// Runs of the same code, suites and mode. Without a revision, equal endpoints have to stand in.
fn comparable<'a>(parts: &[&'a Part]) -> Vec<Vec<Measured<'a>>> {
    let mut groups: Vec<Vec<Measured<'_>>> = Vec::new();
    for Part { coverage, .. } in parts {
        let identities =
            coverage.endpoints.iter().map(|result| result.endpoint.identity()).collect();
        let run = Measured { coverage, identities };
        let labels = |coverage: &'a Coverage| coverage.suites.iter().map(|suite| &suite.label);
        let alike = |other: &Measured<'a>| {
            other.coverage.revision == coverage.revision
                && other.identities == run.identities
                && labels(other.coverage).eq(labels(coverage))
                && Mode::of(other.coverage).difference(Mode::of(coverage)).is_none()
        };
        match groups.iter_mut().find(|group| alike(&group[0])) {
            Some(group) => group.push(run),
            None => groups.push(vec![run]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

fn flickering_endpoints(groups: &[Vec<Measured<'_>>]) -> Vec<FlickeringEndpoint> {
    let mut found = BTreeMap::new();
    for group in groups {
        for (position, result) in group[0].coverage.endpoints.iter().enumerate() {
            let runs =
                Ratio::count(group.iter().map(|run| run.coverage.endpoints[position].covered));
            if runs.covered > 0 && runs.covered < runs.total {
                let entry = found.entry(&group[0].identities[position]).or_insert_with(|| {
                    FlickeringEndpoint {
                        endpoint: ListedEndpoint::new(&result.endpoint, None),
                        runs: Ratio::default(),
                    }
                });
                entry.runs.covered += runs.covered;
                entry.runs.total += runs.total;
            }
        }
    }
    found.into_values().collect()
}

/// What a test covers in one run.
struct Reach<'a> {
    coverage: &'a Coverage,
    test: TestIndex,
    /// The positions of the endpoints that it certainly covers.
    certain: Vec<usize>,
}

impl Reach<'_> {
    /// An ambiguous hit may have been the test's own, so it is no miss.
    fn misses(&self, endpoint: usize) -> bool {
        self.certain.binary_search(&endpoint).is_err()
            && !self.coverage.endpoints[endpoint].ambiguous_tests.contains(self.test)
    }
}

fn flickering_tests(groups: &[Vec<Measured<'_>>]) -> Vec<FlickeringTest> {
    let mut found = BTreeMap::<String, Vec<String>>::new();
    for group in groups {
        let endpoints = group[0].coverage.endpoints.iter();
        let names: Vec<_> = endpoints.map(|result| result.endpoint.to_string()).collect();
        let mut by_test = BTreeMap::<_, Vec<Reach<'_>>>::new();
        for Measured { coverage, .. } in group {
            for (test, reach) in coverage.tests.iter().zip(reaches(coverage)) {
                if test.status != TestStatus::Skipped && test.attribution != Attribution::None {
                    by_test.entry(test.full_name()).or_default().push(reach);
                }
            }
        }
        for (test, runs) in by_test {
            let missed = |endpoint: &&usize| runs.iter().any(|run| run.misses(**endpoint));
            let flickering = runs.iter().flat_map(|run| &run.certain).filter(missed);
            let mut flickering = flickering.map(|&position| names[position].clone()).peekable();
            if flickering.peek().is_some() {
                found.entry(test).or_default().extend(flickering);
            }
        }
    }
    let listed = found.into_par_iter().map(|(test, mut endpoints)| {
        endpoints.sort();
        endpoints.dedup();
        FlickeringTest { test, endpoints }
    });
    listed.collect()
}

fn reaches(coverage: &Coverage) -> Vec<Reach<'_>> {
    let tests = (0..).take(coverage.tests.len());
    let mut reaches: Vec<_> =
        tests.map(|test| Reach { coverage, test, certain: Vec::new() }).collect();
    for (position, endpoint) in coverage.endpoints.iter().enumerate() {
        for &test in &endpoint.traffic.tests {
            reaches[test as usize].certain.push(position);
        }
    }
    reaches
}

fn doubts(parts: &[&Part]) -> Vec<Warning> {
    let modes: Vec<_> = parts.iter().map(|part| Mode::of(&part.coverage)).collect();
    let modes = Mode::first_difference(&modes).map(|modes| {
        let message = format!("the runs were counted in different modes: {modes}");
        Warning::new(Slug::DifferentModes, message, "report all with the same options")
            .with_bias(Bias::Either)
    });
    let biases = parts
        .iter()
        .filter_map(|part| Some((part.name.as_str(), Doubt::from(&part.coverage).bias?)));
    let (doubtful, biases): (Vec<_>, Vec<_>) = biases.unzip();
    let doubtful = biases.into_iter().reduce(Bias::combine).map(|bias| {
        let message = format!("these runs have warnings: {}", doubtful.join(", "));
        Warning::new(Slug::DoubtfulInput, message, "`spancov render FILE` shows them")
            .with_bias(bias)
    });
    modes.into_iter().chain(doubtful).collect()
}
