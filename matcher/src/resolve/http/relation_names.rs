//! The endpoint behind a name in SkyWalking's relations, which hold no URL to check it against.
//!
//! Most names are a mapping's path, and need nothing here. But the agent copies the text of the
//! annotation, placeholders and all, takes only its first path, and cuts the name short. And the
//! server's grouping rules put `{var}` where several paths differed.

use model::{Endpoint, RouteShape, Routing, Span};

use super::skywalking_plugin::Plugin;
use crate::{
    resolve::resolution::{ALL_HANDLERS, Resolution, Resolved, RouteFit},
    system::{EndpointId, ServiceId, System},
};

/// The agent and the server both cut a name at this many characters.
const LONGEST_NAME: usize = 150;

impl System {
    /// Replaces what `row` was taken for, as a plain route, where its name can mean something else.
    /// Of several endpoints that it may stand for, none is credited.
    pub(crate) fn resolve_relation(
        &self,
        service: ServiceId,
        row: &Span<'_>,
        resolved: &mut Resolved,
    ) {
        let Some(route) = row.http().and_then(|http| http.route) else { return };
        let indexed = &self.services[service];
        let those = |is_meant: &dyn Fn(&Endpoint) -> bool| -> Vec<EndpointId> {
            let routes =
                indexed.endpoints.clone().filter(|&id| self.endpoint(id).address.http().is_some());
            routes.filter(|&id| is_meant(self.endpoint(id))).collect()
        };
        let meant = if row.name.chars().count() == LONGEST_NAME {
            let start = route.strip_prefix(&indexed.service.base_path).unwrap_or(route);
            those(&|endpoint| endpoint.address.path().starts_with(start))
        } else if route.contains("${") {
            those(&|endpoint| fits_placeholders(route, endpoint.address.path()))
        } else if route.contains("{var}") {
            let shape = RouteShape::parse(route).without(&indexed.routes.base);
            those(&|endpoint| {
                let path = endpoint.address.path().split('/').filter(|segment| !segment.is_empty());
                shape.fits(&path.collect::<Vec<_>>())
            })
        } else if let Some(first) = resolved.only_endpoint().map(|id| self.endpoint(id))
            && row.instrumentation.and_then(Plugin::of) == Some(Plugin::SpringMvc)
        {
            let siblings = those(&|endpoint| shares_mapping(first, endpoint));
            if siblings.len() > 1 { siblings } else { Vec::new() }
        } else {
            Vec::new()
        };
        if !meant.is_empty() {
            resolved.resolution = Resolution::Candidates(meant.into());
            (resolved.route, resolved.handlers) = (RouteFit::Own, ALL_HANDLERS);
        }
    }
}

/// Whether `path` is `mapping` with some text, or none, in place of each `${placeholder}`.
fn fits_placeholders(mapping: &str, path: &str) -> bool {
    let mut pieces = mapping.split("${");
    // The agent puts a slash before a mapping that begins with a placeholder.
    let start = pieces.next().unwrap_or_default().trim_end_matches('/');
    let mut literals: Vec<_> =
        pieces.map(|piece| piece.split_once('}').map_or("", |(_, after)| after)).collect();
    let end = literals.pop().unwrap_or_default().trim_end_matches('/');
    let between = path.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let found_in_order = |between| {
        literals.iter().try_fold(between, |rest: &str, literal| Some(rest.split_once(literal)?.1))
    };
    between.and_then(found_in_order).is_some()
}

/// Whether one annotated method serves both, for the same HTTP method.
fn shares_mapping(first: &Endpoint, other: &Endpoint) -> bool {
    let is_same_method = |own: &model::Handler| {
        other.handlers.iter().any(|theirs| {
            (&own.class, &own.method, own.line) == (&theirs.class, &theirs.method, theirs.line)
        })
    };
    first.address.method() == other.address.method()
        && first.routing == Routing::Annotated
        && first.handler.is_some()
        && first.handlers.iter().any(is_same_method)
}
