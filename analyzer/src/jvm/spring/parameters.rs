//! What a handler takes from the request.

use model::{Parameter, ParameterLocation};

use super::annotations::{self, Family};
use crate::jvm::{
    index::{Declaration, Index},
    syntax::{self, simple_name},
};

const SOURCES: Family = &[
    "org.springframework.web.bind.annotation.PathVariable",
    "org.springframework.web.bind.annotation.RequestParam",
    "org.springframework.web.bind.annotation.ModelAttribute",
    "org.springframework.web.bind.annotation.RequestHeader",
    "org.springframework.web.bind.annotation.RequestBody",
    "org.springframework.web.bind.annotation.RequestPart",
    "org.springframework.web.bind.annotation.CookieValue",
    "org.springframework.web.bind.annotation.MatrixVariable",
];
/// The types that Spring reads from the query when a parameter has no annotation.
const SIMPLE: [&str; 16] = [
    "Int",
    "String",
    "Boolean",
    "Byte",
    "Short",
    "Integer",
    "Long",
    "Float",
    "Double",
    "BigDecimal",
    "BigInteger",
    "UUID",
    "Date",
    "Instant",
    "LocalDate",
    "LocalDateTime",
];
const BODIES: [&str; 3] = ["HttpEntity", "RequestEntity", "MultipartFile"];
/// Annotations that give a parameter a value from somewhere other than the request.
const INJECTED: [&str; 5] = [
    "RequestAttribute",
    "SessionAttribute",
    "Value",
    "AuthenticationPrincipal",
    "CurrentSecurityContext",
];

/// The parameters of `implementation`. Their annotations may be on any declaration of the method.
pub(super) fn read(
    index: &Index<'_>,
    implementation: Declaration<'_>,
    method: &[Declaration<'_>],
) -> Vec<Parameter> {
    let declared = implementation.function.parameters.iter().flatten().enumerate();
    let parameters = declared.filter_map(|(position, parameter)| {
        let merged = method.iter().find_map(|declaration| {
            let twin = declaration.function.parameters.as_ref()?.get(position)?;
            annotations::find(index, declaration.owner, &twin.annotations, SOURCES)
        });
        let actual = implementation.actual_type(&parameter.type_name);
        let is_optional = simple_name(&actual.name.name) == "Optional";
        let inner = actual.name.arguments.first().filter(|_| is_optional).unwrap_or(&actual.name);
        let own_type = index.resolve(actual.scope, &inner.name).filter(|_| inner.dimensions == 0);
        let values = own_type.map(|id| index.get(id).enum_constants.clone()).unwrap_or_default();

        let (name, location, required) = if let Some(merged) = merged {
            let first =
                |names| merged.descriptions(index, names).into_iter().find(|text| !text.is_empty());
            let name = first(&["name"]).or_else(|| first(&["value"]));
            // An unnamed map takes whatever values there are.
            let takes_all = name.is_none()
                && merged.name != "RequestBody"
                && matches!(simple_name(&inner.name), "Map" | "MultiValueMap" | "HttpHeaders");
            let may_lack = first(&["required"]).is_some_and(|text| text == "false")
                || !merged.items(&["defaultValue"]).is_empty()
                || merged.name == "ModelAttribute"
                || parameter
                    .annotations
                    .iter()
                    .any(|annotation| simple_name(&annotation.name) == "Nullable");
            (name, location(merged.name, inner), !(may_lack || takes_all || is_optional))
        } else {
            let is_primitive =
                !inner.name.contains('.') && inner.name.starts_with(char::is_lowercase);
            let location = implied_location(parameter, inner, is_primitive || !values.is_empty())?;
            (None, location, is_primitive && inner.name != "boolean" && inner.dimensions == 0)
        };
        let name = name.unwrap_or_else(|| parameter.name.clone());
        Some(Parameter { name, location, type_name: actual.name.text.clone(), required, values })
    });
    parameters.collect()
}

fn location(annotation: &str, used: &syntax::TypeName) -> ParameterLocation {
    match annotation {
        "PathVariable" => ParameterLocation::Path,
        "RequestParam" if used.text.contains("MultipartFile") => ParameterLocation::Body,
        "RequestParam" | "ModelAttribute" => ParameterLocation::Query,
        "RequestHeader" => ParameterLocation::Header,
        "RequestBody" | "RequestPart" => ParameterLocation::Body,
        _ => ParameterLocation::Other,
    }
}

fn implied_location(
    parameter: &syntax::Parameter,
    used: &syntax::TypeName,
    is_simple: bool,
) -> Option<ParameterLocation> {
    let name = simple_name(&used.name);
    if parameter
        .annotations
        .iter()
        .any(|annotation| INJECTED.contains(&simple_name(&annotation.name)))
    {
        None
    } else if BODIES.contains(&name) {
        Some(ParameterLocation::Body)
    } else {
        (is_simple || SIMPLE.contains(&name)).then_some(ParameterLocation::Query)
    }
}
