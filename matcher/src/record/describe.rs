//! Works out the facts of one span, by asking `resolve` in the way that its protocol needs.

use std::{collections::BTreeMap, time::Duration};

use model::{
    Action, Activity, Broker, GraphQlStep, GrpcStatus, HttpExchange, MessageStep, Messaging,
    Method, Reason, RequestPath, RpcCall, Span, SpanKind,
};

use super::{
    facts::{Delivery, GraphQlOperation, Protocol, SpanFacts, Way},
    intern::{Id, Memo},
    samples::Samples,
    vocabulary::Vocabulary,
};
use crate::{
    resolve::{
        PathHash, Request, Resolution, Resolved, RouteFit, is_builtin_rpc, rpc_in_path,
        shown_destination, split_port, without_ids,
    },
    system::{ServiceId, System, infrastructure, names::NamedService, short_name},
};

/// One thread's means of describing spans.
pub(super) struct Describer<'s> {
    pub(super) system: &'s System,
    pub(super) vocabulary: Vocabulary,
    /// For each traced name, the paths that fit no endpoint.
    pub(super) samples: BTreeMap<Id, Samples>,
    /// For each service, whether this thread has seen a span of it. Calls to such a service need
    /// not be matched, since only a service without spans is judged by its callers.
    has_spans: Vec<bool>,
    hosts: Memo<String, Option<ServiceId>>,
}

impl<'s> Describer<'s> {
    pub(super) fn new(system: &'s System, vocabulary: Vocabulary) -> Self {
        let has_spans = vec![false; system.services.len()];
        Self { system, vocabulary, samples: BTreeMap::new(), has_spans, hosts: Memo::default() }
    }

