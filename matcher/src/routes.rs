//! From a request to the endpoint that served it: by route, else by path, else by handler.

mod conversion;
mod infrastructure;
mod query;
mod ranking;
mod repositories;
mod request;

use std::{borrow::Cow, ops::Range};

use foldhash::HashMap;
use model::{
    Endpoint, HandlerName, JaxRsPattern, Method, PathTemplate, Reason, RequestPath, Routing,
    Service, TemplateIndex,
};

pub(crate) use infrastructure::is_infrastructure;
pub(crate) use query::used_parameters;
pub(crate) use request::Request;

use self::repositories::Repositories;
use crate::{
    System,
    outcome::Verdict,
    system::{EndpointId, ServiceId},
};

/// The endpoints of one service, indexed by each kind of evidence.
pub(crate) struct Routes {
    base_path: String,
    base: Vec<String>,
    actuator: Vec<String>,
    by_identity: HashMap<String, Vec<EndpointId>>,
    by_path: TemplateIndex<EndpointId>,
    /// The JAX-RS endpoints that have regexes or stars, which Spring's syntax would misread.
    by_pattern: Vec<(JaxRsPattern, EndpointId)>,
    by_handler_method: HashMap<String, Vec<EndpointId>>,
    repositories: Repositories,
}

impl Routes {
    pub(crate) fn new(service: &Service, all: &[Endpoint], own: Range<EndpointId>) -> Self {
        let split = |path| RequestPath::parse(path).segments().iter().map(Cow::to_string).collect();
        let mut routes = Self {
            base_path: service.base_path.clone(),
            base: split(&service.base_path),
            actuator: split(service.actuator_path.as_deref().unwrap_or("/actuator")),
            by_identity: HashMap::default(),
            by_path: TemplateIndex::default(),
            by_pattern: Vec::new(),
            by_handler_method: HashMap::default(),
            repositories: Repositories::default(),
        };
        for id in own {
            routes.by_identity.entry(all[id].path.identity()).or_default().push(id);
            let Endpoint { path, routing, .. } = &all[id];
            let is_special =
                matches!(routing, Routing::JaxRs { .. }) && path.as_str().contains([':', '*']);
            match is_special.then(|| path.jax_rs_pattern()).flatten() {
                Some(pattern) => routes.by_pattern.push((pattern, id)),
                None => routes.by_path.insert(path.clone(), id),
            }
            routes.repositories.add(&all[id], id);
            for (_, method) in handler_names(&all[id]) {
                let endpoints = routes.by_handler_method.entry(method.to_owned()).or_default();
                if endpoints.last() != Some(&id) {
                    endpoints.push(id);
                }
            }
        }
        routes
    }

    /// The endpoints that a controller method serves.
    pub(crate) fn handled_by(&self, handler: HandlerName<'_>, all: &[Endpoint]) -> Verdict {
        let Some(named) = self.by_handler_method.get(handler.method) else {
            return Verdict::NOTHING;
        };
        let same = |(class, method): (&str, &str)| {
            method == handler.method && handler.class.is_none_or(|c| simple(c) == simple(class))
        };
        let own = named.iter().copied().filter(|&id| handler_names(&all[id]).any(same));
        Some(own.collect::<Box<_>>())
            .filter(|own| !own.is_empty())
            .map_or(Verdict::NOTHING, Verdict::Candidates)
    }

    /// The endpoints whose template is the recorded route, which may begin with the base path.
    fn declared_as(&self, route: &str) -> &[EndpointId] {
        let identity = PathTemplate::identity_of(route);
        let inside = match identity.strip_prefix(&self.base_path) {
            Some("") => "/",
            rest => rest.unwrap_or(&identity),
        };
        let found = self.by_identity.get(inside).or_else(|| self.by_identity.get(&identity));
        found.map_or(&[], Vec::as_slice)
    }

    pub(crate) fn matching(&self, path: &[impl AsRef<str>]) -> Vec<EndpointId> {
        let mut found = Vec::new();
        self.by_path.each_match(path, |_, &id| found.push(id));
        let patterns = self.by_pattern.iter().filter(|(pattern, _)| pattern.matches(path));
        found.extend(patterns.map(|(_, id)| id));
        found
    }

    /// The part of `path` that mappings see, and whether the base path was really there.
    pub(crate) fn inside<'p>(&self, path: &'p RequestPath<'p>) -> (&'p [Cow<'p, str>], bool) {
        path.after(&self.base).map_or((path.segments(), false), |inside| (inside, true))
    }
}

fn handler_names(endpoint: &Endpoint) -> impl Iterator<Item = (&str, &str)> {
    let all = endpoint.handlers.iter().map(|one| (one.class.as_str(), one.method.as_str()));
    all.chain(endpoint.handler.as_deref().and_then(|name| name.rsplit_once('.')))
}

