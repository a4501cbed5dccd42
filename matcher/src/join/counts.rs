//! What one thread of the join has counted. Adding counts up gives the same in any order.

use std::collections::{BTreeMap, BTreeSet};

use model::{Method, Reason, TestIndex, TimeRange, TraceId, Traffic};
use petgraph::graphmap::DiGraphMap;

use super::{hull, requests::Served};
use crate::{
    System,
    attribution::{Owners, Roster},
    books::{Books, Node},
    intern::Id,
    outcome::Answer,
};

/// How many example traces an endpoint keeps.
pub(crate) const EXAMPLES: usize = 3;

type Versions = (Option<Id>, Option<Id>);

#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) read: u64,
    pub(crate) requests: u64,
    pub(crate) requests_in_tests: u64,
    pub(crate) reasons: BTreeMap<Reason, u64>,
    /// When traces began.
    pub(crate) spans_period: Option<TimeRange>,
    /// When the traces that count began.
    pub(crate) period: Option<TimeRange>,
    pub(crate) coarse: bool,
    pub(crate) digest: u64,
    pub(crate) endpoints: Vec<EndpointCounts>,
    pub(crate) tests: Vec<TestCounts>,
    pub(crate) sources: Vec<SourceCounts>,
    pub(crate) graph: DiGraphMap<Node, TrafficCounts>,
    /// The versions that took part in tests.
    pub(crate) versions: BTreeSet<(Node, Id)>,
    /// Requests by caller, callee, and the versions of both.
    pub(crate) version_pairs: BTreeMap<(Node, Node, Versions), u64>,
    pub(crate) operations: BTreeMap<(Node, Id), TrafficCounts>,
    pub(crate) misses: BTreeMap<Miss, u64>,
    /// For each declared service, who called it and got no server span.
    pub(crate) unanswered: Vec<BTreeSet<Node>>,
}

#[derive(Clone, Default)]
pub(crate) struct EndpointCounts {
    pub(crate) traffic: TrafficCounts,
    pub(crate) ambiguous: TrafficCounts,
    pub(crate) inferred: u64,
    pub(crate) shared: u64,
    pub(crate) tagged: bool,
    /// Its requests in traces that do not count.
    pub(crate) set_aside: BTreeMap<Reason, u64>,
    pub(crate) statuses: BTreeMap<u16, u64>,
    /// A bit for each of its query parameters that was used.
    pub(crate) parameters: u64,
    pub(crate) without_query: u64,
    pub(crate) versions: BTreeSet<Id>,
    pub(crate) callers: BTreeMap<Node, TrafficCounts>,
    /// Those with the lowest ids.
    pub(crate) examples: BTreeSet<TraceId>,
}

#[derive(Clone, Default)]
pub(crate) struct TrafficCounts {
    pub(crate) hits: u64,
    pub(crate) errors: u64,
    without_status: u64,
    /// In no order, and with repeats.
    tests: Vec<TestIndex>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TestCounts {
    pub(crate) spans: u64,
    pub(crate) tagged: bool,
    /// The number of spans of its largest trace, and that trace.
    pub(crate) largest: Option<(u64, TraceId)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SourceCounts {
    pub(crate) spans: u64,
    /// Of a stranger: its requests in tests, and how many of them it passed on.
    pub(crate) unknown_requests: u64,
    pub(crate) forwarded: u64,
    /// Whether it missed on more paths than were sampled.
    pub(crate) unlisted: bool,
}

/// Requests to a sampled path that fit no endpoint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Miss {
    pub(crate) source: usize,
    pub(crate) path: u64,
    pub(crate) method: Option<Method>,
    pub(crate) reason: Reason,
    pub(crate) not_found: bool,
}

impl Counts {
    pub(super) fn new(system: &System, books: &Books, roster: &Roster) -> Self {
        Self {
            endpoints: vec![EndpointCounts::default(); system.inventory.endpoints.len()],
            tests: vec![TestCounts::default(); roster.tests.len()],
            sources: vec![SourceCounts::default(); books.sources.len()],
            unanswered: vec![BTreeSet::new(); system.services.len()],
            ..Self::default()
        }
    }

    pub(super) fn set_aside(&mut self, reason: Reason, spans: usize) {
        if spans > 0 {
            *self.reasons.entry(reason).or_default() += spans as u64;
        }
    }

    pub(super) fn edge(&mut self, from: Node, to: Node) -> &mut TrafficCounts {
        if !self.graph.contains_edge(from, to) {
            self.graph.add_edge(from, to, TrafficCounts::default());
        }
        &mut self.graph[(from, to)]
    }

    pub(super) fn count_tests(&mut self, owners: &Owners, trace: TraceId, spans: u64) {
        let largest = (owners.tests.len() == 1).then_some((spans, trace));
        for &test in &owners.tests {
            self.tests[test as usize].absorb(TestCounts { spans, tagged: owners.named, largest });
        }
    }

