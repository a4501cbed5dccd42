//! What a caller names to reach an endpoint, in any protocol.

use std::{cmp::Ordering, fmt, str::FromStr};

use super::{Broker, Kind, Method, RpcSystem};
use crate::path::{PathTemplate, TemplateError};

/// What a caller names to reach an endpoint. With the service, it is the endpoint's identity.
///
/// Every address is written as two words, a method and a path, whatever its protocol:
/// `GET /orders/{id}`, `GRPC shop.Stock/Reserve`, `KAFKA paid`, `GRAPHQL Query.book`. Code that
/// only lists or compares endpoints uses those words, and never looks at the variants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    /// An HTTP route.
    Http(HttpRoute),
    /// A remote procedure.
    Rpc {
        /// The protocol.
        system: RpcSystem,
        /// The name on the wire, as `package.Service/Method`.
        name: String,
    },
    /// A listener for messages.
    Message {
        /// The kind of broker that delivers them.
        broker: Broker,
        /// The topic or queue that the listener names, or its pattern.
        destination: String,
    },
    /// A root field of a GraphQL schema.
    GraphQl {
        /// The field under its operation, as `Query.book`, whatever the schema calls that type.
        field: String,
    },
}

/// An HTTP method and a path template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HttpRoute {
    /// The method, or `ANY`.
    pub method: Method,
    /// The path, without the service's base path.
    pub path: PathTemplate,
}

/// Why two words are no address.
#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    /// The first word names no HTTP method, RPC system or broker.
    #[error("`{0}` is not a method ({known})", known = Address::methods().collect::<Vec<_>>().join(", "))]
    Method(String),
    /// The path of an HTTP route is no template.
    #[error(transparent)]
    Template(#[from] TemplateError),
    /// The second word does not have the form that its protocol needs.
    #[error("`{written}` is not {expected}")]
    Form {
        /// The text as it was given.
        written: String,
        /// The form that it should have.
        expected: &'static str,
    },
}

const GRAPHQL: &str = "GRAPHQL";
const GRAPHQL_OPERATIONS: [&str; 3] = ["Query", "Mutation", "Subscription"];

impl Address {
    /// The address of an HTTP route.
    pub fn route(method: Method, path: PathTemplate) -> Self {
        Self::Http(HttpRoute { method, path })
    }

    /// The address of the method `method` of the RPC service `interface`, which has its package.
    pub fn rpc(system: RpcSystem, interface: &str, method: &str) -> Self {
        Self::Rpc { system, name: format!("{interface}/{method}") }
    }

    /// The address of a listener on a topic or queue.
    pub fn message(broker: Broker, destination: impl Into<String>) -> Self {
        Self::Message { broker, destination: destination.into() }
    }

    /// The address of a root field. `operation` is `Query`, `Mutation` or `Subscription`.
    pub fn graphql(operation: &str, field: &str) -> Self {
        Self::GraphQl { field: format!("{operation}.{field}") }
    }

    /// Reads the two words of an address. The method may be in any letter case.
    pub fn parse(method: &str, path: &str) -> Result<Self, AddressError> {
        let (method, path) = (method.trim().to_ascii_uppercase(), path.trim());
        let wrong_form = |expected| AddressError::Form { written: path.to_owned(), expected };
        if let Some(method) = Method::parse(&method) {
            Ok(Self::route(method, PathTemplate::parse(path)?))
        } else if let Some(system) = RpcSystem::parse(&method) {
            // People also write a method as its proto does, with a dot, or as its URL's path.
            let name = path.trim_start_matches('/');
            let parts = name.rsplit_once('/').or_else(|| name.rsplit_once('.'));
            let (interface, method) = parts
                .filter(|(interface, method)| !interface.is_empty() && !method.is_empty())
                .ok_or_else(|| wrong_form("an RPC method such as `shop.Stock/Reserve`"))?;
            Ok(Self::rpc(system, interface, method))
        } else if let Some(broker) = Broker::parse(&method) {
            let named = (!path.is_empty()).then(|| Self::message(broker, path));
            named.ok_or_else(|| wrong_form("the name of a topic or queue"))
        } else if method == GRAPHQL {
            let (written, field) = path.split_once('.').unwrap_or_default();
            let operation =
                GRAPHQL_OPERATIONS.iter().find(|name| name.eq_ignore_ascii_case(written));
            let operation = operation.filter(|_| !field.is_empty());
            let operation =
                operation.ok_or_else(|| wrong_form("a root field such as `Query.book`"))?;
            Ok(Self::graphql(operation, field))
        } else {
            Err(AddressError::Method(method))
        }
    }

