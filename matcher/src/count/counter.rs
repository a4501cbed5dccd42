//! Counts the requests of one trace after another.

use model::{Counting, Kind, Reason, SpanKind, TestRuns, TimeRange};

use super::{
    calls::Call,
    counts::{Counts, Miss, MissedAddress, UnlistedWay},
    handling::Handling,
    measurement::Measurement,
};
use crate::{
    attribution::{Attributor, Claim, Claims, Owners, Scope},
    error::Error,
    join::{self, Caused, EnteringRequests, Linked, Served, Tree},
    record::{Node, Plugins, Protocol, RecordedSpans, Traces},
    resolve::{ALL_HANDLERS, Ending, RouteFit},
    system::{EndpointId, System},
};

/// How many handlers in a row may forward a request. It ends a loop of forwards.
const MOST_FORWARDS: usize = 8;

pub(crate) fn count(
    measurement: Measurement<'_>,
    claims: &Claims<'_>,
    traces: &Traces,
) -> Result<Counts, Error> {
    let Measurement { system, recorded, scope, attributor } = measurement;
    let plugins = &Plugins::of(recorded);
    let tests_period = scope.tests.and_then(TestRuns::period);
    let watched_period = tests_period
        .filter(|_| attributor.untagged_windows().next().is_some())
        .map(|period| period.widened(scope.margin));
    let start = || Counter {
        system,
        recorded,
        scope,
        attributor,
        claims,
        plugins,
        watched_period,
        counts: Counts::new(measurement),
        owners: Owners::default(),
    };
    let shares = join::each_trace(recorded, traces, start, Counter::count_trace)?;
    let shares = shares.into_iter().map(|counter| counter.counts.finish());
    Ok(shares.reduce(Counts::merge).unwrap_or_else(|| Counts::new(measurement)))
}

