//! Follows a request onwards: through a gateway's routes, or through a handler's forward.

use model::{Method, RequestPath};

use super::request::Request;
use crate::system::{EndpointId, Routes, ServiceId, System};

impl System {
    /// The endpoint to which `gateway` sent the request of its server span.
    pub(crate) fn routed(
        &self,
        gateway: ServiceId,
        request: &Request<'_>,
    ) -> Option<(ServiceId, EndpointId)> {
        let (routes, targets) = self.services[gateway].forwarding.as_ref()?;
        let path = request.path.as_ref()?.to_string();
        let (name, path) = routes.forward(request.method, &path)?;
        let service = *targets.iter().find(|&&id| self.services[id].service.name == name)?;
        let path = Some(RequestPath::parse(&path));
        let forwarded =
            Request { method: request.method, path, ending: request.ending, ..Request::default() };
        Some((service, self.resolve_request(service, &forwarded).only_endpoint()?))
    }

    /// The one endpoint that a line of a log without a service can mean. It is a gateway's own or
    /// one that a gateway's routes lead to. Where no routes are known, it is any that the path fits.
    pub(crate) fn routed_by_unnamed_gateway(
        &self,
        request: &Request<'_>,
    ) -> Option<(ServiceId, EndpointId)> {
        let own =
            |service| Some((service, self.resolve_request(service, request).only_endpoint()?));
        let mut found: Vec<_> = if self.gateways().next().is_some() {
            self.gateways().filter_map(|id| own(id).or_else(|| self.routed(id, request))).collect()
        } else {
            (0..self.services.len()).filter_map(own).collect()
        };
        found.dedup();
        found.pop().filter(|_| found.is_empty())
    }

    /// The services whose routes to others are known.
    pub(crate) fn gateways(&self) -> impl Iterator<Item = ServiceId> {
        (0..self.services.len()).filter(|&id| self.services[id].forwarding.is_some())
    }

    /// The endpoint to which every handler of `endpoint` forwards. A forward keeps the method.
    pub(crate) fn forward_target(
        &self,
        routes: &Routes,
        endpoint: EndpointId,
        method: Option<Method>,
    ) -> Option<EndpointId> {
        let endpoint = self.endpoint(endpoint);
        let path = endpoint.handlers.first()?.forwards_to.as_ref()?;
        if endpoint.handlers.iter().any(|handler| handler.forwards_to.as_ref() != Some(path)) {
            return None;
        }
        let method = method
            .or(Some(endpoint.address.http()?.method).filter(|method| *method != Method::Any));
        match self.best(routes, routes.matching(RequestPath::parse(path).segments()), method)[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Whether the framework dispatches failed requests to this endpoint.
    pub(crate) fn handles_errors(&self, endpoint: EndpointId) -> bool {
        self.endpoint(endpoint).handlers.iter().any(|handler| handler.handles_errors)
    }
}