/// A class's own name, without its package, its outer class and a proxy's `$$…` suffix.
fn simple(class: &str) -> &str {
    let class = class.split("$$").next().unwrap_or(class);
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

impl System {
    /// What the request alone says about the endpoint of `service` that served it.
    pub(crate) fn judge(&self, service: ServiceId, request: &Request<'_>) -> Verdict {
        let member = &self.services[service];
        let routes = &member.routes;
        let path = request.path.as_ref().map(|path| routes.inside(path).0);
        let in_actuator = path.is_some_and(|path| infrastructure::is_under(path, &routes.actuator));

        let mut fitting = self.by_route_or_path(routes, request);
        // The actuator is asked before the controllers, so it takes what a variable would match.
        if in_actuator {
            let own = |id: &EndpointId| self.endpoint(*id).path.as_str().split('/').nth(1);
            fitting.retain(|id| own(id) == routes.actuator.first().map(String::as_str));
        }
        let is_discovery = path.is_some_and(|path| routes.repositories.is_discovery(path));
        if is_discovery {
            fitting.retain(|&id| !matches!(self.endpoint(id).routing, Routing::DataRest { .. }));
        }
        if !fitting.is_empty() {
            fitting.retain(|&id| conversion::may_have_run(self.endpoint(id), path, request.answer));
            return match (&fitting[..], request.method) {
                ([], _) => Verdict::Miss(Reason::TypeMismatch),
                ([only], Some(_)) => Verdict::Endpoint(*only),
                _ => Verdict::Candidates(fitting.into()),
            };
        }
        if request.method == Some(Method::Options) {
            return Verdict::Miss(Reason::Preflight);
        }
        if in_actuator || is_discovery || request.is_infrastructure(path) {
            return Verdict::Miss(Reason::Infrastructure);
        }
        // Handler names repeat, so one without its class is believed only where nothing else speaks.
        let handler = request.handler.filter(|handler| handler.class.is_some() || path.is_none());
        match handler.map(|handler| routes.handled_by(handler, &self.inventory.endpoints)) {
            Some(candidates @ Verdict::Candidates(_)) => candidates,
            _ if member.service.gateway => Verdict::Miss(Reason::Gateway),
            _ => Verdict::Miss(Reason::NoSuchEndpoint),
        }
    }

    fn by_route_or_path(&self, routes: &Routes, request: &Request<'_>) -> Vec<EndpointId> {
        if let Some(mut generic) =
            request.route.and_then(|route| routes.repositories.recorded_as(route))
        {
            if let Some((inside, _)) = request.path.as_ref().map(|path| routes.inside(path)) {
                generic.retain(|&id| self.endpoint(id).path.matches(inside));
            }
            if !generic.is_empty() {
                return self.best(generic, request.method);
            }
        }
        let declared = request.route.map_or(&[][..], |route| routes.declared_as(route));
        let by_route = self.best(declared.to_vec(), request.method);
        let Some(path) = &request.path else { return by_route };
        let (inside, based) = routes.inside(path);
        let recorded = by_route.first().map(|&id| self.endpoint(id));

        // A request that fits only by leniency and got a 404 was turned away by the framework.
        let strict = request.answer.not_found();
        let keep_exact = |mut fitting: Vec<EndpointId>| {
            fitting.retain(|&id| !strict || based && takes_slash(self.endpoint(id), path));
            fitting
        };
        if recorded.is_some_and(|endpoint| endpoint.path.matches(inside)) {
            return keep_exact(by_route);
        }
        let mut by_path = self.best(keep_exact(routes.matching(inside)), request.method);
        if by_path.is_empty() && !strict {
            let lenient = lenient_forms(path, inside).into_iter();
            let mut found = lenient.map(|form| self.best(routes.matching(&form), request.method));
            by_path = found.find(|fitting| !fitting.is_empty()).unwrap_or_default();
        }
        // A route that fits the end of the path shows a prefix that nobody told us of. But
        // SkyWalking names a handler by its first path, whichever one was asked for.
        let trust_route = recorded.is_some_and(|recorded| {
            let sibling = |&id: &EndpointId| {
                let other = self.endpoint(id);
                other.path.identity().ends_with(&recorded.path.identity())
                    || other.handler.is_some() && other.handler == recorded.handler
            };
            (1..inside.len()).any(|skip| recorded.path.matches(&inside[skip..]))
                && !by_path.iter().any(sibling)
        });
        if trust_route { by_route } else { by_path }
    }
}

/// Whether the endpoint declares the path's ending, with its slash or without.
fn takes_slash(endpoint: &Endpoint, path: &RequestPath<'_>) -> bool {
    let slash = path.has_trailing_slash();
    endpoint.path.is_catch_all()
        || matches!(endpoint.routing, Routing::JaxRs { .. })
        || endpoint.path.as_str() == "/"
        || endpoint.handlers.iter().any(|handler| handler.trailing_slash == slash)
        || endpoint.handlers.is_empty() && !slash
}

/// Other readings of a path that fits nothing as it stands.
fn lenient_forms<'p>(path: &'p RequestPath<'_>, inside: &'p [Cow<'_, str>]) -> Vec<Vec<&'p str>> {
    let parts = || inside.iter().map(AsRef::as_ref);
    let mut forms = Vec::new();
    // `AntPathMatcher` collapses `//`.
    if parts().any(str::is_empty) {
        forms.push(parts().filter(|part| !part.is_empty()).collect());
    }
    // `/a/*` matches `/a/`.
    if path.has_trailing_slash() {
        forms.push(parts().chain([""]).collect());
    }
    // Some tracers leave the base path out, and what is left may begin with the same word.
    if inside.len() < path.segments().len() {
        forms.push(path.segments().iter().map(AsRef::as_ref).collect());
    }
    forms
}
