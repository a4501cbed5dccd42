//! Gives the operations of documents to services.

use std::collections::{BTreeMap, BTreeSet};

use model::{Bias, Endpoint, Inventory, Routing, Service, Slug, Unresolved, Warning};

use super::{
    Operation, Spec,
    align::{Known, Placing},
    generator, owners,
    references::as_url,
};

const SETTLED_BY_ACTUATOR: [Slug; 5] = [
    Slug::MissingSupertype,
    Slug::NotAController,
    Slug::UnresolvedConstant,
    Slug::UnresolvedExpression,
    Slug::UnresolvedPlaceholder,
];

/// Adds documents to what the sources declare. An endpoint that both have stays the sources'.
pub fn combine(mut inventory: Inventory, specs: Vec<Spec>) -> Inventory {
    let (others, mut specs): (Vec<_>, Vec<_>) =
        specs.into_iter().partition(|spec| spec.is_other_kind);
    // Actuator's paths are the application's own, so other documents are laid over them.
    specs.sort_by_key(|spec| !spec.is_live);
    let mut documented = BTreeMap::<String, Vec<Spec>>::new();
    for mut spec in specs {
        let name = spec.service.take().unwrap_or_else(|| guess_name(&spec, &mut inventory));
        if spec.is_live {
            drop_gaps_that_sources_fill(&mut spec, &name, &inventory);
        }
        inventory.notices.append(&mut spec.notices);
        inventory.unresolved.append(&mut spec.unresolved);
        if spec.operations.is_empty() {
            inventory.warnings.push(declares_nothing(&spec));
        }
        if let Some(service) =
            inventory.services.iter().find(|service| service.name == name).cloned()
        {
            extend(&service, &spec, &mut inventory);
        } else if spec.is_live {
            found(&name, &[spec], &mut inventory);
        } else {
            documented.entry(name).or_default().push(spec);
        }
    }
    for (name, specs) in documented {
        found(&name, &specs, &mut inventory);
    }
    add_other_kinds(others, &mut inventory);
    Inventory::join([inventory])
}

fn add_other_kinds(specs: Vec<Spec>, inventory: &mut Inventory) {
    let mut specs = owners::join_schemas(specs);
    // A glob of `.proto` files also matches those that hold only messages.
    if specs.iter().all(|spec| spec.endpoints.is_empty()) {
        inventory.warnings.extend(specs.iter().map(declares_nothing));
    }
    inventory.unresolved.extend(specs.iter_mut().flat_map(|spec| spec.unresolved.drain(..)));
    specs.retain(|spec| !spec.endpoints.is_empty());
    let parts: Vec<_> =
        specs.into_iter().flat_map(|spec| owners::split_by_interface(spec, inventory)).collect();
    if parts.is_empty() {
        return;
    }
    let mut known = owners::Owners::of(inventory);
    for spec in parts {
        let name = spec.service.clone().unwrap_or_else(|| {
            let own = own_name(&spec);
            let name = owners::known_owner(&spec, &own, inventory, &known).unwrap_or(own);
            inventory.notices.push(name_assumed(&spec, &name));
            name
        });
        known.add(&name, &spec, inventory);
    }
    inventory.warnings.retain(|warning| warning.code != Slug::NoEndpoints);
}

fn declares_nothing(spec: &Spec) -> Warning {
    let message = format!("{} declares no endpoint", spec.source);
    let help = "check that it is the service's whole document";
    Warning::new(Slug::EmptyApiDocument, message, help).with_bias(Bias::High)
}

fn name_assumed(spec: &Spec, name: &str) -> Warning {
    Warning::new(
        Slug::ServiceNameAssumed,
        format!("{} is taken to describe the service `{name}`", spec.source),
        format!("to name another, give --inventory SERVICE={}", spec.source),
    )
}

/// Actuator hides the paths of repositories and of some functional routes, which sources show.
fn drop_gaps_that_sources_fill(spec: &mut Spec, service: &str, inventory: &Inventory) {
    let own = inventory.endpoints.iter().filter(|endpoint| endpoint.service == service);
    let filled: BTreeSet<_> = own
        .flat_map(|endpoint| match endpoint.routing {
            Routing::DataRest { .. } => &[Slug::GenericMapping][..],
            Routing::Functional { .. } => &[Slug::UnresolvedRoute, Slug::NestedRoutes],
            _ => &[],
        })
        .copied()
        .collect();
    spec.unresolved.retain(|gap| !filled.iter().any(|slug| gap.code == *slug));
    spec.notices.retain(|notice| !filled.iter().any(|slug| notice.code == *slug));
}

/// A known service of the document's name, or with most of its endpoints, or with some and
/// unresolved mappings; else a new one.
fn guess_name(spec: &Spec, inventory: &mut Inventory) -> String {
    let own = own_name(spec);
    let named = inventory.services.iter().find(|service| service.name.eq_ignore_ascii_case(&own));
    if let Some(service) = named {
        return service.name.clone();
    }
    let mut fitting = inventory.services.iter().filter(|service| {
        let known = Known::new(&service.name, &service.base_path, &inventory.endpoints);
        let matches = known.best_placing(&spec.operations).1;
        let has_gaps =
            || inventory.unresolved.iter().any(|gap| gap.may_hide_http() && gap.lies_in(service));
        matches >= 2 && (matches * 2 > spec.operations.len() || has_gaps())
            || !spec.is_live && inventory.unresolved.iter().any(|gap| fills(spec, service, gap))
    });
    let name = match (fitting.next(), fitting.next()) {
        (Some(only), None) => only.name.clone(),
        _ => own,
    };
    inventory.notices.push(name_assumed(spec, &name));
    name
}

