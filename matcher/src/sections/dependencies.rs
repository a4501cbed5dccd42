//! Sets what the sources declare beside what the traces show.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Call, Coverage, Dependencies, Dependency, Edge, EndpointCoverage, Gateway, Kind, Ratio,
    Signature, Tracing, Traffic,
};

/// Works out the declared edges, dependency coverage and the candidates for removal anew.
pub(crate) fn derive(coverage: &mut Coverage) {
    let gateways = gateways(coverage);
    declare_edges(coverage, &gateways);
    coverage.dependencies = dependencies(coverage);
    coverage.removal_candidates = removal_candidates(coverage, &gateways);
}

fn gateways(coverage: &Coverage) -> Vec<(String, Gateway)> {
    let services = || coverage.services.iter().map(|result| &result.service);
    let names: Vec<_> = services().map(|service| service.name.as_str()).collect();
    let routing = services().filter(|service| !service.routes.is_empty());
    routing.map(|service| (service.name.clone(), Gateway::new(service, &names))).collect()
}

fn declare_edges(coverage: &mut Coverage, gateways: &[(String, Gateway)]) {
    let calls =
        coverage.calls.iter().map(|call| (&*call.from, &**first_stop(call), call.address.kind()));
    // Discovery also routes to registries and the like, which would only clutter the graph.
    let serving: BTreeSet<_> =
        coverage.endpoints.iter().map(|result| &*result.endpoint.service).collect();
    let routes = gateways.iter().flat_map(|(name, gateway)| {
        gateway
            .targets()
            .filter(|to| serving.contains(to))
            .map(move |to| (name.as_str(), to, Kind::Http))
    });
    let mut declared = BTreeMap::<_, BTreeSet<_>>::new();
    for (from, to, kind) in calls.chain(routes).filter(|(from, to, _)| from != to) {
        // A GraphQL field is asked for by an HTTP request.
        let kind = if kind == Kind::GraphQl { Kind::Http } else { kind };
        declared.entry((from.to_owned(), to.to_owned())).or_default().insert(kind);
    }

    // There may be hundreds of thousands of edges, so they are changed where they lie.
    let edges = &mut coverage.edges;
    edges.retain(|edge| edge.traffic.hits > 0);
    for edge in edges.iter_mut() {
        let kinds = declared.remove(&(edge.from.clone(), edge.to.clone()));
        edge.declared = kinds.is_some();
        if let Some(mut kinds) = kinds {
            kinds.extend(&edge.kinds);
            edge.kinds = kinds.into_iter().collect();
        }
    }
    edges.extend(declared.into_iter().map(|((from, to), kinds)| Edge {
        from,
        to,
        declared: true,
        kinds: kinds.into_iter().collect(),
        ..Edge::default()
    }));
    edges.sort_unstable_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
}

fn first_stop(call: &Call) -> &String {
    call.via.as_ref().unwrap_or(&call.to)
}

fn dependencies(coverage: &Coverage) -> Dependencies {
    // What a service without an agent sends cannot be seen, so it would read as never exercised.
    let unseen: BTreeSet<_> = (coverage.services.iter())
        .filter(|result| matches!(result.tracing, Tracing::NotDeployed | Tracing::Inferred))
        .map(|result| &result.service.name)
        .collect();
    let endpoints: BTreeMap<_, _> =
        coverage.endpoints.iter().map(|result| (result.endpoint.sort_key(), result)).collect();
    let mut pairs = BTreeMap::<_, Dependency>::new();
    for call in coverage.calls.iter().filter(|call| !unseen.contains(&call.from)) {
        let key = call.target();
        let Some(target) = endpoints.get(&key) else { continue };
        let traffic = observed(coverage, call, target);
        if pairs.get(&(&call.from, key)).is_none_or(|known| !known.covered) {
            let Call { from, to, address, .. } = call.clone();
            let covered = coverage.count.covers(&traffic);
            let pair = Dependency { from, to, address, covered, traffic };
            pairs.insert((&call.from, key), pair);
        }
    }
    let ratio = Ratio::count(pairs.values().map(|pair| pair.covered));
    Dependencies { ratio, pairs: pairs.into_values().collect() }
}

/// Behind a gateway the caller is hidden, so there a test must have made both hops.
fn observed(coverage: &Coverage, call: &Call, target: &EndpointCoverage) -> Traffic {
    let through = |gateway: &String| {
        let position = coverage
            .edges
            .binary_search_by_key(&(&call.from, gateway), |edge| (&edge.from, &edge.to));
        let first = &coverage.edges[position.ok()?];
        let mut second = target.callers.get(gateway)?.clone();
        second.tests.retain(|test| first.traffic.tests.binary_search(test).is_ok());
        second.hits = second.hits.min(first.traffic.hits);
        second.errors = second.errors.min(first.traffic.errors);
        (!second.tests.is_empty()).then_some(second)
    };
    let direct = target.callers.get(&call.from).cloned();
    direct.or_else(|| through(call.via.as_ref()?)).unwrap_or_default()
}

fn removal_candidates(coverage: &Coverage, gateways: &[(String, Gateway)]) -> Vec<Signature> {
    if coverage.calls.is_empty() && gateways.is_empty() {
        return Vec::new();
    }
    let called: BTreeSet<_> = coverage.calls.iter().map(Call::target).collect();
    let services: BTreeMap<_, _> =
        coverage.services.iter().map(|result| (&result.service.name, &result.service)).collect();
    let is_reached = |result: &&EndpointCoverage| {
        let endpoint = &result.endpoint;
        let service = services.get(&endpoint.service);
        let base_path = service.map_or("", |service| &service.base_path);
        result.traffic.hits + result.outside_tests + result.reference_hits > 0
            || !result.set_aside.is_empty()
            || result.turned_away.is_some()
            || result.untraceable
            || called.contains(&endpoint.sort_key())
            // A gateway's own endpoints face its clients, like its routes.
            || service.is_some_and(|service| service.gateway)
            || gateways.iter().any(|(_, gateway)| gateway.reaches(endpoint, base_path))
    };
    let unreached = coverage.endpoints.iter().filter(|result| !is_reached(result));
    unreached.map(|result| Signature::from(&result.endpoint)).collect()
}
