//! Weighs the route that a framework recorded against the concrete path.
//!
//! The route is the framework's own word on what it matched, so it wins over the path: that is
//! right after a forward, in another letter case, and where the first declared route takes the
//! request. But three things look like a route and are none. A mount point names only the router
//! that was asked, a catch-all only the servlet, and a span's name may be made up from the path.

use std::borrow::Cow;

use model::{Endpoint, Method, RequestPath, RouteShape, Routing, TrailingSlash};

use super::request::Request;
use crate::{
    resolve::resolution::RouteFit,
    system::{EndpointId, Routes, System},
};

pub(super) struct Found {
    pub(super) endpoints: Vec<EndpointId>,
    pub(super) route: RouteFit,
    pub(super) error_handler: Option<EndpointId>,
}

impl Found {
    fn new(endpoints: Vec<EndpointId>, route: RouteFit) -> Self {
        Self { endpoints, route, error_handler: None }
    }
}

/// A route that is not simply a declared template that fits the path, and what each of the two says.
struct Disagreement<'a> {
    route: &'a str,
    shape: RouteShape,
    /// The path, without the base path.
    inside: &'a [Cow<'a, str>],
    by_route: Vec<EndpointId>,
    by_path: Vec<EndpointId>,
}

impl System {
    pub(super) fn by_route_or_path(
        &self,
        routes: &Routes,
        request: &Request<'_>,
        method: Option<Method>,
    ) -> Found {
        let inside = request.path.as_ref().map(|path| routes.inside(path).0);
        let fits =
            |id: &EndpointId| inside.is_none_or(|path| routes.fits(&self.route(*id).path, path));
        let Some(route) = request.route else {
            return Found::new(self.by_path(routes, request, method), RouteFit::Unrecorded);
        };
        let mut exact = routes.repositories.recorded_as(route).unwrap_or_default();
        exact.retain(fits);
        if exact.is_empty() {
            exact = routes.declared_as(route).to_vec();
        }
        let exact = self.best(routes, exact, method);
        let takes_all = |id: &EndpointId| {
            let path = &self.route(*id).path;
            inside.is_some() && path.is_catch_all() && !path.has_literal()
        };
        if exact.first().is_some_and(|id| fits(id) && !takes_all(id)) {
            return Found::new(exact, RouteFit::Own);
        }

        let shape = RouteShape::parse(route).without(&routes.base);
        let mut by_route = if shape.literals() > 0 { exact } else { Vec::new() };
        if by_route.is_empty() {
            by_route = routes.shaped_as(&shape);
            if by_route.iter().any(fits) {
                by_route.retain(fits);
            }
            by_route = self.best(routes, by_route, method);
        }
        let Some(inside) = inside else {
            return match (by_route.is_empty(), shape.is_catch_all()) {
                (_, true) if !shape.has_named_rest() => Found::new(Vec::new(), RouteFit::Foreign),
                (true, _) => Found::new(by_route, RouteFit::Undeclared),
                (false, _) => Found::new(by_route, RouteFit::Own),
            };
        };
        let by_path = self.by_path(routes, request, method);
        let both = Disagreement { route, shape, inside, by_route, by_path };
        if both.shape.is_catch_all() {
            self.weigh_catch_all(both, request)
        } else if both.shape.fits_only_start(inside) {
            weigh_mount_point(both, request)
        } else if both.by_route.is_empty() {
            self.weigh_undeclared(both, request)
        } else if request.route_is_from_name || !route.contains('/') {
            self.weigh_name(both)
        } else {
            self.weigh_declared(both, routes)
        }
    }

    /// An API document has no syntax for the rest of a path, and writes it as one variable.
    fn weigh_catch_all(&self, both: Disagreement<'_>, request: &Request<'_>) -> Found {
        let Disagreement { shape, by_route, by_path, .. } = both;
        let is_own = |id: &EndpointId| self.route(*id).path.is_catch_all() && by_route.contains(id);
        let is_documented = |id: &EndpointId| self.endpoint(*id).handler.is_none();
        let is_only_reading =
            by_path.is_empty() && !request.ending.not_found() && by_route.iter().all(is_documented);
        if !by_route.is_empty() && (shape.has_named_rest() || is_only_reading) {
            Found::new(by_route, RouteFit::Own)
        } else if by_path.iter().any(is_own) {
            Found::new(by_path, RouteFit::Own)
        } else {
            Found::new(by_path, RouteFit::Foreign)
        }
    }

    /// The route is in no inventory. It may be a generic one, under which a document lists several
    /// endpoints; then the path decides. If it is more exact than the endpoint that the path fits,
    /// it is a handler that the inventory lacks, and that endpoint did not run.
    fn weigh_undeclared(&self, both: Disagreement<'_>, request: &Request<'_>) -> Found {
        let Disagreement { route, shape, inside, by_path, .. } = both;
        let is_whole = shape.fits(inside) || shape.fits_end(inside);
        let is_more_exact = |id: &EndpointId| {
            let endpoint = self.endpoint(*id);
            // A page's route may be another of its paths, as `/Basket/Index` is of `/Basket`.
            !matches!(endpoint.routing, Routing::Conventional { .. })
                && shape.literals() > RouteShape::parse(endpoint.address.path()).literals()
        };
        if request.route_is_from_name && !RouteShape::is_template(route) {
            Found::new(by_path, RouteFit::Unrecorded)
        } else if !is_whole {
            Found::new(by_path, RouteFit::Foreign)
        } else if !by_path.iter().all(is_more_exact) {
            Found::new(by_path, RouteFit::Own)
        } else if !shape.is_literal() {
            Found::new(Vec::new(), RouteFit::Undeclared)
        } else if !by_path.is_empty() && route.contains(|c: char| c.is_ascii_digit()) {
            // Some tracers put the path itself where the route belongs.
            Found::new(by_path, RouteFit::Unrecorded)
        } else {
            Found::new(by_path, RouteFit::Undeclared)
        }
    }

