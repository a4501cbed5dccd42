//! The evidence that one span gives about its endpoint.

use std::borrow::Cow;

use model::{HandlerName, Method, RequestPath, Span};
use xxhash_rust::xxh3::xxh3_64;

use super::is_infrastructure;
use crate::outcome::Answer;

pub(crate) struct Request<'a> {
    pub(super) method: Option<Method>,
    pub(super) route: Option<&'a str>,
    pub(super) path: Option<RequestPath<'a>>,
    pub(super) handler: Option<HandlerName<'a>>,
    pub(super) answer: Answer,
}

impl<'a> Request<'a> {
    pub(crate) fn new(span: &Span<'a>, method: Option<Method>, answer: Answer) -> Self {
        // A route without variables is the path itself, and some sources have nothing else.
        let literal_route = span.route.filter(|route| !route.contains(['{', '*']));
        let path = span.target.or(literal_route).map(RequestPath::parse);
        Self { method, route: span.route, path, handler: span.handler, answer }
    }

    /// The path as reports show it, without anything that can hold a secret.
    pub(crate) fn shown(&self) -> String {
        match (&self.path, self.route) {
            (Some(path), _) => path.to_string(),
            (None, Some(route)) => RequestPath::parse(route).to_string(),
            (None, None) => "(unknown)".to_owned(),
        }
    }

    /// Equal for two requests exactly when [`Self::shown`] is.
    pub(crate) fn path_hash(&self) -> u64 {
        match self.path.as_ref().and_then(RequestPath::plain) {
            Some(plain) => xxh3_64(plain.as_bytes()),
            None => xxh3_64(&self.shown().as_bytes()[1..]),
        }
    }

    /// `inside` is the path without the base path.
    pub(super) fn is_infrastructure(&self, inside: Option<&[Cow<'_, str>]>) -> bool {
        match (inside, self.route) {
            (Some(inside), _) => is_infrastructure(inside),
            (None, Some(route)) => is_infrastructure(RequestPath::parse(route).segments()),
            (None, None) => false,
        }
    }
}