    /// The facts of a span, and the hash that its record keeps of its path or its name.
    pub(super) fn describe(
        &mut self,
        span: &Span<'_>,
        period: Option<Duration>,
    ) -> (SpanFacts, PathHash) {
        let vocabulary = &mut self.vocabulary;
        let (source, named) = vocabulary.name(self.system, span.service);
        let mut facts = SpanFacts {
            caller: span.caller.map(|caller| vocabulary.name(self.system, caller).0),
            version: span.version.map(|version| vocabulary.word(version)),
            run: span.run.map(|run| vocabulary.word(run)),
            environment: span.environment.map(|attribute| {
                attribute.map(|attribute| (attribute.key, vocabulary.word(attribute.value)))
            }),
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
        let service = named.map(|named| named.service);
        let mut path = None;
        match (span.kind, &span.activity) {
            (SpanKind::Client, Activity::Http(http)) => {
                self.describe_http_call(span, http, &mut facts);
            }
            (SpanKind::Client, Activity::Rpc(call)) => {
                self.describe_rpc_call(span, call, &mut facts);
            }
            // An internal span with a path is a part of a server's span, as Zipkin lets them come.
            (SpanKind::Internal, Activity::Http(http)) if http.target.is_none() => {}
            (_, Activity::Http(http)) => {
                path = Some(match rpc_in_path(http).filter(|call| self.is_rpc(service, call)) {
                    Some(call) => self.describe_rpc(&call, service, &mut facts),
                    None => self.describe_request(span, http, named, &mut facts),
                });
            }
            (SpanKind::Server, Activity::Rpc(call)) => {
                path = Some(self.describe_rpc(call, service, &mut facts));
            }
            (_, Activity::Message(message)) => {
                self.describe_message(span, message, service, &mut facts);
            }
            (_, Activity::GraphQl(step)) => self.describe_graphql(step, service, &mut facts),
            (_, Activity::Rpc(_) | Activity::Other) => {}
        }
        // A service of the system may have URLs like those of Kubernetes.
        let is_foreign =
            |action: &Action<'_>| action.system != Action::KUBERNETES || facts.callee.is_none();
        facts.operation =
            span.action.filter(is_foreign).map(|action| self.vocabulary.operation(&action));
        let of_name = || span.parent.is_none().then(|| PathHash::of(span.name));
        (facts, path.or_else(of_name).unwrap_or_default())
    }

    /// Fills in what a server span says of its endpoint, and gives the hash of its path.
    fn describe_request(
        &mut self,
        span: &Span<'_>,
        http: &HttpExchange<'_>,
        named: Option<NamedService>,
        facts: &mut SpanFacts,
    ) -> PathHash {
        let request = Request::new(span, http);
        let path = request.path.as_ref();
        facts.is_login_page = facts.method.is_none_or(|method| method == Method::Get)
            && path.is_some_and(|path| {
                let routes = named.map(|named| &self.system.services[named.service].routes);
                let is_declared = routes.is_some_and(|routes| {
                    routes.login_pages.iter().any(|page| page == routes.inside(path).0)
                });
                is_declared || infrastructure::is_login_page(path.segments())
            });
        facts.carries_graphql = !request.ending.failed()
            && named.zip(path).is_some_and(|(named, path)| {
                self.system.is_graphql_transport(named.service, path.segments())
            });
        facts.resolved = match named {
            Some(named) => self.system.resolve_request(named.service, &request),
            None if span.service == model::UNNAMED_GATEWAY => {
                facts.routed = self.system.routed_by_unnamed_gateway(&request);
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
                facts.routed = self.system.routed(gateway.service, &request);
            }
        }
        let is_settled = matches!(
            resolution,
            Resolution::Miss(Reason::Gateway | Reason::Infrastructure | Reason::Preflight)
        );
        if !is_settled && facts.resolved.route == RouteFit::Undeclared {
            // The root is where frameworks serve a welcome page by themselves.
            let route = Some(request.shown_route()).filter(|route| route != "/");
            facts.undeclared_route = route.map(|route| self.vocabulary.word(&route));
        }
        let hash = request.path_hash();
        let is_hit = matches!(resolution, Resolution::Endpoint(_));
        if !(is_settled || is_hit) || named.is_some_and(|named| named.guessed) {
            self.samples.entry(facts.source).or_default().offer(hash, || request.shown());
        }
        hash
    }

    /// Fills in which service a client span called, and which endpoint if that may be needed.
    fn describe_http_call(
        &mut self,
        span: &Span<'_>,
        http: &HttpExchange<'_>,
        facts: &mut SpanFacts,
    ) {
        // A database or a queue often has the name of the service that owns it.
        if http.method.is_none() && http.target.is_none() {
            return;
        }
        let request = Request::new(span, http);
        let names = &self.system.names;
        let hosts = || http.target.and_then(RequestPath::host_of).into_iter().chain(span.peer);
        facts.callee = hosts().find_map(|host| self.hosts.get(host, || names.resolve_host(host)));
        // Agents make no span for probes and static files, and none for a call that never arrived.
        // In access logs, nothing ties a call to its other side.
        facts.expects_server_span = request.ending.status.is_some()
            && span.logged.is_none()
            && !request.ending.is_proxy_error()
            && !request.is_infrastructure(request.path.as_ref().map(RequestPath::segments));
        if let Some(callee) = facts.callee {
            if self.may_lack_agent(callee) && !request.ending.failed() {
                facts.resolved = self.system.resolve_request(callee, &request);
            }
        } else if let Some((host, port)) = hosts().next().map(split_port)
            && let Some(port) = port.or(span.peer_port)
        {
            facts.address = Some((self.vocabulary.word(host), port));
            if let Some((callee, resolved)) = self.system.resolve_by_port(host, port, &request) {
                (facts.callee, facts.resolved) = (Some(callee), resolved);
            }
        }
    }

    fn may_lack_agent(&self, service: ServiceId) -> bool {
        !self.has_spans[service] || !self.system.services[service].setup.traced
    }

    /// Whether what was recorded as an HTTP request is known to be this call.
    fn is_rpc(&self, service: Option<ServiceId>, call: &RpcCall<'_>) -> bool {
        let is_listed =
            || !self.system.resolve_rpc(service, call).resolution.endpoints().is_empty();
        call.status.is_some()
            || call.interface.contains('.') && is_builtin_rpc(call)
            || !self.system.procedures.is_empty() && is_listed()
    }

    /// Gives the hash that the call would have as an HTTP request, so that two views of it meet.
    fn describe_rpc(
        &mut self,
        call: &RpcCall<'_>,
        service: Option<ServiceId>,
        facts: &mut SpanFacts,
    ) -> PathHash {
        let name = format!("{}/{}", call.interface, call.method);
        facts.protocol = Protocol::Rpc;
        facts.ending.grpc = call.status;
        facts.resolved = self.system.resolve_rpc(service, call);
        facts.unlisted = self
            .unlisted(&facts.resolved, call.system, || Some(name.clone()))
            .into_iter()
            .collect();
        PathHash::of(&name)
    }

    fn describe_rpc_call(&mut self, span: &Span<'_>, call: &RpcCall<'_>, facts: &mut SpanFacts) {
        facts.protocol = Protocol::Rpc;
        if is_builtin_rpc(call) {
            return;
        }
        let names = &self.system.names;
        let host = span.peer.and_then(|host| self.hosts.get(host, || names.resolve_host(host)));
        if let Some((callee, resolved)) = self.system.resolve_rpc_callee(host, call) {
            let is_in_total =
                resolved.only_endpoint().is_some_and(|id| !self.system.is_left_out(id));
            facts.expects_server_span = is_in_total && call.status == Some(GrpcStatus::OK);
            facts.callee = Some(callee).filter(|_| is_in_total);
            facts.resolved = resolved;
        }
    }

    fn describe_message(
        &mut self,
        span: &Span<'_>,
        message: &Messaging<'_>,
        service: Option<ServiceId>,
        facts: &mut SpanFacts,
    ) {
        if message.step == MessageStep::Send {
            let topic = message.destination.filter(|_| !message.is_temporary).map(short_name);
            facts.protocol =
                Protocol::Send(topic.map(|topic| self.vocabulary.word(&without_ids(topic))));
            return;
        }
        // An unlisted service that polls may be the test runner, which waits for a message.
        let is_runner_polling = service.is_none() && span.kind == SpanKind::Client;
        let links = u32::try_from(span.links.len()).unwrap_or(u32::MAX);
        let messages = message.count.unwrap_or(1).max(links);
        let is_rabbit = message.broker == Broker::RabbitMq.as_str();
        facts.protocol = Protocol::Delivery(Delivery {
            step: message.step,
            messages: if is_runner_polling { 0 } else { messages },
            group: message.group.map(|group| self.vocabulary.word(group)),
            names_rabbit_queue: is_rabbit.then_some(message.queue.is_some()),
        });
        facts.resolved = self.system.resolve_message(service, message);
        facts.unlisted = self
            .unlisted(&facts.resolved, message.broker, || shown_destination(message))
            .into_iter()
            .collect();
    }

    fn describe_graphql(
        &mut self,
        step: &GraphQlStep<'_>,
        service: Option<ServiceId>,
        facts: &mut SpanFacts,
    ) {
        let mut unlisted = Vec::new();
        let mut resolve = |root: Option<&str>, name: &str| {
            let resolved = self.system.resolve_field(service, root, name);
            let shown = || Some(format!("{}.{name}", root.unwrap_or("*")));
            unlisted.extend(self.unlisted(&resolved, "GRAPHQL", shown));
            resolved
        };
        match *step {
            GraphQlStep::Field { root, name } => {
                (facts.protocol, facts.resolved) = (Protocol::GraphQlField, resolve(root, name));
            }
            GraphQlStep::Operation { root, fields, is_complete } => {
                // Mutations run one after another, and an error can end them after the first.
                let certain =
                    if root == "Mutation" && facts.ending.marked { 1 } else { usize::MAX };
                let names = fields.split_whitespace().take(certain);
                let all: Vec<_> = names.map(|name| resolve(Some(root), name)).collect();
                let is_complete = is_complete && all.len() == fields.split_whitespace().count();
                let fields = all.iter().filter_map(Resolved::only_endpoint).collect();
                facts.protocol =
                    Protocol::GraphQlOperation(GraphQlOperation { root, fields, is_complete });
                let first =
                    all.into_iter().min_by_key(|resolved| resolved.only_endpoint().is_none());
                facts.resolved = first.unwrap_or(Resolved::miss(Reason::NotARequest));
            }
        }
        facts.unlisted = unlisted.into();
    }

    /// The address of a way in, if `resolved` shows that the inventory lacks it.
    fn unlisted(
        &mut self,
        resolved: &Resolved,
        method: &str,
        path: impl FnOnce() -> Option<String>,
    ) -> Option<Way> {
        let is_unlisted = resolved.resolution == Resolution::Miss(Reason::NoSuchEndpoint);
        let path = is_unlisted.then(path).flatten()?;
        Some(Way {
            method: self.vocabulary.word(&method.to_uppercase()),
            path: self.vocabulary.word(&path),
        })
    }
}
