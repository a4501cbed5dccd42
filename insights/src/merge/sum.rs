//! Adds coverages up, field by field. The figures that `matcher::derive` works out are left to it.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
    mem::take,
};

use foldhash::HashMap;
use model::{
    Coverage, EXAMPLE_TRACES, Edge, EndpointCoverage, EndpointIdentity, Handler, Operation,
    OperationCoverage, Seen, ServiceCoverage, Slug, TestIndex, TestSet, Tracing, Traffic,
    Unmatched, VersionPair,
};

use super::{lines::LineSum, test_list::TestList};

/// The sum of one part or more. Adding a part takes time by the size of the part, and not by that
/// of the sum.
#[derive(Default)]
pub(super) struct Sum {
    /// Its tests and its lines are kept apart until the end.
    pub(super) whole: Coverage,
    tests: TestList,
    lines: LineSum,
    endpoints: Index<EndpointIdentity>,
    edges: Index<(String, String)>,
    operations: Index<Operation>,
    unmatched: Index<Unmatched>,
}

impl Sum {
    pub(super) fn new(first: Coverage) -> Self {
        let mut sum = Self { whole: first, ..Self::default() };
        take_tests_and_lines(&mut sum.whole, &mut sum.tests, &mut sum.lines);
        sum
    }

    pub(super) fn add(&mut self, mut part: Coverage) {
        let Self { whole, tests, lines, endpoints, edges, operations, unmatched } = self;
        take_tests_and_lines(&mut part, tests, lines);
        endpoints.join(
            &mut whole.endpoints,
            part.endpoints,
            |result| result.endpoint.identity(),
            add_endpoint,
        );
        edges.join(
            &mut whole.edges,
            part.edges,
            |edge| (edge.from.clone(), edge.to.clone()),
            add_edge,
        );
        operations.join(
            &mut whole.operations,
            part.operations,
            |result| result.operation.clone(),
            add_operation,
        );
        let path = |miss: &Unmatched| Unmatched { hits: 0, ..miss.clone() };
        unmatched
            .join(&mut whole.unmatched, part.unmatched, path, |miss, more| miss.hits += more.hits);
        join(&mut whole.services, part.services, |result| result.service.name.clone(), add_service);
        join(
            &mut whole.excluded,
            part.excluded,
            |excluded| excluded.endpoint.identity(),
            |_, _| {},
        );
        unite(&mut whole.unmatched_truncated, part.unmatched_truncated);
        unite(&mut whole.calls, part.calls);
        unite(&mut whole.ui_calls, part.ui_calls);
        unite(&mut whole.broken_calls, part.broken_calls);
        unite(&mut whole.unknown_calls, part.unknown_calls);
        unite(&mut whole.unresolved, part.unresolved);
        unite(&mut whole.excluded_unresolved, part.excluded_unresolved);
        unite(&mut whole.warnings, part.warnings);
        unite(&mut whole.notices, part.notices);
        whole.runs.extend(part.runs);
        whole.reference = whole.reference.take().or(part.reference);
        whole.count_untagged |= part.count_untagged;
        whole.ignored_statuses.retain(|status| part.ignored_statuses.contains(status));
        whole.coarse |= part.coarse;
        whole.spans.read += part.spans.read;
        whole.spans.hits += part.spans.hits;
        add_up(&mut whole.spans.set_aside, part.spans.set_aside);
    }

