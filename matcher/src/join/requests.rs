//! The requests that the services of one trace served: endpoints settled, nested server spans
//! folded, callers found.

use model::{Method, Reason, SpanKind};

use super::{
    deliveries,
    entering::EnteringRequests,
    gateway, graphql,
    served::Served,
    tree::{Linked, Tree},
};
use crate::{
    record::{Node, Protocol},
    resolve::{ALL_HANDLERS, HIDDEN_METHODS, Resolution, method_rank},
    system::{EndpointId, System},
};

/// Sorted by their entering request, and then by position.
pub(crate) fn served<'t>(
    system: &System,
    tree: &'t Tree<'t>,
    entering: &EnteringRequests,
) -> Vec<Served<'t>> {
    let controllers = controller_spans(tree);
    let mut requests: Vec<Served<'t>> = Vec::with_capacity(tree.spans.len().min(8));
    // For each span, the request that its service was serving.
    let mut serving: Vec<Option<usize>> = vec![None; tree.spans.len()];
    for &position in &tree.top_down {
        let span = &tree.spans[position];
        let upstream = span.anchor.and_then(|anchor| serving[anchor]);
        if span.kind != SpanKind::Server {
            // What a listener does is no part of the request that sent its message.
            let upstream = upstream.filter(|_| span.facts.delivery().is_none());
            serving[position] = upstream;
            if let Some(request) =
                upstream.map(|at| &mut requests[at]).filter(|request| request.node == span.node)
            {
                request.shows_work |= span.facts.is_application_work;
                // SkyWalking has the status of a gRPC call only on a local span under it.
                if span.kind == SpanKind::Internal && request.span.facts.protocol == Protocol::Rpc {
                    request.ending.grpc = request.ending.grpc.or(span.ending.grpc);
                }
            }
            let fields =
                graphql::root_fields(system, tree, position, upstream.map(|at| &mut requests[at]));
            requests.extend(fields);
            requests.extend(inferred(tree, position));
            continue;
        }
        let first = controllers.partition_point(|&(server, _)| server < position);
        let own = controllers[first..].iter().take_while(|&&(server, _)| server == position);
        let request = settle(system, tree, position, own.map(|&(_, at)| &tree.spans[at]));
        let directly_under = span.anchor.is_some_and(|anchor| {
            tree.spans[anchor].kind == SpanKind::Server && tree.spans[anchor].node == span.node
        });
        if let Some(outer) = upstream.map(|at| &mut requests[at]) {
            if directly_under && outer.is_same_as(system, &request) {
                outer.absorb(system, request);
                serving[position] = upstream;
                continue;
            }
            outer.forwarded |= outer.span.record.path == span.record.path;
            outer.has_traced_forward |= directly_under;
        }
        serving[position] = Some(requests.len());
        requests.push(request);
    }
    gateway::infer(system, tree, &serving, &mut requests);
    deliveries::add(system, tree, &mut requests);
    requests.sort_unstable_by_key(|request| (entering.of_span[request.position], request.position));
    requests
}

/// The position of each span that names a handler, after that of the server span above it, in the
/// order in which they began. A controller that another one calls as a plain method is left out.
fn controller_spans(tree: &Tree<'_>) -> Vec<(usize, usize)> {
    let names_handler = |span: &Linked<'_>| {
        span.kind == SpanKind::Internal && !span.facts.named_handlers.is_empty()
    };
    if !tree.spans.iter().any(names_handler) {
        return Vec::new();
    }
    let mut within_controller = vec![false; tree.spans.len()];
    let mut found = Vec::new();
    for &position in &tree.top_down {
        let span = &tree.spans[position];
        let is_called = span.parent.is_some_and(|parent| within_controller[parent]);
        within_controller[position] =
            span.kind == SpanKind::Internal && (is_called || names_handler(span));
        let server = span.anchor.filter(|&anchor| tree.spans[anchor].node == span.node);
        found.extend(server.filter(|_| names_handler(span) && !is_called).map(|at| (at, position)));
    }
    found.sort_unstable_by_key(|&(server, at)| (server, tree.spans[at].record.start, at));
    found
}

