//! Infers the hits of a service with no agent from the requests that a gateway forwarded to it.

use model::{Reason, SpanKind};

use super::{served::Served, tree::Tree};
use crate::{record::Node, system::System};

/// What the spans under a gateway's request show of its way onwards.
#[derive(Clone, Copy, Default)]
struct Onwards {
    has_calls: bool,
    has_good_call: bool,
    /// A call that succeeded and has no span of the other side.
    unanswered_call: Option<usize>,
    /// Whether the request arrived where a span shows it already.
    is_shown: bool,
}

/// Adds a hit for each forwarded request that no other span shows. `serving` gives, for each span,
/// the request that its service was serving.
pub(super) fn infer<'t>(
    system: &System,
    tree: &'t Tree<'t>,
    serving: &[Option<usize>],
    requests: &mut Vec<Served<'t>>,
) {
    let target = |request: &Served<'_>| {
        let routed = request.span.facts.routed.filter(|_| request.endpoint == Err(Reason::Gateway));
        routed.filter(|&(service, _)| tree.recorded.lacks_agent[service])
    };
    if !requests.iter().any(|request| target(request).is_some()) {
        return;
    }
    let above = |position: usize| serving[tree.spans[position].anchor?];
    let mut onwards = vec![Onwards::default(); requests.len()];
    for (position, span) in tree.spans.iter().enumerate() {
        let is_call = span.kind == SpanKind::Client && span.facts.method.is_some();
        let Some(own) = above(position).filter(|_| is_call).map(|at| &mut onwards[at]) else {
            continue;
        };
        own.has_calls = true;
        own.has_good_call |= !span.ending.failed();
        if !span.answered && !span.ending.failed() {
            own.unanswered_call.get_or_insert(position);
        }
    }
    for inner in requests.iter() {
        let Some(at) = above(inner.position) else { continue };
        // A service that only seems silent may be the one that answered, under another name.
        onwards[at].is_shown |= target(&requests[at]).is_some_and(|(service, _)| {
            inner.node == Node::Listed(service)
                || inner.inferred
                || system.services[service].setup.traced
        });
    }
    for (at, onwards) in onwards.into_iter().enumerate() {
        let outer = &requests[at];
        let Some((service, endpoint)) = target(outer) else { continue };
        // After a failed call, the gateway's good answer is that of a fallback.
        if outer.ending.failed() || onwards.has_calls && !onwards.has_good_call || onwards.is_shown
        {
            continue;
        }
        let hit = Served {
            caller: Some(outer.node),
            inferred: true,
            ..Served::new(outer.span, outer.position, Node::Listed(service), Ok(endpoint))
        };
        // One span is one hit: the call's if there is one, else the gateway's own.
        match onwards.unanswered_call {
            Some(position) => {
                requests.push(Served { span: &tree.spans[position], position, ..hit });
            }
            None => requests[at] = Served { gateway_caller: outer.caller, ..hit },
        }
    }
}
