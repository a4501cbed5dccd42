//! What a resource method takes from the request.

use model::{Parameter, ParameterLocation};

use crate::jvm::{
    index::{Declaration, Index},
    syntax::simple_name,
};

/// Annotations and types whose values the runtime supplies.
const INJECTED: [&str; 10] = [
    "Context",
    "Suspended",
    "BeanParam",
    "Auth",
    "UriInfo",
    "HttpHeaders",
    "SecurityContext",
    "RoutingContext",
    "HttpServerRequest",
    "HttpServerResponse",
];

pub(super) fn read(index: &Index<'_>, mapped: Declaration<'_>) -> Vec<Parameter> {
    let parameters = mapped.function.parameters.iter().flatten().filter_map(|parameter| {
        let names = || parameter.annotations.iter().map(|annotation| simple_name(&annotation.name));
        let actual = mapped.actual_type(&parameter.type_name);
        if names().chain([actual.name.name.as_str()]).any(|name| INJECTED.contains(&name)) {
            return None;
        }
        let source = parameter
            .annotations
            .iter()
            .find_map(|annotation| Some((annotation, location(&annotation.name)?)));
        let given = source.and_then(|(annotation, _)| {
            index.evaluate(mapped.owner, annotation.argument("value")?).ok()
        });
        let location = source.map_or(ParameterLocation::Body, |(_, location)| location);
        let own_type = index.resolve(actual.scope, &actual.name.name);
        Some(Parameter {
            name: given.unwrap_or_else(|| parameter.name.clone()),
            location,
            required: location == ParameterLocation::Path || names().any(|name| name == "NotNull"),
            values: own_type.map(|id| index.get(id).enum_constants.clone()).unwrap_or_default(),
            type_name: actual.name.text,
        })
    });
    parameters.collect()
}

fn location(annotation: &str) -> Option<ParameterLocation> {
    Some(match simple_name(annotation) {
        "PathParam" | "RestPath" => ParameterLocation::Path,
        "QueryParam" | "RestQuery" => ParameterLocation::Query,
        "HeaderParam" | "RestHeader" => ParameterLocation::Header,
        "FormParam" | "RestForm" => ParameterLocation::Body,
        "CookieParam" | "RestCookie" | "MatrixParam" | "RestMatrix" => ParameterLocation::Other,
        _ => return None,
    })
}
