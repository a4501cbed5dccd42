//! Whether a request reached the handler of its endpoint, or was turned away before it.
//!
//! A span with the endpoint's route is no proof: agents record the route before a security filter
//! has had its say. So the status decides, unless a span shows the handler itself.

use model::Method;

use crate::{
    join::Served,
    record::{Node, Plugins},
    resolve::RouteFit,
    system::{EndpointId, System},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handling {
    Handled,
    /// It was redirected by its handler or by its service's login, and nothing tells which.
    Doubtful,
    TurnedAway,
}

impl Handling {
    /// `goes_to_login` says whether the client's next request was for a login page.
    pub(super) fn of(
        system: &System,
        plugins: &Plugins,
        endpoint: EndpointId,
        served: &Served<'_>,
        goes_to_login: impl FnOnce() -> bool,
    ) -> Self {
        let by_plugin =
            plugins.reached_handler(served.node, served.span.facts, system.endpoint(endpoint));
        let is_turned_away = match served.ending.status {
            _ if system.handles_errors(endpoint) => false,
            // A controller span also covers method security and the reading of the body.
            status if served.ending.is_denied() || status == Some(415) => true,
            _ if served.span.facts.resolved.redirected_by_router => true,
            // Advice can turn a binding failure into any status, but a handler that ran and then
            // failed to parse something itself answers 500.
            status if served.binding_failed && status != Some(500) => true,
            _ if served.handler_is_named || by_plugin == Some(true) => false,
            _ if by_plugin == Some(false) => true,
            Some(405 | 406 | 407 | 429) => true,
            // No handler's conditions fit the request.
            Some(400 | 404) if served.handlers == 0 => true,
            Some(404) => {
                served.method == Some(Method::Head)
                    || matches!(
                        served.span.facts.resolved.route,
                        RouteFit::Foreign | RouteFit::Undeclared
                    )
            }
            _ if served.ending.is_redirect() => {
                return Self::of_redirect(system, endpoint, served, goes_to_login);
            }
            _ => served.ending.is_proxy_error() && served.only_proxied,
        };
        if is_turned_away { Self::TurnedAway } else { Self::Handled }
    }

    fn of_redirect(
        system: &System,
        endpoint: EndpointId,
        served: &Served<'_>,
        goes_to_login: impl FnOnce() -> bool,
    ) -> Self {
        let handlers = system.endpoint(endpoint).handlers.iter().zip(0..u64::BITS);
        let mut possible = handlers.filter(|(_, bit)| served.handlers >> bit & 1 == 1);
        let can_redirect = possible.any(|(handler, _)| {
            handler.redirects
                || served.ending.status.is_some_and(|status| handler.statuses.contains(&status))
        });
        let has_login = matches!(served.node, Node::Listed(id) if !system.services[id].service.login_paths.is_empty());
        // The login page's own handler lies before the login.
        let is_login = served.span.facts.is_login_page;
        if served.shows_work {
            Self::Handled
        } else if !can_redirect || goes_to_login() {
            Self::TurnedAway
        } else if has_login && !is_login {
            Self::Doubtful
        } else {
            Self::Handled
        }
    }
}
