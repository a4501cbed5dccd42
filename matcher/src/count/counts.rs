//! What one thread has counted. Adding counts up gives the same in any order.

use std::collections::{BTreeMap, BTreeSet};

use model::{Method, Reason, TestIndex, Time, TimeRange, TraceId, Traffic};
use petgraph::graphmap::DiGraphMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Loss, Measurement};
use crate::{
    attribution::Owners,
    join::Served,
    record::{Id, Node, Record},
    resolve::{Ending, PathHash},
    system::ServiceId,
};

/// How many example traces an endpoint keeps.
pub(crate) const EXAMPLES: usize = model::EXAMPLE_TRACES;
/// How many hashes of its requests a run keeps, by which `merge` sees that two runs overlap.
const SAMPLE: usize = 512;

type Versions = (Option<Id>, Option<Id>);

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
    /// When each one began that only its time can tie to a test, in no order.
    pub(crate) untagged_starts: Vec<Time>,
    pub(crate) coarse: bool,
    /// The sum of the hashes of the requests that count, and the lowest of those hashes.
    pub(crate) digest: u64,
    pub(crate) sample: BTreeSet<u64>,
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
    /// The ways into listed services that tests took and the inventory lacks.
    pub(crate) unlisted_ways: BTreeSet<(ServiceId, UnlistedWay)>,
    /// For each listed service, who called it and got no server span.
    pub(crate) unanswered: Vec<BTreeSet<Node>>,
    pub(crate) loss: Loss,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum UnlistedWay {
    Route(Option<Method>, Id),
    /// The protocol or broker, and the RPC method or destination.
    Other(Id, Id),
}

#[derive(Clone, Default)]
pub(crate) struct EndpointCounts {
    pub(crate) traffic: TrafficCounts,
    pub(crate) ambiguous: TrafficCounts,
    pub(crate) turned_away: TrafficCounts,
    pub(crate) turned_away_statuses: BTreeMap<u16, u64>,
    /// How many of its hits are redirects that a login may have made.
    pub(crate) doubtful_redirects: u64,
    /// A bit for each of its handlers that is shown to have run, and for each that may have.
    pub(crate) handlers_ran: u64,
    pub(crate) handlers_possible: u64,
    pub(crate) inferred: u64,
    pub(crate) shared: u64,
    pub(crate) tagged: bool,
    /// Its requests that are not the tests'.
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
    /// The number of spans of its largest request, and that request's trace.
    pub(crate) largest: Option<(u64, TraceId)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SourceCounts {
    pub(crate) spans: u64,
    /// Whether any of its spans is of a request that counts.
    pub(crate) in_tests: bool,
    /// The HTTP requests that it served during tests, if it is not in the inventory. If it passed
    /// most of them on unchanged, it is a gateway and no gap in the total; if it matched them to
    /// routes of its own, it is an application.
    pub(crate) unlisted_requests: u64,
    pub(crate) forwarded: u64,
    pub(crate) with_own_route: u64,
    /// Whether it is not in the inventory, and handled an RPC or a message during tests.
    pub(crate) has_other_entries: bool,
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

    pub(super) fn edge(&mut self, from: Node, to: Node) -> &mut TrafficCounts {
        if !self.graph.contains_edge(from, to) {
            self.graph.add_edge(from, to, TrafficCounts::default());
        }
        &mut self.graph[(from, to)]
    }

    pub(super) fn count_tests(&mut self, owners: &Owners, trace: TraceId, spans: u64) {
        let largest = (owners.tests.len() == 1).then_some((spans, trace));
        for &test in &owners.tests {
            self.tests[test as usize].merge(TestCounts { spans, tagged: owners.named, largest });
        }
    }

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
            coarse,
            digest,
            sample,
            endpoints,
            tests,
            sources,
            mut graph,
            versions,
            version_pairs,
            operations,
            misses,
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
        self.untagged_starts.extend(untagged_starts);
        self.coarse |= coarse;
        self.digest = self.digest.wrapping_add(digest);
        for hash in sample {
            keep_lowest(&mut self.sample, hash, SAMPLE);
        }
        add_up(&mut self.reasons, reasons);
        self.versions.extend(versions);
        add_up(&mut self.version_pairs, version_pairs);
        add_up(&mut self.misses, misses);
        self.unlisted_ways.extend(unlisted_ways);
        self.loss.merge(loss);
        for (operation, traffic) in operations {
            self.operations.entry(operation).or_default().merge(traffic);
        }
        for (from, to, traffic) in graph.all_edges_mut() {
            self.edge(from, to).merge(std::mem::take(traffic));
        }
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

/// Keeping the lowest values gives the same sample in any order.
fn keep_lowest<T: Ord>(kept: &mut BTreeSet<T>, value: T, most: usize) {
    if (kept.len() < most || kept.last() > Some(&value)) && kept.insert(value) && kept.len() > most
    {
        kept.pop_last();
    }
}

pub(crate) fn add_up<K: Ord>(sums: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        *sums.entry(key).or_default() += count;
    }
}

impl EndpointCounts {
    /// `is_asked_for` is false where the request was dispatched here from another endpoint, whose
    /// query parameters are then the ones that its span tells of.
    pub(super) fn add(
        &mut self,
        served: &Served<'_>,
        is_asked_for: bool,
        ending: Ending,
        test: Option<TestIndex>,
    ) {
        let resolved = &served.span.facts.resolved;
        let is_as_resolved = is_asked_for && served.endpoint.ok() == resolved.only_endpoint();
        let parameters = resolved.parameters.filter(|_| is_as_resolved);
        self.traffic.add(ending, test);
        self.inferred += u64::from(served.inferred);
        self.parameters |= parameters.unwrap_or(0);
        self.without_query += u64::from(parameters.is_none());
        if let Some(status) = served.ending.status {
            *self.statuses.entry(status).or_default() += 1;
        }
        if let Some(caller) = served.caller.filter(|_| is_asked_for) {
            self.callers.entry(caller).or_default().add(ending, test);
        }
        // The id of a tally names a row, and leads to no trace.
        let trace = served.span.record.trace;
        if served.span.facts.period.is_none() && trace != TraceId::NONE {
            keep_lowest(&mut self.examples, trace, EXAMPLES);
        }
    }

