//! The requests between services: the callers of an endpoint, and the edges of the graph.

use std::collections::BTreeMap;

use model::{Kind, TestIndex, Traffic};

use super::{
    tally::Tally,
    traffic::{Outcome, TrafficCounts},
};
use crate::record::{Id, Node};

/// The versions of a caller and of its callee.
pub(crate) type Versions = (Option<Id>, Option<Id>);

/// What is counted of a request, besides the services at its two ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Call {
    /// The test whose request it certainly is.
    pub(super) test: Option<TestIndex>,
    /// Whether that test gets the credit for it.
    pub(super) covers: bool,
    pub(super) outcome: Outcome,
    pub(super) kind: Kind,
}

impl Call {
    pub(super) fn credited_test(self) -> Option<TestIndex> {
        self.test.filter(|_| self.covers)
    }
}

/// A node in four bytes, since there is one in each of millions of keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SmallNode(u32);

impl From<Node> for SmallNode {
    fn from(node: Node) -> Self {
        let number = match node {
            Node::Listed(service) => 2 * service,
            Node::Unlisted(source) => 2 * source + 1,
        };
        Self(number.try_into().expect("two billion services would not fit in memory"))
    }
}

impl From<SmallNode> for Node {
    fn from(SmallNode(number): SmallNode) -> Self {
        let position = number as usize / 2;
        if number % 2 == 0 { Self::Listed(position) } else { Self::Unlisted(position) }
    }
}

/// The requests of one endpoint or one service, by the service at their other end.
#[derive(Clone, Default)]
pub(crate) struct Calls(Tally<(SmallNode, Call)>);

/// The requests between two ends.
#[derive(Default)]
pub(crate) struct CallCounts {
    pub(crate) traffic: Traffic,
    /// Sorted, as is `failed_in`.
    pub(crate) kinds: Vec<Kind>,
    /// The tests that made a request that failed.
    pub(crate) failed_in: Vec<TestIndex>,
}

impl Calls {
    pub(super) fn add(&mut self, other_end: Node, call: Call, count: u64) {
        self.0.add((other_end.into(), call), count);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }

    /// The traffic with each service at the other end.
    pub(crate) fn into_traffic(self) -> Vec<(Node, Traffic)> {
        self.sum_by_end(traffic)
    }

    fn sum_by_end<T>(self, sum: impl Fn(&[CallSum]) -> T) -> Vec<(Node, T)> {
        let sums = self.0.into_sums();
        let ends = sums.chunk_by(|((a, _), _), ((b, _), _)| a == b);
        ends.map(|calls| (calls[0].0.0.into(), sum(calls))).collect()
    }
}

type CallSum = ((SmallNode, Call), u64);

fn traffic(calls: &[CallSum]) -> Traffic {
    let mut traffic = TrafficCounts::default();
    for &((_, call), count) in calls {
        traffic.add(count, call.outcome, call.credited_test());
    }
    traffic.finish()
}

/// `sums` are sorted by test.
fn call_counts(sums: &[CallSum]) -> CallCounts {
    let calls = || sums.iter().map(|((_, call), _)| call);
    let mut kinds: Vec<_> = calls().map(|call| call.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds.shrink_to_fit();
    let failed = calls().filter(|call| call.outcome == Outcome::Failed);
    let mut failed_in: Vec<_> = failed.filter_map(|call| call.test).collect();
    failed_in.dedup();
    CallCounts { traffic: traffic(sums), kinds, failed_in }
}

/// Which service called which.
#[derive(Default)]
pub(crate) struct Graph(BTreeMap<Node, Outgoing>);

#[derive(Default)]
struct Outgoing {
    calls: Calls,
    /// The requests that reached their callee, by the versions at both ends.
    versions: Tally<(SmallNode, Versions)>,
}

/// The requests from one service to another.
pub(crate) struct EdgeCounts {
    pub(crate) from: Node,
    pub(crate) to: Node,
    pub(crate) calls: CallCounts,
    pub(crate) versions: Vec<(Versions, u64)>,
}

impl Graph {
    pub(super) fn add(&mut self, (from, to): (Node, Node), call: Call, count: u64) {
        self.0.entry(from).or_default().calls.add(to, call, count);
    }

    /// The requests must have been added with `add` too.
    pub(super) fn add_versions(
        &mut self,
        (from, to): (Node, Node),
        versions: Versions,
        count: u64,
    ) {
        self.0.entry(from).or_default().versions.add((to.into(), versions), count);
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (from, Outgoing { calls, versions }) in other.0 {
            let own = self.0.entry(from).or_default();
            own.calls.merge(calls);
            own.versions.merge(versions);
        }
    }

    /// Whether this service called any other.
    pub(crate) fn calls_out(&self, from: Node) -> bool {
        self.0.contains_key(&from)
    }

    pub(crate) fn has_edge(&self, from: Node, to: Node) -> bool {
        self.0.get(&from).is_some_and(|own| own.calls.0.keys().any(|(end, _)| end == to.into()))
    }

    pub(crate) fn into_edges(self) -> impl Iterator<Item = EdgeCounts> {
        self.0.into_iter().flat_map(|(from, outgoing)| {
            let mut versions = outgoing.versions.into_sums().into_iter().peekable();
            outgoing.calls.sum_by_end(call_counts).into_iter().map(move |(to, calls)| {
                let own =
                    std::iter::from_fn(|| versions.next_if(|((end, _), _)| *end == to.into()));
                let versions = own.map(|((_, pair), count)| (pair, count)).collect();
                EdgeCounts { from, to, calls, versions }
            })
        })
    }
}
