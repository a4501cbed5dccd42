//! An inventory from traces, for the services whose sources cannot be read.

use std::collections::BTreeSet;

use model::{
    Address, Bias, Endpoint, Inventory, Kind, Method, PathTemplate, Service, Slug, Unresolved,
    Warning, counted, some_of,
};

use super::advice::{Advice, Evidence};
use crate::record::Node;

/// The label of an endpoint that only traces show.
const LABEL: &str = "observed";

/// A service whose sources were read whole gets none: what its sources lack is of another version.
pub(super) fn endpoints(evidence: &Evidence<'_>, advice: &Advice) -> Vec<Endpoint> {
    let Evidence { system, recorded, counts, .. } = *evidence;
    let is_unread = |node| match node {
        Node::Unlisted(source) => advice.unscanned.contains(&source),
        Node::Listed(id) => {
            let service = &system.services[id];
            service.endpoints.is_empty() && !service.service.gateway
                || advice.unresolved.iter().any(|item| belongs_to(item, &service.service))
        }
    };
    let nodes: BTreeSet<_> = counts.unlisted_ways.iter().map(|&(node, _)| node).collect();
    let unread: BTreeSet<_> = nodes.into_iter().filter(|&node| is_unread(node)).collect();
    let ways = counts.unlisted_ways.iter().filter(|(node, _)| unread.contains(node));
    let endpoints = ways.filter_map(|&(node, way)| {
        let address = match way.words(system, recorded, node) {
            (Kind::Http, method, route) => route_address(method, &route)?,
            (_, method, path) => Address::parse(method, &path).ok()?,
        };
        Some(Endpoint {
            labels: vec![LABEL.into()],
            ..Endpoint::at(recorded.name(node, system), address)
        })
    });
    let mut endpoints: Vec<_> = endpoints.collect();
    endpoints.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    endpoints
}

fn belongs_to(item: &Unresolved, service: &Service) -> bool {
    item.is_service(&service.name) || service.folder.is_some() && item.lies_in(service)
}

/// A route with a masked value is a path that a tracer wrote in the route's place.
fn route_address(method: &str, route: &str) -> Option<Address> {
    let path = PathTemplate::of_recorded_route(route)?;
    let is_path = path.is_literal()
        && route.split('/').any(|segment| segment.len() > 1 && model::is_masked(segment));
    let method = Method::parse(method)
        .map(|method| if method == Method::Head { Method::Get } else { method })?;
    (!is_path).then(|| Address::route(method, path))
}

/// Adds the endpoints that [`observed_endpoints`](crate::observed_endpoints) gave. One warning, that
/// the total is a lower bound, takes the place of the unresolved items of their services.
pub fn with_observed(inventory: Inventory, endpoints: Vec<Endpoint>) -> Inventory {
    let names: BTreeSet<_> = endpoints.iter().map(|endpoint| endpoint.service.clone()).collect();
    let declared = inventory.endpoints.len();
    let mut whole = Inventory::join([inventory, Inventory { endpoints, ..Inventory::default() }]);
    if names.is_empty() {
        return whole;
    }
    let observed: Vec<_> =
        whole.services.iter().filter(|service| names.contains(&service.name)).collect();
    whole.unresolved.retain(|item| !observed.iter().any(|service| belongs_to(item, service)));
    let message = format!(
        "the total is a lower bound, so the figure may be too high: it takes {} of {} from the \
         reference's traces, which lack every endpoint that nobody called",
        counted(whole.endpoints.len() - declared, "endpoint"),
        some_of(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
    );
    let help = "list their endpoints with --inventory, or accept this with --allow observed-total";
    whole.warnings.push(Warning::new(Slug::ObservedTotal, message, help).with_bias(Bias::High));
    whole
}
