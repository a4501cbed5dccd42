//! An operation's parameters, with the Java names of their types.

use model::{Parameter, ParameterLocation};

use crate::contracts::{
    SpecError,
    references::{Documents, Located},
};
use crate::nodes::Node;

/// Its own, those of its path that it does not replace, and its body.
pub(super) fn read(
    documents: &Documents<'_>,
    items: &[Located],
    operation: &Located,
) -> Result<Vec<Parameter>, SpecError> {
    let mut parameters = Vec::<Parameter>::new();
    for owner in [operation].into_iter().chain(items) {
        for node in owner.node.items_of("parameters") {
            let Some(declared) = documents.details(&owner.with(node))? else { continue };
            let location = match declared.node.text_of("in").map(str::to_lowercase).as_deref() {
                Some("path") => ParameterLocation::Path,
                Some("query" | "formdata") => ParameterLocation::Query,
                Some("header") => ParameterLocation::Header,
                Some("body") => ParameterLocation::Body,
                _ => ParameterLocation::Other,
            };
            let name = declared.node.text_of("name").unwrap_or_default();
            if !parameters.iter().any(|own| own.name == name && own.location == location) {
                parameters.push(parameter(documents, &declared, name, location)?);
            }
        }
    }
    if let Some(body) = operation.node.get("requestBody")
        && let Some(body) = documents.details(&operation.with(body))?
    {
        parameters.push(parameter(documents, &body, "body", ParameterLocation::Body)?);
    }
    Ok(parameters)
}

fn parameter(
    documents: &Documents<'_>,
    declared: &Located,
    name: &str,
    location: ParameterLocation,
) -> Result<Parameter, SpecError> {
    let holder =
        declared.node.entries_of("content").first().map_or(&declared.node, |media| &media.1);
    // OpenAPI 2 puts the type on the parameter itself.
    let schema = documents.details(&declared.with(holder.get("schema").unwrap_or(holder)))?;
    let mut type_name = schema.as_ref().map_or("Object", |schema| scalar(&schema.node)).to_owned();
    if let Some(schema) = &schema
        && let Some(items) = schema.node.get("items")
    {
        let items = documents.details(&schema.with(items))?;
        type_name = format!("List<{}>", items.map_or("Object", |items| scalar(&items.node)));
    }
    Ok(Parameter {
        name: name.to_owned(),
        location,
        type_name,
        required: location == ParameterLocation::Path || declared.node.is_true("required"),
        values: schema.map(|schema| schema.node.texts_of("enum")).unwrap_or_default(),
    })
}

fn scalar(schema: &Node) -> &'static str {
    // From 3.1 on, `type` may be a list. `null` has no text, and so drops out of it.
    let listed = schema.texts_of("type");
    let only = listed.first().filter(|_| listed.len() == 1).map(String::as_str);
    match (schema.text_of("type").or(only), schema.text_of("format")) {
        (Some("integer"), Some("int32")) => "Integer",
        (Some("integer"), Some("int64")) => "Long",
        (Some("integer"), _) => "BigInteger",
        (Some("number"), _) => "BigDecimal",
        (Some("boolean"), _) => "Boolean",
        (Some("string"), Some("uuid")) => "UUID",
        (Some("string"), Some("date")) => "LocalDate",
        (Some("string"), Some("date-time")) => "OffsetDateTime",
        (Some("string"), _) => "String",
        _ => "Object",
    }
}
