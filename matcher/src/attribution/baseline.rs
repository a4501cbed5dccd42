//! The traffic that a system has when no test runs: jobs, probes, consumers.

use std::collections::BTreeSet;

use model::{Method, SpanId, SpanKind};

use super::Scope;
use crate::{
    join::{self, EnteringRequest, Served, Tree},
    record::{Ledger, RecordedSpans},
    resolve::PathHash,
    system::{EndpointId, System},
};

/// The kinds of request that an idle system shows.
#[derive(Clone, Debug, Default)]
pub struct Baseline(BTreeSet<Kind>);

/// What sets a request off. A job is thus told from a test that reaches the same endpoint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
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
    /// Adds the untagged requests in the ledgers that lie within the scope's range and filter, and
    /// gives how many there were.
    pub fn learn(&mut self, system: &System, ledgers: Vec<Ledger<'_>>, scope: &Scope<'_>) -> usize {
        let (recorded, traces) = RecordedSpans::gather(system, ledgers);
        let start = || (BTreeSet::new(), 0);
        let shares =
            join::each_trace(&recorded, &traces, start, |(kinds, seen), tree, entering| {
                let served = join::served(system, tree, entering);
                for (request, served) in entering.with_served(&served) {
                    let marks = &request.marks;
                    if scope.admits(marks).is_ok() && marks.tag.is_none() && marks.run.is_none() {
                        kinds.insert(Kind::of(system, tree, request, served));
                        *seen += 1;
                    }
                }
            });
        let mut total = 0;
        for (kinds, seen) in shares {
            self.0.extend(kinds);
            total += seen;
        }
        total
    }

    /// `served` are the requests that `request` caused.
    pub(crate) fn holds(
        &self,
        system: &System,
        tree: &Tree<'_>,
        request: &EnteringRequest,
        served: &[Served<'_>],
    ) -> bool {
        !self.0.is_empty() && self.0.contains(&Kind::of(system, tree, request, served))
    }
}

impl Kind {
    fn of(
        system: &System,
        tree: &Tree<'_>,
        request: &EnteringRequest,
        served: &[Served<'_>],
    ) -> Self {
        let root = &tree.spans[request.root];
        // Through a gateway the first path varies with its ids, and the endpoint behind it does not.
        let first = served.iter().min_by_key(|it| (it.endpoint.is_err(), it.span.record.start));
        let trigger = match (root.kind, first) {
            (SpanKind::Server | SpanKind::Client, Some(first)) => match first.endpoint {
                Ok(endpoint) => Trigger::Endpoint(endpoint, root.record.parent != SpanId(0)),
                Err(_) => Trigger::Path(first.method, first.span.record.path),
            },
            _ => Trigger::Operation(root.record.path),
        };
        Self { service: tree.recorded.name(root.node, system).to_owned(), span: root.kind, trigger }
    }
}
