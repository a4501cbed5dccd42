//! OpenAPI 2 and 3.

mod parameters;

use model::{Endpoint, Handler, Method, PathTemplate, Slug, Unresolved, Warning};

use super::{
    Fault, Operation, Spec, SpecError, base_path,
    references::{Documents, Located, as_url, shown},
};
use crate::nodes::Node;

/// Where `scan -o openapi` keeps the endpoints that OpenAPI cannot express.
const OWN_ENDPOINTS: &str = "x-spancov-endpoints";
/// Variables that hold each other can double a URL at every step.
const LONGEST_SERVER: usize = 16 << 10;

pub(super) fn read(spec: &mut Spec, documents: &Documents<'_>) -> Result<(), SpecError> {
    let root = &documents.root;
    spec.title = root.node.get("info").and_then(|info| info.text_of("title")).map(str::to_owned);
    let base = server_base(spec, root)?;
    let base = base.unwrap_or_else(|| base_path(root.node.text_of("basePath").unwrap_or_default()));
    // Azure's documents keep the paths that differ only in their query under a key of their own.
    for paths in ["paths", "x-ms-paths"].iter().filter_map(|key| root.node.get(key)) {
        if let Some(paths) = resolve(spec, documents, &root.with(paths))? {
            add_paths(spec, documents, &paths, &base)?;
        }
    }
    spec.notices.extend(documents.passed_over.take().into_iter().map(|cause| {
        let message = format!("{}: {cause}, so a parameter's type is unknown", spec.source);
        Warning::new(Slug::UnresolvedReference, message, "no endpoint is lost; fix the `$ref`")
    }));
    Ok(())
}

fn add_paths(
    spec: &mut Spec,
    documents: &Documents<'_>,
    paths: &Located,
    base: &str,
) -> Result<(), SpecError> {
    for (path, item) in paths.node.entries().iter().filter(|(key, _)| !key.starts_with("x-")) {
        let mut items = vec![paths.with(item)];
        // A path item may have operations beside its reference.
        if item.get("$ref").is_some() {
            items.extend(resolve(spec, documents, &items[0])?);
        }
        for item in &items {
            let base = server_base(spec, item)?.unwrap_or_else(|| base.to_owned());
            for (key, operation) in item.node.entries() {
                let operation = item.with(operation);
                let method = match key.as_str() {
                    "query" | "x-query" => Some(Method::Query),
                    "x-amazon-apigateway-any-method" => Some(Method::Any),
                    name => Method::parse(name),
                };
                if key == "additionalOperations" {
                    let reason = format!("{path}: the methods under `{key}` cannot be measured");
                    spec.unresolved.push(unresolved(&operation, Slug::UnknownMethod, reason));
                } else if key.starts_with('/') {
                    let reason = format!("`{key}` is indented as if it were a method of {path}");
                    spec.unresolved.push(unresolved(&operation, Slug::InvalidPath, reason));
                } else if let Some(method) = method
                    && let Some(operation) = resolve(spec, documents, &operation)?
                {
                    let base = server_base(spec, &operation)?.unwrap_or_else(|| base.clone());
                    let handler = handler(documents, &items, &operation)?;
                    add(spec, (method, path), &base, &operation, &handler);
                }
            }
        }
    }
    Ok(())
}

/// Resolves something that holds endpoints.
fn resolve(
    spec: &mut Spec,
    documents: &Documents<'_>,
    start: &Located,
) -> Result<Option<Located>, SpecError> {
    let lost = |cause| spec.unresolved.push(unresolved(start, Slug::UnresolvedReference, cause));
    Ok(documents.resolve(start)?.map_err(lost).ok())
}

fn unresolved(place: &Located, code: Slug, reason: String) -> Unresolved {
    Unresolved::new(shown(&place.location), place.node.line, code, reason)
}

fn handler(
    documents: &Documents<'_>,
    items: &[Located],
    operation: &Located,
) -> Result<Handler, SpecError> {
    let responses = operation.node.entries_of("responses");
    let statuses = responses.iter().filter_map(|(code, _)| code.parse().ok());
    let handler = Handler {
        method: operation.node.text_of("operationId").unwrap_or_default().to_owned(),
        file: shown(&operation.location),
        line: operation.node.line,
        end_line: operation.node.line,
        parameters: parameters::read(documents, items, operation)?,
        ..Handler::default()
    };
    let mut handler = super::statuses::with_statuses(statuses.collect(), handler);
    handler.redirects |= responses.iter().any(|(code, _)| code.eq_ignore_ascii_case("3XX"));
    Ok(handler)
}

