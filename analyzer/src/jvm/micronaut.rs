//! The controllers of Micronaut.

mod templates;

use model::{Handler, Method, Parameter, ParameterLocation, Slug};
use rayon::prelude::*;

use super::{
    Place,
    build::{Module, ModuleId},
    index::{ConstantError, Declaration, Hierarchy, Index, TypeId},
    marks::{Marks, with_metas},
    provider::{self, Kind, Provider, Route},
    replies::{self, Conventions},
    syntax::{Annotation, Expression, TypeKind, simple_name},
};

const PACKAGE: &str = "io.micronaut.http.annotation";
const MAPPINGS: [&str; 9] =
    ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Trace", "CustomHttpMethod"];
/// The types of the parameters that the framework supplies.
const INJECTED: [&str; 7] =
    ["HttpRequest", "HttpHeaders", "Authentication", "Principal", "Session", "Locale", "Pageable"];

/// The modules that start a Micronaut application.
pub(super) fn applications(index: &Index<'_>) -> Vec<ModuleId> {
    let files = index.files_mentioning(&["io.micronaut.runtime"]).into_iter();
    let sources = files.map(|file| index.source(file));
    let starts = ["Micronaut.run", "Micronaut.build", "Micronaut\n", "Micronaut.*"];
    let mains = sources.filter(|source| starts.iter().any(|start| source.text.contains(start)));
    mains.map(|source| source.module).collect()
}

/// Whether a module's build asks for Micronaut's HTTP server or its routes.
pub(super) fn is_used_by(module: &Module) -> bool {
    let parts = ["micronaut-http-server", "micronaut-http-validation", "micronaut-runtime"];
    module.artifacts().any(|name| parts.iter().any(|part| name.starts_with(part)))
}

pub(super) fn controllers(index: &Index<'_>) -> Vec<Provider> {
    let passes_on = |id| {
        index.get(id).kind == TypeKind::Annotation
            && find(index, id, &index.get(id).annotations, &["Controller"]).is_some()
    };
    let types = index.types_in_rounds(vec![PACKAGE], passes_on);
    types.par_iter().filter_map(|id| controller(index, *id)).collect()
}

fn controller(index: &Index<'_>, id: TypeId) -> Option<Provider> {
    let declared = index.get(id);
    let (scope, annotation) = find(index, id, &declared.annotations, &["Controller"])
        .filter(|_| declared.kind == TypeKind::Class)?;
    let mut provider = Provider::new(id, Kind::Micronaut);
    let prefixes = match paths(index, scope, annotation) {
        Ok(prefixes) => prefixes,
        Err(error) => {
            let reason = format!("{}: {error}", declared.name);
            let place = provider.place(index);
            provider.unresolved.push(place.unresolved(index, Slug::UnresolvedConstant, reason));
            return Some(provider);
        }
    };
    let mut marks = Marks::of_class(index, id);
    marks.is_conditional |= marks.has("Requires");
    let hierarchy = Hierarchy::of(index, id);
    for method in hierarchy.methods() {
        for verb in MAPPINGS {
            // The nearest declaration with this annotation counts, be it an interface's.
            let mapped = method.iter().find_map(|declaration| {
                let found =
                    find(index, declaration.owner, &declaration.function.annotations, &[verb]);
                Some((*declaration, found?))
            });
            let Some((mapped, (scope, mapping))) = mapped else { continue };
            let place = Place { file: scope.file, line: mapping.line };
            let name = format!("{}.{}", declared.name, mapped.function.name);
            let (code, cause) =
                match (Method::parse(&verb.to_uppercase()), paths(index, scope, mapping)) {
                    (Some(verb), Ok(paths)) => {
                        let implementation = hierarchy.implementation(&method);
                        let handler = Handler {
                            parameters: parameters(
                                index,
                                mapped,
                                &[prefixes.concat(), paths.concat()].concat(),
                            ),
                            ..provider::handler(index, id, implementation)
                        };
                        let conventions = Conventions::answering(200);
                        let handler = replies::of_method(
                            index,
                            id,
                            implementation,
                            &method,
                            conventions,
                            handler,
                        );
                        let route = Route::new(
                            place,
                            verb,
                            String::new(),
                            handler,
                            marks.with_method(index, &method),
                        );
                        provider.routes.push(Route { prefixes: prefixes.clone(), paths, ..route });
                        continue;
                    }
                    (None, _) => {
                        (Slug::UnsupportedRoutes, "a custom HTTP method is not measured".to_owned())
                    }
                    (_, Err(error)) => (Slug::UnresolvedConstant, error.to_string()),
                };
            provider.unresolved.push(place.unresolved(index, code, format!("{name}: {cause}")));
        }
    }
    Some(provider)
}

/// The paths of a mapping, in spancov's syntax.
fn paths(
    index: &Index<'_>,
    scope: TypeId,
    mapping: &Annotation,
) -> Result<Vec<String>, ConstantError> {
    let given = ["uris", "uri", "value"].iter().find_map(|name| mapping.argument(name));
    let Some(items) = given.map(Expression::items) else { return Ok(vec![String::new()]) };
    items.iter().map(|item| Ok(templates::convert(&index.evaluate(scope, item)?))).collect()
}

/// A parameter without an annotation is the path's variable of that name, or else a query value.
fn parameters(index: &Index<'_>, mapped: Declaration<'_>, path: &str) -> Vec<Parameter> {
    let parameters = mapped.function.parameters.iter().flatten().filter_map(|parameter| {
        let actual = mapped.actual_type(&parameter.type_name);
        let mut annotations = parameter.annotations.iter();
        let source =
            annotations.find_map(|annotation| Some((annotation, location(&annotation.name)?)));
        let given = source.and_then(|(annotation, _)| {
            index.evaluate(mapped.owner, annotation.argument("value")?).ok()
        });
        let name = given.unwrap_or_else(|| parameter.name.clone());
        let is_in_path = ['}', ':', '?'].iter().any(|end| path.contains(&format!("{{{name}{end}")));
        let implied = if is_in_path { ParameterLocation::Path } else { ParameterLocation::Query };
        let location = source.map_or(implied, |(_, location)| location);
        let own_type = index.resolve(actual.scope, &actual.name.name);
        (!INJECTED.contains(&actual.name.name.as_str())).then(|| Parameter {
            name,
            location,
            required: location == ParameterLocation::Path,
            values: own_type.map(|id| index.get(id).enum_constants.clone()).unwrap_or_default(),
            type_name: actual.name.text,
        })
    });
    parameters.collect()
}

fn location(annotation: &str) -> Option<ParameterLocation> {
    Some(match simple_name(annotation) {
        "PathVariable" => ParameterLocation::Path,
        "QueryValue" => ParameterLocation::Query,
        "Header" => ParameterLocation::Header,
        "Body" | "Part" => ParameterLocation::Body,
        "CookieValue" | "RequestAttribute" | "RequestBean" => ParameterLocation::Other,
        _ => return None,
    })
}

/// Micronaut's annotation of one of `names`, also where it is on one of the project's own.
fn find<'i>(
    index: &'i Index<'_>,
    scope: TypeId,
    annotations: &'i [Annotation],
    names: &[&str],
) -> Option<(TypeId, &'i Annotation)> {
    with_metas(index, scope, annotations).into_iter().find(|(scope, annotation)| {
        let name = simple_name(&annotation.name);
        names.contains(&name)
            && index.source(scope.file).text.contains(PACKAGE)
            && index.means(*scope, &annotation.name, &format!("{PACKAGE}.{name}"))
    })
}