    /// A name does not overrule the path, as SkyWalking names a handler by its first path whichever
    /// one was asked for. One that fits the end of the path shows a prefix that nobody told us of.
    fn weigh_name(&self, both: Disagreement<'_>) -> Found {
        let Disagreement { shape, inside, by_route, by_path, .. } = both;
        let named = self.endpoint(by_route[0]);
        let is_sibling = |id: &EndpointId| {
            let other = self.endpoint(*id);
            self.route(*id).path.identity().ends_with(&self.route(by_route[0]).path.identity())
                || other.handler.is_some() && other.handler == named.handler
        };
        let is_behind_prefix = shape.fits_end(inside) && !by_path.iter().any(is_sibling);
        if is_behind_prefix || shape.fits(inside) && (by_path.is_empty() || !shape.is_literal()) {
            Found::new(by_route, RouteFit::Own)
        } else {
            Found::new(by_path, RouteFit::Unrecorded)
        }
    }

    /// The route is a declared endpoint. After a dispatch it is that of the last handler that ran,
    /// and the path still names the first.
    fn weigh_declared(&self, both: Disagreement<'_>, routes: &Routes) -> Found {
        let Disagreement { shape, inside, by_route, by_path, .. } = both;
        let recorded = by_route[0];
        let forwards_there = |id: &EndpointId| {
            self.forward_target(routes, *id, None).is_some_and(|target| by_route.contains(&target))
        };
        if shape.fits(inside) {
            Found::new(by_route, RouteFit::Own)
        } else if self.handles_errors(recorded) {
            Found { endpoints: by_path, route: RouteFit::Foreign, error_handler: Some(recorded) }
        } else if by_path.iter().any(forwards_there) {
            Found::new(by_path, RouteFit::Own)
        } else {
            Found::new(by_route, RouteFit::Own)
        }
    }

    fn by_path(
        &self,
        routes: &Routes,
        request: &Request<'_>,
        method: Option<Method>,
    ) -> Vec<EndpointId> {
        let Some(path) = &request.path else { return Vec::new() };
        let (inside, has_base_path) = routes.inside(path);
        let mut fitting = routes.matching(inside);
        // A request that fits only by leniency and got a 404 was turned away by the framework.
        if request.ending.not_found() {
            let ignores_slash = routes.rules.trailing_slash == TrailingSlash::Ignored;
            fitting.retain(|&id| {
                has_base_path && (ignores_slash || takes_slash(self.endpoint(id), path))
            });
            return self.best(routes, fitting, method);
        }
        // A strict router skips a route with the other ending, for a later one that fits.
        let is_strict = matches!(
            routes.rules.trailing_slash,
            TrailingSlash::Refused | TrailingSlash::Redirected
        );
        if is_strict && fitting.len() > 1 {
            let exact = fitting.iter().copied().filter(|&id| takes_slash(self.endpoint(id), path));
            let exact = self.best(routes, exact.collect(), method);
            if !exact.is_empty() && !request.ending.is_redirect() {
                return exact;
            }
        }
        let lenient = || lenient_forms(path, inside).into_iter().map(|form| routes.matching(&form));
        let readings = [fitting].into_iter().chain(std::iter::once_with(lenient).flatten());
        readings
            .map(|all| self.best(routes, all, method))
            .find(|best| !best.is_empty())
            .unwrap_or_default()
    }
}

/// The path decides. Only if it fits nothing can the route's last variable have taken several
/// segments, or the route lie behind a prefix.
fn weigh_mount_point(both: Disagreement<'_>, request: &Request<'_>) -> Found {
    let Disagreement { shape, inside, by_route, by_path, .. } = both;
    let took_the_rest = shape.ends_in_variable() && !request.ending.failed();
    if by_path.is_empty() && !by_route.is_empty() && (took_the_rest || shape.fits_end(inside)) {
        Found::new(by_route, RouteFit::Own)
    } else {
        Found::new(by_path, RouteFit::Foreign)
    }
}

/// Whether the endpoint declares the path's ending, with its slash or without.
pub(super) fn takes_slash(endpoint: &Endpoint, path: &RequestPath<'_>) -> bool {
    let slash = path.has_trailing_slash();
    let Some(route) = endpoint.address.http() else { return false };
    route.path.is_catch_all()
        || matches!(endpoint.routing, Routing::JaxRs { .. })
        || endpoint.address.path() == "/"
        || endpoint.handlers.iter().any(|handler| handler.trailing_slash == slash)
        || endpoint.handlers.is_empty() && route.path.had_trailing_slash() == slash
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