    pub(super) fn absorb(mut self, mut other: Self) -> Self {
        self.read += other.read;
        self.requests += other.requests;
        self.requests_in_tests += other.requests_in_tests;
        self.spans_period = hull(self.spans_period, other.spans_period);
        self.period = hull(self.period, other.period);
        self.coarse |= other.coarse;
        self.digest = self.digest.wrapping_add(other.digest);
        add_up(&mut self.reasons, other.reasons);
        self.versions.extend(other.versions);
        add_up(&mut self.version_pairs, other.version_pairs);
        add_up(&mut self.misses, other.misses);
        for (operation, traffic) in other.operations {
            self.operations.entry(operation).or_default().absorb(traffic);
        }
        for (from, to, traffic) in other.graph.all_edges_mut() {
            self.edge(from, to).absorb(std::mem::take(traffic));
        }
        self.endpoints.iter_mut().zip(other.endpoints).for_each(|(own, more)| own.absorb(more));
        self.tests.iter_mut().zip(other.tests).for_each(|(own, more)| own.absorb(more));
        self.sources.iter_mut().zip(other.sources).for_each(|(own, more)| own.absorb(more));
        self.unanswered.iter_mut().zip(other.unanswered).for_each(|(own, more)| own.extend(more));
        self
    }
}

pub(crate) fn add_up<K: Ord>(sums: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        *sums.entry(key).or_default() += count;
    }
}

impl EndpointCounts {
    pub(super) fn add(&mut self, request: &Served<'_>, test: Option<TestIndex>) {
        self.traffic.add(request.answer, test);
        self.inferred += u64::from(request.inferred);
        self.parameters |= request.span.outcome.parameters.unwrap_or(0);
        self.without_query += u64::from(request.span.outcome.parameters.is_none());
        if let Some(status) = request.answer.status {
            *self.statuses.entry(status).or_default() += 1;
        }
        if let Some(caller) = request.caller {
            self.callers.entry(caller).or_default().add(request.answer, test);
        }
        // The id of a tally names a row, and leads to no trace.
        if request.span.outcome.period.is_none() {
            self.add_example(request.span.record.trace);
        }
    }

    pub(super) fn add_ambiguous(&mut self, tests: &[TestIndex]) {
        self.ambiguous.hits += 1;
        for &test in tests {
            self.ambiguous.add_test(test);
        }
    }

    fn add_example(&mut self, trace: TraceId) {
        let wanted = self.examples.len() < EXAMPLES || self.examples.last() > Some(&trace);
        if wanted && trace != TraceId::NONE && self.examples.insert(trace) {
            _ = (self.examples.len() > EXAMPLES).then(|| self.examples.pop_last());
        }
    }

    fn absorb(&mut self, other: Self) {
        self.traffic.absorb(other.traffic);
        self.ambiguous.absorb(other.ambiguous);
        self.tagged |= other.tagged;
        self.inferred += other.inferred;
        self.shared += other.shared;
        add_up(&mut self.set_aside, other.set_aside);
        self.parameters |= other.parameters;
        self.without_query += other.without_query;
        self.versions.extend(other.versions);
        add_up(&mut self.statuses, other.statuses);
        for (caller, traffic) in other.callers {
            self.callers.entry(caller).or_default().absorb(traffic);
        }
        other.examples.into_iter().for_each(|trace| self.add_example(trace));
    }
}

impl TrafficCounts {
    pub(crate) fn add(&mut self, answer: Answer, test: Option<TestIndex>) {
        self.hits += 1;
        self.errors += u64::from(answer.failed());
        self.without_status += u64::from(answer == Answer::default());
        if let Some(test) = test {
            self.add_test(test);
        }
    }

    /// Drops repeats only when the list is full, so memory follows the tests and not the hits.
    fn add_test(&mut self, test: TestIndex) {
        if self.tests.len() == self.tests.capacity() {
            self.drop_repeats();
            self.tests.reserve(self.tests.len());
        }
        self.tests.push(test);
    }

    fn drop_repeats(&mut self) {
        self.tests.sort_unstable();
        self.tests.dedup();
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.hits += other.hits;
        self.errors += other.errors;
        self.without_status += other.without_status;
        self.tests.extend(other.tests);
    }

    pub(crate) fn finish(mut self) -> Traffic {
        self.drop_repeats();
        Traffic {
            hits: self.hits,
            errors: self.errors,
            without_status: self.without_status,
            tests: self.tests,
        }
    }
}

impl TestCounts {
    fn absorb(&mut self, other: Self) {
        self.spans += other.spans;
        self.tagged |= other.tagged;
        self.largest = self.largest.max(other.largest);
    }
}

impl SourceCounts {
    fn absorb(&mut self, other: Self) {
        self.spans += other.spans;
        self.unknown_requests += other.unknown_requests;
        self.forwarded += other.forwarded;
        self.unlisted |= other.unlisted;
    }
}
