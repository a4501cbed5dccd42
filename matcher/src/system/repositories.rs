//! Spring Data REST serves all repositories through a few generic mappings.

use std::borrow::Cow;

use model::{Endpoint, Routing};

use super::{ids::EndpointId, infrastructure::is_under};

/// The variables of the generic mappings that stand for a literal of an endpoint.
const GENERIC: [&str; 3] = ["{repository}", "{property}", "{search}"];

/// The Data REST endpoints of one service.
#[derive(Default)]
pub(crate) struct Repositories {
    base: Vec<String>,
    endpoints: Vec<(Vec<String>, EndpointId)>,
}

impl Repositories {
    pub(crate) fn add(&mut self, endpoint: &Endpoint, id: EndpointId) {
        let split = |path: &str| parts(path).map(str::to_owned).collect();
        if let Routing::DataRest { base } = &endpoint.routing {
            self.base = split(base.as_str());
            self.endpoints.push((split(endpoint.address.path()), id));
        }
    }

    /// The endpoints for which a route stands, if it is a generic one. It may have a base path.
    pub(crate) fn recorded_as(&self, route: &str) -> Option<Vec<EndpointId>> {
        if self.endpoints.is_empty() || !GENERIC.iter().any(|name| route.contains(name)) {
            return None;
        }
        let route: Vec<_> = parts(route).collect();
        let is_same = |(own, recorded): (&String, &&str)| match *recorded {
            "{repository}" | "{search}" => !own.starts_with('{'),
            "{property}" => !own.starts_with('{') && own != "search",
            _ => own == recorded,
        };
        let has_ending = |own: &[String]| {
            let is_whole = route.len() >= own.len()
                && !route[..route.len() - own.len()].iter().any(|part| part.starts_with('{'));
            is_whole && own.iter().rev().zip(route.iter().rev()).all(is_same)
        };
        let found = self.endpoints.iter().filter(|(own, _)| has_ending(own));
        Some(found.map(|(_, id)| *id).collect())
    }

    /// Whether a path is one of the indexes and schemas with which Data REST describes itself.
    pub(crate) fn is_discovery(&self, path: &[Cow<'_, str>]) -> bool {
        if self.endpoints.is_empty() || !(self.base.is_empty() || is_under(path, &self.base)) {
            return false;
        }
        match &path[self.base.len()..] {
            [] => true,
            [first, ..] if first == "profile" || first == "explorer" => true,
            [_, second] => second == "search",
            _ => false,
        }
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}