    /// Joins the tests that are the same, sorts the lists, and drops what held for one part and does
    /// not for the whole.
    pub(super) fn finish(self) -> Coverage {
        let Self { mut whole, tests, lines, .. } = self;
        let (tests, positions) = tests.finish();
        whole.tests = tests;
        renumber(&mut whole, &positions);
        let (lines, notices) = lines.finish();
        whole.lines = lines;
        whole.notices.extend(notices);

        let counted: BTreeSet<_> =
            whole.endpoints.iter().map(|result| result.endpoint.identity()).collect();
        whole.excluded.retain(|excluded| !counted.contains(&excluded.endpoint.identity()));
        let unresolved: BTreeSet<_> = whole.unresolved.iter().collect();
        whole.excluded_unresolved.retain(|excluded| !unresolved.contains(&excluded.item));
        whole.excluded.sort_by(|a, b| a.endpoint.sort_key().cmp(&b.endpoint.sort_key()));
        whole.endpoints.sort_by(|a, b| a.endpoint.sort_key().cmp(&b.endpoint.sort_key()));
        whole.services.sort_by(|a, b| a.service.name.cmp(&b.service.name));
        whole.edges.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
        whole.unmatched.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        whole.runs.sort_by(|a, b| a.digest.cmp(&b.digest));
        whole.notices.sort();
        whole.notices.dedup();
        whole.failed_gates.clear();
        if whole.spans.hits > 0 {
            whole.warnings.retain(|warning| warning.code != Slug::NoHits);
        }
        whole
    }
}

fn take_tests_and_lines(part: &mut Coverage, tests: &mut TestList, lines: &mut LineSum) {
    let positions = tests.add(take(&mut part.tests));
    renumber(part, &positions);
    lines.add(part.lines.take());
}

fn renumber(coverage: &mut Coverage, positions: &[TestIndex]) {
    // Where tests share a window, many endpoints have one large set.
    let mut renumbered = HashMap::<TestSet, TestSet>::default();
    for tests in coverage.test_sets().filter(|tests| !tests.is_empty()) {
        let renumber = |old: &TestSet| old.iter().map(|test| positions[test as usize]).collect();
        *tests = renumbered.entry(take(tests)).or_insert_with_key(renumber).clone();
    }
    for tests in coverage.test_lists() {
        for test in tests.iter_mut() {
            *test = positions[*test as usize];
        }
        tests.sort_unstable();
        tests.dedup();
    }
}

/// The position of each key in a list that only grows at its end.
struct Index<K>(HashMap<K, usize>);

impl<K> Default for Index<K> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Eq + Hash> Index<K> {
    /// Adds each of `more` to the item of the same key, or to the end.
    fn join<T>(
        &mut self,
        items: &mut Vec<T>,
        more: Vec<T>,
        key: impl Fn(&T) -> K,
        add: impl Fn(&mut T, T),
    ) {
        if self.0.is_empty() {
            self.0.extend(items.iter().map(&key).zip(0..));
        }
        for item in more {
            let position = *self.0.entry(key(&item)).or_insert(items.len());
            match items.get_mut(position) {
                Some(known) => add(known, item),
                None => items.push(item),
            }
        }
    }
}

/// As [`Index::join`], for a list that every part holds nearly whole.
fn join<T, K: Eq + Hash>(
    items: &mut Vec<T>,
    more: Vec<T>,
    key: impl Fn(&T) -> K,
    add: impl Fn(&mut T, T),
) {
    Index::default().join(items, more, key, add);
}

/// Adds to a list what it lacks of another, and leaves it sorted.
fn unite<T: Ord>(items: &mut Vec<T>, more: Vec<T>) {
    items.extend(more);
    items.sort();
    items.dedup();
}

/// As [`unite`], and quick for the tests of a further shard, which all follow the earlier ones.
fn unite_tests(tests: &mut Vec<TestIndex>, more: Vec<TestIndex>) {
    if more.first().is_none_or(|first| Some(first) > tests.last()) {
        tests.extend(more);
    } else {
        unite(tests, more);
    }
}

fn add_traffic(traffic: &mut Traffic, more: Traffic) {
    traffic.hits += more.hits;
    traffic.errors += more.errors;
    traffic.without_status += more.without_status;
    unite_tests(&mut traffic.tests, more.tests);
}

fn add_edge(edge: &mut Edge, more: Edge) {
    add_traffic(&mut edge.traffic, more.traffic);
    unite_tests(&mut edge.failed_in, more.failed_in);
    unite(&mut edge.kinds, more.kinds);
    let ends = |pair: &VersionPair| (pair.from.clone(), pair.to.clone());
    join(&mut edge.versions, more.versions, ends, |pair, more| pair.hits += more.hits);
}

