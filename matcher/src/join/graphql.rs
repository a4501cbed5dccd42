//! The GraphQL root fields that ran in one trace.

use model::Reason;

use super::{served::Served, tree::Tree};
use crate::{record::Protocol, system::System};

/// How far above a root field's span its operation's span is looked for.
const MOST_STEPS_TO_OPERATION: usize = 8;

/// The root fields that the span at `position` shows to have run, if any. `transport` is the HTTP
/// request that its service was serving, which only carried them and so needs no endpoint.
pub(super) fn root_fields<'t>(
    system: &System,
    tree: &'t Tree<'t>,
    position: usize,
    transport: Option<&mut Served<'t>>,
) -> Option<Served<'t>> {
    let span = &tree.spans[position];
    let mut served = match &span.facts.protocol {
        Protocol::GraphQlField => {
            let ancestors = std::iter::successors(span.parent, |&at| tree.spans[at].parent);
            let root = ancestors.take(MOST_STEPS_TO_OPERATION).find_map(|at| {
                match &tree.spans[at].facts.protocol {
                    Protocol::GraphQlOperation(operation) => Some(operation.root),
                    _ => None,
                }
            });
            let is_under_root = |field| root.is_none_or(|root| system.is_field_of(field, root));
            let served = Served::of_resolved(span, position, is_under_root);
            let endpoint = served.endpoint.and_then(|field| {
                is_under_root(field).then_some(field).ok_or(Reason::NoSuchEndpoint)
            });
            Some(Served { endpoint, graphql_root: root, ..served })
        }
        Protocol::GraphQlOperation(operation) => (!span.facts.is_redundant).then(|| {
            let mut served = Served::of_resolved(span, position, |_| true);
            if served.endpoint.is_ok() {
                served.dispatched_to.extend(operation.fields.iter().skip(1));
            }
            // The span's error does not say which of several fields failed.
            served.ending.marked &= operation.fields.len() == 1;
            served
        }),
        _ => return None,
    };
    if let Some(transport) = transport.filter(|transport| transport.node == span.node) {
        if transport.endpoint == Err(Reason::NoSuchEndpoint) {
            transport.endpoint = Err(Reason::Infrastructure);
        }
        if let Some(served) = &mut served {
            served.caller = transport.caller;
        }
    }
    served
}
