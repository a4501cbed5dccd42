//! Which attribute key means what, across tracers and their versions.

use model::SpanKind;

use super::names;

/// The name of the library that recorded a span.
pub(crate) const SCOPE: &str = "otel.scope.name";
/// W3C's `tracestate`.
pub(crate) const TRACE_STATE: &str = "w3c.tracestate";
/// The text of a SkyWalking trace id, in a span that was converted to OTLP.
pub(crate) const TRACE_LABEL: &str = "sw8.trace_id";
/// The calling service, in a span that was converted to OTLP.
pub(crate) const CALLER: &str = "spancov.caller";

/// What an attribute can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Kind,
    Method,
    Route,
    Path,
    Url,
    Query,
    Version,
    Status,
    Error,
    Peer,
    PeerPort,
    UserAgent,
    Exception,
    Environment,
    KubernetesNamespace,
    ServiceNamespace,
    HandlerClass,
    HandlerMethod,
    CodeClass,
    CodeMethod,
    Rpc,
    RpcService,
    RpcMethod,
    Database,
    DatabaseVerb,
    Table,
    QuerySummary,
    Broker,
    MessageVerb,
    Destination,
    RoutingKey,
    Temporary,
    Component,
    Scope,
    SkyWalkingComponent,
    TraceLabel,
    Caller,
    TraceState,
    Sampler,
    SamplerParameter,
    SampledShare,
    SampledOneIn,
    Run,
    Test,
}

impl Field {
    pub(super) const COUNT: usize = Self::Test as usize + 1;

    /// Whether `value` is of this field's sort. Short keys such as `method` have other uses too.
    pub(super) fn accepts(self, value: &str) -> bool {
        match self {
            Self::Method => value != "_OTHER" && names::is_verb(value),
            // Micrometer writes `UNKNOWN`, `REDIRECTION` or `root` where it knows no route.
            Self::Route => !matches!(value, "UNKNOWN" | "REDIRECTION" | "root" | "none"),
            // `error.type` holds the status where nothing was thrown, and Micrometer writes `none`.
            Self::Exception => value.contains(char::is_uppercase) && value != "None",
            Self::Status => status(value).is_some(),
            Self::Error => {
                !["false", "0", "ok", "unset"].iter().any(|no| value.eq_ignore_ascii_case(no))
            }
            _ => true,
        }
    }
}

