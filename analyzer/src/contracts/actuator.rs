//! The answer of `/actuator/mappings`, from Spring Boot 2 on.

use model::{Endpoint, Handler, Method, PathTemplate, Slug, Unresolved, Warning};

use super::{Fault, Operation, Spec, base_path, references::as_url};
use crate::nodes::Node;

/// The packages of controllers that no application has written.
const FRAMEWORKS: [&str; 8] = [
    "org.springframework.boot.",
    "org.springframework.cloud.",
    "org.springframework.graphql.",
    "org.springframework.security.",
    "org.springframework.web.",
    "org.springdoc.",
    "springfox.",
    "com.github.xiaoymin.",
];
const DATA_REST: &str = "org.springframework.data.rest.";

pub(super) fn read(spec: &mut Spec, root: &Node, location: &str) -> Result<(), Fault> {
    let contexts = root.entries_of("contexts");
    if contexts.iter().all(|(_, context)| context.get("mappings").is_none()) {
        return Err(Fault::NoMappings);
    }
    spec.is_live = true;
    // Only the URL shows the context path.
    let url_base = as_url(location)
        .and_then(|url| Some(base_path(url.path().strip_suffix("/actuator/mappings")?)));
    for (id, context) in contexts {
        let Some(mappings) = context.get("mappings") else { continue };
        let before = spec.operations.len();
        for (name, list) in mappings
            .entries_of("dispatcherServlets")
            .iter()
            .chain(mappings.entries_of("dispatcherHandlers"))
        {
            let base = url_base.clone().unwrap_or_else(|| servlet_path(mappings, name));
            for mapping in list.items() {
                add(spec, mapping, &base);
            }
        }
        // Spring Cloud numbers the application's context.
        let name = id.split(':').next().unwrap_or(id).trim_end_matches("-1");
        if spec.operations.len() > before && name != "application" {
            spec.title = Some(name.to_owned());
        }
    }
    if spec.operations.iter().any(|operation| operation.is_partial) {
        spec.notices.push(Warning::new(
            Slug::NestedRoutes,
            format!("{}: Actuator shows a nested functional route without its prefix", spec.source),
            "if the service nests routes, give its sources too",
        ));
    }
    Ok(())
}

fn servlet_path(mappings: &Node, name: &str) -> String {
    let mut servlets = mappings.items_of("servlets").iter();
    let servlet = servlets.find(|servlet| servlet.text_of("name") == Some(name));
    let pattern = servlet.and_then(|servlet| servlet.items_of("mappings").first()?.text());
    base_path(pattern.and_then(|pattern| pattern.strip_suffix("/*")).unwrap_or_default())
}

fn add(spec: &mut Spec, mapping: &Node, base: &str) {
    let Some(details) = mapping.get("details") else { return };
    let code = ["handlerMethod", "handlerFunction"].iter().filter_map(|key| details.get(key));
    let Some((code, class)) = { code }.find_map(|code| Some((code, code.text_of("className")?)))
    else {
        return;
    };
    let (file, line) = (spec.source.clone(), mapping.line);
    let mut lose = |code: Slug, reason: String| {
        if !spec.unresolved.iter().any(|known| known.reason == reason) {
            spec.unresolved.push(Unresolved::new(&file, line, code, reason));
        }
    };
    if class.starts_with(DATA_REST) {
        return lose(Slug::GenericMapping, "Spring Data REST shows no repository's paths".into());
    }
    let conditions = details
        .get("requestMappingConditions")
        .filter(|conditions| !conditions.entries().is_empty());
    // A function of the framework's may wrap the application's own, as a filter does.
    let is_wrapper =
        conditions.is_none() && class.contains(".function.") && !class.contains("Resource");
    if FRAMEWORKS.iter().any(|package| class.starts_with(package)) && !is_wrapper {
        return;
    }
    let predicate = mapping.text_of("predicate").unwrap_or_default();
    let signature = match conditions {
        Some(conditions) => {
            let methods = conditions.texts_of("methods");
            if let Some(name) = methods.iter().find(|name| Method::parse(name).is_none()) {
                lose(Slug::UnknownMethod, format!("`{predicate}`: `{name}` cannot be measured"));
                if methods.iter().all(|name| Method::parse(name).is_none()) {
                    return;
                }
            }
            let patterns = conditions.items_of("patterns").iter();
            Some((
                methods.iter().filter_map(|name| Method::parse(name)).collect(),
                patterns.map(|pattern| pattern.text().unwrap_or("/")).collect(),
            ))
        }
        None => route(predicate),
    };
    let Some((mut methods, patterns)) = signature else {
        return lose(Slug::UnresolvedRoute, format!("`{predicate}` does not give one path"));
    };
    if methods.is_empty() {
        methods.push(Method::Any);
    }
    let (name, version) = (code.text_of("name"), version(predicate));
    for pattern in patterns {
        let template = match PathTemplate::parse(pattern) {
            Ok(template) => template,
            Err(error) => return lose(Slug::InvalidPath, error.to_string()),
        };
        // A function has no name, and is a handler only so that its version is known.
        let handler = (name.is_some() || version.is_some()).then(|| Handler {
            class: class.split("$$").next().unwrap_or(class).replace('$', "."),
            method: name.unwrap_or("lambda").to_owned(),
            conditions: version.iter().cloned().collect(),
            trailing_slash: pattern.len() > 1 && pattern.ends_with('/'),
            ..Handler::default()
        });
        for &method in &methods {
            let endpoint = Endpoint {
                file: Some(file.clone()),
                line: Some(line),
                handler: handler.as_ref().map(|h| {
                    format!("{}.{}", h.class.rsplit('.').next().unwrap_or_default(), h.method)
                }),
                handlers: handler.iter().cloned().collect(),
                ..Endpoint::new("", method, template.clone())
            };
            let is_partial = conditions.is_none();
            spec.operations.push(Operation {
                base: base.into(),
                endpoint,
                tags: vec![],
                is_partial,
            });
        }
    }
}

/// The API version in a predicate, as a condition. That of an annotated mapping reads
/// `{GET [/a], version [2]}`, and that of a functional route `((GET && /a) && 2)`.
fn version(predicate: &str) -> Option<String> {
    let annotated =
        predicate.split_once(", version [").and_then(|(_, rest)| rest.split(']').next());
    let mut terms = predicate.split(" && ").map(|term| term.trim_matches(['(', ')']));
    let is_version = |term: &&str| {
        let number = term.trim_start_matches('v').trim_end_matches('+');
        !number.is_empty() && number.chars().all(|letter| letter.is_ascii_digit() || letter == '.')
    };
    Some(format!("version={}", annotated.or_else(|| terms.find(is_version))?))
}

/// The methods and the path of a predicate such as `((GET && /a/{id}) && Accept: text/csv)`.
fn route(predicate: &str) -> Option<(Vec<Method>, Vec<&str>)> {
    let (mut methods, mut paths) = (Vec::new(), Vec::new());
    for term in predicate.split(" && ") {
        let term = term.trim_start_matches('(').trim_end_matches(')');
        let names = term.trim_matches(['[', ']']).split(", ");
        let alternatives =
            term.split(" || ").map(|alternative| alternative.trim_matches(['(', ')']));
        if alternatives.clone().all(|alternative| alternative.starts_with('/')) && paths.is_empty()
        {
            paths.extend(alternatives);
        } else if let Some(named) = names.map(Method::parse).collect::<Option<Vec<_>>>() {
            methods.extend(named);
        } else if term.starts_with(['!', '/']) || term.contains(" || ") && !term.contains(": ") {
            return None;
        }
    }
    (!paths.is_empty()).then_some((methods, paths))
}
