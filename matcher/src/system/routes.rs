//! The endpoints of one service, indexed by each kind of evidence that a span can hold.

use std::{borrow::Cow, ops::Range};

use foldhash::HashMap;
use model::{
    Address, Endpoint, HandlerName, HttpRoute, HttpRules, JaxRsPattern, PathTemplate, RequestPath,
    RouteShape, Routing, Service, TemplateIndex,
};

use super::{ids::EndpointId, repositories::Repositories};

pub(crate) struct Routes {
    pub(crate) rules: HttpRules,
    base_path: String,
    /// The segments of the base path, of the actuator's path and of each login page.
    pub(crate) base: Vec<String>,
    pub(crate) actuator: Vec<String>,
    pub(crate) login_pages: Vec<Vec<String>>,
    pub(crate) repositories: Repositories,
    by_identity: HashMap<String, Vec<EndpointId>>,
    /// What `by_identity` gives for each template as it is declared, which is how most routes are
    /// recorded.
    by_spelling: HashMap<String, Vec<EndpointId>>,
    by_shape: HashMap<String, Vec<EndpointId>>,
    by_path: TemplateIndex<EndpointId>,
    /// The further templates of conventional routes, in lower case.
    by_other_path: TemplateIndex<EndpointId>,
    /// The JAX-RS endpoints that have regexes or stars, which Spring's syntax would misread.
    by_pattern: Vec<(JaxRsPattern, EndpointId)>,
    by_handler_method: HashMap<String, Vec<EndpointId>>,
}

/// The endpoints that a controller method serves. Each has a bit for those of its handlers that
/// have the method's name, of which overloads make several.
pub(crate) type NamedHandlers = Box<[(EndpointId, u64)]>;

impl Routes {
    pub(super) fn new(service: &Service, all: &[Endpoint], own: Range<EndpointId>) -> Self {
        let split =
            |path: &str| RequestPath::parse(path).segments().iter().map(Cow::to_string).collect();
        let mut routes = Self {
            rules: service.http.clone(),
            base_path: service.base_path.clone(),
            base: split(&service.base_path),
            actuator: split(service.actuator_path.as_deref().unwrap_or("/actuator")),
            login_pages: service.login_paths.iter().map(|path| split(path)).collect(),
            repositories: Repositories::default(),
            by_identity: HashMap::default(),
            by_spelling: HashMap::default(),
            by_shape: HashMap::default(),
            by_path: TemplateIndex::default(),
            by_other_path: TemplateIndex::default(),
            by_pattern: Vec::new(),
            by_handler_method: HashMap::default(),
        };
        for id in own.clone() {
            routes.add(&all[id], id);
        }
        for route in all[own].iter().filter_map(|endpoint| endpoint.address.http()) {
            let spelling = format!("{}{}", service.base_path, route.path.as_str());
            let endpoints = routes.declared_as(&spelling).to_vec();
            routes.by_spelling.insert(spelling, endpoints);
        }
        routes
    }

    fn add(&mut self, endpoint: &Endpoint, id: EndpointId) {
        let Endpoint { address: Address::Http(HttpRoute { path, .. }), routing, .. } = endpoint
        else {
            return;
        };
        self.by_identity.entry(path.identity()).or_default().push(id);
        self.by_shape.entry(RouteShape::parse(path.as_str()).key()).or_default().push(id);
        let is_special =
            matches!(routing, Routing::JaxRs { .. }) && path.as_str().contains([':', '*']);
        match is_special.then(|| path.jax_rs_pattern()).flatten() {
            Some(pattern) => self.by_pattern.push((pattern, id)),
            None if self.rules.ignore_case => {
                self.by_path.insert(path.with_lowercase_literals(), id);
            }
            None => self.by_path.insert(path.clone(), id),
        }
        if let Routing::Conventional { other_paths } = routing {
            for other in other_paths {
                self.by_other_path.insert(other.with_lowercase_literals(), id);
            }
        }
        self.repositories.add(endpoint, id);
        for (_, method) in handler_names(endpoint) {
            let endpoints = self.by_handler_method.entry(method.to_owned()).or_default();
            if endpoints.last() != Some(&id) {
                endpoints.push(id);
            }
        }
    }