/// The field that `key` gives, and its rank among that field's keys: the lowest wins.
pub(super) fn meaning(key: &str) -> Option<(Field, u8)> {
    Some(match key {
        "span.kind" => (Field::Kind, 0),
        "http.request.method" => (Field::Method, 0),
        "http.method" | "http.request.method_original" => (Field::Method, 1),
        "method" => (Field::Method, 2),
        "http.route" | "url.template" => (Field::Route, 0),
        "uri" => (Field::Route, 1),
        "url.path" => (Field::Path, 0),
        "http.target" => (Field::Path, 1),
        "http.path" => (Field::Path, 2),
        "url.query" => (Field::Query, 0),
        "url.full" => (Field::Url, 0),
        "http.url" => (Field::Url, 1),
        "url" => (Field::Url, 2),
        "http.response.status_code" => (Field::Status, 0),
        "http.status_code" => (Field::Status, 1),
        "status_code" | "http.status" | "status" => (Field::Status, 2),
        "error" | "otel.status_code" => (Field::Error, 0),
        "server.address" => (Field::Peer, 0),
        "net.peer.name" | "http.host" => (Field::Peer, 1),
        "peer.hostname" | "client.name" => (Field::Peer, 2),
        "service.peer.name" | "peer.service" => (Field::Peer, 3),
        "server.port" | "net.peer.port" | "peer.port" => (Field::PeerPort, 0),
        "exception.type" => (Field::Exception, 0),
        "error.type" | "error.kind" | "exception" => (Field::Exception, 1),
        "mvc.controller.class" | "handler.class_simple_name" => (Field::HandlerClass, 0),
        "mvc.controller.method" | "handler.method_name" => (Field::HandlerMethod, 0),
        "rpc.system" | "rpc.system.name" | "grpc.path" | "grpc.status_code" => (Field::Rpc, 0),
        "code.namespace" => (Field::CodeClass, 0),
        "code.function.name" | "code.function" => (Field::CodeMethod, 0),
        "rpc.service" => (Field::RpcService, 0),
        "rpc.method" | "grpc.method" => (Field::RpcMethod, 0),
        "db.system.name" | "db.system" => (Field::Database, 0),
        "db.type" | "cache.type" => (Field::Database, 1),
        "db.operation.name" | "db.operation" | "cache.cmd" => (Field::DatabaseVerb, 0),
        "db.collection.name"
        | "db.sql.table"
        | "db.mongodb.collection"
        | "db.cassandra.table"
        | "db.cosmosdb.container" => (Field::Table, 0),
        "db.query.summary" => (Field::QuerySummary, 0),
        "messaging.system" => (Field::Broker, 0),
        "messaging.operation.type" | "messaging.operation" => (Field::MessageVerb, 0),
        "messaging.destination.template" => (Field::Destination, 0),
        "messaging.destination.name" | "messaging.destination" => (Field::Destination, 1),
        "mq.topic" | "kafka.topic" | "rabbit.exchange" => (Field::Destination, 2),
        "messaging.rabbitmq.destination.routing_key"
        | "messaging.rabbitmq.routing_key"
        | "rabbit.routing_key"
        | "mq.queue" => (Field::RoutingKey, 0),
        "messaging.destination.temporary" | "messaging.temp_destination" => (Field::Temporary, 0),
        "component" => (Field::Component, 0),
        SCOPE | "otel.library.name" => (Field::Scope, 0),
        "sw8.component_id" => (Field::SkyWalkingComponent, 0),
        TRACE_LABEL => (Field::TraceLabel, 0),
        CALLER => (Field::Caller, 0),
        TRACE_STATE => (Field::TraceState, 0),
        "sampler.type" => (Field::Sampler, 0),
        "sampler.param" => (Field::SamplerParameter, 0),
        "sampling.probability" | "_sample_rate" | "_dd.agent_psr" | "_dd.rule_psr" => {
            (Field::SampledShare, 0)
        }
        "SampleRate" => (Field::SampledOneIn, 0),
        _ => return None,
    })
}

/// The keys that say in which environment a service runs, and their fields. Of two keys for one
/// field, the earlier one wins.
pub(super) const ENVIRONMENT: [(&str, Field); 5] = [
    ("deployment.environment.name", Field::Environment),
    ("deployment.environment", Field::Environment),
    ("env", Field::Environment),
    ("k8s.namespace.name", Field::KubernetesNamespace),
    ("service.namespace", Field::ServiceNamespace),
];

/// Reads `server`, `SPAN_KIND_SERVER`, `SpanKind.SERVER` or SkyWalking's `Entry`.
pub(crate) fn kind(value: &str) -> SpanKind {
    const KINDS: [(&str, SpanKind); 6] = [
        ("server", SpanKind::Server),
        ("entry", SpanKind::Server),
        ("client", SpanKind::Client),
        ("exit", SpanKind::Client),
        ("consumer", SpanKind::Consumer),
        ("producer", SpanKind::Producer),
    ];
    let value = value.trim_ascii().rsplit(['_', '.']).next().unwrap_or(value);
    let found = KINDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
    found.map_or(SpanKind::Internal, |(_, kind)| *kind)
}

/// Reads `200`, `200.0` or `200 OK`. Envoy's `0`, for no answer, is no status.
pub(super) fn status(value: &str) -> Option<u16> {
    value.split(['.', ' ']).next()?.parse().ok().filter(|status| (100..600).contains(status))
}
