//! Counts each entering request that is the tests', in parallel.

mod counts;
mod handling;
mod loss;

use model::{Counting, Reason, SpanKind, TestIndex};

use self::handling::Handling;
pub(crate) use self::{
    counts::{Counts, EndpointCounts, Miss, TrafficCounts, UnlistedWay, add_up},
    loss::Loss,
};
use crate::{
    attribution::{Attributor, OtherEnvironments, Owners, Scope},
    join::{self, EnteringRequest, EnteringRequests, Linked, Served, Tree},
    record::{Node, Plugins, RecordedSpans, Traces},
    resolve::{ALL_HANDLERS, Ending, RouteFit},
    system::{EndpointId, System},
};

/// How many handlers in a row may forward a request. It ends a loop of forwards.
const MOST_FORWARDS: usize = 8;

/// All that a measurement knows before it counts.
#[derive(Clone, Copy)]
pub(crate) struct Measurement<'a> {
    pub(crate) system: &'a System,
    pub(crate) recorded: &'a RecordedSpans,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) attributor: &'a Attributor<'a>,
}

pub(crate) fn count(
    measurement: Measurement<'_>,
    other_environments: &OtherEnvironments,
    traces: &Traces,
) -> Counts {
    let Measurement { system, recorded, scope, attributor } = measurement;
    let plugins = &Plugins::of(recorded);
    let start = || Counter {
        system,
        recorded,
        scope,
        attributor,
        other_environments,
        plugins,
        watches_clocks: attributor.untagged_windows().next().is_some(),
        counts: Counts::new(measurement),
        owners: Owners::default(),
    };
    let shares = join::each_trace(recorded, traces, start, Counter::count_trace);
    let shares = shares.into_iter().map(|counter| counter.counts);
    shares.reduce(Counts::merge).unwrap_or_else(|| Counts::new(measurement))
}

/// One thread's counter.
struct Counter<'a> {
    system: &'a System,
    recorded: &'a RecordedSpans,
    scope: &'a Scope<'a>,
    attributor: &'a Attributor<'a>,
    other_environments: &'a OtherEnvironments,
    plugins: &'a Plugins,
    /// Whether some test goes by its window, so that a clock that is off would matter.
    watches_clocks: bool,
    counts: Counts,
    /// The tests of the entering request that is being counted.
    owners: Owners,
}

/// An entering request with its spans, and the requests that services served for it.
struct Caused<'t> {
    tree: &'t Tree<'t>,
    request: &'t EnteringRequest,
    positions: &'t [usize],
    served: &'t [Served<'t>],
}

impl<'t> Caused<'t> {
    fn spans(&self) -> impl Iterator<Item = &'t Linked<'t>> + use<'t> {
        let tree = self.tree;
        self.positions.iter().map(move |&position| &tree.spans[position])
    }
}

