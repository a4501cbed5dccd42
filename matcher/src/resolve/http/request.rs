//! The evidence that one span gives about its request.

use std::borrow::Cow;

use model::{HandlerName, HttpExchange, Method, RequestPath, RouteShape, Span};

use crate::{
    resolve::{ending::Ending, resolution::PathHash},
    system::infrastructure,
};

#[derive(Default)]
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

impl<'a> Request<'a> {
    pub(crate) fn new(span: &Span<'a>, http: &HttpExchange<'a>) -> Self {
        // A route without variables is the path itself, and some sources have nothing else.
        let literal_route = http.route.filter(|route| !RouteShape::is_template(route));
        let path = http.target.or(literal_route).map(RequestPath::parse);
        let repeats_path = http.route_is_from_name
            && literal_route.is_some_and(|route| {
                http.target.is_none()
                    || path
                        .as_ref()
                        .is_some_and(|path| path.segments() == RequestPath::parse(route).segments())
            });
        Self {
            method: http.method.map(|name| Method::parse(name).unwrap_or(Method::Any)),
            path,
            ending: Ending::of(span),
            route: http.route.filter(|_| !repeats_path),
            route_is_from_name: http.route_is_from_name,
            handler: span.handler,
            query: http.query,
            headers: http.headers,
        }
    }

    /// The path as reports show it, with the values that may be secrets masked.
    pub(crate) fn shown(&self) -> String {
        match (&self.path, self.route) {
            (Some(path), route) => model::mask_path(
                &path.to_string(),
                route.filter(|route| RouteShape::is_template(route)),
            ),
            (None, Some(_)) => self.shown_route(),
            (None, None) => "(unknown)".to_owned(),
        }
    }

    /// The route as reports show it. One without variables may be a path, and hold secrets.
    pub(crate) fn shown_route(&self) -> String {
        let route = self.route.unwrap_or_default();
        let route = format!("/{}", route.trim_start_matches(['^', '/']));
        if RouteShape::is_template(&route) {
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
