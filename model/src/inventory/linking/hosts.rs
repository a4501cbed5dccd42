//! Finds the services that the host of a declared URL may mean.

use std::collections::BTreeMap;

use crate::Service;

/// What the user says about how a service is reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct ServiceOverride<'a> {
    /// Its other names.
    pub aliases: &'a [String],
    /// What replaces the base path of its sources.
    pub base_path: Option<&'a str>,
}

/// What a host says. The numbers are positions among the services.
pub(super) enum Host {
    Named(usize),
    /// One of these, if the path agrees.
    Hinted(Vec<usize>),
    Outside,
}

pub(super) struct Hosts {
    /// For each service, its spellings: aliases, name and folder.
    names: Vec<Vec<String>>,
    ports: Vec<Option<u16>>,
}

const LOOPBACK: [&str; 5] = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "host.docker.internal"];
/// Words that tell no service from another.
const GENERIC: [&str; 7] = ["service", "svc", "server", "api", "app", "microservice", "ms"];

impl Hosts {
    pub(super) fn new(
        services: &[Service],
        addresses: &BTreeMap<&str, ServiceOverride<'_>>,
    ) -> Self {
        let names = services.iter().map(|service| {
            let aliases = addresses.get(service.name.as_str()).into_iter().flat_map(|a| a.aliases);
            let folder = service.folder.as_deref().and_then(|folder| folder.rsplit('/').next());
            aliases.chain([&service.name]).map(String::as_str).chain(folder).map(fold).collect()
        });
        Self {
            names: names.collect(),
            ports: services.iter().map(|service| service.port).collect(),
        }
    }

    pub(super) fn resolve(&self, authority: &str) -> Host {
        let (name, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((name, port)) => (name, port.parse::<u16>().ok()),
            None => (authority, None),
        };
        // `orders.shop` and `orders.shop.svc.cluster.local` are ours; `orders.vendor.com` is not.
        let is_internal =
            name.matches('.').count() < 2 || name.split('.').any(|label| label == "svc");
        let label = name.split('.').next().unwrap_or(name);
        let on_port = self.those(|id| port.is_some() && self.ports[id] == port);
        if let Some(service) = self.named(authority).or_else(|| self.named(name)) {
            return Host::Named(service);
        }
        if LOOPBACK.contains(&name) {
            return match on_port[..] {
                [only] => Host::Named(only),
                [] => Host::Hinted(self.those(|id| self.ports[id].is_none() || port.is_none())),
                _ => Host::Hinted(on_port),
            };
        }
        if name.contains('{') {
            let hint = words(name);
            let shares = |name: &String| words(name).iter().any(|word| hint.contains(word));
            let hinted = self.those(|id| self.names[id].iter().any(shares));
            return Host::Hinted(if hinted.is_empty() { on_port } else { hinted });
        }
        if !is_internal {
            return Host::Outside;
        }
        if let Some(service) = self.named(label).filter(|_| name.contains(".svc")) {
            return Host::Named(service);
        }
        let alike = self.those(|id| self.names[id].iter().any(|own| words(own) == words(label)));
        match (alike.is_empty(), on_port.is_empty() || name.contains('.')) {
            (false, _) => Host::Hinted(alike),
            (true, false) => Host::Hinted(on_port),
            (true, true) => Host::Outside,
        }
    }

    /// The service that a host names, or the only one at which it hints.
    pub(super) fn only(&self, authority: &str) -> Option<usize> {
        match self.resolve(authority) {
            Host::Named(service) => Some(service),
            Host::Hinted(services) if services.len() == 1 => Some(services[0]),
            _ => None,
        }
    }

    /// The one service of that name. A folder's name counts only where no service is so named.
    fn named(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        let rank = |id: usize| self.names[id].iter().position(|own| *own == name);
        let best = (0..self.names.len()).filter_map(rank).min()?;
        match self.those(|id| rank(id) == Some(best))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    fn those(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.names.len()).filter(|id| holds(*id)).collect()
    }
}

fn fold(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

/// The telling words of a name in any style, in lower case and without a plural's `s`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(if letter.is_alphanumeric() { letter } else { ' ' }.to_lowercase());
        previous = letter;
    }
    let singular = spaced.split_whitespace().map(|word| word.strip_suffix('s').unwrap_or(word));
    singular.filter(|word| word.len() > 1 && !GENERIC.contains(word)).map(str::to_owned).collect()
}