/// One thread's counter.
struct Counter<'a> {
    system: &'a System,
    recorded: &'a RecordedSpans,
    scope: &'a Scope<'a>,
    attributor: &'a Attributor<'a>,
    claims: &'a Claims<'a>,
    plugins: &'a Plugins,
    /// The time around the tests, if some test goes by its window, so that a clock that is off
    /// would matter.
    watched_period: Option<TimeRange>,
    counts: Counts,
    /// The tests of the entering request that is being counted.
    owners: Owners,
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
        // A span that is not the outermost of a request either repeats one or has none.
        let is_way_in = |span: &&Linked<'_>| {
            span.kind == SpanKind::Server
                || span.facts.messages() > 0
                || span.facts.protocol.kind() == Some(Kind::GraphQl)
        };
        let ways_in = tree.spans.iter().filter(is_way_in).count();
        let inferred = served.iter().filter(|served| !is_way_in(&served.span)).count();
        self.counts.set_aside(Reason::Nested, ways_in + inferred - served.len());
        self.counts.set_aside(Reason::NotARequest, tree.spans.len() - ways_in - inferred);
        self.counts.requests += served.len() as u64;

        for caused in join::caused(tree, entering, &served) {
            self.count_entering(&caused);
        }
    }

    fn count_entering(&mut self, caused: &Caused<'_>) {
        let request = caused.request;
        let marks = &request.marks;
        self.counts.note_begin(marks.begins);
        let mut claimed = self.claims.own_claim(caused, &mut self.owners);
        let own_claim = (!request.links.is_empty()).then(|| claimed.map(|()| self.owners.clone()));
        match &own_claim {
            Some(own) => {
                let of_batch = self.claims.of_batch(&request.links, request.unlinked_messages, own);
                claimed = of_batch.map(|owners| self.owners = owners);
            }
            None => self.watch_clock(caused, claimed),
        }
        if let Err(reason) = claimed {
            self.counts.set_aside(reason, caused.served.len());
            for served in caused.served {
                self.note_set_aside(served, reason);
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
            self.note_unknown_fields(span);
            self.count_operation(caused.tree, span);
        }
        for served in caused.served {
            self.counts.note_request(&served.span.record);
            self.counts.coarse |= served.span.facts.period.is_some();
            let messages = served.span.facts.messages();
            let outcome = match &own_claim {
                Some(own) if served.position == request.top && messages > 0 => {
                    self.count_batch(caused, served, own)
                }
                _ => self.count_served(caused, served),
            };
            match outcome {
                Ok(()) => self.counts.hits += 1,
                Err(reason) => self.count_miss(served, reason),
            }
        }
        self.count_unanswered_calls(caused);
        self.counts.loss.count(caused.tree, request, caused.positions);
    }

    /// Notes the start of a request that only its time can tie to a test.
    fn watch_clock(&mut self, caused: &Caused<'_>, claimed: Result<(), Reason>) {
        let marks = &caused.request.marks;
        let is_by_time = matches!(claimed, Ok(()) | Err(Reason::OutsideTests)) && !marks.is_job;
        let is_exact = |served: &Served<'_>| served.span.facts.start_within().is_none();
        if let (Some(watched), Some(begins)) = (self.watched_period, marks.begins)
            && (is_by_time && marks.tag.is_none() && marks.run.is_none())
            && watched.contains(begins.start)
            && caused.served.iter().any(|served| served.endpoint.is_ok() && is_exact(served))
        {
            self.counts.note_untagged_start(begins.start);
        }
    }

    fn note_set_aside(&mut self, served: &Served<'_>, reason: Reason) {
        if let Ok(endpoint) = served.endpoint {
            *self.counts.endpoints[endpoint].set_aside.entry(reason).or_default() += served.count;
        }
    }

    /// Counts each message of a linked batch for whoever sent it. The listener certainly got each
    /// one, so only the work that it did for them together is ambiguous.
    fn count_batch(
        &mut self,
        caused: &Caused<'_>,
        served: &Served<'_>,
        own: &Claim,
    ) -> Result<(), Reason> {
        let request = caused.request;
        let of_batch = std::mem::take(&mut self.owners);
        let linked =
            self.claims.of_links(&request.links, own).map(|(claim, sender)| (claim, sender, 1));
        let unlinked =
            (request.unlinked_messages > 0).then(|| (own.clone(), None, request.unlinked_messages));
        let mut outcome = Err(Reason::NotARequest);
        for (claim, sender, messages) in linked.chain(unlinked) {
            let sent = sender.map(|sender| served.sent_by(self.system, self.recorded, sender));
            let message =
                Served { count: messages.into(), ..sent.unwrap_or_else(|| served.clone()) };
            match claim {
                Ok(owners) => {
                    self.owners = owners;
                    outcome = outcome.or(self.count_served(caused, &message));
                }
                Err(reason) => self.note_set_aside(&message, reason),
            }
        }
        self.owners = of_batch;
        outcome
    }

    /// Counts one request for the current owners, or says why it gave no hit.
    fn count_served(&mut self, caused: &Caused<'_>, served: &Served<'_>) -> Result<(), Reason> {
        self.count_edges(caused.tree, served);
        self.count_unlisted_ways(served);
        if served.ending.is_unimplemented() && served.endpoint.is_ok() {
            return Err(Reason::NoSuchEndpoint);
        }
        let mut further = served.dispatched_to.clone();
        let outcome = served.endpoint.and_then(|endpoint| {
            let goes_to_login = || self.goes_to_login(caused, served);
            let handling = Handling::of(self.system, self.plugins, endpoint, served, goes_to_login);
            if handling != Handling::TurnedAway {
                further.extend(self.forwards(endpoint, served));
            }
            self.count_for_endpoint(endpoint, served, handling)
        });
        // A document that selects a field under two aliases runs it twice.
        if served.span.facts.protocol == Protocol::Http {
            further.sort_unstable();
            further.dedup();
            further.retain(|&other| Ok(other) != served.endpoint);
        }
        further.retain(|&other| self.system.exclusions[other].is_none());
        for &endpoint in &further {
            // An error handler that answers with an error has done what it is for.
            let is_for_errors = self.system.handles_errors(endpoint);
            let ending = if is_for_errors { Ending::default() } else { served.ending };
            self.count_hit(endpoint, served, ending, ALL_HANDLERS);
        }
        if further.is_empty() { outcome } else { Ok(()) }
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
        let call = self.call(served.span, ending);
        let counts = &mut self.counts.endpoints[endpoint];
        let is_asked_for =
            Ok(endpoint) == served.endpoint || served.span.facts.protocol != Protocol::Http;
        counts.add(served, is_asked_for, call);
        counts.shared += served.count * u64::from(self.owners.tests.is_empty());
        if self.owners.is_ambiguous() {
            counts.ambiguous_hits += served.count;
            if call.covers {
                counts.ambiguous_tests.unite(&self.owners.tests);
            }
        }
        if call.covers {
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
        let call = self.call(span, ending);
        // The request that carried a GraphQL field has counted their edge.
        if let Some(caller) =
            served.caller.filter(|&caller| caller != node && call.kind != Kind::GraphQl)
        {
            // A caller that gave up waiting saw a failure, whatever was answered in the end.
            let calling = tree.spans[served.position].anchor.map(|anchor| &tree.spans[anchor]);
            let calling = calling.filter(|_| !served.inferred);
            let given_up =
                calling.filter(|call| call.kind == SpanKind::Client && call.ending.failed());
            let as_seen = given_up.map_or(call, |client| self.call(span, client.ending));
            self.counts.graph.add((caller, node), as_seen, served.count);
            let versions = if served.inferred {
                (span.facts.version, None)
            } else {
                let caller = served.sender.or(calling.map(|call| call.facts));
                (caller.and_then(|caller| caller.version), span.facts.version)
            };
            self.counts.graph.add_versions((caller, node), versions, served.count);
        }
        if let Some(caller) = served.gateway_caller.filter(|&caller| caller != span.node) {
            self.counts.graph.add((caller, span.node), call, served.count);
        }
        if let (true, Node::Listed(service)) = (served.inferred, node) {
            self.counts.unanswered[service].insert(span.node);
        }
    }

    /// What is counted of a request of the current owners, which `span` shows and which ended so.
    fn call(&self, span: &Linked<'_>, ending: Ending) -> Call {
        Call {
            test: self.owners.only_test(),
            covers: self.scope.count != Counting::Success || !ending.failed(),
            outcome: ending.into(),
            kind: span.facts.protocol.kind().unwrap_or(Kind::Http),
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
        if facts.protocol != Protocol::Http {
            let way = match facts.unlisted.first() {
                Some(&way) => Some(MissedAddress::Unlisted(way)),
                None => facts
                    .resolved
                    .resolution
                    .endpoints()
                    .first()
                    .copied()
                    .map(MissedAddress::Listed),
            };
            if let Some(way) = way {
                *self.counts.other_misses.entry((source, way, reason)).or_default() += 1;
            }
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

    /// A route, an RPC method, a destination or a root field that the inventory lacks proves the
    /// total short, if its handler was there.
    fn count_unlisted_ways(&mut self, served: &Served<'_>) {
        let Served { span, ending, .. } = served;
        let is_refused = ending.is_denied()
            || ending.is_unimplemented()
            || matches!(ending.status, Some(404 | 405));
        let is_explained = served.handler_is_named
            || served.inferred
            || served.endpoint == Err(Reason::Infrastructure);
        if is_refused || is_explained {
            return;
        }
        let route =
            span.facts.undeclared_route.map(|route| UnlistedWay::Route(served.method, route));
        let kind = span.facts.protocol.kind().unwrap_or(Kind::Http);
        let others = span.facts.unlisted.iter().map(|&way| {
            served
                .graphql_root
                .map_or(UnlistedWay::Other(kind, way), |root| UnlistedWay::Field(root, way))
        });
        self.counts
            .unlisted_ways
            .extend(route.into_iter().chain(others).map(|way| (served.node, way)));
    }

    /// Notes the signs that root fields ran which no span names.
    fn note_unknown_fields(&mut self, span: &Linked<'_>) {
        let counts = &mut self.counts.sources[span.facts.source.index()];
        counts.served_graphql |= span.facts.carries_graphql;
        if let Protocol::GraphQlOperation(operation) = &span.facts.protocol {
            counts.has_unknown_fields |= !operation.is_complete && !span.facts.is_redundant;
        }
    }

    fn count_operation(&mut self, tree: &Tree<'_>, span: &Linked<'_>) {
        let Some(operation) = span.facts.operation else { return };
        // A pool or a second tracer wraps a call in a span of its own.
        let repeats = span.parent.map(|at| &tree.spans[at]).is_some_and(|parent| {
            parent.facts.operation == Some(operation) && parent.node == span.node
        });
        if !repeats {
            let test = self.call(span, span.ending).credited_test();
            self.counts.operations.entry((span.node, operation)).or_default().add(
                1,
                span.ending,
                test,
            );
        }
    }

    /// Counts the calls to listed services that no server span answered.
    fn count_unanswered_calls(&mut self, caused: &Caused<'_>) {
        for (&position, span) in caused.positions.iter().zip(caused.spans()) {
            let Some(callee) = span.facts.callee.filter(|_| !span.answered) else { continue };
            self.counts.unanswered[callee].insert(span.node);
            // An inferred hit has counted its edge already.
            let is_inferred =
                || caused.served.binary_search_by_key(&position, |served| served.position).is_ok();
            if span.node != Node::Listed(callee) && !is_inferred() {
                let call = self.call(span, span.ending);
                self.counts.graph.add((span.node, Node::Listed(callee)), call, 1);
            }
        }
    }
}
