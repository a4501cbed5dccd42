//! One request, call, message or root field that a service served.

use model::{Method, Reason};

use super::tree::Linked;
use crate::{
    record::{Node, Protocol, RecordedSpans, SpanFacts},
    resolve::{ALL_HANDLERS, Ending, RouteFit},
    system::{EndpointId, System, short_name},
};

/// One request, served by one service.
#[derive(Clone)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate piece of evidence")]
pub(crate) struct Served<'t> {
    /// The span that says most about it.
    pub(crate) span: &'t Linked<'t>,
    /// Where its outermost span is in the tree.
    pub(crate) position: usize,
    pub(crate) node: Node,
    pub(crate) method: Option<Method>,
    pub(crate) endpoint: Result<EndpointId, Reason>,
    pub(crate) ending: Ending,
    /// How many requests it stands for, which for a batch is the number of its messages.
    pub(crate) count: u64,
    /// A bit for each handler of the endpoint that may have served it.
    pub(crate) handlers: u64,
    /// The further endpoints whose handlers spans show to have run, by a forward or for an error.
    /// For a GraphQL document, they are its other root fields.
    pub(crate) dispatched_to: Vec<EndpointId>,
    pub(crate) caller: Option<Node>,
    /// For a root field, `Query`, `Mutation` or `Subscription`, as its operation's span says.
    pub(crate) graphql_root: Option<&'static str>,
    /// For a message, the span that sent it.
    pub(crate) sender: Option<&'t SpanFacts>,
    /// Where a gateway's span stands for the request that it forwarded, who called the gateway.
    pub(crate) gateway_caller: Option<Node>,
    /// Whether it is known only from its caller's span.
    pub(crate) inferred: bool,
    /// Whether its service passed it on as it came, as a proxy does.
    pub(crate) forwarded: bool,
    /// Whether the handler that it forwarded to has a server span, and so is a request of its own.
    pub(crate) has_traced_forward: bool,
    /// Whether a span names the endpoint's handler.
    pub(crate) handler_is_named: bool,
    /// Whether the application's own work shows under it.
    pub(crate) shows_work: bool,
    /// Whether a span shows that the handler's arguments could not be made.
    pub(crate) binding_failed: bool,
    /// Whether all its spans are a proxy's.
    pub(crate) only_proxied: bool,
}

impl<'t> Served<'t> {
    /// A request of which nothing is known but its span and its endpoint.
    pub(super) fn new(
        span: &'t Linked<'t>,
        position: usize,
        node: Node,
        endpoint: Result<EndpointId, Reason>,
    ) -> Self {
        Self {
            span,
            position,
            node,
            method: span.facts.method,
            endpoint,
            ending: span.ending,
            count: span.facts.messages().max(1).into(),
            handlers: ALL_HANDLERS,
            dispatched_to: Vec::new(),
            caller: None,
            graphql_root: None,
            sender: None,
            gateway_caller: None,
            inferred: false,
            forwarded: false,
            has_traced_forward: false,
            handler_is_named: false,
            shows_work: false,
            binding_failed: false,
            only_proxied: false,
        }
    }

    /// The request of a span that is no HTTP request. Of several endpoints that the span can mean,
    /// it went to the one that `fits`.
    pub(super) fn of_resolved(
        span: &'t Linked<'t>,
        position: usize,
        fits: impl Fn(EndpointId) -> bool,
    ) -> Self {
        let resolved = &span.facts.resolved;
        let endpoint = match (span.node, resolved.resolution.narrow(fits)) {
            (_, Err(reason @ (Reason::Infrastructure | Reason::NotARequest))) => Err(reason),
            (Node::Unlisted(_), _) => Err(Reason::UnknownService),
            (Node::Listed(_), endpoint) => endpoint,
        };
        Self { handlers: resolved.handlers, ..Self::new(span, position, span.node, endpoint) }
    }

    /// The delivery of a message that `sender` sent. Where the consumer's span names all the topics
    /// that it subscribes to, the sender's says which one this message came by.
    pub(crate) fn sent_by(
        &self,
        system: &System,
        recorded: &RecordedSpans,
        sender: &'t SpanFacts,
    ) -> Self {
        let endpoint = match (self.endpoint, &sender.protocol) {
            (Err(Reason::AmbiguousEndpoint), &Protocol::Send(Some(topic))) => {
                let has_topic =
                    |id| short_name(system.endpoint(id).address.path()) == recorded.word(topic);
                self.span.facts.resolved.resolution.narrow(has_topic)
            }
            (endpoint, _) => endpoint,
        };
        Self {
            endpoint,
            caller: Some(recorded.node(sender.source)),
            sender: Some(sender),
            ..self.clone()
        }
    }

    /// A server span right under another is the same request, seen by a sidecar, a second tracer or
    /// an error dispatch, unless it went to another path and ran another handler.
    pub(super) fn is_same_as(&self, system: &System, inner: &Self) -> bool {
        self.endpoint.is_err()
            || inner.endpoint.ok().is_none_or(|endpoint| system.handles_errors(endpoint))
            || self.endpoint == inner.endpoint
            || self.span.record.path == inner.span.record.path
    }

    /// The inner span knows the handler better, and the outer one what the caller was told.
    pub(super) fn absorb(&mut self, system: &System, inner: Self) {
        let doubt = |request: &Self| {
            let of_endpoint = match request.endpoint {
                Ok(_) => 0,
                Err(Reason::TypeMismatch | Reason::AmbiguousEndpoint) => 1,
                Err(Reason::NoSuchEndpoint) => 2,
                Err(_) => 3,
            };
            (
                of_endpoint,
                !request.handler_is_named,
                request.span.facts.resolved.route != RouteFit::Own,
            )
        };
        let is_elsewhere = self.span.record.path != inner.span.record.path;
        match inner.endpoint {
            Ok(endpoint) if is_elsewhere && system.handles_errors(endpoint) => {
                self.dispatched_to.push(endpoint);
            }
            _ if doubt(&inner) <= doubt(self) => {
                (self.span, self.endpoint) = (inner.span, inner.endpoint);
                (self.handlers, self.handler_is_named) = (inner.handlers, inner.handler_is_named);
                self.method = inner.method.or(self.method);
            }
            _ => {}
        }
        self.dispatched_to.extend(inner.dispatched_to);
        self.binding_failed |= inner.binding_failed;
        self.only_proxied &= inner.only_proxied;
        self.ending.complete_with(inner.ending);
    }
}
