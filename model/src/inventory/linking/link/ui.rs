//! Links the requests of front ends to endpoints, and marks all that a browser can reach.
//!
//! A browser sends most requests to the server of its page, and the sources seldom say outright
//! which that is. So the ways in are tried from the surest to the least sure: the front end's own
//! proxy rules, the service in whose folder it lies, the system's gateways, and, where none of
//! those forwards anything, every service. Where a request fits several endpoints, all of them are
//! marked, since a total that is too small would make the coverage look too high.

use std::collections::{BTreeMap, BTreeSet};

use super::{BROKEN, Host, Linker, Miss, Pattern, Target, UNKNOWN, pattern};
use crate::{
    Call, CallSite, Endpoint, FrontEnd, Gateway, Inventory, Kind, Method, OpenCall, Service,
    Signature, UiRequest,
};

/// The paths that a base URL which is set at run time usually ends in.
const USUAL_BASES: [&str; 7] = ["/api", "/api/v1", "/v1", "/api/v2", "/v2", "/rest", "/api/v3"];

/// What the requests of all front ends lead to.
#[derive(Default)]
pub(super) struct UiLinks {
    pub(super) calls: Vec<Call>,
    pub(super) open: Vec<OpenCall>,
}

type Reached<'a> = Result<Vec<Target<'a>>, Miss<'a>>;

impl Linker<'_> {
    pub(super) fn link_front_ends(&self) -> UiLinks {
        let mut links = UiLinks::default();
        for front_end in &self.inventory.front_ends {
            let browser = Browser::new(self, front_end);
            for request in &front_end.requests {
                let from = front_end.name.clone();
                match browser.send(request) {
                    Ok(targets) => links.calls.extend(targets.into_iter().map(|target| Call {
                        from: from.clone(),
                        to: target.endpoint.service.clone(),
                        address: target.endpoint.address.clone(),
                        via: target.via,
                        site: CallSite { private_url: None, ..request.site.clone() },
                    })),
                    Err(_) if request.is_link => {}
                    Err(Miss { to, code, reason, .. }) => {
                        let call = OpenCall::new(from, request.site.clone());
                        links.open.push(OpenCall {
                            to,
                            code: code.into(),
                            reason,
                            from_ui: true,
                            ..call
                        });
                    }
                }
            }
        }
        links
    }
}

impl Inventory {
    /// Marks the targets of the front ends' requests, and what their handlers call in turn.
    pub(super) fn mark_reach_of_front_ends(&mut self) {
        let target =
            |call: &Call| Signature { service: call.to.clone(), address: call.address.clone() };
        let mut callees = BTreeMap::<_, Vec<_>>::new();
        for call in &self.calls {
            for caller in &call.site.reached_from {
                callees.entry(caller.identity()).or_default().push(target(call).identity());
            }
        }
        let marked =
            self.endpoints.iter().filter(|endpoint| endpoint.from_ui).map(Endpoint::identity);
        let mut pending: Vec<_> =
            self.ui_calls.iter().map(|call| target(call).identity()).chain(marked).collect();
        let mut reached = BTreeSet::new();
        while let Some(endpoint) = pending.pop() {
            pending.extend(callees.remove(&endpoint).unwrap_or_default());
            reached.insert(endpoint);
        }
        if !reached.is_empty() {
            for endpoint in &mut self.endpoints {
                endpoint.from_ui = reached.contains(&endpoint.identity());
            }
        }
    }
}

/// Whether `fitting` of `all` requests are enough to show a rule, and not a coincidence.
fn is_most(fitting: usize, all: usize) -> bool {
    fitting >= 3 && fitting * 2 > all
}

