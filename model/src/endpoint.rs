//! An endpoint: one way into a service, by any protocol.

mod address;
mod handler;
mod http_rules;
mod method;
mod protocol;
mod routing;
mod wildcards;

pub use self::{
    address::{Address, AddressError, EndpointIdentity, HttpRoute},
    handler::{Handler, Parameter, ParameterLocation, QueueBinding, Subscription},
    http_rules::{HttpRules, Precedence, TrailingSlash},
    method::Method,
    protocol::{Broker, Kind, RpcSystem},
    routing::Routing,
    wildcards::wildcards_match,
};
use crate::PathTemplate;

/// A way into a service: an HTTP route, an RPC method, a listener or a GraphQL root field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    /// The service's name.
    pub service: String,
    /// What a caller names to reach it.
    pub address: Address,
    /// The file of its mapping, relative to the scanned folder, with forward slashes.
    pub file: Option<String>,
    /// The line of its mapping, from 1.
    pub line: Option<u32>,
    /// Its first handler, as `Class.method`.
    pub handler: Option<String>,
    /// Its handlers: several where they differ only in conditions.
    pub handlers: Vec<Handler>,
    /// What holds for all its handlers: `deprecated`, `health`, `conditional`, `data-rest`,
    /// `profile:EXPRESSION`.
    pub labels: Vec<String>,
    /// The simple names of the annotations that all its handlers, or their classes, carry.
    pub annotations: Vec<String>,
    /// The rules by which it gets requests, if not those of annotated Spring controllers.
    pub routing: Routing,
    /// The address of an earlier route that takes all its requests, so that it can never run.
    pub shadowed_by: Option<String>,
    /// Whether a scanned front end can reach it, directly or through declared calls.
    pub from_ui: bool,
}

impl Endpoint {
    /// An HTTP endpoint of which only the service, the method and the path are known.
    pub fn new(service: impl Into<String>, method: Method, path: PathTemplate) -> Self {
        Self::at(service, Address::route(method, path))
    }

    /// An endpoint of which only the service and the address are known.
    pub fn at(service: impl Into<String>, address: Address) -> Self {
        Self {
            service: service.into(),
            address,
            file: None,
            line: None,
            handler: None,
            handlers: Vec::new(),
            labels: Vec::new(),
            annotations: Vec::new(),
            routing: Routing::default(),
            shadowed_by: None,
            from_ui: false,
        }
    }

    /// What makes two endpoints the same: all but the names of their variables.
    pub fn identity(&self) -> EndpointIdentity {
        self.address.identity_in(&self.service)
    }

    /// The names of the query parameters of all its handlers, sorted.
    pub fn query_parameters(&self) -> std::collections::BTreeSet<&str> {
        let all = self.handlers.iter().flat_map(|handler| &handler.parameters);
        all.filter(|parameter| parameter.location == ParameterLocation::Query)
            .map(|parameter| parameter.name.as_str())
            .collect()
    }

    /// The order of endpoints in every file and report.
    pub fn sort_key(&self) -> (&str, &Address) {
        (&self.service, &self.address)
    }

    /// Takes the handlers of another declaration of the same endpoint.
    pub(crate) fn absorb(&mut self, twin: Self) {
        self.from_ui |= twin.from_ui;
        for handler in twin.handlers {
            if !self.handlers.contains(&handler) {
                self.handlers.push(handler);
            }
        }
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.service, self.address)
    }
}

/// The service and the address of an endpoint, which together name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// The service's name.
    pub service: String,
    /// The endpoint's address.
    pub address: Address,
}

impl Signature {
    /// Equal to the [`Endpoint::sort_key`] of the endpoint that it names.
    pub fn sort_key(&self) -> (&str, &Address) {
        (&self.service, &self.address)
    }

    /// Equal to the [`Endpoint::identity`] of the endpoint that it names.
    pub fn identity(&self) -> EndpointIdentity {
        self.address.identity_in(&self.service)
    }
}

impl From<&Endpoint> for Signature {
    fn from(endpoint: &Endpoint) -> Self {
        Self { service: endpoint.service.clone(), address: endpoint.address.clone() }
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.service, self.address)
    }
}