/// The request of one server span. `controllers` are the spans under it that name a handler.
fn settle<'t>(
    system: &System,
    tree: &'t Tree<'t>,
    position: usize,
    controllers: impl Iterator<Item = &'t Linked<'t>>,
) -> Served<'t> {
    let span = &tree.spans[position];
    let anchor = span.anchor.map(|anchor| &tree.spans[anchor]);
    let named_caller = span.facts.caller.map(|caller| tree.recorded.node(caller));
    let caller = anchor.map(|anchor| anchor.node).or(named_caller);
    if span.facts.protocol == Protocol::Rpc {
        return Served {
            caller,
            only_proxied: span.facts.is_proxy,
            ..Served::of_resolved(span, position, |_| true)
        };
    }
    let client = anchor.filter(|anchor| anchor.kind == SpanKind::Client);
    let method = span.facts.method.or_else(|| client?.facts.method);
    let choose = |candidates: &[EndpointId]| choose(system, span.node, method, candidates);
    let endpoints_of = |span: &Linked<'_>| -> Vec<_> {
        span.facts.named_handlers.iter().map(|&(endpoint, _)| endpoint).collect()
    };
    let is_for_errors = |span: &&Linked<'_>| {
        span.facts.named_handlers.iter().all(|&(endpoint, _)| system.handles_errors(endpoint))
    };

    let own_name = Some(span).filter(|span| !span.facts.named_handlers.is_empty());
    let naming: Vec<_> = controllers.chain(own_name).collect();
    let first = naming.iter().copied().find(|span| !is_for_errors(span));
    let named = first.map(endpoints_of).unwrap_or_default();
    // The name on a server span may be a bare method's, which another class can have too.
    let has_controller_span = first.is_some_and(|first| first.kind == SpanKind::Internal);
    let overrules = |endpoint: EndpointId| {
        has_controller_span
            && !named.contains(&endpoint)
            && system.endpoint(endpoint).handler.is_some()
    };
    let endpoint = match &span.facts.resolved.resolution {
        _ if matches!(span.node, Node::Unlisted(_)) => match span.facts.resolved.resolution {
            Resolution::Miss(
                reason @ (Reason::Gateway | Reason::Infrastructure | Reason::Preflight),
            ) => Err(reason),
            _ => Err(Reason::UnknownService),
        },
        Resolution::Endpoint(endpoint) if overrules(*endpoint) => choose(&named).or(Ok(*endpoint)),
        Resolution::Endpoint(endpoint) => Ok(*endpoint),
        Resolution::Candidates(all) => {
            let shared: Vec<_> = all.iter().copied().filter(|id| named.contains(id)).collect();
            choose(if shared.is_empty() { all } else { &shared })
        }
        Resolution::Miss(Reason::NoSuchEndpoint) if has_controller_span => choose(&named),
        Resolution::Miss(reason) => Err(*reason),
    };

    let by_name = first.and_then(|span| {
        let own = span.facts.named_handlers.iter().find(|&&(named, _)| Ok(named) == endpoint);
        own.map(|&(_, handlers)| handlers)
    });
    let is_as_resolved = endpoint.ok() == span.facts.resolved.only_endpoint();
    let by_conditions = if is_as_resolved { span.facts.resolved.handlers } else { ALL_HANDLERS };
    let both = by_name.map_or(by_conditions, |by_name| by_name & by_conditions);
    let others =
        naming.iter().filter(|other| other.kind == SpanKind::Internal || is_for_errors(other));
    let others = others.filter_map(|other| choose(&endpoints_of(other)).ok());
    let mut dispatched_to: Vec<_> = others.chain(span.facts.resolved.error_handler).collect();
    dispatched_to.retain(|&other| Ok(other) != endpoint);
    Served {
        method,
        handlers: if both == 0 { by_name.unwrap_or(0) } else { both },
        dispatched_to,
        caller,
        forwarded: span.facts.wildcard_route,
        handler_is_named: by_name.is_some(),
        binding_failed: span.facts.binding_failed
            || first.is_some_and(|first| first.facts.binding_failed),
        only_proxied: span.facts.is_proxy,
        ..Served::new(span, position, span.node, endpoint)
    }
}

/// The one of `candidates` that takes `method` most closely.
fn choose(
    system: &System,
    node: Node,
    method: Option<Method>,
    candidates: &[EndpointId],
) -> Result<EndpointId, Reason> {
    let Node::Listed(service) = node else { return Err(Reason::UnknownService) };
    let service = &system.services[service].service;
    let may_hide_method = method == Some(Method::Post) && service.method_parameter.is_some();
    let closeness = |id: &EndpointId| {
        let own = system.route(*id).method;
        let hidden = (may_hide_method && HIDDEN_METHODS.contains(&own)).then_some(u8::MAX);
        method.map_or(Some(0), |method| method_rank(&service.http, own, method).or(hidden))
    };
    let closest = candidates.iter().filter_map(closeness).min();
    let mut best = candidates.iter().filter(|id| closest.is_some() && closeness(id) == closest);
    match (best.next(), best.next()) {
        (Some(only), None) => Ok(*only),
        (None, _) if method == Some(Method::Options) => Err(Reason::Preflight),
        (None, _) => Err(Reason::NoSuchEndpoint),
        (Some(_), Some(_)) => Err(Reason::AmbiguousEndpoint),
    }
}

/// The request that a client span shows of a service with no agent.
fn inferred<'t>(tree: &'t Tree<'t>, position: usize) -> Option<Served<'t>> {
    let span = &tree.spans[position];
    let callee = span.facts.callee.filter(|&callee| tree.recorded.lacks_agent[callee])?;
    let endpoint = span.facts.resolved.only_endpoint()?;
    (!span.answered && !span.ending.failed()).then(|| Served {
        handlers: span.facts.resolved.handlers,
        caller: Some(span.node),
        inferred: true,
        ..Served::new(span, position, Node::Listed(callee), Ok(endpoint))
    })
}
