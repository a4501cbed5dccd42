//! The code that serves an endpoint, and what it takes from a request.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

/// A method that serves an endpoint.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Handler {
    /// The qualified name of its class. Empty for a plain function.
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
    /// For a listener, how it subscribes, where the destination alone does not say it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<Subscription>,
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

/// How a listener subscribes to its topic or queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Subscription {
    /// Its consumer group. Two listeners of one service on one topic differ only in this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Whether the endpoint's destination is a regular expression that whole topic names must match.
    #[serde(skip_serializing_if = "is_default")]
    pub is_pattern: bool,
    /// How messages reach its RabbitMQ queue. Spans may name the exchange or the key instead of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<QueueBinding>,
}

/// A route from a RabbitMQ exchange to a queue.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(default)]
pub struct QueueBinding {
    /// The name of the exchange.
    pub exchange: String,
    /// The routing key, which may hold a topic exchange's `*` and `#`. An empty one takes every key.
    pub routing_key: String,
}