/// Sends the requests of one front end. Numbers are positions among the services.
struct Browser<'l, 'a> {
    linker: &'l Linker<'a>,
    /// The service that serves the front end's files.
    home: Option<usize>,
    /// Each proxy rule, as a gateway whose one route leads to the rule's host.
    proxies: Vec<Gateway>,
    /// Whether the rules cannot be all that there are, since most of the requests that they leave
    /// out fit an endpoint. A rule may be computed, or be set only where the front end is deployed.
    lacks_proxy_rules: bool,
    /// The public hosts that are this system's own, since most requests to them fit its endpoints.
    own_hosts: BTreeSet<&'a str>,
}

impl<'l, 'a> Browser<'l, 'a> {
    fn new(linker: &'l Linker<'a>, front_end: &'a FrontEnd) -> Self {
        let services = linker.inventory.services.iter();
        let home =
            { services }.position(|service| service.folder.as_ref() == Some(&front_end.folder));
        let proxies = front_end.proxies.iter().map(|rule| {
            let mut route = rule.clone();
            route.to = Some(rule.host.clone());
            Gateway::new(&Service { routes: vec![route], ..Service::default() }, &[])
        });
        let mut browser = Self {
            linker,
            home,
            proxies: proxies.collect(),
            lacks_proxy_rules: false,
            own_hosts: BTreeSet::new(),
        };
        browser.lacks_proxy_rules = browser.rules_leave_out_endpoints(front_end);
        let mut votes = BTreeMap::<_, (usize, usize)>::new();
        for UiRequest { site, .. } in front_end.requests.iter().filter(|request| !request.is_link) {
            let Some((host, path)) = site.private_url.as_deref().map(pattern::split) else {
                continue;
            };
            let (fitting, all) = votes.entry(host).or_default();
            *fitting += usize::from(browser.at_origin(site.sends, &path, true).is_ok());
            *all += 1;
        }
        votes.retain(|_, (fitting, all)| is_most(*fitting, *all));
        browser.own_hosts = votes.into_keys().collect();
        browser
    }

    fn rules_leave_out_endpoints(&self, front_end: &FrontEnd) -> bool {
        let requests = front_end.requests.iter().filter(|request| !request.is_link);
        let left_out = requests.filter_map(|UiRequest { site, .. }| {
            let (host, path) = pattern::split(&site.url);
            let is_left_out = host.is_empty() && !self.is_forwarded(site.sends, &path);
            is_left_out.then(|| self.anywhere(site.sends, &path).is_ok())
        });
        let fits: Vec<_> = if self.proxies.is_empty() { Vec::new() } else { left_out.collect() };
        is_most(fits.iter().filter(|fits| **fits).count(), fits.len())
    }

    fn is_forwarded(&self, method: Option<Method>, path: &str) -> bool {
        self.proxies.iter().any(|proxy| proxy.forward(method, path).is_some())
    }

