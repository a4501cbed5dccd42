//! What `--kind` and `--language` leave in the total.

use model::{Endpoint, Inventory, Kind, Language, Service, Slug, Unresolved};

/// The kinds and the languages that a total is narrowed to. An empty list leaves nothing out.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// The kinds of endpoint that count.
    pub kinds: Vec<Kind>,
    /// The languages whose endpoints count.
    pub languages: Vec<Language>,
}

impl Narrowing {
    /// Whether the total takes in what is of this kind and language. What is not known may be in it.
    pub(crate) fn takes(&self, kind: Option<Kind>, language: Option<Language>) -> bool {
        kind.is_none_or(|kind| self.kinds.is_empty() || self.kinds.contains(&kind))
            && language.is_none_or(|own| self.languages.is_empty() || self.languages.contains(&own))
    }

    /// Whether the total takes in an endpoint. Its language is that of its file, else its service's.
    pub fn takes_endpoint(&self, endpoint: &Endpoint, service: Option<&Service>) -> bool {
        let language = endpoint.file.as_deref().and_then(Language::of_file);
        self.takes(Some(endpoint.address.kind()), language.or_else(|| service?.language))
    }

    /// Whether an unresolved item may hide an endpoint that the total would take in.
    pub(crate) fn takes_item(&self, item: &Unresolved) -> bool {
        // An item that is not marked with a kind may be a whole service, with endpoints of any.
        let kind = Some(item.hidden_kind()).filter(|kind| *kind != Kind::Http);
        let language = Language::of_file(&item.file);
        let is_in_other_language = language.is_none() && item.code == Slug::UnreadService;
        self.takes(kind, language) && (self.languages.is_empty() || !is_in_other_language)
    }

    /// Removes from a scan the endpoints and the unresolved items that the total leaves out.
    pub fn apply(&self, inventory: &mut Inventory) {
        let Inventory { services, endpoints, unresolved, .. } = inventory;
        endpoints.retain(|endpoint| {
            let position = services.binary_search_by(|service| service.name.cmp(&endpoint.service));
            self.takes_endpoint(endpoint, position.ok().map(|position| &services[position]))
        });
        unresolved.retain(|item| self.takes_item(item));
    }
}
