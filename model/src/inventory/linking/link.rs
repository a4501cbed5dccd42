//! Resolves calls and routes to their targets. It starts again from each call's URL, since
//! endpoints may have come from another inventory since the last time.

mod ui;

use std::{collections::BTreeMap, mem::take};

use super::{
    hosts::{Host, Hosts},
    pattern::{self, Pattern},
    remote::RemoteEndpoints,
};
use crate::{
    Call, CallSite, Endpoint, Gateway, HttpRoute, Inventory, Method, OpenCall, Service,
    ServiceOverride, TemplateIndex,
};

const BROKEN: &str = "broken-call";
const UNKNOWN: &str = "unknown-target";
/// First segments that frameworks serve, and no controller declares.
const INFRASTRUCTURE: [&str; 6] = ["actuator", "eureka", "oauth", "oauth2", "health", "graphql"];

impl Inventory {
    /// Resolves every call and route anew, and drops the unresolved items that another inventory
    /// has supplied. `addresses` are by the name of their service.
    pub fn link_calls(&mut self, addresses: &BTreeMap<&str, ServiceOverride<'_>>) {
        let hosts = Hosts::new(&self.services, addresses);
        let names: Vec<_> = self.services.iter().map(|service| service.name.clone()).collect();
        for route in self.services.iter_mut().flat_map(|service| &mut service.routes) {
            let target = hosts.only(&route.host).filter(|_| !route.is_discovery());
            route.to = target.map(|service| names[service].clone());
        }
        self.drop_supplied_items(&hosts);

        // A call that a user wrote into an inventory has no URL, and stays as it is.
        let (mut calls, resolved): (Vec<_>, Vec<_>) =
            take(&mut self.calls).into_iter().partition(|call| call.site.url.is_empty());
        let open = [take(&mut self.broken_calls), take(&mut self.unknown_calls)].concat();
        let sites = resolved.into_iter().map(|call| (call.from, call.site));
        let open = open.into_iter().filter(|call| !call.from_ui);
        let sites = sites.chain(open.map(|call| (call.from, call.site)));
        let mut templates = BTreeMap::<_, TemplateIndex<_>>::new();
        for endpoint in &self.endpoints {
            let Some(route) = endpoint.address.http() else { continue };
            let index = templates.entry(endpoint.service.as_str()).or_default();
            index.insert(route.path.clone(), (endpoint, route));
        }
        let linker = Linker { inventory: self, hosts, addresses, templates };
        let ui::UiLinks { calls: ui_calls, mut open } = linker.link_front_ends();
        let remote = RemoteEndpoints::new(self);
        for (from, site) in sites {
            if let Some(address) = site.remote_address() {
                match remote.link(from, site, &address) {
                    Ok(reaching) => calls.extend(reaching),
                    Err(call) => open.push(*call),
                }
                continue;
            }
            match linker.link(&from, &site) {
                Ok(Target { endpoint, via }) => {
                    let site = linker.with_public_parts(site, endpoint);
                    let (to, address) = (endpoint.service.clone(), endpoint.address.clone());
                    calls.push(Call { from, to, address, via, site });
                }
                Err(Miss { to, code, reason, .. }) => {
                    let code = code.to_owned();
                    open.push(OpenCall { to, code, reason, ..OpenCall::new(from, site) });
                }
            }
        }
        calls.sort();
        calls.dedup();
        open.sort();
        open.dedup();
        self.calls = calls;
        (self.broken_calls, self.unknown_calls) =
            open.into_iter().partition(|call| call.code == BROKEN);
        // A call whose path was not saved cannot be linked again, so it keeps its target.
        let front_ends = &self.front_ends;
        self.ui_calls.retain(|call| {
            call.site.url.ends_with(CallSite::WITHHELD_PATH)
                || front_ends.iter().all(|front_end| front_end.name != call.from)
        });
        self.ui_calls.extend(ui_calls);
        self.ui_calls.sort();
        self.ui_calls.dedup();
        self.mark_reach_of_front_ends();
    }
}

