//! Joins records into traces, in parallel, and counts the requests of each.

mod baseline;
mod counts;
mod gateway;
mod requests;
mod tree;

use model::{Counting, Reason, SpanKind, TestIndex, TimeRange};
use xxhash_rust::xxh3::xxh3_64;

pub use baseline::Baseline;
pub(crate) use counts::{Counts, EXAMPLES, EndpointCounts, Miss, TrafficCounts, add_up};
use requests::Served;
use tree::Tree;

use crate::{
    Scope, System,
    attribution::{Owners, Roster},
    books::{Books, Node},
    outcome::{Answer, Record},
    traces::{Marks, Traces},
};

pub(crate) fn join(
    system: &System,
    books: &Books,
    roster: &Roster,
    scope: &Scope<'_>,
    traces: &Traces,
) -> Counts {
    let empty = || Counts::new(system, books, roster);
    let shares = traces.share_out(|traces| {
        let mut worker =
            Worker { system, books, roster, scope, counts: empty(), owners: Owners::default() };
        let mut tree = Tree::new(books);
        traces.for_each(|trace| {
            tree.rebuild(trace);
            worker.count_trace(trace, &tree);
        });
        worker.counts
    });
    shares.into_iter().reduce(Counts::absorb).unwrap_or_else(empty)
}

struct Worker<'a> {
    system: &'a System,
    books: &'a Books,
    roster: &'a Roster,
    scope: &'a Scope<'a>,
    counts: Counts,
    owners: Owners,
}

impl Worker<'_> {
    fn count_trace(&mut self, records: &[Record], tree: &Tree<'_>) {
        let marks = Marks::of(records, self.books);
        self.counts.read += records.len() as u64;
        self.counts.set_aside(Reason::Duplicate, records.len() - tree.spans.len());
        self.counts.spans_period = hull(self.counts.spans_period, marks.begins);
        // A service of another environment says nothing of the agent in this one.
        for span in tree.spans.iter().filter(|_| marks.selected || !self.scope.filtered) {
            self.counts.sources[span.outcome.source.index()].spans += 1;
        }

        let served = requests::served(self.system, tree);
        let servers =
            tree.spans.iter().filter(|span| span.outcome.kind == SpanKind::Server).count();
        let inferred =
            served.iter().filter(|one| one.span.outcome.kind != SpanKind::Server).count();
        self.counts.set_aside(Reason::Nested, servers + inferred - served.len());
        self.counts.set_aside(Reason::NotARequest, tree.spans.len() - servers - inferred);
        self.counts.requests += served.len() as u64;

        if let Err(reason) = self.claim(&marks, tree, &served) {
            self.counts.set_aside(reason, served.len());
            for endpoint in served.iter().filter_map(|request| request.endpoint.ok()) {
                *self.counts.endpoints[endpoint].set_aside.entry(reason).or_default() += 1;
            }
            return;
        }
        self.counts.count_tests(&self.owners, marks.trace, tree.spans.len() as u64);
        if !served.is_empty() {
            self.counts.requests_in_tests += served.len() as u64;
            self.counts.period = hull(self.counts.period, marks.begins);
        }
        for span in &tree.spans {
            self.counts.versions.extend(span.outcome.version.map(|version| (span.node, version)));
        }
        for request in &served {
            self.count_request(tree, request);
        }
        self.count_calls(tree, &served);
        self.count_operations(tree);
    }

    /// Finds the trace's owners, or says why it does not count.
    fn claim(
        &mut self,
        marks: &Marks<'_>,
        tree: &Tree<'_>,
        served: &[Served<'_>],
    ) -> Result<(), Reason> {
        self.scope.admits(marks)?;
        self.roster.choose(marks, &mut self.owners)?;
        if self.owners.tagged {
            Ok(())
        } else if self.scope.baseline.holds(self.system, tree, served) {
            Err(Reason::Background)
        } else if self.scope.tagged_only {
            Err(Reason::Untagged)
        } else {
            Ok(())
        }
    }

    fn count_request(&mut self, tree: &Tree<'_>, request: &Served<'_>) {
        let Served { span, answer, node, .. } = *request;
        let test = self.sole_test(answer);
        let identity = [span.record.trace.low(), span.record.id.0, span.record.path];
        let digest = xxh3_64(identity.map(u64::to_le_bytes).as_flattened());
        self.counts.digest = self.counts.digest.wrapping_add(digest);
        self.counts.coarse |= span.outcome.period.is_some();
        if let Some(caller) = request.caller.filter(|&caller| caller != node) {
            // A caller that gave up waiting saw a failure, whatever was answered in the end.
            let calling = tree.spans[request.position].anchor.map(|anchor| &tree.spans[anchor]);
            let calling = calling.filter(|_| !request.inferred).map(|span| span.outcome);
            let given_up =
                calling.filter(|call| call.kind == SpanKind::Client && call.answer.failed());
            self.counts.edge(caller, node).add(given_up.map_or(answer, |call| call.answer), test);
            let versions = if request.inferred {
                (span.outcome.version, None)
            } else {
                (calling.and_then(|call| call.version), span.outcome.version)
            };
            *self.counts.version_pairs.entry((caller, node, versions)).or_default() += 1;
        }
        if let Some(caller) = request.gateway_caller.filter(|&caller| caller != span.node) {
            self.counts.edge(caller, span.node).add(answer, test);
        }
        match request.endpoint {
            Ok(endpoint) if self.system.exclusions[endpoint].is_some() => {
                self.counts.set_aside(Reason::Excluded, 1);
            }
            Ok(endpoint) => {
                let tests = if self.covers(answer) { &self.owners.tests[..] } else { &[] };
                let tagged = self.owners.tagged && self.covers(answer);
                let version =
                    span.outcome.version.filter(|_| self.covers(answer) && !request.inferred);
                let counts = &mut self.counts.endpoints[endpoint];
                counts.versions.extend(version);
                counts.add(request, test);
                counts.tagged |= tagged;
                counts.shared += u64::from(self.owners.tests.is_empty());
                if self.owners.tests.len() > 1 {
                    counts.add_ambiguous(tests);
                }
            }
            Err(reason) => self.count_miss(request, reason),
        }
    }

    fn covers(&self, answer: Answer) -> bool {
        self.scope.count != Counting::Success || !answer.failed()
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

    fn count_operations(&mut self, tree: &Tree<'_>) {
        for span in &tree.spans {
            let Some(operation) = span.outcome.operation else { continue };
            // A pool or a second tracer wraps a call in a span of its own.
            let repeats = span.parent.map(|at| &tree.spans[at]).is_some_and(|parent| {
                parent.outcome.operation == Some(operation) && parent.node == span.node
            });
            if !repeats {
                let (answer, cell) = (span.outcome.answer, (span.node, operation));
                let test = self.sole_test(answer);
                self.counts.operations.entry(cell).or_default().add(answer, test);
            }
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