fn add_operation(result: &mut OperationCoverage, more: OperationCoverage) {
    add_traffic(&mut result.traffic, more.traffic);
    result.expected |= more.expected;
    result.reference_hits = result.reference_hits.max(more.reference_hits);
}

fn add_service(service: &mut ServiceCoverage, more: ServiceCoverage) {
    let evidence = |tracing| match tracing {
        Tracing::NotDeployed => 0,
        Tracing::NoTracesSeen => 1,
        Tracing::NotCalled => 2,
        Tracing::Inferred => 3,
        Tracing::Traced => 4,
    };
    service.tracing =
        std::cmp::max_by_key(service.tracing, more.tracing, |&tracing| evidence(tracing));
    service.spans += more.spans;
    join(&mut service.versions, more.versions, |version| version.version.clone(), |_, _| {});
    service.versions.sort_by(|a, b| a.version.cmp(&b.version));
    unite(&mut service.traced_as, more.traced_as);
}

fn add_endpoint(endpoint: &mut EndpointCoverage, more: EndpointCoverage) {
    if !endpoint.handlers_ran.is_empty() || !more.handlers_ran.is_empty() {
        let verdicts = endpoint.endpoint.handlers.iter().map(|handler| {
            let both = [verdict(endpoint, handler), verdict(&more, handler)];
            Seen::from_evidence(both.contains(&Seen::Yes), both.contains(&Seen::Unknown))
        });
        endpoint.handlers_ran = verdicts.collect();
    }
    if let Some(more) = more.turned_away {
        let turned_away = endpoint.turned_away.get_or_insert_default();
        turned_away.requests += more.requests;
        add_up(&mut turned_away.statuses, more.statuses);
        turned_away.tests.unite(&more.tests);
    }
    add_traffic(&mut endpoint.traffic, more.traffic);
    endpoint.covered |= more.covered;
    endpoint.untraceable = (endpoint.untraceable || more.untraceable) && !endpoint.covered;
    endpoint.tagged |= more.tagged;
    unite(&mut endpoint.suites, more.suites);
    endpoint.ambiguous_tests.unite(&more.ambiguous_tests);
    endpoint.ambiguous_hits += more.ambiguous_hits;
    endpoint.shared_hits += more.shared_hits;
    endpoint.inferred_hits += more.inferred_hits;
    endpoint.outside_tests += more.outside_tests;
    add_up(&mut endpoint.set_aside, more.set_aside);
    endpoint
        .query_parameters
        .extend(more.query_parameters.into_iter().filter(|(_, seen)| *seen == Seen::Yes));
    endpoint.hits_without_query += more.hits_without_query;
    unite(&mut endpoint.versions, more.versions);
    // Shards are judged against one and the same reference.
    endpoint.reference_hits = endpoint.reference_hits.max(more.reference_hits);
    add_up(&mut endpoint.statuses, more.statuses);
    for (caller, traffic) in more.callers {
        add_traffic(endpoint.callers.entry(caller).or_default(), traffic);
    }
    unite(&mut endpoint.traces, more.traces);
    endpoint.traces.truncate(EXAMPLE_TRACES);
}

/// Whether `handler` ran, as far as one part knows. A part of another revision may have the
/// endpoint's handlers on other lines or in another order, or lack this one.
fn verdict(part: &EndpointCoverage, handler: &Handler) -> Seen {
    let is_same = |other: &Handler| {
        (&other.class, &other.method, &other.conditions)
            == (&handler.class, &handler.method, &handler.conditions)
    };
    let mut own = part.endpoint.handlers.iter().zip(&part.handlers_ran);
    let stated = own.find_map(|(other, &ran)| is_same(other).then_some(ran));
    stated.unwrap_or(Seen::from_evidence(false, part.covered))
}

fn add_up<K: Ord>(sums: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    for (key, count) in more {
        *sums.entry(key).or_default() += count;
    }
}
