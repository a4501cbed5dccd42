//! Adds one coverage to another, field by field. What `metrics` derives is left to it.

use std::{collections::BTreeSet, hash::Hash};

use foldhash::HashMap;
use model::{
    Coverage, EndpointCoverage, Handler, Seen, ServiceCoverage, Slug, TestCoverage, TestIndex,
    TestStatus, Tracing, Traffic,
};

use model::EXAMPLE_TRACES;

/// Tests are only appended, since which of them are the same shows once all parts are in.
pub(super) fn add(whole: &mut Coverage, mut part: Coverage) {
    let earlier_tests = whole.tests.len().try_into().unwrap_or(TestIndex::MAX);
    part.test_lists().flatten().for_each(|test| *test += earlier_tests);
    for result in &mut part.endpoints {
        result.ambiguous_tests =
            result.ambiguous_tests.iter().map(|test| test + earlier_tests).collect();
    }
    whole.tests.extend(part.tests);

    join(&mut whole.services, part.services, |result| result.service.name.clone(), add_service);
    join(&mut whole.endpoints, part.endpoints, |result| result.endpoint.identity(), add_endpoint);
    join(&mut whole.excluded, part.excluded, |excluded| excluded.endpoint.identity(), |_, _| {});
    join(
        &mut whole.edges,
        part.edges,
        |edge| (edge.from.clone(), edge.to.clone()),
        |edge, more| {
            add_traffic(&mut edge.traffic, more.traffic);
            edge.versions.extend(more.versions);
            edge.failed_in.extend(more.failed_in);
            edge.kinds.extend(more.kinds);
            edge.kinds.sort_unstable();
            edge.kinds.dedup();
        },
    );
    join(
        &mut whole.operations,
        part.operations,
        |result| result.operation.clone(),
        |result, more| {
            add_traffic(&mut result.traffic, more.traffic);
            result.expected |= more.expected;
            result.reference_hits = result.reference_hits.max(more.reference_hits);
        },
    );
    let path = |miss: &model::Unmatched| model::Unmatched { hits: 0, ..miss.clone() };
    join(&mut whole.unmatched, part.unmatched, path, |miss, more| miss.hits += more.hits);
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
pub(super) fn tidy(whole: &mut Coverage) {
    let appended = std::mem::take(&mut whole.tests);
    let positions = join(&mut whole.tests, appended, TestCoverage::identity, add_test);
    renumber(whole, &positions);

    let mut tests: Vec<_> = std::mem::take(&mut whole.tests).into_iter().enumerate().collect();
    tests.sort_by_cached_key(|(_, test)| test.identity());
    let mut positions = vec![0; tests.len()];
    for ((old, _), new) in tests.iter().zip(0..) {
        positions[*old] = new;
    }
    whole.tests = tests.into_iter().map(|(_, test)| test).collect();
    renumber(whole, &positions);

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
}

fn renumber(coverage: &mut Coverage, positions: &[TestIndex]) {
    for result in &mut coverage.endpoints {
        result.ambiguous_tests =
            result.ambiguous_tests.iter().map(|test| positions[test as usize]).collect();
    }
    for tests in coverage.test_lists() {
        for test in tests.iter_mut() {
            *test = positions[*test as usize];
        }
        tests.sort_unstable();
        tests.dedup();
    }
}

/// Adds each of `more` to the item of the same key, or to the end. Gives where each went.
fn join<T, K: Eq + Hash>(
    items: &mut Vec<T>,
    more: Vec<T>,
    key: impl Fn(&T) -> K,
    add: impl Fn(&mut T, T),
) -> Vec<TestIndex> {
    let mut positions: HashMap<_, _> = items.iter().map(&key).zip(0..).collect();
    let mut place = |item: T| {
        let end = items.len().try_into().unwrap_or(TestIndex::MAX);
        let position = *positions.entry(key(&item)).or_insert(end);
        match items.get_mut(position as usize) {
            Some(twin) => add(twin, item),
            None => items.push(item),
        }
        position
    };
    more.into_iter().map(&mut place).collect()
}

fn unite<T: Ord>(items: &mut Vec<T>, more: Vec<T>) {
    items.extend(more);
    items.sort();
    items.dedup();
}

/// The positions are sorted once, at the end.
fn add_traffic(traffic: &mut Traffic, more: Traffic) {
    traffic.hits += more.hits;
    traffic.errors += more.errors;
    traffic.without_status += more.without_status;
    traffic.tests.extend(more.tests);
}

fn add_test(test: &mut TestCoverage, more: TestCoverage) {
    // Runs have no order, so a failure in any of them stays one.
    let gravity = |status| match status {
        TestStatus::Skipped => 0,
        TestStatus::Unknown => 1,
        TestStatus::Passed => 2,
        TestStatus::Failed => 3,
    };
    test.status = std::cmp::max_by_key(test.status, more.status, |&status| gravity(status));
    test.duration_ms = test.duration_ms.max(more.duration_ms);
    test.attribution = test.attribution.max(more.attribution);
    test.origin = test.origin.take().max(more.origin);
    test.selector = test.selector.take().max(more.selector);
    test.spans += more.spans;
    if (more.trace_spans, &more.trace) > (test.trace_spans, &test.trace) {
        (test.trace_spans, test.trace) = (more.trace_spans, more.trace);
    }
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
        turned_away.tests.extend(more.tests);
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

fn add_up<K: Ord>(
    sums: &mut std::collections::BTreeMap<K, u64>,
    more: impl IntoIterator<Item = (K, u64)>,
) {
    for (key, count) in more {
        *sums.entry(key).or_default() += count;
    }
}
