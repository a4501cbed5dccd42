//! What one thread has counted. Adding counts up gives the same in any order.

use std::collections::{BTreeMap, BTreeSet};

use model::{Kind, Method, Reason, TestIndex, Time, TimeRange, TraceId};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    calls::Graph,
    endpoint_counts::EndpointCounts,
    loss::Loss,
    measurement::Measurement,
    tally::Tally,
    traffic::{TrafficCounts, add_up, keep_lowest},
};
use crate::{
    attribution::Owners,
    record::{Id, Node, Record, RecordedSpans, Way},
    resolve::PathHash,
    system::{EndpointId, System},
};

/// How many hashes of its requests a run keeps, by which `merge` sees that two runs overlap.
const SAMPLE: usize = 512;

#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) read: u64,
    /// The spans that gave a hit. One that was forwarded gave several.
    pub(crate) hits: u64,
    pub(crate) requests: u64,
    pub(crate) requests_in_tests: u64,
    pub(crate) reasons: BTreeMap<Reason, u64>,
    /// When entering requests began.
    pub(crate) spans_period: Option<TimeRange>,
    /// When those that count began.
    pub(crate) period: Option<TimeRange>,
    /// The requests in or near the tests' period that only their time can tie to a test: how many
    /// began in each millisecond, and when the first and the last began exactly.
    pub(crate) untagged_starts: Tally<Time>,
    pub(crate) untagged_period: Option<TimeRange>,
    pub(crate) coarse: bool,
    /// The sum of the hashes of the requests that count, and the lowest of those hashes.
    pub(crate) digest: u64,
    pub(crate) sample: BTreeSet<u64>,
    pub(crate) endpoints: Vec<EndpointCounts>,
    pub(crate) tests: Vec<TestCounts>,
    /// What consecutive tests share, by the first and the last, until it is added to `tests`.
    shared_by_tests: BTreeMap<(TestIndex, TestIndex), TestCounts>,
    pub(crate) sources: Vec<SourceCounts>,
    pub(crate) graph: Graph,
    /// The versions that took part in tests.
    pub(crate) versions: BTreeSet<(Node, Id)>,
    pub(crate) operations: BTreeMap<(Node, Id), TrafficCounts>,
    pub(crate) misses: BTreeMap<Miss, u64>,
    /// The same for the other protocols, by the position of the traced name.
    pub(crate) other_misses: BTreeMap<(usize, MissedAddress, Reason), u64>,
    /// The ways in that tests took and the inventory lacks.
    pub(crate) unlisted_ways: BTreeSet<(Node, UnlistedWay)>,
    /// For each listed service, who called it and got no server span.
    pub(crate) unanswered: Vec<BTreeSet<Node>>,
    pub(crate) loss: Loss,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum UnlistedWay {
    Route(Option<Method>, Id),
    /// A root field whose own span did not say under which root it lies, and that root.
    Field(&'static str, Way),
    Other(Kind, Way),
}

impl UnlistedWay {
    /// Its kind, and the method and the path by which a user would list it for the service `node`.
    pub(crate) fn words<'r>(
        self,
        system: &System,
        recorded: &'r RecordedSpans,
        node: Node,
    ) -> (Kind, &'r str, String) {
        match self {
            Self::Route(method, route) => {
                let route = recorded.word(route);
                let inside = match node {
                    Node::Listed(id) => route.strip_prefix(&system.services[id].service.base_path),
                    Node::Unlisted(_) => None,
                };
                let path = inside.filter(|rest| rest.starts_with('/')).unwrap_or(route);
                (Kind::Http, method.map_or("ANY", Method::as_str), path.to_owned())
            }
            Self::Field(root, way) => (
                Kind::GraphQl,
                recorded.word(way.method),
                recorded.word(way.path).replacen('*', root, 1),
            ),
            Self::Other(kind, way) => {
                (kind, recorded.word(way.method), recorded.word(way.path).to_owned())
            }
        }
    }
}

/// What an RPC, a message or a root field that gave no hit was addressed to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MissedAddress {
    /// An endpoint that turned out to have no handler, or the first of several that fit.
    Listed(EndpointId),
    Unlisted(Way),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TestCounts {
    pub(crate) spans: u64,
    pub(crate) tagged: bool,
    /// The number of spans of its largest request, and that request's trace.
    pub(crate) largest: Option<(u64, TraceId)>,
}

#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate fact about the service")]
pub(crate) struct SourceCounts {
    pub(crate) spans: u64,
    /// Whether any of its spans is of a request that counts.
    pub(crate) in_tests: bool,
    /// The requests that it served during tests, if it is not in the inventory. If it passed
    /// most of them on unchanged, it is a gateway and no gap in the total; if it matched them to
    /// routes of its own, it is an application.
    pub(crate) unlisted_requests: u64,
    pub(crate) forwarded: u64,
    pub(crate) with_own_route: u64,
    /// Whether tests sent it GraphQL requests, and whether the span of an operation leaves open
    /// which root fields ran.
    pub(crate) served_graphql: bool,
    pub(crate) has_unknown_fields: bool,
    /// Whether it missed on more paths than were sampled.
    pub(crate) paths_truncated: bool,
}

/// Requests to a sampled path that fit no endpoint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Miss {
    pub(crate) source: usize,
    pub(crate) path: PathHash,
    pub(crate) method: Option<Method>,
    pub(crate) reason: Reason,
    pub(crate) not_found: bool,
}

