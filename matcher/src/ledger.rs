//! The sink of one worker thread.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use foldhash::HashMap;
use model::{
    Action, Method, Operation, Reason, RequestPath, Span, SpanKind, SpanSink, Time, TraceId,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    System,
    books::Tables,
    intern::{Id, Memo},
    names::Resolved,
    operations::without_ids,
    outcome::{Answer, Outcome, Record, Verdict},
    partition::Partition,
    routes::{Request, used_parameters},
    samples::Samples,
    system::ServiceId,
};

/// Enough that a partition of ten million spans sorts within the processor's cache.
pub(crate) const PARTITIONS: usize = 256;

/// Matches each span's route as it arrives, and keeps a small record of it for the join.
pub struct Ledger<'s> {
    system: &'s System,
    pub(crate) tables: Arc<Tables>,
    pub(crate) pages: Pages,
    names: Memo<String, (Id, Option<Resolved>)>,
    hosts: Memo<String, Option<ServiceId>>,
    outcomes: Memo<Outcome, Id>,
    tags: Memo<String, Id>,
    words: Memo<String, Id>,
    /// By the hashes of their parts.
    actions: Memo<[u64; 5], Id>,
}

/// What a ledger has written down.
pub(crate) struct Pages {
    /// By trace id, so that each trace is whole within one.
    pub(crate) partitions: Vec<Partition>,
    pub(crate) samples: BTreeMap<Id, Samples>,
    pub(crate) trace_labels: HashMap<TraceId, Box<str>>,
    pub(crate) set_aside: BTreeMap<Reason, u64>,
}

impl<'s> Ledger<'s> {
    pub(crate) fn new(system: &'s System, tables: Arc<Tables>) -> Self {
        Self {
            system,
            tables,
            pages: Pages {
                partitions: vec![Partition::default(); PARTITIONS],
                samples: BTreeMap::new(),
                trace_labels: HashMap::default(),
                set_aside: BTreeMap::new(),
            },
            names: Memo::default(),
            hosts: Memo::default(),
            outcomes: Memo::default(),
            tags: Memo::default(),
            words: Memo::default(),
            actions: Memo::default(),
        }
    }

    fn record(&mut self, span: &Span<'_>, period: Option<Duration>) {
        let (source, resolved) = self.name(span.service);
        let mut outcome = Outcome {
            source,
            kind: span.kind,
            method: span.method.map(|name| Method::parse(name).unwrap_or(Method::Any)),
            // Tracers write 0 or -1 for a call that got no answer.
            answer: Answer { status: span.status.filter(|&code| code >= 100), marked: span.error },
            verdict: Verdict::NOTHING,
            callee: None,
            routed: None,
            caller: span.caller.map(|caller| self.name(caller).0),
            wildcard_route: false,
            parameters: None,
            operation: None,
            version: span.version.map(|version| self.word(version)),
            run: span.run.map(|run| self.word(run)),
            selected: span.selected,
            period,
        };
        let mut path = if span.parent.is_none() { xxh3_64(span.name.as_bytes()) } else { 0 };
        match span.kind {
            SpanKind::Server => path = self.judge_request(span, resolved, &mut outcome),
            SpanKind::Client => self.judge_call(span, &mut outcome),
            SpanKind::Internal => {
                if let (Some(handler), Some(resolved)) = (span.handler, resolved) {
                    let routes = &self.system.services[resolved.service].routes;
                    outcome.verdict = routes.handled_by(handler, &self.system.inventory.endpoints);
                }
            }
            SpanKind::Consumer | SpanKind::Producer => {}
        }
        if let (Verdict::Endpoint(endpoint), Some(query)) = (&outcome.verdict, span.query) {
            outcome.parameters = used_parameters(&self.system.query_parameters[*endpoint], query);
        }
        // A service of the system may have URLs like those of Kubernetes.
        let is_foreign =
            |action: &Action<'_>| action.system != Action::KUBERNETES || outcome.callee.is_none();
        outcome.operation = span.action.filter(is_foreign).map(|action| self.operation(&action));
        let tables = &self.tables;
        let record = Record {
            trace: span.trace,
            id: span.id,
            parent: span.parent.unwrap_or_default(),
            start: span.start.unwrap_or(Time::MAX),
            path,
            outcome: self.outcomes.get(&outcome, || tables.outcomes.id(outcome.clone())),
            tag: span.test.map(|tag| self.tags.get(tag, || tables.tags.id(tag.to_owned()))),
        };
        self.pages.partitions[partition(span.trace)].push(record);
    }

