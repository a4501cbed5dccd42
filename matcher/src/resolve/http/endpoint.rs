//! The endpoint of an HTTP request, from all that its span says.

use model::{Method, Reason, RouteShape, Routing, TrailingSlash};

use super::{conversion, query, request::Request, route_or_path};
use crate::{
    resolve::resolution::{ALL_HANDLERS, Resolution, Resolved, RouteFit},
    system::{EndpointId, ServiceId, System, infrastructure},
};

/// The methods that a `POST` can ask to be handled as, where a hidden method filter is on.
pub(crate) const HIDDEN_METHODS: [Method; 3] = [Method::Put, Method::Patch, Method::Delete];

impl Resolved {
    /// Without an inventory, a request can only be told from those that every server gets.
    pub(crate) fn of_unlisted_service(request: &Request<'_>) -> Self {
        let path = request.path.as_ref().map(model::RequestPath::segments);
        let reason = match request.method {
            Some(Method::Options) => Reason::Preflight,
            _ if path.is_some_and(<[_]>::is_empty) || request.is_infrastructure(path) => {
                Reason::Infrastructure
            }
            _ if request.route.is_some_and(infrastructure::is_route_of_infrastructure) => {
                Reason::Infrastructure
            }
            _ => Reason::UnknownService,
        };
        // A route that ends in a slash may be only a mount point, and one with no leading slash a name.
        let fits_path = |route: &str| path.is_some_and(|path| RouteShape::parse(route).fits(path));
        let names_handler = |route: &str| {
            !route.ends_with('*')
                && (route.starts_with('/') && !route.ends_with('/') || fits_path(route))
        };
        let has_route = request.route.is_some_and(names_handler);
        let route = if has_route { RouteFit::Undeclared } else { RouteFit::Unrecorded };
        Self { route, ..Self::miss(reason) }
    }
}

impl System {
    /// What the request alone says about the endpoint of `service` that served it.
    pub(crate) fn resolve_request(&self, service: ServiceId, request: &Request<'_>) -> Resolved {
        let routes = &self.services[service].routes;
        let path = request.path.as_ref().map(|path| routes.inside(path).0);
        let mut found = self.find_with_hidden_method(service, request);

        // The actuator is asked before the controllers, so it takes what a variable would match.
        let in_actuator = path.is_some_and(|path| infrastructure::is_under(path, &routes.actuator));
        if in_actuator {
            let own = |id: &EndpointId| self.endpoint(*id).address.path().split('/').nth(1);
            found.endpoints.retain(|id| own(id) == routes.actuator.first().map(String::as_str));
        }
        let is_discovery = path.is_some_and(|path| routes.repositories.is_discovery(path));
        if is_discovery {
            let is_repository = |id| matches!(self.endpoint(id).routing, Routing::DataRest { .. });
            found.endpoints.retain(|&id| !is_repository(id));
        }
        // A framework's own page comes before a route that takes it only by a variable.
        let is_builtin = path.is_some_and(|path| routes.is_builtin(path));
        if is_builtin && found.route != RouteFit::Own {
            found.endpoints.retain(|&id| self.route(id).path.is_literal());
        }
        let resolution = if found.endpoints.is_empty() {
            self.resolve_miss(service, request, in_actuator || is_discovery || is_builtin)
        } else {
            let language = self.services[service].service.language;
            let converts =
                |id| conversion::may_have_run(self.endpoint(id), language, path, request.ending);
            found.endpoints.retain(|&id| converts(id));
            match (&found.endpoints[..], request.method) {
                ([], _) => Resolution::Miss(Reason::TypeMismatch),
                ([only], Some(_)) => Resolution::Endpoint(*only),
                _ => Resolution::Candidates(found.endpoints.into()),
            }
        };
        let (mut handlers, mut parameters, mut redirected_by_router) = (ALL_HANDLERS, None, false);
        if let Resolution::Endpoint(endpoint) = resolution {
            handlers = self.possible_handlers(service, endpoint, request);
            redirected_by_router = request.ending.is_redirect()
                && routes.rules.trailing_slash == TrailingSlash::Redirected
                && request
                    .path
                    .as_ref()
                    .is_some_and(|path| !route_or_path::takes_slash(self.endpoint(endpoint), path));
            let declared = &self.query_parameters[endpoint];
            parameters = request.query.and_then(|query| query::used_parameters(declared, query));
        }
        let (route, error_handler) = (found.route, found.error_handler);
        Resolved { resolution, route, error_handler, handlers, parameters, redirected_by_router }
    }

    /// A form can only send `POST`, and names the method that it means in a parameter. That may be
    /// in the body, which no span records; then a `POST` that succeeded where no mapping takes one
    /// must have been handled as another method.
    fn find_with_hidden_method(
        &self,
        service: ServiceId,
        request: &Request<'_>,
    ) -> route_or_path::Found {
        let routes = &self.services[service].routes;
        let find = |method| self.by_route_or_path(routes, request, method);
        let parameter = self.services[service].service.method_parameter.as_deref();
        let Some(parameter) = parameter.filter(|_| request.method == Some(Method::Post)) else {
            return find(request.method);
        };
        let asked = request.query.and_then(|query| query::value_of(query, parameter));
        let asked = asked.and_then(|name| Method::parse(&name));
        if asked.is_some_and(|method| HIDDEN_METHODS.contains(&method)) {
            return find(asked);
        }
        let as_post = find(request.method);
        if !as_post.endpoints.is_empty() || matches!(request.ending.status, Some(404 | 405)) {
            return as_post;
        }
        let hidden = HIDDEN_METHODS.into_iter().map(|method| find(Some(method)));
        let hidden = hidden.filter(|found| !found.endpoints.is_empty()).reduce(|mut all, more| {
            all.endpoints.extend(more.endpoints);
            all
        });
        hidden.unwrap_or(as_post)
    }

    /// Why a request fits no endpoint, unless the handler that it names still finds one.
    fn resolve_miss(
        &self,
        service: ServiceId,
        request: &Request<'_>,
        is_builtin: bool,
    ) -> Resolution {
        let indexed = &self.services[service];
        let path = request.path.as_ref().map(|path| indexed.routes.inside(path).0);
        let is_login =
            path.is_some_and(|path| indexed.routes.login_pages.iter().any(|page| page == path));
        if request.method == Some(Method::Options) {
            return Resolution::Miss(Reason::Preflight);
        }
        let is_transport = path.is_some_and(|path| self.is_graphql_transport(service, path));
        if is_builtin || is_login || is_transport || request.is_infrastructure(path) {
            return Resolution::Miss(Reason::Infrastructure);
        }
        // Handler names repeat, so one without its class is believed only where nothing else speaks.
        let handler = request.handler.filter(|handler| handler.class.is_some() || path.is_none());
        let named = handler.map(|name| indexed.routes.handled_by(name, &self.inventory.endpoints));
        match named.filter(|named| !named.is_empty()) {
            Some(named) => Resolution::Candidates(named.iter().map(|&(id, _)| id).collect()),
            None if indexed.service.gateway => Resolution::Miss(Reason::Gateway),
            None => Resolution::Miss(Reason::NoSuchEndpoint),
        }
    }
}
