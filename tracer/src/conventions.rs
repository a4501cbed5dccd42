//! Turns any tracer's attributes and span names into the fields of a [`Span`].

mod actions;
mod entries;
mod kept;
mod keys;
mod kubernetes;
mod lists;
mod marks;
mod names;
mod sampling;
mod selection;
#[cfg(test)]
mod tests;
pub(crate) mod uses;
mod work;

use std::borrow::Cow;

use kept::Kept;
use keys::Field;
pub(crate) use keys::{CALLER, SCOPE, TRACE_LABEL, TRACE_STATE, kind};
use marks::Carrier;
use model::{Attribute, HandlerName, Span, SpanKind};
use selection::Selection;

use crate::ReadOptions;

/// The attributes of one span that matter. Where several keys give a field, the best one is kept.
#[derive(Clone)]
pub(crate) struct Attributes<'a> {
    test_tags: &'a [String],
    selection: Selection<'a>,
    fields: Kept<'a>,
    /// The captured request headers that carry no id, by their names in lower case.
    headers: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

impl<'a> Attributes<'a> {
    pub(crate) fn new(options: &'a ReadOptions) -> Self {
        let (test_tags, selection) = (&options.test_tags, Selection::new(&options.filters));
        Self { test_tags, selection, fields: Kept::default(), headers: Vec::new() }
    }

    /// Takes an attribute. Most are of no interest, so `value` is called only when needed. It gives
    /// a string's content, and any other value as JSON.
    pub(crate) fn add(&mut self, key: &str, value: impl Fn() -> Option<Cow<'a, str>>) {
        self.add_of_process(key, &value);
        if let Some((field, rank)) = keys::meaning(key) {
            if let Some(value) = value().filter(|value| field.accepts(value)) {
                self.fields.keep(field, rank, value);
            }
        } else if let Some(carrier) = marks::carrier(key, self.test_tags) {
            if let Some(value) = value() {
                self.add_ids(carrier, value);
            }
        } else if let Some(name) = key.strip_prefix("http.request.header.")
            && let Some(value) = value()
        {
            // Older conventions write a header's name with underscores.
            let name = name.to_ascii_lowercase().replace('_', "-");
            self.headers.push((name.into(), lists::values(&value).join(",").into()));
        }
    }

    fn add_ids(&mut self, carrier: Carrier, value: Cow<'a, str>) {
        let tags = self.test_tags;
        match &value {
            Cow::Borrowed(value) => carrier.read(value, tags, &mut |field, rank, id| {
                self.fields.keep(field, rank, id);
            }),
            Cow::Owned(value) => carrier.read(value, tags, &mut |field, rank, id| {
                self.fields.keep(field, rank, id.into_owned().into());
            }),
        }
        if matches!(carrier, Carrier::UserAgent) {
            self.fields.keep(Field::UserAgent, 0, value);
        }
    }

    /// Takes an attribute of the span's resource or process, which says nothing about a request.
    pub(crate) fn add_of_process(&mut self, key: &str, value: impl Fn() -> Option<Cow<'a, str>>) {
        if key == "service.version"
            && let Some(version) = value()
        {
            self.fields.keep(Field::Version, 0, version);
        }
        if let Some((&(_, field), rank)) =
            keys::ENVIRONMENT.iter().zip(0..).find(|((known, _), _)| *known == key)
            && let Some(value) = value()
        {
            self.fields.keep(field, rank, value);
        }
        if self.selection.asks_for(key)
            && let Some(value) = value()
        {
            self.selection.add(key, &value);
        }
    }

    /// Takes a field of a span's log. Only OpenTracing's handler and the class of an exception are
    /// read there: an application's own `url` or `method` says nothing about the span.
    pub(crate) fn add_logged(&mut self, key: &str, value: impl Fn() -> Option<Cow<'a, str>>) {
        if key.starts_with("handler.") || matches!(key, "exception.type" | "error.kind") {
            self.add(key, value);
        }
    }

    fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(field)
    }

    /// Fills in `span`, of which the format has set what it has fields for.
    pub(crate) fn complete<'s>(&'s self, mut span: Span<'s>) -> Span<'s> {
        if span.kind == SpanKind::Internal {
            span.kind = self.get(Field::Kind).map_or(span.kind, keys::kind);
        }
        span.trace_label = span.trace_label.or(self.get(Field::TraceLabel));
        span.caller = span.caller.or(self.get(Field::Caller));
        span.test = self.get(Field::Test);
        span.version = self.get(Field::Version);
        span.run = self.get(Field::Run);
        span.selected = self.selection.holds(span.service);
        span.error |= self.get(Field::Error).is_some();
        span.exception = self.get(Field::Exception);
        span.instrumentation = self.get(Field::SkyWalkingComponent).or(self.get(Field::Scope));
        match span.kind {
            SpanKind::Server => {
                self.read_served_request(&mut span);
                span.handler = self.tagged_handler(span.name);
                if self.is_http(&span) {
                    span.handler = span.handler.or_else(|| names::handler(span.name));
                } else {
                    span.kind = SpanKind::Consumer;
                }
            }
            SpanKind::Client => {
                self.read_request(&mut span);
                span.target = self.get(Field::Url).or(self.get(Field::Path));
                span.peer = self.get(Field::Peer);
                span.peer_port = self.get(Field::PeerPort).and_then(|port| port.parse().ok());
            }
            SpanKind::Internal => {
                // Zipkin lets a span come in parts, of which only one need name its kind.
                if self.get(Field::Status).or(self.get(Field::Path)).is_some() {
                    self.read_served_request(&mut span);
                }
                // Repositories and scheduled jobs name their spans as controllers do.
                let is_web = |scope: &str| scope.contains("web") || scope.contains("jaxrs");
                let in_name = || names::handler(span.name).or_else(|| self.traced_method());
                let may_be_controller = self.get(Field::Scope).is_none_or(is_web);
                span.handler =
                    self.tagged_handler("").or_else(|| may_be_controller.then(in_name)?);
            }
            SpanKind::Consumer | SpanKind::Producer => {}
        }
        if matches!(span.kind, SpanKind::Server | SpanKind::Consumer) {
            span.environment =
                [Field::Environment, Field::KubernetesNamespace, Field::ServiceNamespace]
                    .map(|field| self.environment(field));
        }
        span.entry = self.entry(&span);
        span.action = self.action(&span);
        span.is_application_work = self.is_application_work(&span);
        span
    }

    fn environment(&self, field: Field) -> Option<Attribute<'_>> {
        let (key, _) = keys::ENVIRONMENT[usize::from(self.fields.rank(field)?)];
        Some(Attribute { key, value: self.get(field)? })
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

    fn read_served_request<'s>(&'s self, span: &mut Span<'s>) {
        self.read_request(span);
        span.target = self.get(Field::Path).or(self.get(Field::Url));
        span.headers = &self.headers;
        span.user_agent = self.get(Field::UserAgent);
        let names_proxy = |name: &str| ["proxy", "envoy", "nginx"].contains(&name);
        span.is_proxy =
            self.get(Field::Component).into_iter().chain(span.instrumentation).any(names_proxy);
    }

    fn read_request<'s>(&'s self, span: &mut Span<'s>) {
        let (method, route) = names::request(span.name);
        span.method = self.get(Field::Method).or(method);
        // Micrometer's `NOT_FOUND` says what Spring's `/**` does: no handler's route fitted.
        let recorded =
            self.get(Field::Route).map(|route| if route == "NOT_FOUND" { "/**" } else { route });
        span.route = recorded.or(route);
        span.route_is_from_name = recorded.is_none();
        span.status = self.get(Field::Status).and_then(keys::status);
        span.query = self.query();
    }

    /// OpenTelemetry's own keys keep the query, so there its absence means none. Under the others
    /// some tracers drop it.
    fn query(&self) -> Option<&str> {
        let in_url = |field| Some(self.get(field)?.split_once('?')?.1);
        let rank = |field| self.fields.rank(field);
        let would_keep = matches!(rank(Field::Path), Some(0 | 1)) || rank(Field::Url) == Some(0);
        let recorded = self.get(Field::Query).map(|query| query.trim_start_matches('?'));
        recorded
            .or_else(|| in_url(Field::Path))
            .or_else(|| in_url(Field::Url))
            .or(would_keep.then_some(""))
    }

    fn tagged_handler<'s>(&'s self, name: &'s str) -> Option<HandlerName<'s>> {
        // opentracing-spring names a server span after its handler's method.
        let is_handler =
            self.get(Field::Component) == Some("java-web-servlet") && names::is_bare(name);
        let method = self.get(Field::HandlerMethod).or(is_handler.then_some(name))?;
        Some(HandlerName { class: self.get(Field::HandlerClass), method })
    }

    /// Older conventions give the class and the method apart, and the stable ones in one name.
    fn traced_method(&self) -> Option<HandlerName<'_>> {
        let method = self.get(Field::CodeMethod)?;
        let class = self.get(Field::CodeClass);
        class.map(|class| HandlerName { class: Some(class), method }).or(names::handler(method))
    }

    fn is_http(&self, span: &Span<'_>) -> bool {
        // gRPC travels over HTTP/2, so a proxy gives it a method and a URL too.
        let names_grpc = |component: &str| component.to_ascii_lowercase().contains("grpc");
        let is_rpc =
            self.get(Field::Rpc).is_some() || self.get(Field::Component).is_some_and(names_grpc);
        let has_request = span.method.or(span.route).or(span.target).is_some();
        !is_rpc && (has_request || span.handler.is_some())
    }
}
