//! How a web framework matches requests to routes.

use crate::path::{PathSyntax, PathTemplate};

/// How a service's web framework matches requests to routes. The default is Spring's way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HttpRules {
    /// How the framework writes routes, in its sources and on its spans.
    pub syntax: PathSyntax,
    /// Which route gets a request that several fit.
    pub precedence: Precedence,
    /// Whether `/Orders` reaches the route `/orders`.
    pub ignore_case: bool,
    /// Whether a `GET` route refuses `HEAD` requests. Most frameworks let them reach it.
    pub get_refuses_head: bool,
    /// What happens to a request that has a trailing slash more or less than its route.
    pub trailing_slash: TrailingSlash,
    /// The paths that the framework serves by itself, such as its API documentation.
    pub builtin_paths: Vec<PathTemplate>,
}

/// Which route gets a request that several fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precedence {
    /// Segments are compared from the left: plain text beats a variable, which beats a catch-all.
    LiteralFirst,
    /// The route that was declared first wins. Each endpoint's `routing` holds its place.
    Declared,
    /// The route with the fewest variables and wildcards wins, wherever they stand, as in Spring.
    #[default]
    FewestVariables,
}

/// What happens to a request that has a trailing slash more or less than its route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrailingSlash {
    /// The request reaches the route.
    Ignored,
    /// The router answers with a redirect, and the handler does not run.
    Redirected,
    /// The request does not reach the route.
    Refused,
    /// It depends on the framework's version or settings, so the response must tell.
    #[default]
    Unknown,
}
