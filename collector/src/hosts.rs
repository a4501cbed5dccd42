//! Tells the hosts of the system from those of third parties. A host may have a port.

use std::net::IpAddr;

use foldhash::HashSet;

/// Endings that are reserved for private networks, or that clusters use.
const PRIVATE_ENDINGS: [&str; 7] =
    ["localhost", "local", "internal", "svc", "consul", "test", "localdomain"];
/// The common endings of public names, besides those of countries.
const PUBLIC_ENDINGS: [&str; 9] =
    ["com", "org", "net", "app", "site", "cloud", "info", "gov", "edu"];

/// The names of the system's services.
#[derive(Debug)]
pub(crate) struct OwnHosts(HashSet<String>);

impl OwnHosts {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        Self(names.map(|name| stem(name)).collect())
    }

    /// `orders` and `orders.shop.svc` name the service `orders`, and `orders.vendor.com` does not.
    pub(crate) fn contains(&self, host: &str) -> bool {
        let name = without_port(host);
        let first_label = name.split('.').next().filter(|_| may_be_own(host));
        [host, name].into_iter().chain(first_label).any(|form| self.0.contains(&stem(form)))
    }
}

/// A name without what commonly differs between a service's sources and its deployment.
fn stem(name: &str) -> String {
    let folded = name.to_lowercase().replace('_', "-");
    folded.trim_end_matches("-service").trim_end_matches("-svc").to_owned()
}

/// Whether `host` can be a service's by its looks: any address, a private name, or Kubernetes'
/// `name.namespace`.
pub(crate) fn may_be_own(host: &str) -> bool {
    let name = without_port(host).to_ascii_lowercase();
    let is_in_namespace = name.split_once('.').is_some_and(|(_, rest)| {
        !rest.contains('.') && (rest.len() > 2 || rest == "qa") && !PUBLIC_ENDINGS.contains(&rest)
    });
    name.parse::<IpAddr>().is_ok() || is_private(host) || is_in_namespace || name.contains(".svc.")
}

/// Whether `host` is certain not to be on the internet.
pub(crate) fn is_private(host: &str) -> bool {
    let name = without_port(host).to_ascii_lowercase();
    match name.parse() {
        Ok(IpAddr::V4(address)) => address.is_loopback() || address.is_private(),
        Ok(IpAddr::V6(address)) => address.is_loopback() || address.is_unique_local(),
        Err(_) => name.rsplit_once('.').is_none_or(|(_, ending)| PRIVATE_ENDINGS.contains(&ending)),
    }
}

fn without_port(host: &str) -> &str {
    match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next().unwrap_or(bracketed),
        // An IPv6 address with no brackets has several colons, and no port.
        None => host
            .split_once(':')
            .filter(|(_, port)| !port.contains(':'))
            .map_or(host, |parts| parts.0),
    }
}
