//! The traffic that a system has when no test runs: scheduled jobs, probes, consumers.

use std::collections::BTreeSet;

use model::{Method, SpanId, SpanKind};

use super::{requests, requests::Served, tree::Tree};
use crate::{
    Ledger, Scope, System,
    books::Books,
    system::EndpointId,
    traces::{Marks, Traces},
};

/// The kinds of trace that an idle system shows.
#[derive(Clone, Debug, Default)]
pub struct Baseline(BTreeSet<Kind>);

/// What sets a trace off. A job is thus told from a test that reaches the same endpoint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    service: String,
    span: SpanKind,
    trigger: Trigger,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Trigger {
    /// The hash of a job's or a consumer's name.
    Operation(u64),
    /// The first endpoint reached, and whether the caller had a span that we lack.
    Endpoint(EndpointId, bool),
    /// The hash of a path that leads to no endpoint.
    Path(Option<Method>, u64),
}

impl Baseline {
    /// Adds the untagged traces in the ledgers that lie within the scope's range and filter, and
    /// gives how many there were.
    pub fn learn(&mut self, system: &System, ledgers: Vec<Ledger<'_>>, scope: &Scope<'_>) -> usize {
        let (books, partitions) = Books::close(system, ledgers);
        let shares = Traces(partitions).share_out(|traces| {
            let (mut kinds, mut seen) = (BTreeSet::new(), 0);
            let mut tree = Tree::new(&books);
            traces.for_each(|trace| {
                let marks = Marks::of(trace, &books);
                if scope.admits(&marks).is_ok() && marks.tag.is_none() && marks.run.is_none() {
                    tree.rebuild(trace);
                    kinds.extend(Kind::of(system, &tree, &requests::served(system, &tree)));
                    seen += 1;
                }
            });
            (kinds, seen)
        });
        shares
            .into_iter()
            .map(|(kinds, seen)| {
                self.0.extend(kinds);
                seen
            })
            .sum()
    }

    pub(super) fn holds(&self, system: &System, tree: &Tree<'_>, served: &[Served<'_>]) -> bool {
        !self.0.is_empty()
            && Kind::of(system, tree, served).is_some_and(|kind| self.0.contains(&kind))
    }
}

impl Kind {
    fn of(system: &System, tree: &Tree<'_>, served: &[Served<'_>]) -> Option<Self> {
        let roots = tree.spans.iter().filter(|span| span.parent.is_none());
        let root = roots.min_by_key(|span| (span.record.parent != SpanId(0), span.record.start))?;
        // Through a gateway the first path varies with its ids, and the endpoint behind it does not.
        let request = |&position: &usize| {
            served.binary_search_by_key(&position, |one| one.position).ok().map(|at| &served[at])
        };
        let requests = tree.top_down.iter().filter_map(request);
        let first = requests.min_by_key(|one| (one.endpoint.is_err(), one.span.record.start));
        let trigger = match (root.outcome.kind, first) {
            (SpanKind::Server | SpanKind::Client, Some(first)) => match first.endpoint {
                Ok(endpoint) => Trigger::Endpoint(endpoint, root.record.parent != SpanId(0)),
                Err(_) => Trigger::Path(first.method, first.span.record.path),
            },
            _ => Trigger::Operation(root.record.path),
        };
        let service = tree.books.name(root.node, system).to_owned();
        Some(Self { service, span: root.outcome.kind, trigger })
    }
}
