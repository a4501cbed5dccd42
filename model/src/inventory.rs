//! What a system declares.

mod calls;
mod front_end;
mod gateway;
mod linking;
mod routes;
mod service;
mod unresolved;

use std::collections::BTreeMap;

pub use self::{
    calls::*,
    front_end::{FrontEnd, UiRequest},
    gateway::Gateway,
    linking::ServiceOverride,
    routes::{GatewayRoute, Rewrite},
    service::{ApiVersioning, Language, Service},
    unresolved::Unresolved,
};
use crate::{Address, Endpoint, SCHEMA, Warning};

/// The services of a system and their endpoints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inventory {
    /// The version of this format.
    pub schema: u32,
    /// The commit of the scanned sources.
    pub revision: Option<String>,
    /// The services. One that only an endpoint names needs no entry.
    pub services: Vec<Service>,
    /// The endpoints of all services.
    pub endpoints: Vec<Endpoint>,
    /// The calls that services make to each other.
    pub calls: Vec<Call>,
    /// The calls that match no endpoint of the service that they call.
    pub broken_calls: Vec<OpenCall>,
    /// The calls whose target cannot be worked out, or lies outside the system.
    pub unknown_calls: Vec<OpenCall>,
    /// The front ends, with their requests as the sources make them.
    pub front_ends: Vec<FrontEnd>,
    /// The requests of front ends that reach an endpoint. Each one's `from` is the front end's name.
    pub ui_calls: Vec<Call>,
    /// What looked like a mapping and could not be resolved.
    pub unresolved: Vec<Unresolved>,
    /// What makes the inventory doubtful.
    pub warnings: Vec<Warning>,
    /// What was assumed or skipped.
    pub notices: Vec<Warning>,
}

impl Default for Inventory {
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            revision: None,
            services: Vec::new(),
            endpoints: Vec::new(),
            calls: Vec::new(),
            broken_calls: Vec::new(),
            unknown_calls: Vec::new(),
            front_ends: Vec::new(),
            ui_calls: Vec::new(),
            unresolved: Vec::new(),
            warnings: Vec::new(),
            notices: Vec::new(),
        }
    }
}

impl Inventory {
    /// Joins inventories into one that is sorted, lists every service that an endpoint names, and
    /// holds each service and endpoint once. Where two parts differ, the earlier one wins.
    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        let mut services = BTreeMap::new();
        let mut endpoints = BTreeMap::<_, Endpoint>::new();
        for part in parts {
            whole.revision = whole.revision.or(part.revision);
            for service in part.services {
                services.entry(service.name.clone()).or_insert(service);
            }
            for endpoint in part.endpoints {
                if let Some(item) = as_nameless(&endpoint) {
                    whole.unresolved.push(item);
                    continue;
                }
                match endpoints.get_mut(&endpoint.identity()) {
                    Some(first) => first.absorb(endpoint),
                    None => _ = endpoints.insert(endpoint.identity(), endpoint),
                }
            }
            whole.calls.extend(part.calls);
            whole.broken_calls.extend(part.broken_calls);
            whole.unknown_calls.extend(part.unknown_calls);
            whole.front_ends.extend(part.front_ends);
            whole.ui_calls.extend(part.ui_calls);
            whole.unresolved.extend(part.unresolved);
            whole.warnings.extend(part.warnings);
            whole.notices.extend(part.notices);
        }
        for Endpoint { service, .. } in endpoints.values() {
            services.entry(service.clone()).or_insert_with(|| Service::named(service));
        }
        whole.services = services.into_values().collect();
        whole.endpoints = endpoints.into_values().collect();
        whole.endpoints.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        whole.front_ends.sort_by(|a, b| (&a.name, &a.folder).cmp(&(&b.name, &b.folder)));
        whole.front_ends.dedup();
        whole.link_calls(&BTreeMap::new());
        sort_and_dedup(&mut whole.unresolved);
        sort_and_dedup(&mut whole.warnings);
        sort_and_dedup(&mut whole.notices);
        whole
    }
}

/// The item that takes the place of an endpoint that a broken file has left without a name. No
/// request could reach such an endpoint, and a saved scan that held it could not be read again.
fn as_nameless(Endpoint { address, file, line, .. }: &Endpoint) -> Option<Unresolved> {
    if address.http().is_some() || Address::parse(address.method(), address.path()).is_ok() {
        return None;
    }
    // It has no service, or the other endpoints of the same document would be taken to supply it.
    Some(Unresolved::new(
        file.clone().unwrap_or_default(),
        line.unwrap_or(1),
        Unresolved::code_for(address.kind()),
        "this endpoint's name could not be read; correct the file",
    ))
}

fn sort_and_dedup<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}
