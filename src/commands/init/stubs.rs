//! Finds routes that many services have copied, such as a greeting or a probe. They hold no feature,
//! and would fill the list of gaps.

use std::collections::{BTreeMap, BTreeSet};

use model::{Endpoint, Inventory};

/// The fewest services that must have such a route.
const FEWEST_SERVICES: usize = 4;
/// The most lines that a stub's handler has, its annotations included.
const LONGEST_HANDLER: u32 = 8;

/// The `GET` routes that end in the same word, all of which are stubs.
pub(super) struct Stubs<'i> {
    pub(super) word: &'i str,
    pub(super) endpoints: usize,
    pub(super) services: usize,
}

impl<'i> Stubs<'i> {
    pub(super) fn find_all(inventory: &'i Inventory) -> Vec<Self> {
        let mut by_word = BTreeMap::<_, Vec<_>>::new();
        for endpoint in &inventory.endpoints {
            let word = endpoint.address.path().rsplit('/').next().unwrap_or_default();
            let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
            if endpoint.address.method() == "GET" && !word.is_empty() && word.chars().all(is_plain)
            {
                by_word.entry(word).or_default().push(endpoint);
            }
        }
        let as_group = |(word, endpoints): (&'i str, Vec<&Endpoint>)| {
            let services: BTreeSet<_> =
                endpoints.iter().map(|endpoint| &endpoint.service).collect();
            (services.len() >= FEWEST_SERVICES
                && endpoints.iter().all(|endpoint| is_stub(endpoint)))
            .then_some(Self { word, endpoints: endpoints.len(), services: services.len() })
        };
        by_word.into_iter().filter_map(as_group).collect()
    }

    /// The glob that takes exactly these routes.
    pub(super) fn glob(&self) -> String {
        format!("/**/{}", self.word)
    }
}

/// Whether an endpoint takes nothing from its path or query, and its code is short.
fn is_stub(endpoint: &Endpoint) -> bool {
    let mut lengths =
        endpoint.handlers.iter().map(|handler| handler.end_line.saturating_sub(handler.line));
    !endpoint.address.path().contains('{')
        && endpoint.query_parameters().is_empty()
        && !endpoint.handlers.is_empty()
        && lengths.all(|length| length < LONGEST_HANDLER)
}