    fn send(&self, request: &UiRequest) -> Reached<'a> {
        let CallSite { url, sends, private_url, .. } = &request.site;
        if let Some(field) = url.strip_prefix(UiRequest::GRAPHQL) {
            return self.root_field(field);
        } else if let Some(view) = url.strip_prefix(UiRequest::VIEW) {
            return self.view(view, *sends);
        } else if url == UiRequest::SAME_PAGE {
            return self.same_page();
        }
        let (host, path) = pattern::split(private_url.as_ref().unwrap_or(url));
        if !Pattern::new(&path).has_text() && (path.len() > 1 || host.contains('{')) {
            return Err(miss(UNKNOWN, "its URL is known only at run time"));
        }
        // A link is as likely to name a view of the front end as an endpoint of a remote service.
        let may_be_anywhere = !request.is_link || !host.is_empty() || path.contains("api");
        let at_origin = |path: &str| self.at_origin(*sends, path, may_be_anywhere);
        if host.is_empty() || self.own_hosts.contains(host) {
            return at_origin(&path);
        }
        match self.linker.hosts.resolve(host) {
            Host::Named(service) if !host.contains("localhost") => {
                self.enter(service, *sends, &path)
            }
            Host::Outside => Err(miss("outside-system", format!("`{host}` is no known service"))),
            _ if host.ends_with('}') => {
                let based = USUAL_BASES.iter().map(|base| at_origin(&format!("{base}{path}")));
                let first = self.at_host(host, *sends, &path).or_else(|_| at_origin(&path));
                let is_settled = |reached: &Reached<'_>| {
                    reached.as_ref().err().is_none_or(|miss| miss.code == "infrastructure")
                };
                let found = [first].into_iter().chain(based).find(is_settled);
                found
                    .unwrap_or_else(|| Err(miss(UNKNOWN, "its base URL is known only at run time")))
            }
            _ => self.at_host(host, *sends, &path).or_else(|_| at_origin(&path)),
        }
    }

    /// Where a request to the page's own server ends.
    fn at_origin(&self, method: Option<Method>, path: &str, may_be_anywhere: bool) -> Reached<'a> {
        let services = &self.linker.inventory.services;
        let forwarded = self.proxies.iter().filter_map(|proxy| proxy.forward(method, path));
        let proxied = forwarded.map(|(host, path)| {
            let is_known = matches!(self.linker.hosts.resolve(host), Host::Named(_));
            let reached = self.at_host(host, method, &path);
            reached.or_else(|miss| if is_known { Err(miss) } else { self.anywhere(method, &path) })
        });
        // A page's paths may be relative to the base path of the service that serves it.
        let at_home = self.home.into_iter().map(|home| {
            let based = format!("{}{path}", self.linker.base_path(&services[home]));
            self.enter(home, method, &based).or_else(|_| self.enter(home, method, path))
        });
        let gateways: Vec<_> = (0..services.len()).filter(|id| services[*id].gateway).collect();
        let is_routed =
            !self.proxies.is_empty() || gateways.iter().any(|id| !services[*id].routes.is_empty());
        let at_gateways = gateways.iter().map(|gateway| self.enter(*gateway, method, path));
        let is_open = !is_routed || self.lacks_proxy_rules && !self.is_forwarded(method, path);
        let elsewhere = (is_open && may_be_anywhere).then(|| self.anywhere(method, path));

        let mut misses = Vec::new();
        for reached in proxied.chain(at_home).chain(at_gateways).chain(elsewhere) {
            match reached {
                Ok(targets) => return Ok(targets),
                Err(miss) => misses.push(miss),
            }
        }
        let has_all_rules = !self.proxies.is_empty() && !self.lacks_proxy_rules;
        if has_all_rules && !self.is_forwarded(method, path) && self.home.is_none() {
            let code = if Pattern::new(path).starts_with_text() { BROKEN } else { UNKNOWN };
            return Err(miss(code, "no proxy rule of the front end's server takes it"));
        }
        Err(misses.into_iter().next().unwrap_or_else(|| miss(UNKNOWN, "its server is not known")))
    }

    fn at_host(&self, host: &str, method: Option<Method>, path: &str) -> Reached<'a> {
        match self.linker.hosts.resolve(host) {
            Host::Named(service) => self.enter(service, method, path),
            Host::Hinted(services) => self.among(services, method, path),
            Host::Outside => Err(miss(UNKNOWN, format!("`{host}` is no known service"))),
        }
    }

    fn anywhere(&self, method: Option<Method>, path: &str) -> Reached<'a> {
        self.among(0..self.linker.inventory.services.len(), method, path)
    }

    /// The endpoints that a request fits in any of some services.
    fn among(
        &self,
        services: impl IntoIterator<Item = usize>,
        method: Option<Method>,
        path: &str,
    ) -> Reached<'a> {
        let (mut targets, mut misses) = (Vec::new(), Vec::new());
        for service in services {
            match self.enter(service, method, path) {
                Ok(found) => targets.extend(found),
                Err(miss) => misses.push(miss),
            }
        }
        // Many services answer every other path with a page for "not found".
        let is_fallback = |target: &Target<'_>| {
            target.endpoint.address.http().is_some_and(|route| route.path.is_catch_all())
        };
        if !targets.iter().all(is_fallback) {
            targets.retain(|target| !is_fallback(target));
        }
        if !targets.is_empty() {
            return Ok(targets);
        }
        let has_gaps =
            self.linker.inventory.unresolved.iter().any(crate::Unresolved::may_hide_http);
        let serves_http = |miss: &Miss<'_>| {
            miss.to.as_deref().is_some_and(|name| self.linker.templates.contains_key(name))
        };
        misses.retain(serves_http);
        Err(match misses.iter().position(|miss| miss.code != BROKEN) {
            Some(doubtful) => misses.swap_remove(doubtful),
            None if has_gaps || misses.is_empty() => {
                miss(UNKNOWN, "not all endpoints of the system are known")
            }
            None if misses.len() == 1 => misses.swap_remove(0),
            None => miss(BROKEN, "no service has such an endpoint"),
        })
    }

    /// Sends a request to one service, which may forward it.
    fn enter(&self, service: usize, method: Option<Method>, path: &str) -> Reached<'a> {
        match self.linker.through(service, method, path) {
            Ok(target) => Ok(vec![target]),
            Err(miss) if miss.tied.is_empty() => Err(miss),
            Err(miss) => Ok(direct(miss.tied)),
        }
    }

    fn home_endpoints(&self) -> impl Iterator<Item = &'a Endpoint> {
        let inventory = self.linker.inventory;
        let home = self.home.map(|home| &inventory.services[home].name);
        inventory.endpoints.iter().filter(move |endpoint| Some(&endpoint.service) == home)
    }

    /// The routes of the handler that a template names, as in Flask's `url_for("auth.login")`.
    fn view(&self, view: &str, method: Option<Method>) -> Reached<'a> {
        let name = view.rsplit(['.', ':']).next().unwrap_or(view);
        let named = self.home_endpoints().filter(|endpoint| {
            let takes =
                |method| endpoint.address.http().and_then(|route| route.method.rank_for(method));
            endpoint.handlers.iter().any(|handler| handler.method == name)
                && method.is_none_or(|method| takes(method).is_some())
        });
        found_or(named.collect(), || miss(UNKNOWN, format!("no handler is named `{name}`")))
    }

    /// A form with no action posts to its page, which may be any that takes both `GET` and `POST`.
    fn same_page(&self) -> Reached<'a> {
        let with = |method| {
            self.home_endpoints().filter(move |endpoint| endpoint.address.method() == method)
        };
        let pages: BTreeSet<_> = with("GET").map(|page| page.address.path()).collect();
        let posts = with("POST").filter(|endpoint| pages.contains(endpoint.address.path()));
        found_or(posts.collect(), || miss(UNKNOWN, "the address of its page is not known"))
    }

    fn root_field(&self, field: &str) -> Reached<'a> {
        let endpoints = self.linker.inventory.endpoints.iter();
        let fields: Vec<_> =
            endpoints.filter(|endpoint| endpoint.address.kind() == Kind::GraphQl).collect();
        let code = if fields.is_empty() { "outside-system" } else { BROKEN };
        let named = fields.into_iter().filter(|endpoint| endpoint.address.path() == field);
        found_or(named.collect(), || miss(code, "no service has such a field"))
    }
}

fn direct(endpoints: Vec<&Endpoint>) -> Vec<Target<'_>> {
    endpoints.into_iter().map(|endpoint| Target { endpoint, via: None }).collect()
}

fn found_or<'a>(endpoints: Vec<&'a Endpoint>, miss: impl FnOnce() -> Miss<'a>) -> Reached<'a> {
    if endpoints.is_empty() { Err(miss()) } else { Ok(direct(endpoints)) }
}

fn miss<'a>(code: &'static str, reason: impl Into<String>) -> Miss<'a> {
    Miss { to: None, code, reason: reason.into(), tied: Vec::new() }
}
