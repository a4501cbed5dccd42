//! What is kept of a span: a small record, and interned facts for all that repeats.

use std::time::Duration;

use model::{
    Activity, Kind, Logged, MessageStep, Method, Reason, Span, SpanId, SpanKind, Time, TraceId,
};
use xxhash_rust::xxh3::xxh3_64;

use super::intern::Id;
use crate::{
    resolve::{Ending, PathHash, Plugin, Resolved},
    system::{EndpointId, NamedHandlers, ServiceId},
};

/// The endings of the names of the exceptions with which Spring and JAX-RS refuse to call a handler
/// because they cannot make its arguments.
const BINDING_FAILURES: [&str; 14] = [
    "MethodArgumentNotValidException",
    "MethodArgumentTypeMismatchException",
    "MethodArgumentConversionNotSupportedException",
    "HandlerMethodValidationException",
    "HttpMessageNotReadableException",
    "MissingServletRequestParameterException",
    "MissingServletRequestPartException",
    "MissingRequestHeaderException",
    "MissingRequestCookieException",
    "MissingRequestValueException",
    "MissingPathVariableException",
    "WebExchangeBindException",
    "validation.BindException",
    "ParamException",
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub(crate) trace: TraceId,
    pub(crate) id: SpanId,
    /// Zero for none.
    pub(crate) parent: SpanId,
    /// `Time::MAX` where the span has none.
    pub(crate) start: Time,
    /// On a server span, a hash of its path: the key to its text, if that was sampled. On any other
    /// span without a parent, a hash of its name.
    pub(crate) path: PathHash,
    /// A short hash of the user agent, which tells one client from most others.
    pub(crate) user_agent: u16,
    pub(crate) facts: Id,
    pub(crate) tag: Option<Id>,
}

/// Everything about a span that many spans share. No field may be of a kind that is new with each
/// request, or there would be as many of these as there are spans.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate fact about the span")]
pub(crate) struct SpanFacts {
    /// The traced name of its service.
    pub(crate) source: Id,
    /// Its role, as [`role`] gives it.
    pub(crate) kind: SpanKind,
    pub(crate) protocol: Protocol,
    pub(crate) method: Option<Method>,
    pub(crate) ending: Ending,
    /// On the span of a way in, its endpoint. On a client span, the endpoint that it called, where the
    /// callee may have no agent.
    pub(crate) resolved: Resolved,
    /// The handlers that it names, which proves that the request reached one.
    pub(crate) named_handlers: NamedHandlers,
    /// On a server span, its recorded route if the inventory lacks that.
    pub(crate) undeclared_route: Option<Id>,
    /// The RPC method, the destination or the root fields that it served and the inventory lacks.
    pub(crate) unlisted: Box<[Way]>,
    /// On a client span, the listed service that its host, or its port and path, name.
    pub(crate) callee: Option<ServiceId>,
    /// On a client span, the host and port that it called, if the host is no service's name.
    pub(crate) address: Option<(Id, u16)>,
    /// On a gateway's server span, the endpoint to which its routes lead, where that service may
    /// have no agent.
    pub(crate) routed: Option<(ServiceId, EndpointId)>,
    /// On a server span, the traced name of its caller, where the source gives it.
    pub(crate) caller: Option<Id>,
    /// On a server's or a consumer's span, a hash of what tells one tracer's span of a request from another's.
    pub(crate) tracer: u64,
    /// On a server span of SkyWalking's agent, the plugin that recorded it.
    pub(crate) plugin: Option<Plugin>,
    /// What it does to a cluster, a database or a queue.
    pub(crate) operation: Option<Id>,
    pub(crate) version: Option<Id>,
    pub(crate) run: Option<Id>,
    /// The keys and values that say where its service runs.
    pub(crate) environment: [Option<(&'static str, Id)>; 3],
    /// For a tally, the length of its bucket.
    pub(crate) period: Option<Duration>,
    /// Set if it is a line of an access log.
    pub(crate) logged: Option<Logged>,
    /// Whether it has the attributes that `--where` asks for.
    pub(crate) selected: bool,
    /// On a client span, whether a traced callee would have made a server span for it.
    pub(crate) expects_server_span: bool,
    /// Whether its route is a wildcard, as on a proxy.
    pub(crate) wildcard_route: bool,
    /// Whether it has links that say what caused it. Those of any other span are not kept.
    pub(crate) has_links: bool,
    /// Whether better spans of its service show the same. That is known once all spans are read.
    pub(crate) is_redundant: bool,
    /// Whether it is a request that succeeded at the path where its service takes GraphQL.
    pub(crate) carries_graphql: bool,
    pub(crate) is_proxy: bool,
    pub(crate) is_login_page: bool,
    pub(crate) is_application_work: bool,
    /// Whether it ended because the handler's arguments could not be made from the request.
    pub(crate) binding_failed: bool,
}

/// The protocol of a span, with what counting needs to know of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Protocol {
    Other,
    Http,
    Rpc,
    /// It sent a message, to this destination.
    Send(Option<Id>),
    Delivery(Delivery),
    GraphQlOperation(GraphQlOperation),
    GraphQlField,
}

/// A span that fetched or processed messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Delivery {
    pub(crate) step: MessageStep,
    pub(crate) messages: u32,
    pub(crate) group: Option<Id>,
    /// If its broker is RabbitMQ, whether it names its queue.
    pub(crate) names_rabbit_queue: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GraphQlOperation {
    /// `Query`, `Mutation` or `Subscription`.
    pub(crate) root: &'static str,
    /// The root fields that its document shows to have run, and whether those are all.
    pub(crate) fields: Box<[EndpointId]>,
    pub(crate) is_complete: bool,
}

/// The two words of an address that is in no inventory, such as `KAFKA` and `paid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Way {
    pub(crate) method: Id,
    pub(crate) path: Id,
}

