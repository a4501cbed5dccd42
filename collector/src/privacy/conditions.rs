//! The values of query parameters and headers that decide which handler gets a request.

use std::collections::{BTreeMap, BTreeSet};

use model::{Inventory, Method};
use percent_encoding::percent_decode_str;

/// Stands for a value that no mapping names. An empty one would read as not known.
const OTHER: &str = "other";
const MEDIA_TYPE_HEADERS: [&str; 2] = ["accept", "content-type"];

/// The values that mappings name, by the name of their parameter or header. The default, for an
/// unknown system, keeps only API versions, media types and the method that a form asks for.
#[derive(Debug, Default)]
pub(super) struct Conditions {
    parameters: BTreeMap<String, BTreeSet<String>>,
    headers: BTreeMap<String, BTreeSet<String>>,
    /// The parameters and headers that hold an API version or a method.
    selectors: BTreeSet<String>,
}

impl Conditions {
    pub(super) fn new(inventory: &Inventory) -> Self {
        let mut this = Self::default();
        let handlers = inventory.endpoints.iter().flat_map(|endpoint| &endpoint.handlers);
        for condition in handlers.flat_map(|handler| &handler.conditions) {
            let Some((kind, demand)) = condition.split_once('=') else { continue };
            // A demand is `name`, `!name`, `name=value` or `name!=value`.
            let (name, value) = demand.split_once('=').unwrap_or((demand, ""));
            let name = name.trim().trim_matches('!');
            let values = match kind {
                "params" => this.parameters.entry(name.to_owned()),
                "headers" => this.headers.entry(on_the_wire(name)),
                "consumes" => this.headers.entry("content-type".to_owned()),
                "produces" => this.headers.entry("accept".to_owned()),
                _ => continue,
            };
            values.or_default().insert(value.to_owned());
        }
        for service in &inventory.services {
            let versioning = service.api_versioning.clone().unwrap_or_default();
            let header = versioning.header.as_deref().map(on_the_wire);
            if let Some(header) = &header {
                this.headers.entry(header.clone()).or_default();
            }
            let selectors = [header, versioning.query_parameter, service.method_parameter.clone()];
            this.selectors.extend(selectors.into_iter().flatten());
        }
        this
    }

    pub(super) fn header_names(&self) -> Vec<String> {
        self.headers.keys().cloned().collect()
    }

    /// What may be recorded of a parameter's value. Both are percent-encoded.
    pub(super) fn kept_parameter(&self, name: &str, value: &str) -> String {
        let decoded = |text: &str| {
            percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
        };
        let (name, plain) = (decoded(name), decoded(value));
        match self.parameters.get(&name) {
            _ if value.is_empty() || self.is_selection(&name, &plain) => value,
            Some(named) if named.contains(&plain) => value,
            Some(_) => OTHER,
            None => "",
        }
        .to_owned()
    }

    pub(super) fn reads_header(&self, name: &str) -> bool {
        let name = on_the_wire(name);
        self.headers.contains_key(&name)
            || MEDIA_TYPE_HEADERS.contains(&name.as_str())
            || name.ends_with("api-version")
    }

    /// What may be recorded of the value of a header that is read.
    pub(super) fn kept_header(&self, name: &str, value: &str) -> String {
        let name = on_the_wire(name);
        // Zipkin's and SkyWalking's tags hold a list as text.
        let plain = value.trim_matches(['[', ']', '"']);
        let is_needed = MEDIA_TYPE_HEADERS.contains(&name.as_str())
            || self.is_selection(&name, plain)
            || self.headers.get(&name).is_some_and(|named| named.contains(plain));
        if is_needed { value } else { OTHER }.to_owned()
    }

    /// Whether this is an API version or an HTTP method, under a name that is meant for one.
    fn is_selection(&self, name: &str, value: &str) -> bool {
        let is_selector = self.selectors.contains(name)
            || name == "_method"
            || name.to_ascii_lowercase().ends_with("version");
        let number = value.trim_start_matches(['v', 'V']);
        let is_version = number.len() <= "2024-01-31".len()
            && number.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
        is_selector && (is_version || Method::parse(value).is_some())
    }
}

/// Older conventions write a header's name with underscores.
fn on_the_wire(header: &str) -> String {
    header.to_ascii_lowercase().replace('_', "-")
}
