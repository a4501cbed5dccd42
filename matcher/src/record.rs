//! Keeps a small record of each span, with its route already matched, until the input ends.

mod facts;
mod intern;
mod partition;
mod recorded;
mod samples;
mod skywalking_plugins;
mod traces;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use foldhash::HashMap;
use model::{
    Action, Method, Operation, Reason, RequestPath, Span, SpanKind, SpanSink, Time, TraceId,
};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::{
    facts::{Record, SpanFacts},
    intern::Id,
    recorded::{Node, RecordedSpans},
    skywalking_plugins::{Plugin, Plugins},
    traces::Traces,
};
use self::{
    intern::Memo,
    partition::{PARTITIONS, Partition},
    recorded::InternedValues,
    samples::Samples,
};
use crate::{
    operations::without_ids,
    resolve::{PathHash, Request, Resolution, Resolved, RouteFit, split_port},
    system::{ServiceId, System, infrastructure, names::NamedService},
};

/// The sink of one worker thread. It matches each span's route as it arrives.
pub struct Ledger<'s> {
    system: &'s System,
    interned: Arc<InternedValues>,
    kept: Kept,
    /// For each service, whether this thread has seen a span of it. Calls to such a service need
    /// not be matched, since only a service without spans is judged by its callers.
    has_spans: Vec<bool>,
    names: Memo<String, (Id, Option<NamedService>)>,
    hosts: Memo<String, Option<ServiceId>>,
    facts: Memo<SpanFacts, Id>,
    tags: Memo<String, Id>,
    words: Memo<String, Id>,
    /// By the hashes of their parts.
    actions: Memo<[u64; 5], Id>,
}

/// What one thread has kept of its spans.
struct Kept {
    /// By trace id, so that each trace is whole within one.
    partitions: Vec<Partition>,
    samples: BTreeMap<Id, Samples>,
    trace_labels: HashMap<TraceId, Box<str>>,
    set_aside: BTreeMap<Reason, u64>,
    /// The traced names whose agents gave a sign of life other than a span.
    heard_from: Vec<Id>,
}

impl System {
    /// A sink for each of `workers` threads.
    pub fn ledgers(&self, workers: usize) -> Vec<Ledger<'_>> {
        let interned = Arc::new(InternedValues::default());
        (0..workers).map(|_| Ledger::new(self, Arc::clone(&interned))).collect()
    }
}

impl<'s> Ledger<'s> {
    fn new(system: &'s System, interned: Arc<InternedValues>) -> Self {
        Self {
            system,
            interned,
            kept: Kept {
                partitions: vec![Partition::default(); PARTITIONS],
                samples: BTreeMap::new(),
                trace_labels: HashMap::default(),
                set_aside: BTreeMap::new(),
                heard_from: Vec::new(),
            },
            has_spans: vec![false; system.services.len()],
            names: Memo::default(),
            hosts: Memo::default(),
            facts: Memo::default(),
            tags: Memo::default(),
            words: Memo::default(),
            actions: Memo::default(),
        }
    }

    fn record(&mut self, span: &Span<'_>, period: Option<Duration>) {
        let (source, named) = self.name(span.service);
        let mut facts = SpanFacts {
            caller: span.caller.map(|caller| self.name(caller).0),
            version: span.version.map(|version| self.word(version)),
            run: span.run.map(|run| self.word(run)),
            environment: span.environment.map(|attribute| {
                attribute.map(|attribute| (attribute.key, self.word(attribute.value)))
            }),
            entry: span.entry.map(|entry| (self.word(entry.system), self.word(entry.name))),
            period,
            ..SpanFacts::new(source, span)
        };
        if let Some(NamedService { service, guessed }) = named {
            self.has_spans[service] |= !guessed;
            if let Some(handler) = span.handler {
                let routes = &self.system.services[service].routes;
                facts.named_handlers = routes.handled_by(handler, &self.system.inventory.endpoints);
            }
        }
        let is_part_of_request = span.kind == SpanKind::Internal && span.target.is_some();
        let path = if span.kind == SpanKind::Server || is_part_of_request {
            self.resolve_request(span, named, &mut facts)
        } else if span.parent.is_none() {
            PathHash::of(span.name)
        } else {
            PathHash::default()
        };
        if span.kind == SpanKind::Client {
            self.resolve_call(span, &mut facts);
        }
        // A service of the system may have URLs like those of Kubernetes.
        let is_foreign =
            |action: &Action<'_>| action.system != Action::KUBERNETES || facts.callee.is_none();
        facts.operation = span.action.filter(is_foreign).map(|action| self.operation(&action));

        let interned = &self.interned;
        let [low, high, ..] =
            span.user_agent.map_or(0, |agent| xxh3_64(agent.as_bytes())).to_le_bytes();
        let record = Record {
            trace: span.trace,
            id: span.id,
            parent: span.parent.unwrap_or_default(),
            start: span.start.unwrap_or(Time::MAX),
            path,
            user_agent: u16::from_le_bytes([low, high]),
            facts: self.facts.get(&facts, || interned.facts.id(facts.clone())),
            tag: span.test.map(|tag| self.tags.get(tag, || interned.tags.id(tag.to_owned()))),
        };
        self.kept.partitions[partition::of(span.trace)].push(record);
    }

