//! What a system declares. These types are the stored form of `spancov scan -o json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Call, GatewayRoute, Method, OpenCall, PathTemplate, Routing, SCHEMA, Warning, is_default,
};

/// The services of a system and their endpoints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Inventory {
    /// The version of this format.
    pub schema: u32,
    /// The commit of the scanned sources.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The services. One that only an endpoint names needs no entry.
    #[serde(default)]
    pub services: Vec<Service>,
    /// The endpoints of all services.
    pub endpoints: Vec<Endpoint>,
    /// The calls that services make to each other.
    #[serde(default)]
    pub calls: Vec<Call>,
    /// The calls that match no endpoint of the service that they call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken_calls: Vec<OpenCall>,
    /// The calls whose target cannot be worked out, or lies outside the system.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_calls: Vec<OpenCall>,
    /// What looked like a mapping and could not be resolved.
    #[serde(default)]
    pub unresolved: Vec<Unresolved>,
    /// What makes the inventory doubtful.
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// What was assumed or passed over.
    #[serde(default)]
    pub notices: Vec<Warning>,
}

impl Default for Inventory {
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            revision: None,
            services: Vec::new(),
            endpoints: Vec::new(),
            calls: Vec::new(),
            broken_calls: Vec::new(),
            unknown_calls: Vec::new(),
            unresolved: Vec::new(),
            warnings: Vec::new(),
            notices: Vec::new(),
        }
    }
}

impl Inventory {
    /// Joins inventories into one that is sorted, lists every service that an endpoint names, and
    /// holds each service and endpoint once. Where two parts differ, the earlier one wins.
    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        let mut services = BTreeMap::new();
        let mut endpoints = BTreeMap::<_, Endpoint>::new();
        for part in parts {
            whole.revision = whole.revision.or(part.revision);
            for service in part.services {
                services.entry(service.name.clone()).or_insert(service);
            }
            for endpoint in part.endpoints {
                match endpoints.get_mut(&endpoint.identity()) {
                    Some(first) => first.absorb(endpoint),
                    None => _ = endpoints.insert(endpoint.identity(), endpoint),
                }
            }
            whole.calls.extend(part.calls);
            whole.broken_calls.extend(part.broken_calls);
            whole.unknown_calls.extend(part.unknown_calls);
            whole.unresolved.extend(part.unresolved);
            whole.warnings.extend(part.warnings);
            whole.notices.extend(part.notices);
        }
        for Endpoint { service, .. } in endpoints.values() {
            services.entry(service.clone()).or_insert_with(|| Service::named(service));
        }
        whole.services = services.into_values().collect();
        whole.endpoints = endpoints.into_values().collect();
        whole.endpoints.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        whole.link_calls(&BTreeMap::new());
        sort_and_dedup(&mut whole.unresolved);
        sort_and_dedup(&mut whole.warnings);
        sort_and_dedup(&mut whole.notices);
        whole
    }
}

fn sort_and_dedup<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

/// One deployable application.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Service {
    /// `spring.application.name`, else the folder of its module.
    pub name: String,
    /// What precedes every endpoint's path in a URL, such as `/shop`; empty if nothing does.
    #[serde(default)]
    pub base_path: String,
    /// Its module's folder, relative to the scanned folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Whether it forwards requests to other services.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gateway: bool,
    /// The routes by which it does, in the order in which they are tried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<GatewayRoute>,
    /// Its `server.port`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// Where its actuator lives, if not under `/actuator`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actuator_path: Option<String>,
    /// The paths, without the base path, to which it redirects a visitor who must log in. Empty if
    /// it has no such login.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub login_paths: Vec<String>,
    /// The parameter, such as `_method`, by which a `POST` can ask to be handled as another method.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method_parameter: Option<String>,
    /// How a request names the API version that it wants, where handlers differ in that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_versioning: Option<ApiVersioning>,
    /// The setting by which it keeps only some of its traces, in words that a message can quote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampling: Option<String>,
}

/// Where a request names its API version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ApiVersioning {
    /// The name of the header that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// The name of the query parameter that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query_parameter: Option<String>,
    /// The position, from 0, of the segment that holds it, in the path without the base path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_segment: Option<usize>,
    /// The version of a request that names none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

impl Service {
    /// A service of which only the name is known.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// An HTTP method and a path template that a service serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Endpoint {
    /// The service's name.
    pub service: String,
    /// The method, or `ANY`.
    pub method: Method,
    /// The path, without the service's base path.
    pub path: PathTemplate,
    /// The file of its mapping, relative to the scanned folder, with forward slashes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of its mapping, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Its first handler, as `Class.method`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handler: Option<String>,
    /// Its handlers: several where they differ only in conditions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handlers: Vec<Handler>,
    /// What holds for all its handlers: `deprecated`, `health`, `conditional`, `data-rest`,
    /// `profile:EXPRESSION`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// The simple names of the annotations that all its handlers, or their classes, carry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
    /// The rules by which it gets requests, if not those of annotated Spring controllers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub routing: Routing,
}

