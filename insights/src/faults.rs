//! The calls between services that no test has seen fail.

use std::collections::{BTreeMap, BTreeSet};

use model::{Answer, Coverage, Faults, Ratio, SCHEMA, Slug, UnfailedCall, Warning, counted};

/// Lists them, traced or only declared. A gateway's forwarding counts only `with_gateways`.
pub fn unfailed_calls(coverage: &Coverage, with_gateways: bool) -> Faults {
    let declared = coverage.dependencies.pairs.iter();
    let declared = declared.map(|pair| ((&*pair.from, &*pair.to, &pair.address), &pair.traffic));
    let traced = coverage.endpoints.iter().flat_map(|result| {
        let (to, address) = result.endpoint.sort_key();
        result.callers.iter().map(move |(from, traffic)| ((&**from, to, address), traffic))
    });
    let mut all: BTreeMap<_, _> = declared.chain(traced).collect();

    let mut notices = Vec::new();
    let gateways =
        coverage.services.iter().filter(|result| result.service.gateway && !with_gateways);
    let (gateways, before): (BTreeSet<_>, _) =
        (gateways.map(|result| &*result.service.name).collect(), all.len());
    all.retain(|(from, ..), _| !gateways.contains(from));
    if all.len() < before {
        let message =
            format!("the list leaves out {} from a gateway", counted(before - all.len(), "call"));
        notices.push(Warning::new(Slug::GatewayCalls, message, "--with-gateways takes them in"));
    }

    let unfailed = all.iter().filter(|(_, traffic)| traffic.errors == 0);
    let calls = unfailed.map(|(&(from, to, address), traffic)| {
        // A test that failed can notice nothing, so it comes last, however quick.
        let tests = coverage.quickest_first(&traffic.tests);
        let test = tests.first().map(|&test| &coverage.tests[test as usize]);
        UnfailedCall {
            from: from.to_owned(),
            to: to.to_owned(),
            address: address.clone(),
            hits: traffic.hits,
            test: test.map(|test| test.id.clone()),
            duration_ms: test.and_then(|test| test.duration_ms),
            trials: Vec::new(),
        }
    });
    Faults {
        schema: SCHEMA,
        seen_failing: Ratio::count(all.values().map(|traffic| traffic.errors > 0)),
        calls: calls.collect(),
        lines: Vec::new(),
        warnings: coverage.warnings.clone(),
        notices,
    }
}

/// Each status that each endpoint answered with.
pub fn answers(coverage: &Coverage) -> BTreeSet<Answer> {
    let each = coverage.endpoints.iter().flat_map(|result| {
        let answer = |status: &String| Answer {
            endpoint: (&result.endpoint).into(),
            status: status.clone(),
        };
        result.statuses.keys().map(answer)
    });
    each.collect()
}