    /// Fills in what a server span says of its endpoint, and gives the hash of its path.
    fn resolve_request(
        &mut self,
        span: &Span<'_>,
        named: Option<NamedService>,
        facts: &mut SpanFacts,
    ) -> PathHash {
        let request = Request::new(span);
        let path = request.path.as_ref();
        facts.is_login_page = facts.method.is_none_or(|method| method == Method::Get)
            && path.is_some_and(|path| {
                let routes = named.map(|named| &self.system.services[named.service].routes);
                let is_declared = routes.is_some_and(|routes| {
                    routes.login_pages.iter().any(|page| page == routes.inside(path).0)
                });
                is_declared || infrastructure::is_login_page(path.segments())
            });
        facts.resolved = match named {
            Some(named) => self.system.resolve(named.service, &request),
            None if span.service == model::UNNAMED_GATEWAY => {
                facts.routed = self.system.routed_by_unnamed_gateway(span);
                Resolved::miss(Reason::Gateway)
            }
            None => Resolved::of_unlisted_service(&request),
        };
        if let Some(named) = named.filter(|_| facts.period.is_some()) {
            self.system.resolve_relation(named.service, span, &mut facts.resolved);
        }
        let resolution = &facts.resolved.resolution;
        if let (Some(gateway), Resolution::Miss(Reason::Gateway)) = (named, resolution) {
            let forwarding = self.system.services[gateway.service].forwarding.as_ref();
            if forwarding.is_some_and(|(_, to)| to.iter().any(|&id| self.may_lack_agent(id))) {
                facts.routed = self.system.routed(gateway.service, span);
            }
        }
        let is_settled = matches!(
            resolution,
            Resolution::Miss(Reason::Gateway | Reason::Infrastructure | Reason::Preflight)
        );
        if named.is_some() && !is_settled && facts.resolved.route == RouteFit::Undeclared {
            // The root is where frameworks serve a welcome page by themselves.
            let route = Some(request.shown_route()).filter(|route| route != "/");
            facts.undeclared_route = route.map(|route| self.word(&route));
        }
        let hash = request.path_hash();
        let is_hit = matches!(resolution, Resolution::Endpoint(_));
        if !(is_settled || is_hit) || named.is_some_and(|named| named.guessed) {
            self.kept.samples.entry(facts.source).or_default().offer(hash, || request.shown());
        }
        if let Some(label) = span.trace_label {
            self.kept.trace_labels.entry(span.trace).or_insert_with(|| label.into());
        }
        hash
    }

    /// Fills in which service a client span called, and which endpoint if that may be needed.
    fn resolve_call(&mut self, span: &Span<'_>, facts: &mut SpanFacts) {
        // A database or a queue often has the name of the service that owns it.
        if span.method.is_none() && span.target.is_none() {
            return;
        }
        let request = Request::new(span);
        let names = &self.system.names;
        let hosts = || span.target.and_then(RequestPath::host_of).into_iter().chain(span.peer);
        facts.callee = hosts().find_map(|host| self.hosts.get(host, || names.resolve_host(host)));
        // Agents make no span for probes and static files, and none for a call that never arrived.
        // In access logs, nothing ties a call to its other side.
        facts.expects_server_span = request.ending.status.is_some()
            && span.logged.is_none()
            && !request.ending.is_proxy_error()
            && !request.is_infrastructure(request.path.as_ref().map(RequestPath::segments));
        if let Some(callee) = facts.callee {
            if self.may_lack_agent(callee) && !request.ending.failed() {
                facts.resolved = self.system.resolve(callee, &request);
            }
        } else if let Some((host, port)) = hosts().next().map(split_port)
            && let Some(port) = port.or(span.peer_port)
        {
            facts.address = Some((self.word(host), port));
            if let Some((callee, resolved)) = self.system.resolve_by_port(host, port, &request) {
                (facts.callee, facts.resolved) = (Some(callee), resolved);
            }
        }
    }

    fn may_lack_agent(&self, service: ServiceId) -> bool {
        !self.has_spans[service] || !self.system.services[service].setup.traced
    }

    fn operation(&mut self, action: &Action<'_>) -> Id {
        let Action { system, verb, resource, group, subresource } = *action;
        let key = [system, verb, resource, group, subresource].map(|part| xxh3_64(part.as_bytes()));
        self.actions
            .get(&key, || self.interned.operations.id(without_ids(Operation::new("", action))))
    }

    fn word(&mut self, text: &str) -> Id {
        self.words.get(text, || self.interned.words.id(text.to_owned()))
    }

    fn name(&mut self, traced: &str) -> (Id, Option<NamedService>) {
        let (interned, names) = (&self.interned, &self.system.names);
        self.names.get(traced, || (interned.names.id(traced.to_owned()), names.resolve(traced)))
    }
}

impl SpanSink for Ledger<'_> {
    fn span(&mut self, span: &Span<'_>) {
        self.record(span, None);
    }

    fn tally(&mut self, request: &Span<'_>, period: Duration) {
        self.record(request, Some(period));
    }

    fn set_aside(&mut self, reason: Reason) {
        *self.kept.set_aside.entry(reason).or_default() += 1;
    }

    fn heard_from(&mut self, service: &str) {
        let (source, _) = self.name(service);
        if !self.kept.heard_from.contains(&source) {
            self.kept.heard_from.push(source);
        }
    }
}
