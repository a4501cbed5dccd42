//! A service's HTTP endpoints as an OpenAPI 3.0 document.

mod parameters;
mod path;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
};

use model::{Endpoint, Inventory, Method, Service};
use serde_json::{Map, Value, json};

use self::{parameters::Sources, path::Path};

/// What a mapping without a method is written as.
const USUAL_METHODS: [Method; 5] =
    [Method::Get, Method::Post, Method::Put, Method::Patch, Method::Delete];

pub(crate) fn write(
    inventory: &Inventory,
    service: &Service,
    out: &mut dyn Write,
) -> io::Result<()> {
    // OpenAPI takes templates that differ only in their variables for one path.
    let mut shapes = BTreeMap::<_, Vec<_>>::new();
    for endpoint in inventory.endpoints.iter().filter(|endpoint| endpoint.service == service.name) {
        let Some(route) = endpoint.address.http() else { continue };
        for path in Path::forms_of(&route.path) {
            shapes.entry(path.shape.clone()).or_default().push((endpoint, path));
        }
    }
    let (mut paths, mut ids) = (Map::new(), BTreeSet::new());
    for sources in shapes.values() {
        let shared = &sources[0].1;
        let mut item = Map::new();
        for method in USUAL_METHODS.into_iter().chain([
            Method::Head,
            Method::Options,
            Method::Trace,
            Method::Query,
        ]) {
            let serves = |(endpoint, _): &&(&Endpoint, Path)| {
                let own = endpoint.address.http().map(|route| route.method);
                own == Some(method) || own == Some(Method::Any) && USUAL_METHODS.contains(&method)
            };
            let serving: Vec<_> = sources.iter().filter(serves).cloned().collect();
            if !serving.is_empty() {
                // OpenAPI has `query` only from 3.2 on.
                let extension = if method == Method::Query { "x-" } else { "" };
                item.insert(
                    format!("{extension}{}", method.as_str().to_lowercase()),
                    operation(method, shared, &serving, &mut ids),
                );
            }
        }
        let ends_in_slash = sources.iter().all(|(endpoint, _)| {
            !endpoint.handlers.is_empty()
                && endpoint.handlers.iter().all(|handler| handler.trailing_slash)
        });
        paths.insert(
            format!("{}{}", shared.text, if ends_in_slash { "/" } else { "" }),
            item.into(),
        );
    }
    let document = json!({
        "openapi": "3.0.3",
        "info": { "title": service.name, "version": inventory.revision.as_deref().unwrap_or("0") },
        "servers": [{ "url": if service.base_path.is_empty() { "/" } else { &service.base_path } }],
        "paths": paths,
    });
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

fn operation(
    method: Method,
    path: &Path,
    sources: &Sources<'_>,
    ids: &mut BTreeSet<String>,
) -> Value {
    let handlers: Vec<_> = sources.iter().flat_map(|(endpoint, _)| &endpoint.handlers).collect();
    let mut operation =
        json!({ "responses": { "default": { "description": "Any other answer" } } });
    for status in
        handlers.iter().flat_map(|handler| &handler.statuses).filter(|s| (100..600).contains(*s))
    {
        operation["responses"][status.to_string()] = json!({ "description": "Declared" });
    }
    if let Some(name) = handlers.iter().map(|handler| &handler.method).find(|name| !name.is_empty())
    {
        let numbered = (2..=ids.len() + 2).map(|number| format!("{name}_{number}"));
        let id = [name.clone()].into_iter().chain(numbered).find(|id| ids.insert(id.clone()));
        operation["operationId"] = id.into();
    }
    let parameters =
        [parameters::in_path(path, sources), parameters::outside_path(&handlers)].concat();
    if !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
    if matches!(method, Method::Post | Method::Put | Method::Patch | Method::Delete)
        && let Some(body) = parameters::body(&handlers)
    {
        operation["requestBody"] = body;
    }
    if sources.iter().all(|(endpoint, _)| endpoint.labels.iter().any(|label| label == "deprecated"))
    {
        operation["deprecated"] = true.into();
    }
    let declared: Vec<_> =
        sources.iter().map(|(endpoint, _)| endpoint.address.to_string()).collect();
    if declared != [format!("{method} {}", path.text)] {
        operation["x-spancov-endpoints"] = declared.into();
    }
    operation
}