struct Linker<'a> {
    inventory: &'a Inventory,
    hosts: Hosts,
    addresses: &'a BTreeMap<&'a str, ServiceOverride<'a>>,
    /// The endpoints of each service.
    templates: BTreeMap<&'a str, TemplateIndex<(&'a Endpoint, &'a HttpRoute)>>,
}

struct Target<'a> {
    endpoint: &'a Endpoint,
    via: Option<String>,
}

struct Miss<'a> {
    to: Option<String>,
    code: &'static str,
    reason: String,
    /// The endpoints that the call fits equally well, if that is why it has no target.
    tied: Vec<&'a Endpoint>,
}

impl<'a> Linker<'a> {
    fn link(&self, from: &str, site: &CallSite) -> Result<Target<'a>, Miss<'a>> {
        let (authority, path) = pattern::split(site.private_url.as_ref().unwrap_or(&site.url));
        let (host, _) = pattern::split(&site.url);
        let miss = |code, reason: String| Err(Miss { to: None, code, reason, tied: Vec::new() });
        match self.hosts.resolve(authority) {
            Host::Named(_) if path == CallSite::WITHHELD_PATH => miss(
                UNKNOWN,
                "its path was not saved, since its host seemed a third party's".into(),
            ),
            Host::Named(service) => self.through(service, site.sends, &path),
            Host::Hinted(services) => {
                let others =
                    services.iter().filter(|id| self.inventory.services[**id].name != from);
                let mut fitting = others.filter_map(|id| self.within(*id, site.sends, &path).ok());
                match (fitting.next(), fitting.next()) {
                    (Some(endpoint), None) if Pattern::new(&path).has_text() => {
                        Ok(Target { endpoint, via: None })
                    }
                    _ if host.contains('{') => {
                        miss(UNKNOWN, "its host is known only at run time".into())
                    }
                    _ => miss(UNKNOWN, format!("`{host}` names no one service")),
                }
            }
            Host::Outside if host.is_empty() => miss(UNKNOWN, "its base URL is not known".into()),
            Host::Outside => miss("outside-system", format!("`{host}` is no known service")),
        }
    }

    /// A call that is known to stay in the system may show the parts of its URL that its target
    /// declares, and needs them to be resolved again once it is saved.
    fn with_public_parts(&self, mut site: CallSite, target: &Endpoint) -> CallSite {
        let Some(private) = site.private_url.take() else { return site };
        let services = self.inventory.services.iter();
        let routes =
            services.clone().flat_map(|service| &service.routes).flat_map(|route| &route.paths);
        let bases = services.map(|service| service.base_path.as_str());
        let bases = bases.chain(self.addresses.values().filter_map(|address| address.base_path));
        let declared = bases.chain(routes.map(String::as_str)).chain([target.address.path()]);
        let public: Vec<_> = declared.flat_map(|path| path.split('/')).collect();
        // The scheme and the host take three parts.
        let host_parts = if private.contains("://") { 3 } else { 1 };
        let mut shown = site.url.split('/');
        let parts = private.split('/').enumerate().map(|(position, part)| {
            let is_shown = shown.next() == Some(part);
            if position < host_parts || is_shown || public.contains(&part) { part } else { "{}" }
        });
        site.url = parts.collect::<Vec<_>>().join("/");
        site
    }

    /// The endpoint of `service`, or else the one to which it forwards the request.
    fn through(
        &self,
        id: usize,
        method: Option<Method>,
        path: &str,
    ) -> Result<Target<'a>, Miss<'a>> {
        let services = &self.inventory.services;
        let service = &services[id];
        let miss = match self.within(id, method, path) {
            Ok(endpoint) => return Ok(Target { endpoint, via: None }),
            Err(miss) if !service.gateway => return Err(miss),
            Err(miss) => miss,
        };
        let names: Vec<_> = services.iter().map(|service| service.name.as_str()).collect();
        let gateway = Gateway::new(service, &names);
        let forwarded = gateway.forward(method, path).and_then(|(to, path)| {
            Some((services.iter().position(|service| service.name == to)?, path))
        });
        let Some((to, path)) = forwarded else {
            let reason = "no route of the gateway is known to take it".into();
            return Err(Miss { code: UNKNOWN, reason, ..miss });
        };
        Ok(Target { endpoint: self.within(to, method, &path)?, via: Some(service.name.clone()) })
    }

