//! Whether a span has the attributes that the user's filters ask for.

use super::lists;

/// The filters, and which of them the attributes so far have met.
#[derive(Clone)]
pub(super) struct Selection<'a> {
    filters: &'a [(String, String)],
    met: Vec<&'a str>,
}

impl<'a> Selection<'a> {
    pub(super) fn new(filters: &'a [(String, String)]) -> Self {
        Self { filters, met: Vec::new() }
    }

    pub(super) fn reset_to(&mut self, other: &Self) {
        self.met.clone_from(&other.met);
    }

    #[inline]
    pub(super) fn asks_for(&self, key: &str) -> bool {
        self.filters.iter().any(|(wanted, _)| wanted == key)
    }

    /// Takes an attribute. A list meets a filter by any of its values.
    pub(super) fn add(&mut self, key: &str, value: &str) {
        for (key, wanted) in self.filters.iter().filter(|(wanted, _)| wanted == key) {
            if value == wanted || lists::values(value).iter().any(|value| value == wanted) {
                self.met.push(key);
            }
        }
    }

    /// Whether every key is met, by an attribute or by what the name of the service implies.
    pub(super) fn holds(&self, service: &str) -> bool {
        let implied = |key: &str, wanted: &str| match key {
            "service.name" => service == wanted || service.split('|').next() == Some(wanted),
            "service.namespace" => namespaces_in(service).any(|namespace| namespace == wanted),
            _ => false,
        };
        self.filters.iter().all(|(key, _)| {
            self.met.contains(&key.as_str())
                || self.filters.iter().any(|(other, wanted)| other == key && implied(key, wanted))
        })
    }
}

/// SkyWalking names a service `group::name|namespace|cluster`, and a mesh `name.namespace`.
fn namespaces_in(service: &str) -> impl Iterator<Item = &str> {
    let group = service.split_once("::").map(|(group, _)| group);
    [group, service.split('|').nth(1), service.split('.').nth(1)].into_iter().flatten()
}
