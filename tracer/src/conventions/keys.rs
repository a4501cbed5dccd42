//! Which attribute key means what, across tracers and their versions.

use model::{Broker, ENVIRONMENT_KEYS, SpanKind};

use super::names;

/// The name of the library that recorded a span.
pub(crate) const SCOPE: &str = "otel.scope.name";
/// W3C's `tracestate`.
pub(crate) const TRACE_STATE: &str = "w3c.tracestate";
/// The text of a SkyWalking trace id, in a span that was converted to OTLP.
pub(crate) const TRACE_LABEL: &str = "sw8.trace_id";
/// The calling service, in a span that was converted to OTLP.
pub(crate) const CALLER: &str = "spancov.caller";
/// The number of the plugin that recorded a span of SkyWalking.
pub(crate) const SKYWALKING_COMPONENT: &str = "sw8.component_id";
/// Set on the spans that SkyWalking puts in its layer for RPC frameworks.
pub(crate) const SKYWALKING_LAYER: &str = "sw8.span_layer";
/// The root fields of a GraphQL operation, which a recording holds in place of its document.
pub(super) const ROOT_FIELDS: &str = "spancov.graphql.root_fields";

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
    RpcSystem,
    RpcStatus,
    RpcService,
    RpcMethod,
    Database,
    DatabaseVerb,
    Table,
    QuerySummary,
    Broker,
    MessageVerb,
    Destination,
    DestinationTemplate,
    RoutingKey,
    Queue,
    Listener,
    Group,
    MessageCount,
    Temporary,
    OperationType,
    OperationName,
    Document,
    RootFields,
    ResolvedName,
    ResolvedPath,
    ParentType,
    Component,
    Scope,
    SkyWalkingComponent,
    SkyWalkingLayer,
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

    #[inline]
    pub(super) fn names_destination(self) -> bool {
        matches!(self, Self::Destination | Self::RoutingKey | Self::Queue | Self::Listener)
    }

    /// Whether `value` is of this field's sort. Short keys such as `method` have other uses too.
    #[inline]
    pub(super) fn accepts(self, value: &str) -> bool {
        match self {
            Self::Method => names::is_verb(value),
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
        "code.namespace" => (Field::CodeClass, 0),
        "code.function.name" | "code.function" => (Field::CodeMethod, 0),
        "db.system.name" | "db.system" => (Field::Database, 0),
        "db.type" | "cache.type" => (Field::Database, 1),
        "db.operation.name" | "db.operation" | "cache.cmd" => (Field::DatabaseVerb, 0),
        "db.collection.name"
        | "db.sql.table"
        | "db.mongodb.collection"
        | "db.cassandra.table"
        | "db.cosmosdb.container" => (Field::Table, 0),
        "db.query.summary" => (Field::QuerySummary, 0),
        "component" => (Field::Component, 0),
        SCOPE | "otel.library.name" => (Field::Scope, 0),
        SKYWALKING_COMPONENT => (Field::SkyWalkingComponent, 0),
        SKYWALKING_LAYER => (Field::SkyWalkingLayer, 0),
        TRACE_LABEL => (Field::TraceLabel, 0),
        CALLER => (Field::Caller, 0),
        TRACE_STATE => (Field::TraceState, 0),
        "sampler.type" => (Field::Sampler, 0),
        "sampler.param" => (Field::SamplerParameter, 0),
        "sampling.probability" | "_sample_rate" | "_dd.agent_psr" | "_dd.rule_psr" => {
            (Field::SampledShare, 0)
        }
        "SampleRate" => (Field::SampledOneIn, 0),
        _ => return meaning_beyond_http(key),
    })
}

/// The same for the keys of RPC, messaging and GraphQL.
fn meaning_beyond_http(key: &str) -> Option<(Field, u8)> {
    Some(match key {
        "rpc.system" | "rpc.system.name" => (Field::RpcSystem, 0),
        "rpc.service" => (Field::RpcService, 0),
        "rpc.method_original" => (Field::RpcMethod, 0),
        "rpc.method" | "grpc.method" | "grpc.method.path" | "grpc.path" => (Field::RpcMethod, 1),
        "rpc.response.status_code" | "rpc.grpc.status_code" | "rpc.status_code" => {
            (Field::RpcStatus, 0)
        }
        "rpc.connect_rpc.error_code" | "grpc.status_code" | "grpc.status.code" | "grpc.status" => {
            (Field::RpcStatus, 1)
        }
        "messaging.system" => (Field::Broker, 0),
        "messaging.operation.type" => (Field::MessageVerb, 0),
        "messaging.operation" => (Field::MessageVerb, 1),
        "messaging.destination.template" => (Field::DestinationTemplate, 0),
        "messaging.destination.name" | "messaging.destination" | "messaging.source.name" => {
            (Field::Destination, 0)
        }
        "mq.topic" | "kafka.topic" | "rabbit.exchange" | "jms.queue" | "jms.topic" => {
            (Field::Destination, 1)
        }
        "messaging.rabbitmq.destination.routing_key"
        | "messaging.rabbitmq.routing_key"
        | "rabbit.routing_key"
        | "mq.queue" => (Field::RoutingKey, 0),
        "messaging.destination.subscription.name" | "rabbit.queue" => (Field::Queue, 0),
        "spring.rabbit.listener.id" | "spring.kafka.listener.id" => (Field::Listener, 0),
        "messaging.consumer.group.name"
        | "messaging.kafka.consumer.group"
        | "messaging.kafka.consumer_group"
        | "messaging.rocketmq.client_group" => (Field::Group, 0),
        "messaging.batch.message_count" => (Field::MessageCount, 0),
        "messaging.destination.temporary" | "messaging.temp_destination" => (Field::Temporary, 0),
        "graphql.operation.type" => (Field::OperationType, 0),
        "graphql.operation.name" => (Field::OperationName, 0),
        "graphql.document" | "graphql.source" => (Field::Document, 0),
        ROOT_FIELDS => (Field::RootFields, 0),
        "graphql.field.name" | "graphql.selection.field.name" | "gql.resolver.field" => {
            (Field::ResolvedName, 0)
        }
        "graphql.field.path" | "graphql.path" | "graphql.selection.path" | "gql.resolver.path" => {
            (Field::ResolvedPath, 0)
        }
        "graphql.parent.name"
        | "graphql.parentType"
        | "graphql.selection.field.declaringType"
        | "gql.resolver.object" => (Field::ParentType, 0),
        _ => return None,
    })
}

/// The broker that a key implies. Brave and Micrometer name it nowhere else.
pub(super) fn broker_of(key: &str) -> Option<&'static str> {
    let broker = match key.strip_prefix("spring.").unwrap_or(key).split('.').next()? {
        "kafka" => Broker::Kafka,
        "rabbit" => Broker::RabbitMq,
        "jms" => Broker::Jms,
        _ => return None,
    };
    Some(broker.as_str())
}

/// The field of a key that says in which environment a service runs. Its rank is the key's position
/// in [`ENVIRONMENT_KEYS`].
#[inline]
pub(super) fn environment(key: &str) -> Option<(Field, u8)> {
    let (rank, _) = (0..).zip(ENVIRONMENT_KEYS).find(|(_, known)| *known == key)?;
    let field = match key {
        "k8s.namespace.name" => Field::KubernetesNamespace,
        "service.namespace" => Field::ServiceNamespace,
        _ => Field::Environment,
    };
    Some((field, rank))
}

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
    let end = value.bytes().position(|byte| matches!(byte, b'.' | b' ')).unwrap_or(value.len());
    value[..end].parse().ok().filter(|status| (100..600).contains(status))
}