impl Protocol {
    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Other => None,
            Self::Http => Some(Kind::Http),
            Self::Rpc => Some(Kind::Rpc),
            Self::Send(_) | Self::Delivery(_) => Some(Kind::Message),
            Self::GraphQlOperation(_) | Self::GraphQlField => Some(Kind::GraphQl),
        }
    }
}

/// The role that a span has in its trace, where its tracer's choice of a kind would mislead. Only
/// HTTP requests and RPCs have servers. Any other work that enters a service has a consumer, and a
/// GraphQL field runs within the request that carried it.
fn role(span: &Span<'_>) -> SpanKind {
    match (span.kind, span.activity) {
        (_, Activity::GraphQl(_)) => SpanKind::Internal,
        (_, Activity::Message(message)) if message.step == MessageStep::Send => SpanKind::Producer,
        (_, Activity::Message(_)) | (SpanKind::Server, Activity::Other) => SpanKind::Consumer,
        (kind, _) => kind,
    }
}

impl SpanFacts {
    pub(crate) fn delivery(&self) -> Option<&Delivery> {
        if let Protocol::Delivery(delivery) = &self.protocol { Some(delivery) } else { None }
    }

    /// How many messages its listener got.
    pub(crate) fn messages(&self) -> u32 {
        self.delivery().map_or(0, |delivery| delivery.messages)
    }

    /// Whether it is a client's span of a call that a server's span can answer.
    pub(crate) fn is_call(&self) -> bool {
        self.kind == SpanKind::Client && (self.method.is_some() || self.protocol == Protocol::Rpc)
    }

    /// How long after its recorded start it may have begun, where that is no exact time.
    pub(crate) fn start_within(&self) -> Option<Duration> {
        let logged = self.logged.map(|logged| logged.start_within);
        self.period.or(logged.filter(|within| within.as_micros() > 1))
    }

    /// The facts that need neither the system nor an interner.
    pub(super) fn new(source: Id, span: &Span<'_>) -> Self {
        let is_binding_failure = |class: &str| {
            BINDING_FAILURES
                .iter()
                .any(|name| class.ends_with(name) || class.contains(&format!("{name}$")))
        };
        let (kind, http) = (role(span), span.http());
        let tracer = matches!(kind, SpanKind::Server | SpanKind::Consumer).then(|| {
            let library = xxh3_64(span.instrumentation.unwrap_or_default().as_bytes());
            // Tracers that name no library still differ in how they name a span.
            match span.activity {
                Activity::Rpc(_) => library ^ xxh3_64(span.name.as_bytes()),
                _ => library ^ u64::from(span.name.starts_with('/')),
            }
        });
        let is_delivery = kind == SpanKind::Consumer && span.is_way_in();
        Self {
            source,
            kind,
            protocol: if http.is_some() { Protocol::Http } else { Protocol::Other },
            method: http
                .and_then(|http| http.method)
                .map(|name| Method::parse(name).unwrap_or(Method::Any)),
            ending: Ending::of(span),
            resolved: Resolved::miss(Reason::NotARequest),
            named_handlers: NamedHandlers::default(),
            undeclared_route: None,
            unlisted: Box::default(),
            callee: None,
            address: None,
            routed: None,
            caller: None,
            tracer: tracer.unwrap_or(0),
            plugin: span
                .instrumentation
                .filter(|_| kind == SpanKind::Server && http.is_some())
                .and_then(Plugin::of),
            operation: None,
            version: None,
            run: None,
            environment: [None; 3],
            period: None,
            logged: span.logged,
            selected: span.selected,
            expects_server_span: false,
            wildcard_route: http
                .and_then(|http| http.route)
                .is_some_and(|route| route.ends_with('*')),
            has_links: !span.links.is_empty() && (is_delivery || span.parent.is_none()),
            is_redundant: false,
            carries_graphql: false,
            is_proxy: span.is_proxy,
            is_login_page: false,
            is_application_work: span.is_application_work,
            binding_failed: span.exception.is_some_and(is_binding_failure),
        }
    }
}
