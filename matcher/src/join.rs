//! Joins records into traces, in parallel, and counts the requests of each.

mod counts;
mod requests;
mod tree;

use std::{sync::Mutex, time::Duration};

use model::{Counting, Reason, SpanKind, TestIndex, Time, TimeRange, TraceId};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use counts::{Counts, EndpointCounts, Miss};
use requests::Served;
use tree::Tree;

use crate::{
    Scope, System,
    attribution::{Marks, Owners, Roster},
    books::{Books, Node, Partition},
    outcome::{Answer, Record},
};

pub(crate) fn join(
    system: &System,
    books: &Books,
    roster: &Roster,
    scope: &Scope<'_>,
    partitions: Vec<Partition>,
) -> Counts {
    let empty = || Counts::new(system, books, roster);
    // One set of counts for each thread, since a set is as large as the inventory.
    let queue = Mutex::new(partitions);
    let next = || queue.lock().ok()?.pop();
    let work = |_| {
        let mut worker = Worker {
            system,
            books,
            roster,
            count: scope.count,
            counts: empty(),
            owners: Owners::default(),
        };
        let mut tree = Tree::new(books);
        while let Some(partition) = next() {
            let mut records = partition.concat();
            drop(partition);
            records.sort_unstable_by_key(|record| (record.trace, record.id));
            // Spans without a trace id have nothing in common.
            for trace in records.chunk_by(|a, b| a.trace == b.trace && a.trace != TraceId::NONE) {
                tree.rebuild(trace);
                worker.count_trace(trace, &tree);
            }
        }
        worker.counts
    };
    let workers = (0..rayon::current_num_threads()).into_par_iter();
    workers.map(work).reduce_with(Counts::absorb).unwrap_or_else(empty)
}

struct Worker<'a> {
    system: &'a System,
    books: &'a Books,
    roster: &'a Roster,
    count: Counting,
    counts: Counts,
    owners: Owners,
}

impl Worker<'_> {
    fn count_trace(&mut self, records: &[Record], tree: &Tree<'_>) {
        let marks = self.marks(records);
        let chosen = self.roster.choose(&marks, &mut self.owners);
        self.counts.read += records.len() as u64;
        self.counts.set_aside(Reason::Duplicate, records.len() - tree.spans.len());
        self.counts.spans_period = hull(self.counts.spans_period, marks.begins);
        for span in &tree.spans {
            self.counts.sources[span.outcome.source.index()].spans += 1;
        }

        let served = requests::served(self.system, tree);
        let servers =
            tree.spans.iter().filter(|span| span.outcome.kind == SpanKind::Server).count();
        let inferred = served.iter().filter(|request| request.inferred).count();
        self.counts.set_aside(Reason::Nested, servers + inferred - served.len());
        self.counts.set_aside(Reason::NotARequest, tree.spans.len() - servers - inferred);
        self.counts.requests += served.len() as u64;

        if let Err(reason) = chosen {
            self.counts.set_aside(reason, served.len());
            for endpoint in served.iter().filter_map(|request| request.endpoint.ok()) {
                self.counts.endpoints[endpoint].outside_tests += 1;
            }
            return;
        }
        self.counts.count_tests(&self.owners, marks.trace, tree.spans.len() as u64);
        if !served.is_empty() {
            self.counts.requests_in_tests += served.len() as u64;
            self.counts.period = hull(self.counts.period, marks.begins);
        }
        for request in &served {
            self.count_request(request);
        }
        self.count_calls(tree, &served);
    }

    fn marks(&self, records: &[Record]) -> Marks {
        let period = |record: &Record| self.books.outcomes[record.outcome.index()].period;
        let first = records.iter().filter(|r| r.start != Time::MAX).min_by_key(|r| r.start);
        let begins = first.map(|first| TimeRange {
            start: first.start,
            end: first.start.plus(period(first).unwrap_or(Duration::from_micros(1))),
        });
        // Where the tags of a trace disagree, the one nearest to the test is the earliest.
        let tags = records.iter().filter_map(|record| Some((record.start, record.tag?)));
        let tag = tags.min_by_key(|&(start, tag)| (start, &self.books.tags[tag.index()]));
        Marks { trace: records[0].trace, begins, tag: tag.map(|(_, tag)| tag) }
    }

    fn count_request(&mut self, request: &Served<'_>) {
        let Served { span, answer, node, .. } = *request;
        let test = self.sole_test(answer);
        let identity = [span.record.trace.low(), span.record.id.0, span.record.path];
        let digest = xxh3_64(identity.map(u64::to_le_bytes).as_flattened());
        self.counts.digest = self.counts.digest.wrapping_add(digest);
        self.counts.coarse |= span.outcome.period.is_some();
        if let Some(caller) = request.caller.filter(|&caller| caller != node) {
            self.counts.edge(caller, node).add(answer, test);
        }
        match request.endpoint {
            Ok(endpoint) if self.system.exclusions[endpoint].is_some() => {
                self.counts.set_aside(Reason::Excluded, 1);
            }
            Ok(endpoint) => {
                let tests = if self.covers(answer) { &self.owners.tests[..] } else { &[] };
                let counts = &mut self.counts.endpoints[endpoint];
                counts.add(request, test, self.owners.tagged);
                if self.owners.tests.len() > 1 {
                    counts.add_ambiguous(tests);
                }
            }
            Err(reason) => self.count_miss(request, reason),
        }
    }

    fn covers(&self, answer: Answer) -> bool {
        self.count == Counting::Any || !answer.failed()
    }

    /// The test that gets the credit for a request with this answer.
    fn sole_test(&self, answer: Answer) -> Option<TestIndex> {
        match self.owners.tests[..] {
            [only] if self.covers(answer) => Some(only),
            _ => None,
        }
    }

    fn count_miss(&mut self, request: &Served<'_>, reason: Reason) {
        let source = request.span.outcome.source.index();
        if reason == Reason::UnknownService {
            // Whether a stranger is a gateway shows only once all its requests are counted.
            let counts = &mut self.counts.sources[source];
            counts.unknown_requests += 1;
            counts.forwarded += u64::from(request.forwarded);
        } else {
            self.counts.set_aside(reason, 1);
        }
        if matches!(reason, Reason::Gateway | Reason::Infrastructure | Reason::Preflight) {
            return;
        }
        let path = request.span.record.path;
        if self.books.sources[source].samples.text(path).is_some() {
            let not_found = request.answer.not_found();
            let miss = Miss { source, path, method: request.method, reason, not_found };
            *self.counts.misses.entry(miss).or_default() += 1;
        } else {
            self.counts.sources[source].unlisted = true;
        }
    }

    /// Counts the calls to declared services that no server span answered.
    fn count_calls(&mut self, tree: &Tree<'_>, served: &[Served<'_>]) {
        for (position, span) in tree.spans.iter().enumerate() {
            let Some(callee) = span.outcome.callee.filter(|_| !span.answered) else { continue };
            self.counts.unanswered[callee].insert(span.node);
            // An inferred hit has counted its edge already.
            let inferred = || served.binary_search_by_key(&position, |one| one.position).is_ok();
            if span.node != Node::Declared(callee) && !inferred() {
                let answer = span.outcome.answer;
                let test = self.sole_test(answer);
                self.counts.edge(span.node, Node::Declared(callee)).add(answer, test);
            }
        }
    }
}

fn hull(a: Option<TimeRange>, b: Option<TimeRange>) -> Option<TimeRange> {
    a.into_iter().chain(b).reduce(TimeRange::hull)
}
