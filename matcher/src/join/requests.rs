//! The requests of one trace: candidates settled, nested server spans folded, callers found.

use model::{Method, Reason, SpanKind};

use super::tree::{Linked, Tree};
use crate::{
    System,
    books::Node,
    outcome::{Answer, Verdict},
    system::EndpointId,
};

/// One request, served by one service.
#[derive(Clone, Copy)]
pub(crate) struct Served<'t> {
    /// The span that says most about it.
    pub(super) span: &'t Linked<'t>,
    /// Where its outermost span is in the tree.
    pub(super) position: usize,
    pub(super) node: Node,
    pub(super) method: Option<Method>,
    pub(super) endpoint: Result<EndpointId, Reason>,
    pub(super) answer: Answer,
    pub(super) caller: Option<Node>,
    /// Where a gateway's span stands for the request that it forwarded, who called the gateway.
    pub(super) gateway_caller: Option<Node>,
    /// Whether it is known only from its caller's span.
    pub(super) inferred: bool,
    /// Whether its service passed it on as it came, as a proxy does.
    pub(super) forwarded: bool,
}

/// Sorted by position.
pub(super) fn served<'t>(system: &System, tree: &'t Tree<'t>) -> Vec<Served<'t>> {
    let handlers = handlers(tree);
    let mut requests: Vec<Served<'t>> = Vec::new();
    // For each span, the request that its service was serving.
    let mut serving: Vec<Option<usize>> = vec![None; tree.spans.len()];
    for &position in &tree.top_down {
        let span = &tree.spans[position];
        let upstream = span.anchor.and_then(|anchor| serving[anchor]);
        if span.outcome.kind != SpanKind::Server {
            serving[position] = upstream;
            requests.extend(inferred(tree, position));
            continue;
        }
        let named = handlers.binary_search_by_key(&position, |(server, _)| *server);
        let request = settle(system, tree, position, named.ok().map(|at| handlers[at].1));
        let directly_under = span.anchor.is_some_and(|anchor| {
            tree.spans[anchor].outcome.kind == SpanKind::Server
                && tree.spans[anchor].node == span.node
        });
        if let Some(outer) = upstream.map(|at| &mut requests[at]) {
            if directly_under && outer.is_same_as(&request) {
                outer.absorb(request);
                serving[position] = upstream;
                continue;
            }
            outer.forwarded |= outer.span.record.path == span.record.path;
        }
        serving[position] = Some(requests.len());
        requests.push(request);
    }
    super::gateway::infer(tree, &serving, &mut requests);
    requests.sort_unstable_by_key(|request| request.position);
    requests
}

/// Each server span that has a controller span under it, with the endpoints of that controller.
fn handlers<'t>(tree: &'t Tree<'t>) -> Vec<(usize, &'t [EndpointId])> {
    let named = tree.spans.iter().filter_map(|span| match &span.outcome.verdict {
        Verdict::Candidates(endpoints) if span.outcome.kind == SpanKind::Internal => {
            let server = span.anchor.filter(|&anchor| tree.spans[anchor].node == span.node)?;
            Some((server, span.record.start, &endpoints[..]))
        }
        _ => None,
    });
    // A controller may call another, so the first one is the handler.
    let mut named: Vec<_> = named.collect();
    named.sort_unstable();
    named.dedup_by_key(|(server, ..)| *server);
    named.into_iter().map(|(server, _, endpoints)| (server, endpoints)).collect()
}

fn settle<'t>(
    system: &System,
    tree: &'t Tree<'t>,
    position: usize,
    handled: Option<&[EndpointId]>,
) -> Served<'t> {
    let span = &tree.spans[position];
    let anchor = span.anchor.map(|anchor| &tree.spans[anchor]);
    let client = anchor.filter(|anchor| anchor.outcome.kind == SpanKind::Client);
    let method = span.outcome.method.or_else(|| client?.outcome.method);
    let choose = |mut candidates: Vec<EndpointId>| {
        let serves = |id: &EndpointId| {
            method.is_none_or(|method| system.endpoint(*id).method.rank_for(method).is_some())
        };
        candidates.retain(serves);
        if let Some(handled) = handled.filter(|ids| candidates.iter().any(|id| ids.contains(id))) {
            candidates.retain(|id| handled.contains(id));
        }
        // The candidates of a path differ in method or tie; those of a handler must not be ranked.
        let closeness = |id: &EndpointId| system.endpoint(*id).method.rank_for(method?);
        let closest = candidates.iter().map(closeness).min().flatten();
        candidates.retain(|id| closeness(id) == closest);
        match candidates[..] {
            [only] => Ok(only),
            [] if method == Some(Method::Options) => Err(Reason::Preflight),
            [] => Err(Reason::NoSuchEndpoint),
            _ => Err(Reason::AmbiguousEndpoint),
        }
    };
    let endpoint = match (&span.outcome.verdict, handled) {
        _ if matches!(span.node, Node::Stranger(_)) => Err(Reason::UnknownService),
        (Verdict::Endpoint(endpoint), _) => Ok(*endpoint),
        (Verdict::Candidates(candidates), _) => choose(candidates.to_vec()),
        (Verdict::Miss(Reason::NoSuchEndpoint), Some(handled)) => choose(handled.to_vec()),
        (Verdict::Miss(reason), _) => Err(*reason),
    };
    let named_caller = span.outcome.caller.map(|caller| tree.books.node(caller));
    Served {
        span,
        position,
        node: span.node,
        method,
        endpoint,
        answer: span.outcome.answer,
        caller: anchor.map(|anchor| anchor.node).or(named_caller),
        gateway_caller: None,
        inferred: false,
        forwarded: span.outcome.wildcard_route,
    }
}

/// The request that a client span shows of a service with no agent.
fn inferred<'t>(tree: &'t Tree<'t>, position: usize) -> Option<Served<'t>> {
    let span = &tree.spans[position];
    let callee = span.outcome.callee.filter(|_| !span.answered)?;
    let endpoint = match &span.outcome.verdict {
        Verdict::Endpoint(endpoint) => *endpoint,
        Verdict::Candidates(only) if only.len() == 1 => only[0],
        _ => return None,
    };
    Some(Served {
        span,
        position,
        node: Node::Declared(callee),
        method: span.outcome.method,
        endpoint: Ok(endpoint),
        answer: span.outcome.answer,
        caller: Some(span.node),
        gateway_caller: None,
        inferred: true,
        forwarded: false,
    })
}

impl Served<'_> {
    /// A server span right under another is the same request, seen by a sidecar, a second tracer or
    /// an error dispatch, unless it went to another path and ran another handler.
    fn is_same_as(&self, inner: &Self) -> bool {
        self.endpoint.is_err()
            || inner.endpoint.is_err()
            || self.endpoint == inner.endpoint
            || self.span.record.path == inner.span.record.path
    }

    /// The inner span knows the handler better, and the outer one what the caller was told.
    fn absorb(&mut self, inner: Self) {
        let doubt = |request: &Self| match request.endpoint {
            Ok(_) => 0,
            Err(Reason::TypeMismatch | Reason::AmbiguousEndpoint) => 1,
            Err(Reason::NoSuchEndpoint) => 2,
            Err(_) => 3,
        };
        if doubt(&inner) <= doubt(self) {
            (self.span, self.endpoint) = (inner.span, inner.endpoint);
            self.method = inner.method.or(self.method);
        }
        if self.answer.status.is_none() {
            self.answer = self.answer.max(inner.answer);
        }
    }
}
