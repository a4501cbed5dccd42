//! The messages that the listeners of one trace got.

use model::SpanKind;

use super::{
    served::Served,
    tree::{Linked, Tree},
};
use crate::system::System;

/// Adds a request for each span of a listener, less those that are a second view of a message.
pub(super) fn add<'t>(system: &System, tree: &'t Tree<'t>, requests: &mut Vec<Served<'t>>) {
    let spans = &tree.spans;
    let mut positions: Vec<_> =
        (0..spans.len()).filter(|&at| spans[at].facts.messages() > 0).collect();
    if positions.is_empty() {
        return;
    }
    let mut is_counted: Vec<_> =
        spans.iter().map(|span| span.facts.messages() > 0 && !span.facts.is_redundant).collect();

    // A span right under another of the same listener is one message of that batch, or else the
    // same message as a second tracer saw it.
    let mut repeats = Vec::new();
    for &inner in positions.iter().filter(|&&at| is_counted[at]) {
        let outer = spans[inner]
            .anchor
            .filter(|&outer| is_counted[outer] && is_same_listener(&spans[outer], &spans[inner]));
        repeats.extend(outer.map(|outer| {
            let is_part = spans[inner].facts.has_links
                || spans[inner].facts.tracer == spans[outer].facts.tracer;
            if is_part { outer } else { inner }
        }));
    }
    for position in repeats {
        is_counted[position] = false;
    }

    // Two tracers can also put their spans side by side, under the producer's.
    let origin = |&at: &usize| (spans[at].record.parent, spans[at].node);
    positions.sort_unstable_by_key(|at| {
        (
            origin(at),
            !is_counted[*at],
            &spans[*at].facts.resolved.resolution,
            spans[*at].facts.tracer,
            *at,
        )
    });
    for siblings in positions.chunk_by(|a, b| origin(a) == origin(b)) {
        let has_parent = spans[siblings[0]].record.parent.0 != 0;
        let mut first: Option<&Linked<'_>> = None;
        let counted = siblings.iter().filter(|&&at| is_counted[at]).copied().filter(|&at| {
            let same = first.filter(|first| has_parent && is_same_listener(first, &spans[at]));
            first = same.or(Some(&spans[at]));
            same.is_none_or(|first| first.facts.tracer == spans[at].facts.tracer)
        });
        let start = requests.len();
        requests.extend(counted.map(|position| delivery(system, tree, position)));
        // Only the framework's span sees a listener throw, and it may be the one that is not counted.
        if let [only] = &mut requests[start..]
            && has_parent
        {
            only.ending.marked |= siblings.iter().any(|&at| spans[at].ending.marked);
        }
    }
}

fn is_same_listener(a: &Linked<'_>, b: &Linked<'_>) -> bool {
    let group = |span: &Linked<'_>| span.facts.delivery()?.group;
    a.node == b.node
        && (&a.facts.resolved.resolution, &a.facts.unlisted)
            == (&b.facts.resolved.resolution, &b.facts.unlisted)
        && group(a).zip(group(b)).is_none_or(|(a, b)| a == b)
}

fn delivery<'t>(system: &System, tree: &'t Tree<'t>, position: usize) -> Served<'t> {
    let span = &tree.spans[position];
    let served = Served::of_resolved(span, position, |_| true);
    let sender = span.anchor.map(|anchor| &tree.spans[anchor]);
    match sender.filter(|sender| sender.node != span.node || sender.kind == SpanKind::Producer) {
        Some(sender) => served.sent_by(system, tree.recorded, sender.facts),
        None => {
            Served { caller: span.facts.caller.map(|caller| tree.recorded.node(caller)), ..served }
        }
    }
}
