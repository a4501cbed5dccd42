//! Spring Cloud Gateway's routes in YAML and properties.

use model::{GatewayRoute, Rewrite};

use super::{super::settings::GATEWAY_KEYS, Draft};
use crate::jvm::build::{Config, Section};

/// The names of the arguments that matter, in the order of their short form.
const ARGUMENTS: [&str; 10] = [
    "patterns",
    "pattern",
    "methods",
    "method",
    "parts",
    "prefix",
    "template",
    "path",
    "regexp",
    "replacement",
];

pub(super) fn read(config: &Config) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for key in GATEWAY_KEYS {
        let defaults = definitions(config, &config.list_section(&format!("{key}.default-filters")));
        let locator = format!("{key}.discovery.locator");
        if config.is(&format!("{locator}.enabled"), "true") {
            drafts.push(discovery(config, &locator, &defaults));
        }
        let listed = config.list_section(&format!("{key}.routes")).children();
        let named = config.map_section(&format!("{key}.routes-map")).children();
        let sections = listed.iter().chain(&named).map(|(_, section)| section);
        let enabled = sections.filter(|section| {
            let flag = section.get("enabled").and_then(|raw| config.fill(raw).ok());
            !flag.is_some_and(|flag| flag.eq_ignore_ascii_case("false"))
        });
        drafts.extend(enabled.map(|section| route(config, section, &defaults)));
    }
    // A route of the user's own is tried before one that discovery made.
    drafts.sort_by_key(|draft| draft.route.is_discovery());
    drafts
}

/// A predicate or a filter: its name and its arguments.
type Definition = (String, Vec<String>);

fn route(config: &Config, section: &Section, defaults: &[Definition]) -> Draft {
    let value = |key| section.get(key).map(|raw| config.fill_or(raw, &|key| format!("{{{key}}}")));
    let order = value("order").and_then(|order| order.parse().ok()).unwrap_or(0);
    let mut draft = Draft { order, ..Draft::default() };
    draft.uri(&value("uri").unwrap_or_default());
    for (name, arguments) in definitions(config, &section.under("predicates")) {
        draft.predicate(&name, &arguments);
    }
    // Both lists are numbered from the start and then sorted together, so they take turns.
    let own = definitions(config, &section.under("filters"));
    let mut filters: Vec<_> = defaults.iter().enumerate().chain(own.iter().enumerate()).collect();
    filters.sort_by_key(|(position, _)| *position);
    for (_, (name, arguments)) in filters {
        draft.filter(name, arguments);
    }
    draft
}

fn discovery(config: &Config, key: &str, defaults: &[Definition]) -> Draft {
    let each = GatewayRoute::EACH_SERVICE;
    let mut draft = Draft::default();
    each.clone_into(&mut draft.route.host);
    draft.predicate("Path", &[format!("/{each}/**")]);
    // Its own predicates and filters are SpEL.
    let is_custom = |part| config.has_under(&format!("{key}.{part}"));
    draft.route.conditional = is_custom("predicates") || is_custom("include-expression");
    for (name, arguments) in defaults.iter().take(1) {
        draft.filter(name, arguments);
    }
    let strip =
        if is_custom("filters") { Rewrite::Unknown } else { Rewrite::Strip { segments: 1 } };
    draft.route.rewrites.push(strip);
    for (name, arguments) in defaults.iter().skip(1) {
        draft.filter(name, arguments);
    }
    draft
}

/// The items of a list, each `Name=a, b` or a `name` with `args`.
fn definitions(config: &Config, list: &Section) -> Vec<Definition> {
    // What looks like a placeholder and has no value is the name of a regex's group.
    let fill = |raw: &str| config.fill_or(raw, &|key| format!("${{{key}}}"));
    let split = |text: &str| text.split(',').map(|part| part.trim().to_owned()).collect::<Vec<_>>();
    let definition = |item: &Section| {
        if let Some(short) = item.get("").map(fill) {
            let (name, arguments) = short.split_once('=').unwrap_or((&short, ""));
            let arguments = split(arguments).into_iter().filter(|argument| !argument.is_empty());
            return Some((name.trim().to_owned(), arguments.collect()));
        }
        let mut arguments = item.under("args").children();
        arguments.sort_by_key(|(name, _)| ARGUMENTS.iter().position(|known| known == name));
        let values = arguments.iter().flat_map(|(name, values)| {
            let is_list = name.starts_with("pattern") || name.starts_with("method");
            values
                .values()
                .map(fill)
                .flat_map(move |value| if is_list { split(&value) } else { vec![value] })
        });
        Some((fill(item.get("name")?), values.collect()))
    };
    list.children().iter().filter_map(|(_, item)| definition(item)).collect()
}
