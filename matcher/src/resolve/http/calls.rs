//! Which service a client span called, when its host is an address and not a name.

use super::request::Request;
use crate::{
    resolve::resolution::Resolved,
    system::{ServiceId, System},
};

impl System {
    /// The one service that listens on the port and has an endpoint for the request.
    pub(crate) fn resolve_by_port(
        &self,
        host: &str,
        port: u16,
        request: &Request<'_>,
    ) -> Option<(ServiceId, Resolved)> {
        let candidates = self.ports.candidates(host, port, request.path.as_ref()?).iter();
        let mut fitting = candidates
            .map(|&service| (service, self.resolve_request(service, request)))
            .filter(|(_, resolved)| resolved.only_endpoint().is_some());
        fitting.next().filter(|_| fitting.next().is_none())
    }
}

/// The host and the port of `host:port` or `[::1]:port`.
pub(crate) fn split_port(authority: &str) -> (&str, Option<u16>) {
    let is_bare_ipv6 = |host: &str| host.contains(':') && !host.ends_with(']');
    match authority.rsplit_once(':') {
        Some((host, port)) if !is_bare_ipv6(host) => (host, port.parse().ok()),
        _ => (authority, None),
    }
}