/// From its title, else its host, else its file or folder.
fn own_name(spec: &Spec) -> String {
    const GENERIC: [&str; 13] = [
        "asyncapi",
        "schema",
        "graphql",
        "introspection",
        "openapi",
        "swagger",
        "api",
        "api-docs",
        "mappings",
        "openapi-definition",
        "api-documentation",
        "fastapi",
        "",
    ];
    let slug = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
    };
    let host = as_url(&spec.source)
        .and_then(|url| Some(url.authority().to_owned()).filter(|_| url.has_host()));
    let files = spec.source.rsplit(['/', '\\']).map(|part| part.split('.').next().unwrap_or(part));
    let names = spec.title.as_deref().into_iter().chain(host.as_deref()).chain(files);
    names.map(slug).find(|name| !GENERIC.contains(&name.as_str())).unwrap_or_else(|| "api".into())
}

/// Adds a service that only documents describe. Its base path is what all of theirs share.
fn found(name: &str, specs: &[Spec], inventory: &mut Inventory) {
    let operations = || specs.iter().flat_map(|spec| &spec.operations);
    let mut base = operations().next().map_or("", |first| first.base.as_str());
    while !operations()
        .all(|operation| format!("{}/", operation.base).starts_with(&format!("{base}/")))
    {
        base = base.rsplit_once('/').map_or("", |(above, _)| above);
    }
    inventory.services.push(Service { base_path: base.to_owned(), ..Service::named(name) });
    for operation in operations() {
        let path =
            format!("{}{}", &operation.base[base.len()..], operation.endpoint.address.path());
        add(name, operation, &path, inventory);
    }
}

fn extend(service: &Service, spec: &Spec, inventory: &mut Inventory) {
    let known = Known::new(&service.name, &service.base_path, &inventory.endpoints);
    let placing = if spec.is_live {
        Placing::Under(String::new())
    } else {
        known.best_placing(&spec.operations).0
    };
    let had_endpoints = inventory.endpoints.iter().any(|own| own.service == service.name);
    let gaps = inventory.unresolved.len();
    inventory.unresolved.retain(|gap| !fills(spec, service, gap));
    if gaps > inventory.unresolved.len() {
        inventory.warnings.retain(|warning| warning.code != Slug::NoEndpoints);
    }
    let mut added = 0;
    for operation in &spec.operations {
        if let Some(position) = known.twin(operation, &placing) {
            enrich(&mut inventory.endpoints[position], &operation.endpoint);
        } else {
            add(&service.name, operation, &known.path(operation, &placing), inventory);
            added += 1;
        }
    }
    if added > 0 && had_endpoints && gaps == inventory.unresolved.len() {
        let (name, total) = (&service.name, spec.operations.len());
        let finding = Warning::new(
            Slug::EndpointsOnlyInDocument,
            format!("{}: {added} of {total} endpoints are new to `{name}`, and count", spec.source),
            "if the service lacks them, the document is out of date or is another service's",
        );
        if added == total {
            inventory.warnings.push(finding.with_bias(Bias::Either));
        } else {
            inventory.notices.push(finding);
        }
    }
}

/// Whether the document declares what a service's sources left open. Actuator lists all annotated
/// mappings; another document is trusted only for the interfaces that are generated from it.
fn fills(spec: &Spec, service: &Service, gap: &Unresolved) -> bool {
    let mut supertypes = gap.reason.split('`').skip(1).step_by(2);
    let is_generated =
        |name| spec.operations.iter().any(|operation| generator::may_hold(name, operation));
    gap.lies_in(service)
        && if spec.is_live {
            let is_spring = gap.code == Slug::UnsupportedRoutes
                && matches!(gap.file.rsplit('.').next(), Some("groovy" | "scala"));
            is_spring || SETTLED_BY_ACTUATOR.iter().any(|slug| gap.code == *slug)
        } else {
            gap.code == Slug::MissingSupertype && supertypes.all(is_generated)
        }
}

fn add(service: &str, operation: &Operation, path: &str, inventory: &mut Inventory) {
    let own = &operation.endpoint;
    match model::Address::parse(own.address.method(), path) {
        Ok(address) => {
            inventory.endpoints.push(Endpoint { service: service.into(), address, ..own.clone() });
        }
        Err(error) => {
            let (file, line) = (own.file.clone().unwrap_or_default(), own.line.unwrap_or_default());
            inventory.unresolved.push(Unresolved::new(
                file,
                line,
                Slug::InvalidPath,
                error.to_string(),
            ));
        }
    }
}

/// Keeps what only the document says of a known endpoint.
fn enrich(known: &mut Endpoint, documented: &Endpoint) {
    known.labels.extend(documented.labels.iter().cloned());
    known.labels.sort();
    known.labels.dedup();
    let statuses = documented.handlers.iter().flat_map(|handler| &handler.statuses);
    for handler in &mut known.handlers {
        handler.redirects |= documented.handlers.iter().any(|handler| handler.redirects);
        handler.statuses.extend(statuses.clone());
        handler.statuses.sort_unstable();
        handler.statuses.dedup();
    }
}