    fn operation(&mut self, action: &Action<'_>) -> Id {
        let Action { system, verb, resource, group, subresource } = *action;
        let key = [system, verb, resource, group, subresource].map(|part| xxh3_64(part.as_bytes()));
        self.actions
            .get(&key, || self.tables.operations.id(without_ids(Operation::new("", action))))
    }

    fn word(&mut self, text: &str) -> Id {
        self.words.get(text, || self.tables.words.id(text.to_owned()))
    }

    fn name(&mut self, traced: &str) -> (Id, Option<Resolved>) {
        let (tables, names) = (&self.tables, &self.system.names);
        self.names.get(traced, || (tables.names.id(traced.to_owned()), names.resolve(traced)))
    }

    /// Fills in the verdict on a server span, and gives the hash of its path.
    fn judge_request(
        &mut self,
        span: &Span<'_>,
        resolved: Option<Resolved>,
        outcome: &mut Outcome,
    ) -> u64 {
        let request = Request::new(span, outcome.method, outcome.answer);
        outcome.wildcard_route = span.route.is_some_and(|route| route.ends_with('*'));
        outcome.verdict = match resolved {
            Some(resolved) => self.system.judge(resolved.service, &request),
            None => Verdict::Miss(Reason::UnknownService),
        };
        if let (Some(gateway), Verdict::Miss(Reason::Gateway)) = (resolved, &outcome.verdict) {
            outcome.routed = self.system.routed(gateway.service, span, outcome);
        }
        let hash = request.path_hash();
        let settled = matches!(
            outcome.verdict,
            Verdict::Endpoint(_)
                | Verdict::Miss(Reason::Gateway | Reason::Infrastructure | Reason::Preflight)
        );
        if !settled || resolved.is_some_and(|resolved| resolved.guessed) {
            self.pages.samples.entry(outcome.source).or_default().offer(hash, || request.shown());
        }
        if let Some(label) = span.trace_label {
            self.pages.trace_labels.entry(span.trace).or_insert_with(|| label.into());
        }
        hash
    }

    fn judge_call(&mut self, span: &Span<'_>, outcome: &mut Outcome) {
        // A database or a queue often has the name of the service that owns it.
        if span.method.is_none() && span.target.is_none() {
            return;
        }
        let names = &self.system.names;
        let hosts = span.target.and_then(RequestPath::host_of).into_iter().chain(span.peer);
        outcome.callee =
            hosts.into_iter().find_map(|host| self.hosts.get(host, || names.resolve_host(host)));
        if let Some(callee) = outcome.callee
            && !self.system.services[callee].setup.traced
            && !outcome.answer.failed()
        {
            let request = Request::new(span, outcome.method, outcome.answer);
            outcome.verdict = self.system.judge(callee, &request);
        }
    }
}

fn partition(trace: TraceId) -> usize {
    // Ids that count up, or end in zeros, must spread too.
    usize::from(trace.low().wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes()[0]) % PARTITIONS
}

impl SpanSink for Ledger<'_> {
    fn span(&mut self, span: &Span<'_>) {
        self.record(span, None);
    }

    fn tally(&mut self, request: &Span<'_>, period: Duration) {
        self.record(request, Some(period));
    }

    fn set_aside(&mut self, reason: Reason) {
        *self.pages.set_aside.entry(reason).or_default() += 1;
    }
}
