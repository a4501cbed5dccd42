//! Finds the services that a call may have gone to, when its host is an address and not a name.

use std::net::IpAddr;

use foldhash::HashMap;
use model::{Endpoint, RequestPath};

use super::{ids::ServiceId, service::IndexedService};

/// The port of a scanned service whose configuration names none.
const DEFAULT_PORT: u16 = 8080;

/// The services by their port and by the first segment of a path that they serve. In a cluster
/// hundreds can share a port, and the segment keeps the search short.
pub(crate) struct Ports(HashMap<u16, HashMap<String, Vec<ServiceId>>>);

impl Ports {
    pub(super) fn new(services: &[IndexedService], endpoints: &[Endpoint]) -> Self {
        let mut ports = HashMap::<u16, HashMap<_, Vec<_>>>::default();
        for (id, IndexedService { service, endpoints: own, .. }) in services.iter().enumerate() {
            let is_scanned = service.folder.is_some();
            let Some(port) = service.port.or(is_scanned.then_some(DEFAULT_PORT)) else { continue };
            for route in
                endpoints[own.clone()].iter().filter_map(|endpoint| endpoint.address.http())
            {
                let whole = format!("{}{}", service.base_path, route.path);
                let first = whole.split('/').nth(1).unwrap_or_default().to_owned();
                let owners = ports.entry(port).or_default().entry(first).or_default();
                if owners.last() != Some(&id) {
                    owners.push(id);
                }
            }
        }
        Self(ports)
    }

    /// The services that listen on `port` and have a path that begins as `path` does. A host with
    /// a public name is somebody else's, whatever its port.
    pub(crate) fn candidates(&self, host: &str, port: u16, path: &RequestPath<'_>) -> &[ServiceId] {
        let is_address = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        let is_local = is_address || !host.contains('.') || host.ends_with(".internal");
        let first = path.segments().first().map_or("", AsRef::as_ref);
        let owners = self.0.get(&port).filter(|_| is_local).and_then(|paths| paths.get(first));
        owners.map_or(&[], Vec::as_slice)
    }
}