impl Counter<'_> {
    fn count_trace(&mut self, tree: &Tree<'_>, entering: &EnteringRequests) {
        self.counts.read += (tree.spans.len() + tree.duplicates) as u64;
        self.counts.set_aside(Reason::Duplicate, tree.duplicates);
        // A service of another environment says nothing of the agent in this one.
        if self.scope.selects(tree.is_selected()) {
            for span in &tree.spans {
                self.counts.sources[span.facts.source.index()].spans += 1;
            }
        }
        let served = join::served(self.system, tree, entering);
        let servers = tree.spans.iter().filter(|span| span.kind == SpanKind::Server).count();
        let inferred = served.iter().filter(|it| it.span.kind != SpanKind::Server).count();
        self.counts.set_aside(Reason::Nested, servers + inferred - served.len());
        self.counts.set_aside(Reason::NotARequest, tree.spans.len() - servers - inferred);
        self.counts.requests += served.len() as u64;

        for (request, served) in entering.with_served(&served) {
            self.count_entering(&Caused {
                tree,
                request,
                positions: entering.spans_of(request),
                served,
            });
        }
    }

    fn count_entering(&mut self, caused: &Caused<'_>) {
        let marks = &caused.request.marks;
        self.counts.note_begin(marks.begins);
        let claimed = self.claim(caused);
        let is_by_time = matches!(claimed, Ok(()) | Err(Reason::OutsideTests)) && !marks.is_job;
        if self.watches_clocks && is_by_time && marks.tag.is_none() && marks.run.is_none() {
            let is_exact = |served: &Served<'_>| served.span.facts.start_within().is_none();
            let reaches_endpoint =
                caused.served.iter().any(|it| it.endpoint.is_ok() && is_exact(it));
            self.counts
                .untagged_starts
                .extend(marks.begins.filter(|_| reaches_endpoint).map(|at| at.start));
        }
        if let Err(reason) = claimed {
            self.counts.set_aside(reason, caused.served.len());
            for endpoint in caused.served.iter().filter_map(|served| served.endpoint.ok()) {
                *self.counts.endpoints[endpoint].set_aside.entry(reason).or_default() += 1;
            }
            return;
        }
        self.counts.count_tests(&self.owners, marks.trace, caused.positions.len() as u64);
        if !caused.served.is_empty() {
            self.counts.note_counted(marks.begins, caused.served.len());
        }
        for span in caused.spans() {
            self.counts.sources[span.facts.source.index()].in_tests = true;
            self.counts.versions.extend(span.facts.version.map(|version| (span.node, version)));
            self.count_other_entry(span);
            self.count_operation(caused.tree, span);
        }
        for served in caused.served {
            self.count_served(caused, served);
        }
        self.count_unanswered_calls(caused);
        self.counts.loss.count(caused.tree, caused.request, caused.positions);
    }

    /// Finds the request's owners, or says why it does not count.
    fn claim(&mut self, caused: &Caused<'_>) -> Result<(), Reason> {
        self.other_environments.admit(caused.spans())?;
        self.attributor.choose(&caused.request.marks, &mut self.owners)?;
        if self.owners.tagged {
            Ok(())
        } else if self.scope.baseline.holds(self.system, caused.tree, caused.request, caused.served)
        {
            Err(Reason::Background)
        } else if self.scope.tagged_only {
            Err(Reason::Untagged)
        } else {
            Ok(())
        }
    }

    fn count_served(&mut self, caused: &Caused<'_>, served: &Served<'_>) {
        self.counts.note_request(&served.span.record);
        self.counts.coarse |= served.span.facts.period.is_some();
        self.count_edges(caused.tree, served);
        self.count_undeclared_route(served);

        let mut further = served.dispatched_to.clone();
        let outcome = served.endpoint.and_then(|endpoint| {
            let goes_to_login = || self.goes_to_login(caused, served);
            let handling = Handling::of(self.system, self.plugins, endpoint, served, goes_to_login);
            if handling != Handling::TurnedAway {
                further.extend(self.forwards(endpoint, served));
            }
            self.count_for_endpoint(endpoint, served, handling)
        });
        further.sort_unstable();
        further.dedup();
        further.retain(|&other| {
            Ok(other) != served.endpoint && self.system.exclusions[other].is_none()
        });
        for &endpoint in &further {
            // An error handler that answers with an error has done what it is for.
            let is_for_errors = self.system.handles_errors(endpoint);
            let ending = if is_for_errors { Ending::default() } else { served.ending };
            self.count_hit(endpoint, served, ending, ALL_HANDLERS);
        }
        match outcome {
            Err(reason) if further.is_empty() => self.count_miss(served, reason),
            _ => self.counts.hits += 1,
        }
    }

    /// Counts a request to a known endpoint as a hit, or says why it is none.
    fn count_for_endpoint(
        &mut self,
        endpoint: EndpointId,
        served: &Served<'_>,
        handling: Handling,
    ) -> Result<(), Reason> {
        if self.system.exclusions[endpoint].is_some() {
            return Err(Reason::Excluded);
        }
        let counts = &mut self.counts.endpoints[endpoint];
        if handling == Handling::TurnedAway && self.scope.count != Counting::Any {
            counts.add_turned_away(served.ending, &self.owners.tests);
            return Err(Reason::TurnedAway);
        }
        counts.doubtful_redirects += u64::from(handling == Handling::Doubtful);
        let handlers = if handling == Handling::TurnedAway { 0 } else { served.handlers };
        self.count_hit(endpoint, served, served.ending, handlers);
        Ok(())
    }

    /// `handlers` has a bit for each of the endpoint's handlers that may have run.
    fn count_hit(
        &mut self,
        endpoint: EndpointId,
        served: &Served<'_>,
        ending: Ending,
        handlers: u64,
    ) {
        let (covers, test) = (self.covers(ending), self.sole_test(ending));
        let counts = &mut self.counts.endpoints[endpoint];
        counts.add(served, Ok(endpoint) == served.endpoint, ending, test);
        counts.shared += u64::from(self.owners.tests.is_empty());
        if self.owners.tests.len() > 1 {
            counts.add_ambiguous(if covers { &self.owners.tests } else { &[] });
        }
        if covers {
            counts.add_handlers(handlers);
            counts.tagged |= self.owners.tagged;
            counts.versions.extend(served.span.facts.version.filter(|_| !served.inferred));
        }
    }

    /// Whether the client's next request was for a login page. A service that follows a redirect
    /// does so within the same entering request.
    fn goes_to_login(&self, caused: &Caused<'_>, redirected: &Served<'_>) -> bool {
        let is_followed = |next: &Served<'_>| {
            next.span.facts.is_login_page
                && next.caller == redirected.caller
                && next.span.record.start > redirected.span.record.start
        };
        caused.served.iter().any(is_followed)
            || self.attributor.logins.follows(caused.tree, caused.request)
    }

    /// The endpoints to which the handler of `endpoint` always forwards, one after another.
    fn forwards(&self, endpoint: EndpointId, served: &Served<'_>) -> Vec<EndpointId> {
        let Node::Listed(service) = served.node else { return Vec::new() };
        // After an error, nothing shows whether the request got as far as the forward.
        if served.has_traced_forward || served.ending.failed() {
            return Vec::new();
        }
        let routes = &self.system.services[service].routes;
        let next = |&from: &EndpointId| self.system.forward_target(routes, from, served.method);
        std::iter::successors(next(&endpoint), next).take(MOST_FORWARDS).collect()
    }

    fn count_edges(&mut self, tree: &Tree<'_>, served: &Served<'_>) {
        let Served { span, ending, node, .. } = *served;
        let test = self.sole_test(ending);
        if let Some(caller) = served.caller.filter(|&caller| caller != node) {
            // A caller that gave up waiting saw a failure, whatever was answered in the end.
            let calling = tree.spans[served.position].anchor.map(|anchor| &tree.spans[anchor]);
            let calling = calling.filter(|_| !served.inferred);
            let given_up =
                calling.filter(|call| call.kind == SpanKind::Client && call.ending.failed());
            self.counts.edge(caller, node).add(given_up.map_or(ending, |call| call.ending), test);
            let versions = if served.inferred {
                (span.facts.version, None)
            } else {
                (calling.and_then(|call| call.facts.version), span.facts.version)
            };
            *self.counts.version_pairs.entry((caller, node, versions)).or_default() += 1;
        }
        if let Some(caller) = served.gateway_caller.filter(|&caller| caller != span.node) {
            self.counts.edge(caller, span.node).add(ending, test);
        }
        if let (true, Node::Listed(service)) = (served.inferred, node) {
            self.counts.unanswered[service].insert(span.node);
        }
    }

    fn covers(&self, ending: Ending) -> bool {
        self.scope.count != Counting::Success || !ending.failed()
    }

    /// The test that gets the credit for a request with this ending.
    fn sole_test(&self, ending: Ending) -> Option<TestIndex> {
        match self.owners.tests[..] {
            [only] if self.covers(ending) => Some(only),
            _ => None,
        }
    }

    fn count_miss(&mut self, served: &Served<'_>, reason: Reason) {
        let facts = served.span.facts;
        let source = facts.source.index();
        if reason == Reason::UnknownService {
            // Whether an unlisted service is a gateway shows only once all its requests are counted.
            let counts = &mut self.counts.sources[source];
            counts.unlisted_requests += 1;
            counts.forwarded += u64::from(served.forwarded);
            counts.with_own_route += u64::from(facts.resolved.route == RouteFit::Undeclared);
        } else {
            self.counts.set_aside(reason, 1);
        }
        if !reason.is_unmatched() {
            return;
        }
        let (path, method) = (served.span.record.path, served.method);
        if self.recorded.sources[source].samples.text(path).is_some() {
            let miss = Miss { source, path, method, reason, not_found: served.ending.not_found() };
            *self.counts.misses.entry(miss).or_default() += 1;
        } else {
            self.counts.sources[source].paths_truncated = true;
        }
    }

    /// A recorded route that the inventory lacks proves the total short, if its handler was there.
    fn count_undeclared_route(&mut self, served: &Served<'_>) {
        let is_refused = matches!(served.ending.status, Some(401 | 403..=405));
        let is_explained = served.handler_is_named || served.inferred;
        if let (Node::Listed(service), Some(route)) =
            (served.node, served.span.facts.undeclared_route)
            && !is_refused
            && !is_explained
        {
            self.counts.unlisted_ways.insert((service, UnlistedWay::Route(served.method, route)));
        }
    }

    /// An RPC or a message that a service handled is a way in that no inventory holds.
    fn count_other_entry(&mut self, span: &Linked<'_>) {
        match (span.node, span.facts.entry) {
            (Node::Listed(service), Some((system, name))) => {
                self.counts.unlisted_ways.insert((service, UnlistedWay::Other(system, name)));
            }
            (Node::Unlisted(source), Some(_)) => {
                self.counts.sources[source].has_other_entries = true;
            }
            (_, None) => {}
        }
    }

    fn count_operation(&mut self, tree: &Tree<'_>, span: &Linked<'_>) {
        let Some(operation) = span.facts.operation else { return };
        // A pool or a second tracer wraps a call in a span of its own.
        let repeats = span.parent.map(|at| &tree.spans[at]).is_some_and(|parent| {
            parent.facts.operation == Some(operation) && parent.node == span.node
        });
        if !repeats {
            let test = self.sole_test(span.ending);
            self.counts
                .operations
                .entry((span.node, operation))
                .or_default()
                .add(span.ending, test);
        }
    }

    /// Counts the calls to listed services that no server span answered.
    fn count_unanswered_calls(&mut self, caused: &Caused<'_>) {
        for (&position, span) in caused.positions.iter().zip(caused.spans()) {
            let Some(callee) = span.facts.callee.filter(|_| !span.answered) else { continue };
            self.counts.unanswered[callee].insert(span.node);
            // An inferred hit has counted its edge already.
            let is_inferred =
                || caused.served.binary_search_by_key(&position, |it| it.position).is_ok();
            if span.node != Node::Listed(callee) && !is_inferred() {
                let test = self.sole_test(span.ending);
                self.counts.edge(span.node, Node::Listed(callee)).add(span.ending, test);
            }
        }
    }
}