    /// The endpoints that a controller method serves.
    pub(crate) fn handled_by(&self, handler: HandlerName<'_>, all: &[Endpoint]) -> NamedHandlers {
        let is_same = |(class, method): (&str, &str)| {
            method == handler.method && handler.class.is_none_or(|own| simple(own) == simple(class))
        };
        let named = |&id: &EndpointId| {
            let bits = handler_names(&all[id]).zip(0..u64::BITS).filter(|(name, _)| is_same(*name));
            let bits = bits.fold(0, |bits, (_, position)| bits | 1 << position);
            (bits != 0).then_some((id, bits))
        };
        self.by_handler_method.get(handler.method).into_iter().flatten().filter_map(named).collect()
    }

    /// The endpoints whose template is the recorded route, which may begin with the base path.
    pub(crate) fn declared_as(&self, route: &str) -> &[EndpointId] {
        if let Some(endpoints) = self.by_spelling.get(route) {
            return endpoints;
        }
        let identity = PathTemplate::identity_of(route);
        let inside = match identity.strip_prefix(&self.base_path) {
            Some("") => "/",
            rest => rest.unwrap_or(&identity),
        };
        let found = self.by_identity.get(inside).or_else(|| self.by_identity.get(&identity));
        found.map_or(&[], Vec::as_slice)
    }

    /// The endpoints whose template has that shape. One without a literal says too little: it is
    /// how ASP.NET records every action of a conventional route.
    pub(crate) fn shaped_as(&self, shape: &RouteShape) -> Vec<EndpointId> {
        let keys = shape.keys().filter(|_| shape.literals() > 0);
        keys.filter_map(|key| self.by_shape.get(&key)).flatten().copied().collect()
    }

    pub(crate) fn matching(&self, path: &[impl AsRef<str>]) -> Vec<EndpointId> {
        let mut found = Vec::with_capacity(1);
        if self.rules.ignore_case {
            self.by_path.each_match(&lowercase(path), |_, &id| found.push(id));
        } else {
            self.by_path.each_match(path, |_, &id| found.push(id));
        }
        let patterns = self.by_pattern.iter().filter(|(pattern, _)| pattern.matches(path));
        found.extend(patterns.map(|(_, id)| id));
        if found.is_empty() {
            self.by_other_path.each_match(&lowercase(path), |_, &id| found.push(id));
            found.sort_unstable();
            found.dedup();
        }
        found
    }

    /// Whether a path fits a template, in whatever letter case the framework allows.
    pub(crate) fn fits(&self, template: &PathTemplate, path: &[impl AsRef<str>]) -> bool {
        template.matches(path)
            || self.rules.ignore_case
                && template.with_lowercase_literals().matches(&lowercase(path))
    }

    /// Whether the framework serves this path by itself.
    pub(crate) fn is_builtin(&self, path: &[impl AsRef<str>]) -> bool {
        self.rules.builtin_paths.iter().any(|template| self.fits(template, path))
    }

    /// The part of `path` that mappings see, and whether the base path was really there.
    #[inline]
    pub(crate) fn inside<'p>(&self, path: &'p RequestPath<'p>) -> (&'p [Cow<'p, str>], bool) {
        path.after(&self.base).map_or((path.segments(), false), |inside| (inside, true))
    }
}

fn lowercase(path: &[impl AsRef<str>]) -> Vec<String> {
    path.iter().map(|segment| segment.as_ref().to_lowercase()).collect()
}

/// The class and the method of each handler. A list written by hand may have only `handler`.
fn handler_names(endpoint: &Endpoint) -> impl Iterator<Item = (&str, &str)> {
    let listed = endpoint.handlers.iter().map(|handler| (&*handler.class, &*handler.method));
    listed.chain(endpoint.handler.as_deref().and_then(|name| name.rsplit_once('.')))
}

/// A class's own name, without its package, its outer class and a proxy's `$$…` suffix.
fn simple(class: &str) -> &str {
    let class = class.split("$$").next().unwrap_or(class);
    class.rsplit(['.', '$']).next().unwrap_or(class)
}
