//! Ends the unresolved items whose endpoints the user has supplied in another inventory.

use std::collections::{BTreeMap, BTreeSet};

use super::hosts::{Host, Hosts};
use crate::{Endpoint, Inventory, Kind, Slug, Unresolved};

impl Inventory {
    /// Whether a host may mean one of the services, for all that can be told from its name and port.
    pub fn may_know_host(&self, host: &str) -> bool {
        match Hosts::new(&self.services, &BTreeMap::new()).resolve(host) {
            Host::Named(_) => true,
            Host::Hinted(services) => !services.is_empty(),
            Host::Outside => false,
        }
    }

    pub(super) fn drop_supplied_items(&mut self, hosts: &Hosts) {
        // A scanned endpoint has a handler with a name, or at least one in a source file, as a
        // lambda is. Those of documents and lists have neither.
        let is_scanned = |endpoint: &Endpoint| {
            let mut files = endpoint.handlers.iter().map(|handler| &handler.file);
            endpoint.handler.is_some() || files.any(|file| crate::Language::of_file(file).is_some())
        };
        let supplied: Vec<_> =
            self.endpoints.iter().filter(|endpoint| !is_scanned(endpoint)).collect();
        let with_endpoints: BTreeSet<_> =
            self.endpoints.iter().map(|endpoint| &endpoint.service).collect();
        let is_supplied = |item: &Unresolved| {
            if supplied.iter().any(|endpoint| names_place(endpoint, item)) {
                return true;
            }
            let Some(service) = item.service.as_deref().and_then(|name| hosts.only(name)) else {
                return false;
            };
            let service = &self.services[service];
            let has_no_sources = service.folder.is_none() && with_endpoints.contains(&service.name);
            let mut own = supplied.iter().filter(|endpoint| endpoint.service == service.name);
            if !item.may_hide_http() {
                return self.are_listed(item, own);
            }
            let is_listed = has_no_sources || own.any(|endpoint| serves_path(endpoint, item));
            item.code == Slug::RouteToNowhere || is_listed
        };
        let remaining = self.unresolved.iter().filter(|item| !is_supplied(item)).cloned();
        let remaining: Vec<_> = remaining.collect();
        if remaining.len() < self.unresolved.len() {
            // The sources were the right ones, though they gave no endpoint themselves.
            self.warnings.retain(|warning| warning.code != Slug::NoEndpoints);
        }
        self.unresolved = remaining;
    }

    /// Whether the endpoints that the user has `supplied` for its service stand for an item that is
    /// not HTTP. A listener with an unknown name cannot be told from another, so the items of a
    /// service end together, once there is a supplied destination or interface for each.
    fn are_listed<'e>(
        &self,
        item: &Unresolved,
        supplied: impl Iterator<Item = &'e &'e Endpoint>,
    ) -> bool {
        let kind = item.hidden_kind();
        let of_kind = supplied.filter(|endpoint| endpoint.address.kind() == kind);
        let paths = of_kind.map(|endpoint| endpoint.address.path());
        let names: BTreeSet<_> = paths
            .map(|path| {
                path.rsplit_once('/')
                    .filter(|_| kind == Kind::Rpc)
                    .map_or(path, |(interface, _)| interface)
            })
            .collect();
        let items = self
            .unresolved
            .iter()
            .filter(|other| other.service == item.service && other.code == item.code);
        match (kind, &item.path) {
            (Kind::GraphQl, _) => !names.is_empty(),
            (Kind::Rpc, Some(wanted)) => names.iter().any(|name| {
                *name == wanted
                    || name
                        .rsplit('.')
                        .next()
                        .is_some_and(|simple| simple.eq_ignore_ascii_case(wanted))
            }),
            _ => names.len() >= items.count(),
        }
    }
}

/// Whether an endpoint of a list written by hand says that it is declared where the item is.
fn names_place(endpoint: &Endpoint, item: &Unresolved) -> bool {
    // A document's own items lie in the same file as its endpoints, and often on the same line.
    let is_in_sources = item.service.is_some()
        || matches!(item.file.rsplit('.').next(), Some("java" | "kt" | "groovy" | "scala"));
    is_in_sources
        && endpoint.file.as_ref() == Some(&item.file)
        && endpoint.line.is_none_or(|line| line == item.line)
}

/// Whether an endpoint lies at or under the part of an item's path that has no variable.
fn serves_path(endpoint: &Endpoint, item: &Unresolved) -> bool {
    let fixed = item.path.as_deref().and_then(|path| path.split(['{', ':', '*', '<']).next());
    let rest =
        fixed.and_then(|fixed| endpoint.address.path().strip_prefix(fixed.trim_end_matches('/')));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
