//! Finds the endpoint of a remote procedure call.
//!
//! The system is not compared, since Dubbo's Triple protocol travels as gRPC and is traced as either.

use model::{HttpExchange, Reason, RequestPath, RpcCall, RpcSystem};

use super::resolution::Resolved;
use crate::system::{EndpointId, ServiceId, System};

/// The packages of the services that frameworks serve by themselves.
const BUILTIN_PACKAGES: [&str; 8] = [
    "grpc.health.",
    "grpc.reflection.",
    "grpc.channelz.",
    "org.apache.dubbo.metadata.",
    "org.apache.dubbo.metrics.",
    "org.apache.dubbo.monitor.",
    "org.apache.dubbo.rpc.",
    "opentelemetry.proto.collector.",
];

impl System {
    /// The endpoint of `service`, or of no listed service, that served the call.
    pub(crate) fn resolve_rpc(&self, service: Option<ServiceId>, call: &RpcCall<'_>) -> Resolved {
        let mut endpoints = self.procedures_named(call);
        endpoints.retain(|&id| {
            service.is_some_and(|service| self.services[service].endpoints.contains(&id))
        });
        if endpoints.is_empty() && is_builtin_rpc(call) {
            Resolved::miss(Reason::Infrastructure)
        } else if endpoints.is_empty()
            && service.is_some_and(|id| self.services[id].service.gateway)
        {
            Resolved::miss(Reason::Gateway)
        } else {
            Resolved::among(endpoints)
        }
    }

    /// The service and the endpoint that a client called. `host` is the service that its host names.
    /// Without one, the method's name decides, unless several services serve it.
    pub(crate) fn resolve_rpc_callee(
        &self,
        host: Option<ServiceId>,
        call: &RpcCall<'_>,
    ) -> Option<(ServiceId, Resolved)> {
        let only_owner = || match self.procedures_named(call)[..] {
            [only] => Some(self.service_of(only)),
            _ => None,
        };
        let service = host.or_else(only_owner)?;
        Some((service, self.resolve_rpc(Some(service), call)))
    }

    /// The endpoints of all services that have the call's name. Some tracers change the case of a
    /// method's first letter, and some leave the package out.
    fn procedures_named(&self, call: &RpcCall<'_>) -> Vec<EndpointId> {
        let name =
            |id: EndpointId| self.endpoint(id).address.path().rsplit_once('/').unwrap_or_default();
        let has_interface = |id: &EndpointId| {
            let (interface, _) = name(*id);
            interface == call.interface || interface.rsplit('.').next() == Some(call.interface)
        };
        let namesakes = self.procedures.get(&call.method.to_lowercase());
        let mut endpoints: Vec<_> =
            namesakes.into_iter().flatten().copied().filter(has_interface).collect();
        if endpoints.iter().any(|&id| name(id).1 == call.method) {
            endpoints.retain(|&id| name(id).1 == call.method);
        }
        endpoints
    }
}

/// Whether the call is a health check, reflection or the like. Dubbo's `$echo` is one too.
pub(crate) fn is_builtin_rpc(call: &RpcCall<'_>) -> bool {
    call.method.starts_with('$')
        || BUILTIN_PACKAGES.iter().any(|package| call.interface.starts_with(package))
}

/// The call that an HTTP request would be, if it is a `POST /package.Service/Method`. A tracer that
/// knows nothing of gRPC, such as ASP.NET Core's by default, records it so.
pub(crate) fn rpc_in_path<'a>(http: &HttpExchange<'a>) -> Option<RpcCall<'a>> {
    if !http.method?.eq_ignore_ascii_case("POST") {
        return None;
    }
    let (interface, method) =
        RequestPath::parse(http.target.or(http.route)?).plain()?.split_once('/')?;
    // ASP.NET Core has a route of its own for each method that a service lacks.
    let is_unimplemented = http.route.is_some_and(|route| route.contains("{unimplemented"));
    let status = is_unimplemented.then_some(model::GrpcStatus::UNIMPLEMENTED);
    (!method.contains('/')).then_some(RpcCall {
        system: RpcSystem::Grpc.as_str(),
        interface,
        method,
        status,
    })
}
