//! What a span did, in the terms of its protocol.

use std::borrow::Cow;

/// What a span did. Its [`SpanKind`](crate::SpanKind) says on which side it did that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity<'a> {
    /// It served or sent an HTTP request.
    Http(HttpExchange<'a>),
    /// It served or made a remote procedure call.
    Rpc(RpcCall<'a>),
    /// It sent, fetched or processed messages.
    Message(Messaging<'a>),
    /// It ran a GraphQL operation, or one root field of one.
    GraphQl(GraphQlStep<'a>),
    /// Anything else, such as a query of a database or a method of the application.
    #[default]
    Other,
}

/// An HTTP request and its response.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HttpExchange<'a> {
    /// The method, in any letter case.
    pub method: Option<&'a str>,
    /// The route that the framework recorded. A name that may be either a template or a concrete
    /// path (SkyWalking's endpoint names) goes here too.
    pub route: Option<&'a str>,
    /// Whether `route` was read from the span's name, which a tracer may have made up from a path.
    pub route_is_from_name: bool,
    /// The concrete path or the whole URL, still percent-encoded, with or without its query.
    pub target: Option<&'a str>,
    /// The query, or an empty one where the tracer would have recorded it. It can hold secrets.
    pub query: Option<&'a str>,
    /// The status of the response.
    pub status: Option<u16>,
    /// The request headers that a server's tracer captured, by their names in lower case.
    pub headers: &'a [(Cow<'a, str>, Cow<'a, str>)],
    /// The user agent of the client, as a server saw it.
    pub user_agent: Option<&'a str>,
}

/// A remote procedure call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RpcCall<'a> {
    /// The word of an [`RpcSystem`](crate::RpcSystem), or else the tracer's own name for the system.
    pub system: &'a str,
    /// The service or interface, with its package if the tracer gives that.
    pub interface: &'a str,
    /// The method. SkyWalking writes its first letter in lower case.
    pub method: &'a str,
    /// How a gRPC call ended.
    pub status: Option<GrpcStatus>,
}

/// A status code of gRPC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GrpcStatus(u8);

impl GrpcStatus {
    /// The call succeeded.
    pub const OK: Self = Self(0);
    /// The server has no handler for the method.
    pub const UNIMPLEMENTED: Self = Self(12);

    /// The names of the codes, in the order of their numbers.
    const NAMES: [&str; 17] = [
        "OK",
        "CANCELLED",
        "UNKNOWN",
        "INVALID_ARGUMENT",
        "DEADLINE_EXCEEDED",
        "NOT_FOUND",
        "ALREADY_EXISTS",
        "PERMISSION_DENIED",
        "RESOURCE_EXHAUSTED",
        "FAILED_PRECONDITION",
        "ABORTED",
        "OUT_OF_RANGE",
        "UNIMPLEMENTED",
        "INTERNAL",
        "UNAVAILABLE",
        "DATA_LOSS",
        "UNAUTHENTICATED",
    ];

    /// Reads a number, or a name such as `NOT_FOUND`, `not_found` or Go's `NotFound`.
    pub fn parse(text: &str) -> Option<Self> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_uppercase())
        }
        let by_name = || {
            let mut numbered = (0..).zip(Self::NAMES);
            numbered.find(|(_, name)| letters(name).eq(letters(text))).map(|(code, _)| code)
        };
        let code = text.trim_end_matches(".0").parse::<u8>().ok().or_else(by_name)?;
        (usize::from(code) < Self::NAMES.len()).then_some(Self(code))
    }

    /// Its name in gRPC's specification.
    pub fn as_str(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }

    /// Whether the caller was refused for who it is, as with HTTP's 401 and 403.
    pub fn is_denial(self) -> bool {
        matches!(self.as_str(), "PERMISSION_DENIED" | "UNAUTHENTICATED")
    }
}

/// Something that was done with one message, or with a batch of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Messaging<'a> {
    /// The word of a [`Broker`](crate::Broker), or else the tracer's own name for the system.
    pub broker: &'a str,
    /// What was done.
    pub step: MessageStep,
    /// The topic or queue. For RabbitMQ, tracers give the exchange, the routing key or the queue.
    pub destination: Option<&'a str>,
    /// The queue or subscription that delivered the message, where the span shows that for certain.
    pub queue: Option<&'a str>,
    /// RabbitMQ's routing key.
    pub routing_key: Option<&'a str>,
    /// The consumer group.
    pub group: Option<&'a str>,
    /// The number of messages, if the span gives it. A poll that found nothing has none.
    pub count: Option<u32>,
    /// Whether the destination lasts only as long as one connection, as a queue for replies does.
    pub is_temporary: bool,
}

/// The steps that a message goes through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MessageStep {
    /// The producer hands it to the broker.
    Send,
    /// The consumer's client library fetches it.
    Receive,
    /// The consumer's listener handles it.
    #[default]
    Process,
}

/// A part of a GraphQL request. The document and the arguments never get here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphQlStep<'a> {
    /// An operation that passed validation and was run.
    Operation {
        /// `Query`, `Mutation` or `Subscription`.
        root: &'static str,
        /// The root fields that its document certainly selects, with a space between each two.
        fields: &'a str,
        /// Whether it can have run no other root field.
        is_complete: bool,
    },
    /// The resolver of a root field.
    Field {
        /// `Query`, `Mutation` or `Subscription`, if the span shows which.
        root: Option<&'static str>,
        /// The field's own name, and not its alias.
        name: &'a str,
    },
}
