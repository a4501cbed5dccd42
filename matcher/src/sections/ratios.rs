//! The figures that follow from the hits of each endpoint.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Attribution, Coverage, EndpointCoverage, Flag, Percent, Ratio, Spread, Statistics,
    SuiteCoverage, TestStatus,
};

/// Works out every ratio, flag and statistic anew from the endpoints' traffic.
pub(super) fn derive(coverage: &mut Coverage) {
    let total = coverage.endpoints.len() as u64;
    for test in &mut coverage.tests {
        (test.ratio, test.ambiguous) = (Ratio { covered: 0, total }, 0);
    }
    let mut by_service = BTreeMap::<String, Ratio>::new();
    for endpoint in &mut coverage.endpoints {
        let traffic = &endpoint.traffic;
        endpoint.covered = coverage.count.covers(traffic);
        if traffic.tests.iter().any(|&test| endpoint.ambiguous_tests.contains(test)) {
            let uncertain = endpoint
                .ambiguous_tests
                .iter()
                .filter(|test| traffic.tests.binary_search(test).is_err());
            endpoint.ambiguous_tests = uncertain.collect();
        }
        endpoint.flag = flag(endpoint);
        for &test in &endpoint.traffic.tests {
            coverage.tests[test as usize].ratio.covered += 1;
        }
        for test in endpoint.ambiguous_tests.iter() {
            coverage.tests[test as usize].ambiguous += 1;
        }
        let service = by_service.entry(endpoint.endpoint.service.clone()).or_default();
        service.covered += u64::from(endpoint.covered);
        service.total += 1;
    }
    for service in &mut coverage.services {
        service.ratio = by_service.get(&service.service.name).copied().unwrap_or_default();
    }
    coverage.suite = Ratio::count(coverage.endpoints.iter().map(|endpoint| endpoint.covered));
    let tagged = Ratio::count(coverage.endpoints.iter().map(|endpoint| endpoint.tagged));
    coverage.tagged = Some(tagged).filter(|tagged| tagged.covered > 0);
    coverage.suites = suites(coverage);
    let measured = coverage
        .tests
        .iter()
        .filter(|test| test.status != TestStatus::Skipped && test.attribution != Attribution::None);
    coverage.statistics = Statistics {
        services: spread(coverage.services.iter().map(|service| service.ratio)),
        tests: spread(measured.map(|test| test.ratio)),
    };
}

fn suites(coverage: &Coverage) -> Vec<SuiteCoverage> {
    let labels: BTreeSet<_> = coverage.runs.iter().filter_map(|run| run.suite.as_ref()).collect();
    let endpoints = || coverage.endpoints.iter().map(|endpoint| &endpoint.suites);
    let suite = |label: &String| SuiteCoverage {
        label: label.clone(),
        ratio: Ratio::count(endpoints().map(|suites| suites.contains(label))),
        only: Ratio::count(
            endpoints().map(|suites| matches!(&suites[..], [only] if only == label)),
        )
        .covered,
    };
    labels.into_iter().map(suite).collect()
}

fn flag(endpoint: &EndpointCoverage) -> Option<Flag> {
    let hits = endpoint.traffic.hits;
    if hits == 0 {
        return endpoint.turned_away.as_ref().map(|_| Flag::TurnedAway);
    }
    let denials = ["401", "403", "UNAUTHENTICATED", "PERMISSION_DENIED"];
    let denied: u64 = denials.iter().filter_map(|&code| endpoint.statuses.get(code)).sum();
    let flag = if denied == hits { Flag::DeniedOnly } else { Flag::ErrorOnly };
    (endpoint.traffic.errors == hits).then_some(flag)
}

fn spread(ratios: impl Iterator<Item = Ratio>) -> Option<Spread> {
    let mut ratios: Vec<_> = ratios.filter(|ratio| ratio.total > 0).collect();
    ratios.sort_by(|a, b| a.compare(*b));
    let mean = |some: &[Ratio]| {
        let sum: f64 = some.iter().filter_map(|ratio| ratio.percent()).map(Percent::value).sum();
        Percent::try_from(sum / some.len() as f64).ok()
    };
    // `max_by_key` takes the last of equals, so going backwards gives the lowest mode.
    let commonest = ratios.chunk_by(|a, b| a.compare(*b).is_eq()).rev().max_by_key(|run| run.len());
    Some(Spread {
        min: ratios.first()?.percent()?,
        mean: mean(&ratios)?,
        median: mean(&ratios[(ratios.len() - 1) / 2..=ratios.len() / 2])?,
        max: ratios.last()?.percent()?,
        mode: commonest?[0].percent()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(ratios: &[(u64, u64)]) -> Option<String> {
        let spread = spread(ratios.iter().map(|&(covered, total)| Ratio { covered, total }))?;
        let Spread { min, mean, median, max, mode } = spread;
        Some(format!("{min} {mean} {median} {max} {mode}"))
    }

    #[test]
    fn equal_ratios_of_different_sizes_share_the_mode() {
        let spread = shown(&[(1, 1), (1, 4), (0, 0), (2, 4), (1, 2)]);
        assert_eq!(spread.unwrap(), "25.0% 56.2% 50.0% 100.0% 50.0%");
    }

    #[test]
    fn the_lowest_of_several_modes_is_given() {
        assert_eq!(shown(&[(3, 6), (2, 6)]).unwrap(), "33.3% 41.7% 41.7% 50.0% 33.3%");
    }

    #[test]
    fn services_without_endpoints_have_no_statistics() {
        assert_eq!(shown(&[(0, 0)]), None);
    }
}