    pub(super) fn add_ambiguous(&mut self, tests: &[TestIndex]) {
        self.ambiguous.add_for_all(tests);
    }

    pub(super) fn add_turned_away(&mut self, ending: Ending, tests: &[TestIndex]) {
        self.turned_away.add_for_all(tests);
        if let Some(status) = ending.status {
            *self.turned_away_statuses.entry(status).or_default() += 1;
        }
    }

    /// `possible` has a bit for each handler that may have served a hit. One alone is certain.
    pub(super) fn add_handlers(&mut self, possible: u64) {
        self.handlers_possible |= possible;
        if possible.is_power_of_two() {
            self.handlers_ran |= possible;
        }
    }

    fn merge(&mut self, other: Self) {
        let Self {
            traffic,
            ambiguous,
            turned_away,
            turned_away_statuses,
            doubtful_redirects,
            handlers_ran,
            handlers_possible,
            inferred,
            shared,
            tagged,
            set_aside,
            statuses,
            parameters,
            without_query,
            versions,
            callers,
            examples,
        } = other;
        self.traffic.merge(traffic);
        self.ambiguous.merge(ambiguous);
        self.turned_away.merge(turned_away);
        add_up(&mut self.turned_away_statuses, turned_away_statuses);
        self.doubtful_redirects += doubtful_redirects;
        self.handlers_ran |= handlers_ran;
        self.handlers_possible |= handlers_possible;
        self.tagged |= tagged;
        self.inferred += inferred;
        self.shared += shared;
        add_up(&mut self.set_aside, set_aside);
        self.parameters |= parameters;
        self.without_query += without_query;
        self.versions.extend(versions);
        add_up(&mut self.statuses, statuses);
        for (caller, traffic) in callers {
            self.callers.entry(caller).or_default().merge(traffic);
        }
        for trace in examples {
            keep_lowest(&mut self.examples, trace, EXAMPLES);
        }
    }
}

impl TrafficCounts {
    pub(crate) fn add(&mut self, ending: Ending, test: Option<TestIndex>) {
        self.hits += 1;
        self.errors += u64::from(ending.failed());
        self.without_status += u64::from(ending == Ending::default());
        if let Some(test) = test {
            self.add_test(test);
        }
    }

    fn add_for_all(&mut self, tests: &[TestIndex]) {
        self.hits += 1;
        for &test in tests {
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

    pub(crate) fn merge(&mut self, other: Self) {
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
            has_other_entries,
            paths_truncated,
        } = other;
        self.spans += spans;
        self.in_tests |= in_tests;
        self.unlisted_requests += unlisted_requests;
        self.forwarded += forwarded;
        self.with_own_route += with_own_route;
        self.has_other_entries |= has_other_entries;
        self.paths_truncated |= paths_truncated;
    }
}
