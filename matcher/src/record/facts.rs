//! What is kept of a span: a small record, and interned facts for all that repeats.

use std::time::Duration;

use model::{Logged, Method, Reason, Span, SpanId, SpanKind, Time, TraceId};
use xxhash_rust::xxh3::xxh3_64;

use super::{Id, Plugin};
use crate::{
    resolve::{Ending, PathHash, Resolved},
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

const _: () = assert!(size_of::<Record>() == 56, "memory is this times the number of spans");

/// Everything about a span that many spans share. No field may be of a kind that is new with each
/// request, or there would be as many of these as there are spans.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate fact about the span")]
pub(crate) struct SpanFacts {
    /// The traced name of its service.
    pub(crate) source: Id,
    pub(crate) kind: SpanKind,
    pub(crate) method: Option<Method>,
    pub(crate) ending: Ending,
    /// On a server span, its endpoint. On a client span, the endpoint that it called, where the
    /// callee may have no agent.
    pub(crate) resolved: Resolved,
    /// The handlers that it names, which proves that the request reached one.
    pub(crate) named_handlers: NamedHandlers,
    /// On a server span, its recorded route if the inventory lacks that.
    pub(crate) undeclared_route: Option<Id>,
    /// On a consumer span, the protocol or broker, and the RPC method or destination.
    pub(crate) entry: Option<(Id, Id)>,
    /// On a client span, the listed service that its host, or its port and path, name.
    pub(crate) callee: Option<ServiceId>,
    /// On a client span, the host and port that it called, if the host is no service's name.
    pub(crate) address: Option<(Id, u16)>,
    /// On a gateway's server span, the endpoint to which its routes lead, where that service may
    /// have no agent.
    pub(crate) routed: Option<(ServiceId, EndpointId)>,
    /// On a server span, the traced name of its caller, where the source gives it.
    pub(crate) caller: Option<Id>,
    /// On a server span, a hash of what tells one tracer's span of a request from another's.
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
    pub(crate) is_proxy: bool,
    pub(crate) is_login_page: bool,
    pub(crate) is_application_work: bool,
    /// Whether it ended because the handler's arguments could not be made from the request.
    pub(crate) binding_failed: bool,
}

impl SpanFacts {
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
        let tracer = (span.kind == SpanKind::Server).then(|| {
            let library = xxh3_64(span.instrumentation.unwrap_or_default().as_bytes());
            library ^ u64::from(span.name.starts_with('/'))
        });
        Self {
            source,
            kind: span.kind,
            method: span.method.map(|name| Method::parse(name).unwrap_or(Method::Any)),
            ending: Ending::of(span),
            resolved: Resolved::miss(Reason::NotARequest),
            named_handlers: NamedHandlers::default(),
            undeclared_route: None,
            entry: None,
            callee: None,
            address: None,
            routed: None,
            caller: None,
            tracer: tracer.unwrap_or(0),
            plugin: span
                .instrumentation
                .filter(|_| span.kind == SpanKind::Server)
                .and_then(Plugin::of),
            operation: None,
            version: None,
            run: None,
            environment: [None; 3],
            period: None,
            logged: span.logged,
            selected: span.selected,
            expects_server_span: false,
            wildcard_route: span.route.is_some_and(|route| route.ends_with('*')),
            is_proxy: span.is_proxy,
            is_login_page: false,
            is_application_work: span.is_application_work,
            binding_failed: span.exception.is_some_and(is_binding_failure),
        }
    }
}