impl Counts {
    pub(super) fn new(Measurement { system, recorded, attributor, .. }: Measurement<'_>) -> Self {
        Self {
            endpoints: vec![EndpointCounts::default(); system.inventory.endpoints.len()],
            tests: vec![TestCounts::default(); attributor.tests().len()],
            sources: vec![SourceCounts::default(); recorded.sources.len()],
            unanswered: vec![BTreeSet::new(); system.services.len()],
            ..Self::default()
        }
    }

    pub(super) fn note_begin(&mut self, begins: Option<TimeRange>) {
        self.spans_period = hull(self.spans_period, begins);
    }

    /// Notes an entering request that counts, for which services served `requests`.
    pub(super) fn note_counted(&mut self, begins: Option<TimeRange>, requests: usize) {
        self.requests_in_tests += requests as u64;
        self.period = hull(self.period, begins);
    }

    /// The hash leaves the path out, which a recording masks, and has the 53 bits that JSON keeps.
    pub(super) fn note_request(&mut self, record: &Record) {
        let identity = [record.trace.low(), record.id.0, record.start.micros().cast_unsigned()];
        let hash = xxh3_64(identity.map(u64::to_le_bytes).as_flattened()) >> 11;
        self.digest = self.digest.wrapping_add(hash);
        keep_lowest(&mut self.sample, hash, SAMPLE);
    }

    pub(super) fn set_aside(&mut self, reason: Reason, spans: usize) {
        if spans > 0 {
            *self.reasons.entry(reason).or_default() += spans as u64;
        }
    }

    pub(super) fn note_untagged_start(&mut self, start: Time) {
        self.untagged_starts.add(Time::from_millis(start.millis()), 1);
        self.untagged_period = hull(self.untagged_period, Some(TimeRange { start, end: start }));
    }

    pub(super) fn count_tests(&mut self, owners: &Owners, trace: TraceId, spans: u64) {
        let largest = owners.only_test().map(|_| (spans, trace));
        for &(first, last) in owners.tests.runs() {
            let counts = if first == last {
                &mut self.tests[first as usize]
            } else {
                self.shared_by_tests.entry((first, last)).or_default()
            };
            counts.merge(TestCounts { spans, tagged: owners.named, largest });
        }
    }

    /// Ends one thread's counting.
    pub(super) fn finish(mut self) -> Self {
        for ((first, last), shared) in std::mem::take(&mut self.shared_by_tests) {
            for test in &mut self.tests[first as usize..=last as usize] {
                test.merge(shared);
            }
        }
        self
    }

    /// The traces that the coverage gives as examples.
    pub(crate) fn example_traces(&self) -> impl Iterator<Item = TraceId> {
        let of_tests = self.tests.iter().filter_map(|test| Some(test.largest?.1));
        self.endpoints.iter().flat_map(|endpoint| &endpoint.examples).copied().chain(of_tests)
    }

    /// Adds up the finished counts of two threads.
    pub(super) fn merge(mut self, other: Self) -> Self {
        let Self {
            read,
            hits,
            requests,
            requests_in_tests,
            reasons,
            spans_period,
            period,
            untagged_starts,
            untagged_period,
            coarse,
            digest,
            sample,
            endpoints,
            tests,
            shared_by_tests: _,
            sources,
            graph,
            versions,
            operations,
            misses,
            other_misses,
            unlisted_ways,
            unanswered,
            loss,
        } = other;
        self.read += read;
        self.hits += hits;
        self.requests += requests;
        self.requests_in_tests += requests_in_tests;
        self.spans_period = hull(self.spans_period, spans_period);
        self.period = hull(self.period, period);
        self.untagged_starts.merge(untagged_starts);
        self.untagged_period = hull(self.untagged_period, untagged_period);
        self.coarse |= coarse;
        self.digest = self.digest.wrapping_add(digest);
        for hash in sample {
            keep_lowest(&mut self.sample, hash, SAMPLE);
        }
        add_up(&mut self.reasons, reasons);
        self.versions.extend(versions);
        add_up(&mut self.misses, misses);
        add_up(&mut self.other_misses, other_misses);
        self.unlisted_ways.extend(unlisted_ways);
        self.loss.merge(loss);
        for (operation, traffic) in operations {
            self.operations.entry(operation).or_default().merge(traffic);
        }
        self.graph.merge(graph);
        self.endpoints.iter_mut().zip(endpoints).for_each(|(own, more)| own.merge(more));
        self.tests.iter_mut().zip(tests).for_each(|(own, more)| own.merge(more));
        self.sources.iter_mut().zip(sources).for_each(|(own, more)| own.merge(more));
        self.unanswered.iter_mut().zip(unanswered).for_each(|(own, more)| own.extend(more));
        self
    }
}

fn hull(a: Option<TimeRange>, b: Option<TimeRange>) -> Option<TimeRange> {
    a.into_iter().chain(b).reduce(TimeRange::hull)
}

impl TestCounts {
    fn merge(&mut self, other: Self) {
        self.spans += other.spans;
        self.tagged |= other.tagged;
        self.largest = self.largest.max(other.largest);
    }
}

impl SourceCounts {
    fn merge(&mut self, other: Self) {
        let Self {
            spans,
            in_tests,
            unlisted_requests,
            forwarded,
            with_own_route,
            served_graphql,
            has_unknown_fields,
            paths_truncated,
        } = other;
        self.spans += spans;
        self.in_tests |= in_tests;
        self.unlisted_requests += unlisted_requests;
        self.forwarded += forwarded;
        self.with_own_route += with_own_route;
        self.served_graphql |= served_graphql;
        self.has_unknown_fields |= has_unknown_fields;
        self.paths_truncated |= paths_truncated;
    }
}
