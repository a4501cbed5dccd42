//! What the plugins of SkyWalking's agent show, by the component that each span names.
//!
//! A servlet container's plugin opens a request's span. If the request reaches a controller, the
//! plugin for Spring MVC takes that span over and puts its own number on it.

use model::{Endpoint, Routing};

use super::{
    facts::SpanFacts,
    recorded::{Node, RecordedSpans},
};
use crate::{resolve::Plugin, system::ServiceId};

/// The plugins that each service is seen to have.
pub(crate) struct Plugins(Vec<Vec<Plugin>>);

impl Plugins {
    pub(crate) fn of(recorded: &RecordedSpans) -> Self {
        let mut by_service = vec![Vec::new(); recorded.lacks_agent.len()];
        for facts in &recorded.facts {
            if let (Node::Listed(id), Some(plugin)) = (recorded.node(facts.source), facts.plugin)
                && !by_service[id].contains(&plugin)
            {
                by_service[id].push(plugin);
            }
        }
        Self(by_service)
    }

    pub(crate) fn in_service(&self, service: ServiceId) -> &[Plugin] {
        &self.0[service]
    }

    /// Whether the span of a request for `endpoint` shows that its handler ran, if it shows that
    /// either way. A container's span proves nothing in a service that lacks the plugin for MVC,
    /// which is optional from Spring 6 on, nor for a handler that this plugin does not watch.
    pub(crate) fn reached_handler(
        &self,
        node: Node,
        span: &SpanFacts,
        endpoint: &Endpoint,
    ) -> Option<bool> {
        let Node::Listed(service) = node else { return None };
        let is_watched = || {
            let is_controller = |name: &String| name == "RestController" || name == "Controller";
            endpoint.routing == Routing::Annotated && endpoint.annotations.iter().any(is_controller)
        };
        match span.plugin? {
            Plugin::SpringMvc => Some(true),
            Plugin::Container if self.0[service].contains(&Plugin::SpringMvc) && is_watched() => {
                Some(false)
            }
            _ => None,
        }
    }
}
