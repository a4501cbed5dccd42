//! What stays in doubt when requests come from access logs.

use model::{Bias, Reason, Slug, UNNAMED_GATEWAY, Warning, counted, some_of};

use super::Evidence;
use crate::{record::Node, system::table_header};

pub(super) fn advise(evidence: &Evidence<'_>) -> impl Iterator<Item = Warning> {
    let warnings = [
        only_untagged(evidence),
        known_from_other_logs(evidence),
        matched_without_routes(evidence),
        also_traced(evidence),
    ];
    warnings.into_iter().flatten()
}

/// In a trace, a call between services inherits its test. In a log it looks like a stranger's.
fn only_untagged(evidence: &Evidence<'_>) -> Option<Warning> {
    let Evidence { system, recorded, counts, scope, .. } = evidence;
    let services = system.services.iter().enumerate();
    let logged = services.filter(|&(id, _)| recorded.is_logged(Node::Listed(id)));
    let missed = logged.flat_map(|(_, service)| service.endpoints.clone()).filter(|&id| {
        let counts = &counts.endpoints[id];
        counts.traffic.hits == 0
            && counts.set_aside.contains_key(&Reason::Untagged)
            && system.exclusions[id].is_none()
    });
    let names: Vec<_> = missed.map(|id| system.endpoint(id).to_string()).collect();
    let message = format!(
        "only logged requests without a test's id reached {}: {}. The calls that a test causes \
         between services have no id in a log, so the figure may be too low",
        counted(names.len(), "endpoint"),
        some_of(&names)
    );
    let help = "if nobody else used the system meanwhile, count them with --count-untagged; \
                --tagged-only leaves them out without this warning";
    let is_in_doubt = !names.is_empty() && !scope.tagged_only;
    is_in_doubt.then(|| Warning::new(Slug::UntaggedLogLines, message, help).with_bias(Bias::Low))
}

/// Stands in for a warning about each silent service, which a team without tracing has many of.
fn known_from_other_logs(evidence: &Evidence<'_>) -> Option<Warning> {
    let Evidence { system, recorded, counts, services, .. } = evidence;
    let is_silent = |&id: &usize| {
        services[id].spans == 0
            && system.services[id].setup.traced
            && counts.unanswered[id].iter().any(|&caller| recorded.is_logged(caller))
    };
    let names: Vec<_> =
        (0..services.len()).filter(is_silent).map(|id| &services[id].service.name).collect();
    let help = format!(
        "give each service's own log as --traces SERVICE=PATH, or say in spancov.toml that it has \
         none:\n{}\ntraced = false",
        table_header(names.first()?)
    );
    let message = format!(
        "only the logs of their callers show requests to {}. Failed requests and calls from other \
         services cannot be seen, so the figure may be too low",
        some_of(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
    );
    Some(Warning::new(Slug::GatewayLogOnly, message, help).with_bias(Bias::Low))
}

/// Without routes, a gateway's path may be a page of the front end that only looks like an
/// endpoint's, or lose a prefix on its way to the service.
fn matched_without_routes(evidence: &Evidence<'_>) -> Option<Warning> {
    let sources = &evidence.recorded.sources;
    let source = sources.iter().position(|source| source.name == UNNAMED_GATEWAY)?;
    let has_hits = evidence.counts.graph.calls_out(Node::Unlisted(source));
    let is_guess = has_hits && evidence.system.gateways().next().is_none();
    let message = "a log names no service and the sources declare no gateway, so its requests were \
                   matched by their paths alone. The figure is wrong if its server rewrites paths or \
                   answers some itself";
    let help = "give the log of a service as --traces SERVICE=PATH; if it is of a proxy that passes \
                all paths on as they are, accept this with --allow unknown-gateway-routes";
    is_guess
        .then(|| Warning::new(Slug::UnknownGatewayRoutes, message, help).with_bias(Bias::Either))
}

/// Nothing ties a line of a log to the span of the same request.
fn also_traced(evidence: &Evidence<'_>) -> Option<Warning> {
    let Evidence { system, recorded, .. } = evidence;
    let traced = recorded.facts.iter().filter(|facts| facts.logged.is_none());
    let both =
        traced.map(|facts| recorded.node(facts.source)).filter(|&node| recorded.is_logged(node));
    let name = both.map(|node| recorded.name(node, system)).min()?;
    let message = format!(
        "`{name}` has both an access log and spans, so its requests are counted twice, and one that \
         its span shows to be turned away or somebody else's may count by its line"
    );
    let help = "give either its log or its traces";
    Some(Warning::new(Slug::LoggedAndTraced, message, help).with_bias(Bias::High))
}
