//! Infers the hits of a service with no agent from the requests that a gateway forwarded to it.

use model::{Reason, SpanKind};

use super::{requests::Served, tree::Tree};
use crate::books::Node;

/// Adds a hit for each forwarded request that no other span shows. `serving` gives, for each span,
/// the request that its service was serving.
pub(super) fn infer<'t>(
    tree: &'t Tree<'t>,
    serving: &[Option<usize>],
    requests: &mut Vec<Served<'t>>,
) {
    for at in 0..requests.len() {
        let outer = requests[at];
        let Some((service, endpoint)) = outer.span.outcome.routed else { continue };
        let node = Node::Declared(service);
        let is_under = |position: usize| {
            tree.spans[position].anchor.is_some_and(|anchor| serving[anchor] == Some(at))
        };
        let calls = (0..tree.spans.len()).filter(|&position| {
            let outcome = tree.spans[position].outcome;
            outcome.kind == SpanKind::Client && outcome.method.is_some() && is_under(position)
        });
        let calls: Vec<_> = calls.map(|position| (position, &tree.spans[position])).collect();
        // After a failed call, the gateway's good answer is that of a fallback.
        let has_failed = !calls.is_empty() && calls.iter().all(|c| c.1.outcome.answer.failed());
        let is_shown = requests.iter().any(|one| one.node == node && is_under(one.position));
        if outer.endpoint != Err(Reason::Gateway) || outer.answer.failed() || has_failed || is_shown
        {
            continue;
        }
        let caller = Some(outer.node);
        let hit = Served { node, endpoint: Ok(endpoint), caller, inferred: true, ..outer };
        // One span is one hit: the call's if there is one, else the gateway's own.
        match calls.iter().find(|(_, span)| !span.answered && !span.outcome.answer.failed()) {
            Some(&(position, span)) => requests.push(Served { span, position, ..hit }),
            None => requests[at] = Served { gateway_caller: outer.caller, ..hit },
        }
    }
}
