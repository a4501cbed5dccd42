//! The traffic that a system has when no test runs: jobs, probes, consumers.

use std::collections::BTreeSet;

use model::{Method, SpanId, SpanKind};

use crate::{
    join::{Caused, Served},
    resolve::PathHash,
    system::{EndpointId, System},
};

/// The kinds of request that an idle system shows.
#[derive(Clone, Debug, Default)]
pub struct Baseline(pub(super) BTreeSet<RequestKind>);

/// What sets a request off. A job is thus told from a test that reaches the same endpoint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RequestKind {
    service: String,
    span: SpanKind,
    trigger: Trigger,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Trigger {
    /// The hash of a job's or a consumer's name.
    Operation(PathHash),
    /// The first endpoint reached, and whether the caller had a span that we lack.
    Endpoint(EndpointId, bool),
    /// The hash of a path that leads to no endpoint.
    Path(Option<Method>, PathHash),
}

impl Baseline {
    pub(super) fn holds(&self, system: &System, caused: &Caused<'_>) -> bool {
        !self.0.is_empty() && self.0.contains(&RequestKind::of(system, caused))
    }
}

impl RequestKind {
    pub(super) fn of(system: &System, &Caused { tree, request, served, .. }: &Caused<'_>) -> Self {
        let root = &tree.spans[request.root];
        // Through a gateway the first path varies with its ids, and the endpoint behind it does not.
        let first =
            served.iter().min_by_key(|served| (served.endpoint.is_err(), served.span.record.start));
        let trigger = match (root.kind, first) {
            (SpanKind::Server | SpanKind::Client, Some(first)) => match first.endpoint {
                Ok(endpoint) => Trigger::Endpoint(endpoint, root.record.parent != SpanId(0)),
                Err(_) => Trigger::Path(first.method, first.span.record.path),
            },
            (SpanKind::Consumer, Some(&Served { endpoint: Ok(endpoint), .. })) => {
                Trigger::Endpoint(endpoint, root.record.parent != SpanId(0))
            }
            _ => Trigger::Operation(root.record.path),
        };
        Self { service: tree.recorded.name(root.node, system).to_owned(), span: root.kind, trigger }
    }
}