fn add(spec: &mut Spec, key: (Method, &str), base: &str, operation: &Located, handler: &Handler) {
    // Authors add a query or a fragment to declare a path twice. `{proxy+}` is AWS's catch-all.
    let path = key.1.split(['?', '#']).next().unwrap_or_default();
    let path = match path.strip_suffix("+}").and_then(|path| path.rsplit_once('{')) {
        Some((before, name)) => format!("{before}{{*{name}}}"),
        None => path.to_owned(),
    };
    let own = operation.node.texts_of(OWN_ENDPOINTS);
    let own = own.iter().filter_map(|text| text.split_once(' '));
    let mut signatures: Vec<_> =
        own.filter_map(|(method, path)| Some((Method::parse(method)?, path))).collect();
    if signatures.is_empty() {
        signatures.push((key.0, &path));
    }
    for (method, path) in signatures {
        let template = match PathTemplate::parse(path) {
            Ok(template) => template,
            Err(error) => {
                spec.unresolved.push(unresolved(operation, Slug::InvalidPath, error.to_string()));
                continue;
            }
        };
        let trailing_slash = path.ends_with('/') && template.as_str() != "/";
        let is_deprecated = operation.node.is_true("deprecated");
        let endpoint = Endpoint {
            file: Some(handler.file.clone()),
            line: Some(handler.line),
            handlers: vec![Handler { trailing_slash, ..handler.clone() }],
            labels: is_deprecated.then(|| "deprecated".to_owned()).into_iter().collect(),
            ..Endpoint::new("", method, template)
        };
        let tags = operation.node.texts_of("tags");
        spec.operations.push(Operation { base: base.into(), endpoint, tags, is_partial: false });
    }
}

/// The path of the first of the `servers` that `owner` has.
fn server_base(spec: &mut Spec, owner: &Located) -> Result<Option<String>, SpecError> {
    let mut bases =
        owner.node.items_of("servers").iter().map(|server| path_of(server, &owner.location));
    let first = bases.next().transpose();
    let first = first.map_err(|fault| SpecError { file: shown(&owner.location), fault })?;
    if let Some(first) = &first
        && let Some(other) = bases.flatten().find(|other| other != first)
    {
        let message = format!(
            "{}: the servers have different paths; `{first}/` is used, and not `{other}/`",
            spec.source
        );
        let help = "if requests have another, set the service's `base_path` in spancov.toml";
        spec.notices.push(Warning::new(Slug::SeveralBasePaths, message, help));
    }
    Ok(first)
}

fn path_of(server: &Node, location: &str) -> Result<String, Fault> {
    let mut url = server.text_of("url").unwrap_or_default().to_owned();
    for (name, variable) in server.entries_of("variables") {
        if let Some(default) = variable.get("default") {
            let (name, value) = (format!("{{{name}}}"), default.text().unwrap_or_default());
            if url.len() + url.matches(&name).count() * value.len() > LONGEST_SERVER {
                return Err(Fault::LongServer(server.line));
            }
            url = url.replace(&name, value);
        }
    }
    let after_host = |rest: &str| rest.split_once('/').map_or("", |(_, path)| path).to_owned();
    let first = url.split('/').next().unwrap_or_default();
    // People leave out the scheme, or put a placeholder for all that precedes the path.
    let is_host = first == "localhost"
        || first.contains([':', '{'])
        || first.contains('.') && first.ends_with(char::is_alphabetic);
    let path = match (url.split_once("//"), as_url(location)) {
        (Some((_, rest)), _) => after_host(rest),
        (None, _) if is_host => after_host(&url),
        (None, Some(own)) if !url.contains('{') && !url.is_empty() => {
            own.join(&url).map_or(url, |joined| joined.path().to_owned())
        }
        (None, _) => url,
    };
    match path.split(['{', '}']).nth(1) {
        Some(name) => Err(Fault::Variable(server.line, name.to_owned())),
        None => Ok(base_path(path.split(['?', '#']).next().unwrap_or_default())),
    }
}
