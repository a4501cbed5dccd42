//! Fills in a span from its attributes.

use model::{Activity, Attribute, ENVIRONMENT_KEYS, HandlerName, Span, SpanKind};

use super::{
    attributes::Attributes,
    keys::{self, Field},
    names,
};

impl Attributes<'_> {
    /// Fills in `span`, of which the format has set what it has fields for.
    pub(crate) fn complete<'s>(&'s self, mut span: Span<'s>) -> Span<'s> {
        if span.kind == SpanKind::Internal {
            span.kind = self.get(Field::Kind).map_or(span.kind, keys::kind);
        }
        // Some tracers link a span to its parent as well, which adds nothing.
        let is_parent =
            |link: &model::Link| (link.trace, Some(link.span)) == (span.trace, span.parent);
        if !matches!(&self.links[..], [only] if is_parent(only)) {
            span.links = &self.links;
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
        span.handler = self.handler(&span);
        // One protocol can travel over another: SQS is an RPC system, and gRPC uses HTTP/2. So the
        // innermost is asked first.
        span.activity = (self.graphql_step(&span).map(Activity::GraphQl))
            .or_else(|| self.messaging(&span).map(Activity::Message))
            .or_else(|| self.rpc_call(&span).map(Activity::Rpc))
            .or_else(|| self.http_exchange(&span).map(Activity::Http))
            .unwrap_or_default();
        if span.kind == SpanKind::Client {
            span.peer = self.get(Field::Peer);
            span.peer_port = self.get(Field::PeerPort).and_then(|port| port.parse().ok());
        }
        if span.kind == SpanKind::Server && span.http().is_some() {
            span.handler = span.handler.or_else(|| names::handler(span.name));
        }
        if span.kind == SpanKind::Server || span.kind == SpanKind::Internal && span.http().is_some()
        {
            let names_proxy = |name: &str| ["proxy", "envoy", "nginx"].contains(&name);
            let recorders = self.get(Field::Component).into_iter().chain(span.instrumentation);
            span.is_proxy = recorders.into_iter().any(names_proxy);
        }
        if matches!(span.kind, SpanKind::Server | SpanKind::Consumer) {
            span.environment =
                [Field::Environment, Field::KubernetesNamespace, Field::ServiceNamespace]
                    .map(|field| self.environment(field));
        }
        span.action = self.action(&span);
        span.is_application_work = self.is_application_work(&span);
        span
    }

    fn environment(&self, field: Field) -> Option<Attribute<'_>> {
        let key = ENVIRONMENT_KEYS[usize::from(self.fields.rank(field)?)];
        Some(Attribute { key, value: self.get(field)? })
    }

    fn handler<'s>(&'s self, span: &Span<'s>) -> Option<HandlerName<'s>> {
        match span.kind {
            SpanKind::Server => self.tagged_handler(span.name),
            SpanKind::Internal => self.tagged_handler("").or_else(|| {
                // Repositories and scheduled jobs name their spans as controllers do.
                let is_web = |scope: &str| scope.contains("web") || scope.contains("jaxrs");
                let may_be_controller = self.get(Field::Scope).is_none_or(is_web);
                may_be_controller
                    .then(|| names::handler(span.name).or_else(|| self.traced_method()))?
            }),
            _ => None,
        }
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
}