/// An endpoint's service, method and path, without the names of its variables.
pub type EndpointIdentity = (String, Method, String);

impl Endpoint {
    /// An endpoint of which only the signature is known.
    pub fn new(service: impl Into<String>, method: Method, path: PathTemplate) -> Self {
        let service = service.into();
        Self {
            service,
            method,
            path,
            file: None,
            line: None,
            handler: None,
            handlers: Vec::new(),
            labels: Vec::new(),
            annotations: Vec::new(),
            routing: Routing::default(),
        }
    }

    /// What makes two endpoints the same: all but the names of their variables.
    pub fn identity(&self) -> EndpointIdentity {
        (self.service.clone(), self.method, self.path.identity())
    }

    /// The names of the query parameters of all its handlers, sorted.
    pub fn query_parameters(&self) -> std::collections::BTreeSet<&str> {
        let all = self.handlers.iter().flat_map(|handler| &handler.parameters);
        all.filter(|one| one.location == ParameterLocation::Query)
            .map(|one| one.name.as_str())
            .collect()
    }

    /// The order of endpoints in every file and report.
    pub fn sort_key(&self) -> (&str, &str, Method) {
        (&self.service, self.path.as_str(), self.method)
    }

    fn absorb(&mut self, twin: Self) {
        for handler in twin.handlers {
            if !self.handlers.contains(&handler) {
                self.handlers.push(handler);
            }
        }
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {}", self.service, self.method, self.path)
    }
}

/// A method that serves an endpoint.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Handler {
    /// The controller's qualified name.
    pub class: String,
    /// The method's name.
    pub method: String,
    /// The file that holds the method's body.
    pub file: String,
    /// The method's first line, annotations included.
    pub line: u32,
    /// The method's last line.
    pub end_line: u32,
    /// What it takes from the request. Empty also where the parameter list could not be parsed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    /// Its return type as written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returns: Option<String>,
    /// Its `params`, `headers`, `consumes`, `produces` and `version`, such as `produces=text/csv`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// Whether its mapping ends in a slash, which the endpoint's path leaves out.
    #[serde(skip_serializing_if = "is_default")]
    pub trailing_slash: bool,
    /// The status codes that it declares, in order; empty where none is known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub statuses: Vec<u16>,
    /// Whether its code or its API document shows that it can answer with a redirect.
    #[serde(skip_serializing_if = "is_default")]
    pub redirects: bool,
    /// The path, without the base path, to which it forwards every request that it handles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forwards_to: Option<String>,
    /// Whether the framework dispatches failed requests to it, as to an `ErrorController`.
    #[serde(skip_serializing_if = "is_default")]
    pub handles_errors: bool,
}

/// A value that a handler takes from the request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Parameter {
    /// Its name in the request. A path parameter has the name of its variable in the endpoint's path.
    pub name: String,
    /// Where in the request it is.
    #[serde(rename = "in")]
    pub location: ParameterLocation,
    /// Its type as written, such as `long` or `Optional<UUID>`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Whether a request must have it.
    #[serde(default)]
    pub required: bool,
    /// The constants of its type, if that is an enum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

/// The part of a request that holds a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ParameterLocation {
    /// A variable of the path.
    Path,
    /// The query, or a form field.
    Query,
    /// A header.
    Header,
    /// The body, or a part of it.
    Body,
    /// Anywhere else.
    #[serde(other)]
    Other,
}

/// A way in, such as a mapping, a listener or a whole service, whose endpoints are missing from the inventory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unresolved {
    /// The file, relative to the scanned folder.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// A stable slug, such as `unresolved-constant`.
    #[serde(default)]
    pub code: String,
    /// What could not be resolved.
    pub reason: String,
    /// The name, as far as it can be told, of the service that it is or belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// The path at which it takes requests, as its source writes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Unresolved {
    /// The code of a gateway's route to a service that was not scanned.
    pub const ROUTE_TO_NOWHERE: &'static str = "route-to-nowhere";

    /// An item of which neither the service nor the path is known.
    pub fn new(file: impl Into<String>, line: u32, code: &str, reason: impl Into<String>) -> Self {
        let (file, code, reason) = (file.into(), code.to_owned(), reason.into());
        Self { file, line, code, reason, service: None, path: None }
    }

    /// Whether it may stand for HTTP endpoints, as a listener or an RPC service does not.
    pub fn may_hide_http(&self) -> bool {
        !matches!(self.code.as_str(), "unread-listener" | "unread-rpc" | "unread-graphql")
    }

    /// Whether it is in the service's folder, and so may hide one of its endpoints.
    pub fn lies_in(&self, service: &Service) -> bool {
        let folder = service.folder.as_deref().unwrap_or_default();
        matches!(folder, "" | ".") || self.file.starts_with(&format!("{folder}/"))
    }
}
