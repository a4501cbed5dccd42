//! The code that serves an endpoint, and what it takes from a request.

/// A method that serves an endpoint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    pub parameters: Vec<Parameter>,
    /// Its return type as written.
    pub returns: Option<String>,
    /// Its `params`, `headers`, `consumes`, `produces` and `version`, such as `produces=text/csv`.
    pub conditions: Vec<String>,
    /// Whether its mapping ends in a slash, which the endpoint's path leaves out.
    pub trailing_slash: bool,
    /// The status codes that it declares, in order; empty where none is known.
    pub statuses: Vec<u16>,
    /// Whether its code or its API document shows that it can answer with a redirect.
    pub redirects: bool,
    /// The path, without the base path, to which it forwards every request that it handles.
    pub forwards_to: Option<String>,
    /// Whether the framework dispatches failed requests to it, as to an `ErrorController`.
    pub handles_errors: bool,
    /// For a listener, how it subscribes, where the destination alone does not say it.
    pub subscription: Option<Subscription>,
}

/// A value that a handler takes from the request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name in the request. A path parameter has the name of its variable in the endpoint's path.
    pub name: String,
    /// Where in the request it is.
    pub location: ParameterLocation,
    /// Its type as written, such as `long` or `Optional<UUID>`.
    pub type_name: String,
    /// Whether a request must have it.
    pub required: bool,
    /// The constants of its type, if that is an enum.
    pub values: Vec<String>,
}

/// The part of a request that holds a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Other,
}

/// How a listener subscribes to its topic or queue.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subscription {
    /// Its consumer group. Two listeners of one service on one topic differ only in this.
    pub group: Option<String>,
    /// Whether the endpoint's destination is a regular expression that whole topic names must match.
    pub is_pattern: bool,
    /// How messages reach its RabbitMQ queue. Spans may name the exchange or the key instead of it.
    pub bindings: Vec<QueueBinding>,
}

/// A route from a RabbitMQ exchange to a queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueueBinding {
    /// The name of the exchange.
    pub exchange: String,
    /// The routing key, which may hold a topic exchange's `*` and `#`. An empty one takes every key.
    pub routing_key: String,
}
