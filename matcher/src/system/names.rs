//! Finds the declared service behind a name in a trace or the host of a URL.

use foldhash::HashMap;

use super::{ids::ServiceId, service::IndexedService};

/// A declared service, and how sure its name makes us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NamedService {
    pub(crate) service: ServiceId,
    /// `orders-service` is taken for `orders` only while nothing else is traced as `orders`.
    pub(crate) guessed: bool,
}

/// Each map gives `None` for a spelling that two services share.
pub(crate) struct Names {
    exact: HashMap<String, Option<ServiceId>>,
    folded: HashMap<String, Option<ServiceId>>,
    stems: HashMap<String, Option<ServiceId>>,
}

impl Names {
    pub(crate) fn new(services: &[IndexedService]) -> Self {
        let spellings = |spell: fn(&str) -> String| {
            let mut map = HashMap::default();
            for (id, indexed) in services.iter().enumerate() {
                for name in indexed.setup.aliases.iter().chain([&indexed.service.name]) {
                    let owner = map.entry(spell(name)).or_insert(Some(id));
                    *owner = owner.filter(|&owner| owner == id);
                }
            }
            map
        };
        let mut exact = spellings(str::to_owned);
        // The user's word beats a service that happens to have that name in its sources.
        for (id, indexed) in services.iter().enumerate() {
            exact.extend(indexed.setup.aliases.iter().map(|alias| (alias.clone(), Some(id))));
        }
        Self { exact, folded: spellings(fold), stems: spellings(stem) }
    }

    pub(crate) fn resolve(&self, traced: &str) -> Option<NamedService> {
        let bare = undecorated(traced);
        // Istio and Kubernetes DNS write `name.namespace`. If a later label is a service too, the
        // first may as well be a group.
        let first_label = bare.split_once('.').and_then(|(first, rest)| {
            rest.split('.').all(|label| !self.folded.contains_key(&fold(label))).then_some(first)
        });
        let forms = || [traced, bare].into_iter().chain(first_label);
        let certain = forms().find_map(|form| self.certain(form));
        let guess = || forms().find_map(|form| *self.stems.get(&stem(form))?);
        (certain.map(|service| NamedService { service, guessed: false }))
            .or_else(|| guess().map(|service| NamedService { service, guessed: true }))
    }

    /// The service that a URL's host names, with or without a port.
    pub(crate) fn resolve_host(&self, host: &str) -> Option<ServiceId> {
        let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
        // `orders.shop` and `orders.shop.svc.cluster.local` are ours; `orders.vendor.com` is not.
        let internal = name.matches('.').count() < 2 || name.split('.').any(|label| label == "svc");
        self.certain(host).or_else(|| self.certain(name)).or_else(|| {
            let first_label = name.split('.').next().filter(|_| internal)?;
            Some(self.resolve(first_label)?.service)
        })
    }

    fn certain(&self, name: &str) -> Option<ServiceId> {
        self.exact.get(name).or_else(|| self.folded.get(&fold(name))).copied()?
    }
}

/// The namespace that a traced name holds. SkyWalking
/// writes `group::name|namespace|cluster`, and a mesh `name.namespace`.
pub(crate) fn namespace_in<'a>(traced: &'a str, service: &IndexedService) -> Option<&'a str> {
    let group = traced.split_once("::").map(|(group, _)| group);
    let namespace = traced.split('|').nth(1).filter(|namespace| !namespace.is_empty());
    let mut own_names = service.setup.aliases.iter().chain([&service.service.name]);
    let is_own_name = own_names.any(|name| fold(name) == fold(traced));
    namespace.or(group).or(traced.split('.').nth(1)).filter(|_| !is_own_name)
}

/// Without SkyWalking's `group::` prefix and `|namespace|cluster` suffix.
fn undecorated(name: &str) -> &str {
    let name = name.split('|').next().unwrap_or(name);
    name.rsplit("::").next().unwrap_or(name)
}

fn fold(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

fn stem(name: &str) -> String {
    let folded = fold(name);
    let cut = ["-service", "-svc"].iter().find_map(|suffix| folded.strip_suffix(suffix));
    cut.unwrap_or(&folded).to_owned()
}

/// How alike two service names are, from 0 to 1. One that holds the other is very alike.
pub(crate) fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (stem(a), stem(b));
    let holds = |long: &str, short: &str| {
        let words = |name: &str| format!("-{}-", name.replace(|c: char| !c.is_alphanumeric(), "-"));
        words(long).contains(&words(short))
    };
    let spelling = strsim::normalized_damerau_levenshtein(&a, &b);
    if holds(&a, &b) || holds(&b, &a) { ALIKE + (1.0 - ALIKE) * spelling } else { spelling }
}

/// From this likeness on, two names probably mean the same service.
pub(crate) const ALIKE: f64 = 0.8;

/// The candidate that `name` is probably a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.map(|candidate| (likeness(name, candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The way out for a `name` that is none of the `services`.
pub fn service_help<'a>(name: &str, services: impl Iterator<Item = &'a str>) -> String {
    nearest(name, services)
        .map_or("name it as `spancov scan` does".into(), |near| format!("did you mean `{near}`?"))
}
