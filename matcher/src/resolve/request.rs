//! The evidence that one span gives about its request.

use std::borrow::Cow;

use model::{HandlerName, Method, RequestPath, Span};
use xxhash_rust::xxh3::xxh3_64;

use crate::system::{infrastructure, route_shape::is_template};

pub(crate) struct Request<'a> {
    pub(crate) method: Option<Method>,
    pub(crate) path: Option<RequestPath<'a>>,
    pub(crate) ending: Ending,
    /// The recorded route, unless it is a name that only repeats the path.
    pub(super) route: Option<&'a str>,
    pub(super) route_is_from_name: bool,
    pub(super) handler: Option<HandlerName<'a>>,
    /// The query, if the tracer records queries.
    pub(super) query: Option<&'a str>,
    pub(super) headers: &'a [(Cow<'a, str>, Cow<'a, str>)],
}

/// How a request ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ending {
    pub(crate) status: Option<u16>,
    /// Whether the tracer marked it as failed, which matters only where there is no status.
    pub(crate) marked: bool,
}

/// 48 bits of the hash of a path or a name, which leaves a span's record room for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PathHash([u8; 6]);

impl<'a> Request<'a> {
    pub(crate) fn new(span: &Span<'a>) -> Self {
        // A route without variables is the path itself, and some sources have nothing else.
        let literal_route = span.route.filter(|route| !is_template(route));
        let path = span.target.or(literal_route).map(RequestPath::parse);
        let repeats_path = span.route_is_from_name
            && literal_route.is_some_and(|route| {
                span.target.is_none()
                    || path
                        .as_ref()
                        .is_some_and(|path| path.segments() == RequestPath::parse(route).segments())
            });
        Self {
            method: span.method.map(|name| Method::parse(name).unwrap_or(Method::Any)),
            path,
            ending: Ending::of(span),
            route: span.route.filter(|_| !repeats_path),
            route_is_from_name: span.route_is_from_name,
            handler: span.handler,
            query: span.query,
            headers: span.headers,
        }
    }

    /// The path as reports show it, with the values that may be secrets masked.
    pub(crate) fn shown(&self) -> String {
        match (&self.path, self.route) {
            (Some(path), route) => {
                model::mask_path(&path.to_string(), route.filter(|route| is_template(route)))
            }
            (None, Some(_)) => self.shown_route(),
            (None, None) => "(unknown)".to_owned(),
        }
    }

    /// The route as reports show it. One without variables may be a path, and hold secrets.
    pub(crate) fn shown_route(&self) -> String {
        let route = self.route.unwrap_or_default();
        let route = format!("/{}", route.trim_start_matches(['^', '/']));
        if is_template(&route) {
            route
        } else {
            model::mask_path(&RequestPath::parse(&route).to_string(), None)
        }
    }

    /// Equal for two requests to one path, whatever their queries and matrix parameters.
    pub(crate) fn path_hash(&self) -> PathHash {
        match &self.path {
            Some(path) => match path.plain() {
                Some(plain) => PathHash::of(plain),
                None => PathHash::of(&path.to_string()[1..]),
            },
            None => PathHash::of(self.route.unwrap_or("(unknown)")),
        }
    }

    /// `inside` is the path without the base path.
    pub(crate) fn is_infrastructure(&self, inside: Option<&[Cow<'_, str>]>) -> bool {
        match (inside, self.route) {
            (Some(inside), _) => infrastructure::is_infrastructure(inside),
            (None, Some(route)) => {
                infrastructure::is_infrastructure(RequestPath::parse(route).segments())
            }
            (None, None) => false,
        }
    }

    /// The value of a header, if the tracer captured it. An absent one may have been sent too.
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(captured, _)| captured.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_ref())
    }
}

impl Ending {
    pub(crate) fn of(span: &Span<'_>) -> Self {
        // Tracers write 0 or -1 for a call that got no answer.
        Self { status: span.status.filter(|&code| code >= 100), marked: span.error }
    }

    pub(crate) fn failed(self) -> bool {
        self.status.map_or(self.marked, |status| status >= 400)
    }

    pub(crate) fn not_found(self) -> bool {
        self.status == Some(404)
    }

    pub(crate) fn is_redirect(self) -> bool {
        matches!(self.status, Some(301 | 302 | 303 | 307 | 308))
    }

    /// Whether it has a status with which a proxy says that it got no answer.
    pub(crate) fn is_proxy_error(self) -> bool {
        matches!(self.status, Some(502..=504))
    }
}

impl PathHash {
    pub(crate) fn of(text: &str) -> Self {
        let [bytes @ .., _, _] = xxh3_64(text.as_bytes()).to_le_bytes();
        Self(bytes)
    }
}
