//! The endpoints that both sides of a comparison were able to see.
//!
//! A file of schema 1 knows only HTTP endpoints, and of sources only Spring's and JAX-RS's. A total
//! can also be narrowed by `--kind` and `--language`. An endpoint that one side could not see is
//! neither new nor gone, so it must not make the coverage drop.

use std::collections::{BTreeMap, BTreeSet};

use matcher::Narrowing;
use model::{
    Endpoint, EndpointIdentity, Kind, Language, Service, Slug, Unresolved, Warning, counted,
};

use super::side::Side;

pub(super) struct CommonGround<'a> {
    old: View<'a>,
    new: View<'a>,
}

/// What one side was able to see.
struct View<'a> {
    narrowing: Narrowing,
    is_schema_1: bool,
    services: BTreeMap<&'a str, &'a Service>,
    endpoints: BTreeSet<EndpointIdentity>,
    services_with_endpoints: BTreeSet<&'a str>,
    unresolved_files: BTreeSet<&'a str>,
}

impl<'a> CommonGround<'a> {
    pub(super) fn of(old: Side<'a>, new: Side<'a>) -> Self {
        Self { old: View::of(old), new: View::of(new) }
    }

    /// Whether the old side would list this endpoint of the new side, had it been there.
    pub(super) fn old_sees(&self, endpoint: &Endpoint) -> bool {
        self.old.sees(endpoint, &self.new)
    }

    /// Whether the new side would list this endpoint of the old side, were it still there.
    pub(super) fn new_sees(&self, endpoint: &Endpoint) -> bool {
        self.new.sees(endpoint, &self.old)
    }
}

impl<'a> View<'a> {
    fn of(side: Side<'a>) -> Self {
        let (schema, services, unresolved): (_, Vec<_>, &[Unresolved]) = match side {
            Side::Inventory(scan) => {
                (scan.schema, scan.services.iter().collect(), &scan.unresolved)
            }
            Side::Coverage(coverage) => {
                let services = coverage.services.iter().map(|result| &result.service);
                (coverage.schema, services.collect(), &coverage.unresolved)
            }
        };
        let endpoints = side.endpoints();
        let endpoints = || endpoints.iter().map(|&(endpoint, _)| endpoint);
        Self {
            narrowing: side.coverage().map_or_else(Narrowing::default, |coverage| Narrowing {
                kinds: coverage.kinds.clone(),
                languages: coverage.languages.clone(),
            }),
            is_schema_1: schema == 1,
            services: services
                .into_iter()
                .map(|service| (service.name.as_str(), service))
                .collect(),
            endpoints: endpoints().map(Endpoint::identity).collect(),
            services_with_endpoints: endpoints()
                .map(|endpoint| endpoint.service.as_str())
                .collect(),
            unresolved_files: unresolved.iter().map(|item| item.file.as_str()).collect(),
        }
    }

    /// `owner` is the side that lists the endpoint.
    fn sees(&self, endpoint: &Endpoint, owner: &Self) -> bool {
        let service = owner.services.get(endpoint.service.as_str());
        let language = service.and_then(|service| service.language);
        let kind = endpoint.address.kind();
        let is_asked_for = self.narrowing.takes_endpoint(endpoint, service.copied());
        let was_readable = || {
            // A list by hand or an API document may have supplied a service of any language.
            let is_read = matches!(language, None | Some(Language::Java | Language::Kotlin))
                || self.services_with_endpoints.contains(endpoint.service.as_str());
            let file = endpoint.file.as_deref().unwrap_or_default();
            kind == Kind::Http && is_read && !self.unresolved_files.contains(file)
        };
        is_asked_for && (!self.is_schema_1 || owner.is_schema_1 || was_readable())
            || self.endpoints.contains(&endpoint.identity())
    }
}

/// Says that `count` endpoints were left out, if any were.
pub(super) fn notice(count: usize) -> Option<Warning> {
    let message = format!(
        "the comparison leaves out {} of a kind or language that only one side counts",
        counted(count, "endpoint")
    );
    let help =
        "to compare all, measure both sides with this spancov and the same --kind and --language";
    (count > 0).then(|| Warning::new(Slug::NotCompared, message, help))
}