    fn base_path(&self, service: &'a Service) -> &'a str {
        let configured = self.addresses.get(service.name.as_str());
        configured.and_then(|address| address.base_path).unwrap_or(&service.base_path)
    }

    fn within(
        &self,
        id: usize,
        method: Option<Method>,
        path: &str,
    ) -> Result<&'a Endpoint, Miss<'a>> {
        let service = &self.inventory.services[id];
        let name = &service.name;
        let all = &self.inventory.endpoints;
        let endpoints = &all[all.partition_point(|endpoint| endpoint.service < *name)
            ..all.partition_point(|endpoint| endpoint.service <= *name)];
        let routes = || endpoints.iter().filter_map(|endpoint| endpoint.address.http());
        let base = self.base_path(service);
        let miss = |code, reason: String| {
            Err(Miss { to: Some(name.clone()), code, reason, tied: Vec::new() })
        };

        let whole = Pattern::new(path);
        let inside = whole.after(base);
        let is_based = inside.is_some();
        let inside = inside.unwrap_or(whole);
        let best = |method, path: &Pattern| best(self.templates.get(name.as_str())?, method, path);
        let fitting = best(method, &inside).or_else(|| best(method, &inside.without_ending()?));
        match fitting.as_deref() {
            Some([only]) if is_based => return Ok(only),
            Some([_]) => return miss(BROKEN, format!("it lacks {name}'s base path {base}")),
            Some(tied) => {
                let several = miss(UNKNOWN, format!("it fits several endpoints of {name}"));
                return several.map_err(|miss| Miss { tied: tied.to_vec(), ..miss });
            }
            None => {}
        }
        let first = inside.split_first();
        let is_incomplete = service.folder.is_some()
            && self
                .inventory
                .unresolved
                .iter()
                .any(|gap| gap.may_hide_http() && gap.lies_in(service));
        let other_method = best(None, &inside);
        let actuator = service.actuator_path.as_deref().map(|path| path.trim_matches('/'));
        if first
            .as_ref()
            .is_some_and(|(first, _)| INFRASTRUCTURE.contains(first) || actuator == Some(first))
        {
            miss("infrastructure", "a framework serves this path".into())
        } else if routes().next().is_none() || is_incomplete {
            miss(UNKNOWN, format!("not all endpoints of {name} are known"))
        } else if let Some([other, ..]) = other_method.as_deref() {
            miss(
                BROKEN,
                format!("{name} maps {} for {}", other.address.path(), other.address.method()),
            )
        } else if routes().any(|route| inside.may_fit(&route.path)) {
            miss(UNKNOWN, "its path is known only at run time".into())
        } else if let Some((first, rest)) = first.filter(|_| base.is_empty())
            && best(method, &rest).is_some()
        {
            miss(UNKNOWN, format!("it fits only if {name} has base_path = \"/{first}\""))
        } else {
            miss(BROKEN, format!("{name} has no such endpoint"))
        }
    }
}

/// The endpoints that Spring would choose, of which there are several only in a tie.
fn best<'a>(
    endpoints: &TemplateIndex<(&'a Endpoint, &'a HttpRoute)>,
    method: Option<Method>,
    path: &Pattern,
) -> Option<Vec<&'a Endpoint>> {
    let mut fitting = Vec::new();
    endpoints.each_candidate(path.segments(), |endpoint| fitting.push(*endpoint));
    fitting.retain(|(_, route)| path.fits(&route.path));
    let ranked = fitting.into_iter().filter_map(|(endpoint, route)| {
        let closeness = method.map_or(Some(0), |method| route.method.rank_for(method))?;
        Some(((route.path.specificity(), closeness), endpoint))
    });
    let ranked: Vec<_> = ranked.collect();
    let least = ranked.iter().map(|(rank, _)| *rank).min()?;
    Some(
        ranked
            .into_iter()
            .filter(|(rank, _)| *rank == least)
            .map(|(_, endpoint)| endpoint)
            .collect(),
    )
}
