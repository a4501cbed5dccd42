//! Finds the routes by which a gateway leads to a service that was not scanned.

use std::{collections::BTreeSet, sync::LazyLock};

use model::{Inventory, Service, Slug, Unresolved};
use regex::Regex;

use super::{line_at, way_out_for_service};
use crate::{
    jvm::{
        build::{Config, ModuleId, is_third_party, name_of, read_text},
        index::Index,
    },
    pattern::regex,
};

/// The hosts of infrastructure and of front ends, which are in no total.
static NO_SERVICE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)keycloak|eureka|consul|nacos|discovery|registry|config-?server|zipkin|jaeger|grafana|prometheus|kibana|swagger|minio|nginx|front-?end|(?:\b|_)(?:ui|spa|static|docs)(?:\b|_)";
    regex(pattern)
});

/// The items for the routes of `gateway`, whose targets `inventory` has resolved.
pub(in crate::jvm) fn routes_to_nowhere(
    index: &Index<'_>,
    inventory: &Inventory,
    gateway: &Service,
    (module, config): (ModuleId, &Config),
) -> Vec<Unresolved> {
    let routes = gateway.routes.iter().filter(|route| route.to.is_none() && !route.is_discovery());
    let mut hosts: BTreeSet<_> = routes.map(|route| route.host.as_str()).collect();
    hosts.retain(|host| {
        host.contains(char::is_alphanumeric)
            && !is_third_party(host)
            && !NO_SERVICE.is_match(host)
            && !inventory.may_know_host(host)
            && !is_scanned_folder(index, host)
    });
    if hosts.is_empty() {
        return Vec::new();
    }
    let files = config.files().filter_map(|(name, path)| Some((name, read_text(path).ok()?)));
    let sources = index.project.sources.iter().filter(|source| source.module == module);
    let texts: Vec<_> =
        files.chain(sources.map(|source| (source.name.as_str(), source.text.clone()))).collect();
    let item = |host: &str| {
        let name = host.trim_matches(['{', '}']);
        let place =
            texts.iter().find_map(|(file, text)| Some((*file, line_at(text, text.find(name)?))));
        let (file, line) = place.or(texts.first().map(|(file, _)| (*file, 1))).unwrap_or_default();
        let way_out = if host.contains([':', '{']) {
            format!(
                "write aliases = [{host:?}] under its [services.NAME], or {}",
                super::exclusion(file)
            )
        } else {
            way_out_for_service(host, file)
        };
        let reason = format!(
            "{} forwards to `{host}`, which is no scanned service; scan its sources too, or {way_out}",
            gateway.name
        );
        let item = Unresolved::new(file, line, Slug::RouteToNowhere, reason);
        Unresolved { service: Some(host.to_owned()), ..item }
    };
    hosts.into_iter().map(item).collect()
}

/// Whether a host is named after a folder with an image of its own that is not Java's. That is a
/// front end, or a service that has an item already.
fn is_scanned_folder(index: &Index<'_>, host: &str) -> bool {
    let name = host.split([':', '.']).next().unwrap_or(host);
    index.project.other_files.iter().any(|file| {
        matches!(name_of(&file.path), "Dockerfile" | "package.json")
            && file.path.parent().is_some_and(|folder| name_of(folder).eq_ignore_ascii_case(name))
    })
}
