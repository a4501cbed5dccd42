//! The measures below "called once", worked out from the traffic of endpoints and edges.

use std::collections::BTreeSet;

use model::{Coverage, Depth, EndpointCoverage, ParameterLocation, Ratio, Seen, Tally};

pub(crate) fn derive(coverage: &mut Coverage) {
    for endpoint in &mut coverage.endpoints {
        responses(endpoint, &coverage.ignored_statuses);
        parameters(endpoint);
    }
    for edge in &mut coverage.edges {
        edge.failure_seen =
            Seen::from_evidence(edge.traffic.errors > 0, edge.traffic.without_status > 0);
    }

    let endpoints = || coverage.endpoints.iter();
    let serving = coverage.services.iter().filter(|service| service.ratio.total > 0);
    coverage.depth = Depth {
        services: Ratio::count(serving.map(|service| service.ratio.covered > 0)),
        handlers: handlers(coverage),
        statuses: Tally::of(
            endpoints().flat_map(|result| result.declared_statuses.values().copied()),
        ),
        parameters: Tally::of(
            endpoints().flat_map(|result| result.query_parameters.values().copied()),
        ),
        failures: Tally::of(coverage.edges.iter().map(|edge| edge.failure_seen)),
        ..Depth::default()
    };
}

/// An endpoint with one handler, or with none that is known, counts as one that ran if it is covered.
fn handlers(coverage: &Coverage) -> Ratio {
    Ratio::count(coverage.endpoints.iter().flat_map(|endpoint| {
        let shared = endpoint.handlers_ran.iter().map(|ran| *ran == Seen::Yes);
        shared.chain(endpoint.handlers_ran.is_empty().then_some(endpoint.covered))
    }))
}

/// A request that was turned away covers nothing, but a test that saw its 401 has seen that status.
fn responses(result: &mut EndpointCoverage, ignored: &[u16]) {
    let turned_away = result.turned_away.iter().flat_map(|requests| requests.statuses.keys());
    let seen: BTreeSet<_> = result.statuses.keys().chain(turned_away).collect();
    let classes =
        seen.iter().filter_map(|status| Some(format!("{}xx", status.parse::<u16>().ok()? / 100)));
    result.status_classes = classes.collect::<BTreeSet<_>>().into_iter().collect();
    let lacks_evidence = result.traffic.hits > result.statuses.values().sum();
    let declared = result.endpoint.handlers.iter().flat_map(|handler| &handler.statuses);
    result.declared_statuses = declared
        .filter(|status| !ignored.contains(status))
        .map(|status| {
            (
                status.to_string(),
                Seen::from_evidence(seen.contains(&status.to_string()), lacks_evidence),
            )
        })
        .collect();
}

fn parameters(result: &mut EndpointCoverage) {
    // Spring also binds a query parameter from a form's body, which no span records.
    let parameters = || result.endpoint.handlers.iter().flat_map(|handler| &handler.parameters);
    let may_be_form = !matches!(result.endpoint.address.method(), "GET" | "HEAD")
        && parameters().all(|parameter| parameter.location != ParameterLocation::Body);
    let lacks_evidence = result.hits_without_query > 0 || may_be_form && result.traffic.hits > 0;
    let used = std::mem::take(&mut result.query_parameters);
    for name in result.endpoint.query_parameters() {
        result.query_parameters.insert(
            name.into(),
            Seen::from_evidence(used.get(name) == Some(&Seen::Yes), lacks_evidence),
        );
    }
}
