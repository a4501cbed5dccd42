//! HTTP requests, under both generations of OpenTelemetry's conventions and those of other tracers.

use model::{HttpExchange, Span, SpanKind};

use super::{
    attributes::Attributes,
    keys::{self, Field},
    names,
};

impl Attributes<'_> {
    pub(super) fn http_exchange<'s>(&'s self, span: &Span<'s>) -> Option<HttpExchange<'s>> {
        let (path, url) = (self.get(Field::Path), self.get(Field::Url));
        let is_served = match span.kind {
            SpanKind::Client => false,
            // SkyWalking gives the URL of an RPC too, such as `dubbo://…`.
            SpanKind::Server if self.get(Field::SkyWalkingLayer).is_none() => true,
            // Zipkin lets a span come in parts, of which only one need name its kind.
            SpanKind::Internal if self.get(Field::Status).or(path).is_some() => true,
            _ => return None,
        };
        // Micrometer's `NOT_FOUND` says what Spring's `/**` does: no handler's route fitted.
        let recorded =
            self.get(Field::Route).map(|route| if route == "NOT_FOUND" { "/**" } else { route });
        let method = self.get(Field::Method);
        let needs_name = method.is_none() || recorded.is_none();
        let (named_method, named_route) =
            if needs_name { names::request(span.name) } else { (None, None) };
        let exchange = HttpExchange {
            method: method.or(named_method),
            route: recorded.or(named_route),
            route_is_from_name: recorded.is_none(),
            target: if is_served { path.or(url) } else { url.or(path) },
            query: self.query(),
            status: self.get(Field::Status).and_then(keys::status),
            headers: if is_served { &self.headers } else { &[] },
            user_agent: self.get(Field::UserAgent).filter(|_| is_served),
        };
        let shows_request = exchange.method.or(exchange.route).or(exchange.target).is_some();
        let is_http = match span.kind {
            SpanKind::Server => shows_request || span.handler.is_some(),
            _ => shows_request || exchange.status.is_some(),
        };
        is_http.then_some(exchange)
    }

    /// The kind that a span's name and attributes suggest, for a source that records none.
    pub(crate) fn likely_kind(&self, name: &str) -> SpanKind {
        let (method, route) = names::request(name);
        if route.or(self.get(Field::Route)).or(self.get(Field::Path)).is_some() {
            SpanKind::Server
        } else if method.or(self.get(Field::Url)).is_some() {
            SpanKind::Client
        } else {
            SpanKind::Internal
        }
    }

    /// OpenTelemetry's own keys keep the query, so there its absence means none. Under the others
    /// some tracers drop it.
    fn query(&self) -> Option<&str> {
        let in_url = |field| {
            let url = self.get(field)?;
            Some(&url[memchr::memchr(b'?', url.as_bytes())? + 1..])
        };
        let rank = |field| self.fields.rank(field);
        let would_keep = matches!(rank(Field::Path), Some(0 | 1)) || rank(Field::Url) == Some(0);
        let recorded = self.get(Field::Query).map(|query| query.trim_start_matches('?'));
        recorded
            .or_else(|| in_url(Field::Path))
            .or_else(|| in_url(Field::Url))
            .or(would_keep.then_some(""))
    }
}
