//! Which of the endpoints that fit a path gets the request, by each framework's own rules.

use model::{Endpoint, HttpRules, JaxRsRank, Method, Precedence, Routing, Specificity};

use crate::system::{EndpointId, Routes, System};

/// Priority of a matching endpoint. The lowest value wins. Spring's variants are in the order in
/// which it asks its mappings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The place of a route among those that are tried in the order of their declaration.
    Declared(u32),
    LiteralFirst(u128, u8),
    Controller(Specificity, u8),
    LateFunction(u32),
    Repository(Specificity, u8),
    Resource(u8),
}

fn rank(rules: &HttpRules, endpoint: &Endpoint, method: Method) -> Option<Rank> {
    let route = endpoint.address.http()?;
    let by_method = method_rank(rules, route.method, method)?;
    Some(match endpoint.routing {
        Routing::Annotated if rules.precedence == Precedence::FewestVariables => {
            Rank::Controller(route.path.specificity(), by_method)
        }
        Routing::Annotated | Routing::Conventional { .. } => {
            Rank::LiteralFirst(route.path.literal_first_rank(), by_method)
        }
        Routing::DataRest { .. } => Rank::Repository(route.path.specificity(), by_method),
        Routing::JaxRs { .. } => Rank::Resource(by_method),
        Routing::Functional { .. } if route.method != method && by_method != ANY => return None,
        Routing::Ordered { order } | Routing::Functional { order, after_controllers: false } => {
            Rank::Declared(order)
        }
        Routing::Functional { order, after_controllers: true } => Rank::LateFunction(order),
    })
}

/// How closely a route's method takes a request's, if it does: the lowest value is the closest.
pub(crate) fn method_rank(rules: &HttpRules, route: Method, request: Method) -> Option<u8> {
    let is_refused = rules.get_refuses_head && (route, request) == (Method::Get, Method::Head);
    route.rank_for(request).filter(|_| !is_refused)
}

/// What [`Method::rank_for`] gives for an endpoint that names no method.
const ANY: u8 = 2;

fn resource_rank(endpoint: &Endpoint) -> Option<(JaxRsRank, JaxRsRank)> {
    let Routing::JaxRs { resource } = &endpoint.routing else { return None };
    Some((resource.jax_rs_rank(), endpoint.address.http()?.path.jax_rs_rank()))
}

impl System {
    /// Those of `fitting` that the framework ranks first. With no method, the first for each method.
    pub(crate) fn best(
        &self,
        routes: &Routes,
        mut fitting: Vec<EndpointId>,
        method: Option<Method>,
    ) -> Vec<EndpointId> {
        // Nearly every request has one candidate, which needs no rank.
        if matches!(fitting[..], [only] if Some(self.route(only).method) == method) {
            return fitting;
        }
        // JAX-RS settles on a path before it looks at the method, and answers 405 if that is lacking.
        if fitting.len() > 1
            && let Some(first) =
                fitting.iter().filter_map(|&id| resource_rank(self.endpoint(id))).min()
        {
            fitting.retain(|&id| resource_rank(self.endpoint(id)).is_none_or(|own| own == first));
        }
        let rank = |id: EndpointId, method| rank(&routes.rules, self.endpoint(id), method);
        let first =
            |among: &[EndpointId], method| among.iter().filter_map(|&id| rank(id, method)).min();
        match (method, fitting.len()) {
            (Some(method), 1) => fitting.retain(|&id| rank(id, method).is_some()),
            (Some(method), _) => {
                let first = first(&fitting, method);
                fitting.retain(|&id| first.is_some() && rank(id, method) == first);
            }
            (None, _) => {
                let all = fitting.clone();
                fitting.retain(|&id| {
                    let own = self.route(id).method;
                    rank(id, own) == first(&all, own)
                });
            }
        }
        fitting
    }
}