    /// The word that an address starts with, from any spelling of it: `GET` for `get`.
    pub fn method_named(word: &str) -> Result<&'static str, AddressError> {
        let known = Self::methods().find(|method| method.eq_ignore_ascii_case(word.trim()));
        known.ok_or_else(|| AddressError::Method(word.to_owned()))
    }

    /// Every word that an address can start with.
    pub fn methods() -> impl Iterator<Item = &'static str> {
        (Method::ALL.into_iter().map(Method::as_str))
            .chain(RpcSystem::ALL.iter().map(|system| system.as_str()))
            .chain(Broker::ALL.iter().map(|broker| broker.as_str()))
            .chain([GRAPHQL])
    }

    /// The kind of endpoint that it is the address of.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Http(_) => Kind::Http,
            Self::Rpc { .. } => Kind::Rpc,
            Self::Message { .. } => Kind::Message,
            Self::GraphQl { .. } => Kind::GraphQl,
        }
    }

    /// The first word: the HTTP method, the RPC system, the broker, or `GRAPHQL`.
    pub fn method(&self) -> &'static str {
        match self {
            Self::Http(route) => route.method.as_str(),
            Self::Rpc { system, .. } => system.as_str(),
            Self::Message { broker, .. } => broker.as_str(),
            Self::GraphQl { .. } => GRAPHQL,
        }
    }

    /// The second word: the path template, the RPC method, the destination or the root field.
    pub fn path(&self) -> &str {
        match self {
            Self::Http(route) => route.path.as_str(),
            Self::Rpc { name, .. } => name,
            Self::Message { destination, .. } => destination,
            Self::GraphQl { field } => field,
        }
    }

    /// The route, if this is the address of an HTTP endpoint.
    #[inline]
    pub fn http(&self) -> Option<&HttpRoute> {
        if let Self::Http(route) = self { Some(route) } else { None }
    }

    /// The identity of the endpoint of `service` at this address.
    pub fn identity_in(&self, service: &str) -> EndpointIdentity {
        let path = self.http().map_or_else(|| self.path().into(), |route| route.path.identity());
        (service.to_owned(), self.method(), path)
    }
}

/// An endpoint's service, method and path, without the names of the path's variables.
pub type EndpointIdentity = (String, &'static str, String);

/// Addresses are listed by path first, so that the methods of one path stand together.
impl Ord for Address {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.path(), self.method()).cmp(&(other.path(), other.method()))
    }
}

impl PartialOrd for Address {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::hash::Hash for Address {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.path(), self.method()).hash(state);
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method(), self.path())
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (method, path) = text.trim().split_once(char::is_whitespace).ok_or_else(|| {
            let expected = "a method and a path, such as `GET /orders/{id}`";
            AddressError::Form { written: text.to_owned(), expected }
        })?;
        Self::parse(method, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_people_write_it() {
        for (written, kind, shown) in [
            ("get orders/{id}/", Kind::Http, "GET /orders/{id}"),
            ("GRPC shop.v1.Stock/Reserve", Kind::Rpc, "GRPC shop.v1.Stock/Reserve"),
            ("gRPC /shop.v1.Stock/Reserve", Kind::Rpc, "GRPC shop.v1.Stock/Reserve"),
            ("dubbo shop.Wallets.balance", Kind::Rpc, "DUBBO shop.Wallets/balance"),
            ("Kafka  orders.paid ", Kind::Message, "KAFKA orders.paid"),
            ("RabbitMQ goods returned", Kind::Message, "RABBITMQ goods returned"),
            ("graphql mutation.addBook", Kind::GraphQl, "GRAPHQL Mutation.addBook"),
        ] {
            let address: Address = written.parse().unwrap();
            assert_eq!((address.kind(), address.to_string().as_str()), (kind, shown));
            assert_eq!(shown.parse::<Address>().unwrap(), address);
        }
    }

    #[test]
    fn a_wrong_address_says_what_was_expected() {
        for (written, cause) in [
            ("GTE /orders", "`GTE` is not a method (GET, POST"),
            ("/orders", "a method and a path"),
            ("GRPC Reserve", "such as `shop.Stock/Reserve`"),
            ("GRAPHQL Book.title", "such as `Query.book`"),
            ("GET /orders/{id", "do not pair up"),
        ] {
            let error = written.parse::<Address>().unwrap_err().to_string();
            assert!(error.contains(cause), "{written}: {error}");
        }
    }
}
