//! Handlers' parameters as OpenAPI's, with schemas from their Java or Kotlin types.

use std::collections::BTreeMap;

use model::{Endpoint, Handler, Parameter, ParameterLocation};
use serde_json::{Map, Value, json};

use super::path::{Path, Variable};

/// The endpoints that one operation stands for.
pub(super) type Sources<'a> = [(&'a Endpoint, Path)];

/// OpenAPI describes these elsewhere.
const RESERVED_HEADERS: [&str; 3] = ["accept", "authorization", "content-type"];

/// Each variable of `path` takes what the variable in its place takes in any of the sources.
pub(super) fn in_path(path: &Path, sources: &Sources<'_>) -> Vec<Value> {
    let parameter = |(position, variable): (usize, &Variable)| {
        let mut schemas = Vec::new();
        for (endpoint, own) in sources {
            let own = &own.variables[position];
            let mut declared = endpoint
                .handlers
                .iter()
                .flat_map(|handler| located(handler, ParameterLocation::Path));
            let schema =
                variable_schema(own, declared.find(|parameter| parameter.name == own.name));
            if !schemas.contains(&schema) {
                schemas.push(schema);
            }
        }
        let schema =
            if schemas.len() == 1 { schemas.remove(0) } else { json!({ "anyOf": schemas }) };
        json!({ "name": variable.name, "in": "path", "required": true, "schema": schema })
    };
    path.variables.iter().enumerate().map(parameter).collect()
}

fn variable_schema(variable: &Variable, declared: Option<&Parameter>) -> Value {
    let mut schema = declared.map_or_else(|| json!({ "type": "string" }), text_schema);
    if variable.is_rest {
        schema["description"] = "Any number of segments, with slashes between them".into();
    }
    if let Some(regex) = &variable.regex {
        // A pattern must be ECMAScript's, which lacks these of Java's constructs.
        let is_java =
            [r"\p", r"\P", r"\Q", r"\A", r"\z", "(?i", "(?>", "(?<", "++", "*+", "?+", "&&"];
        if is_java.iter().any(|mark| regex.contains(mark)) {
            schema["description"] = format!("Matches the Java regex {regex}").into();
        } else {
            schema = json!({ "type": "string", "pattern": format!("^(?:{regex})$") });
        }
    }
    schema
}

/// The query's and the headers' parameters. One is required if every handler requires it.
pub(super) fn outside_path(handlers: &[&Handler]) -> Vec<Value> {
    let mut found = BTreeMap::<_, (Value, usize)>::new();
    for handler in handlers {
        let mut own = BTreeMap::new();
        let places = [
            ("query", ParameterLocation::Query, "params="),
            ("header", ParameterLocation::Header, "headers="),
        ];
        for (place, location, condition) in places {
            for parameter in located(handler, location)
                .filter(|parameter| !is_file(parameter) && !parameter.type_name.contains("Map<"))
            {
                own.insert(
                    (place, parameter.name.as_str()),
                    (text_schema(parameter), parameter.required),
                );
            }
            for demand in conditions(handler, condition).filter(|demand| !demand.contains('!')) {
                let (name, value) =
                    demand.split_once('=').map_or((demand, None), |(n, v)| (n, Some(v)));
                let entry = own.entry((place, name)).or_insert((json!({ "type": "string" }), true));
                entry.1 = true;
                if let Some(value) = value {
                    entry.0 = json!({ "type": "string", "enum": [value] });
                }
            }
        }
        for (key, (schema, required)) in own {
            let entry = found.entry(key).or_insert((schema.clone(), 0));
            if entry.0 != schema {
                entry.0 = json!({ "anyOf": [entry.0, schema] });
            }
            entry.1 += usize::from(required);
        }
    }
    found.retain(|(place, name), _| {
        !(name.is_empty()
            || *place == "header" && RESERVED_HEADERS.contains(&&*name.to_lowercase()))
    });
    let parameter = |((place, name), (schema, demands))| json!({ "name": name, "in": place, "required": demands == handlers.len(), "schema": schema });
    found.into_iter().map(parameter).collect()
}

pub(super) fn body(handlers: &[&Handler]) -> Option<Value> {
    let (mut content, mut required) = (Map::new(), true);
    for handler in handlers {
        let is_part = |parameter: &&Parameter| {
            parameter.location == ParameterLocation::Body || is_file(parameter)
        };
        let parts: Vec<_> = handler.parameters.iter().filter(is_part).collect();
        required &= parts.iter().any(|part| part.required);
        match parts[..] {
            [] => {}
            [whole] if !is_file(whole) => {
                let mut types: Vec<_> = conditions(handler, "consumes=")
                    .filter(|media| media.contains('/') && !media.starts_with('!'))
                    .collect();
                if types.is_empty() {
                    types.push("application/json");
                }
                let schema = json!({ "schema": schema(&whole.type_name) });
                content.extend(types.into_iter().map(|media| (media.to_owned(), schema.clone())));
            }
            _ => {
                let fields: Map<_, _> = parts
                    .iter()
                    .map(|parameter| (parameter.name.clone(), schema(&parameter.type_name)))
                    .collect();
                let schema = json!({ "schema": { "type": "object", "properties": fields } });
                content.insert("multipart/form-data".into(), schema);
            }
        }
    }
    (!content.is_empty()).then(|| json!({ "required": required, "content": content }))
}

fn located(handler: &Handler, location: ParameterLocation) -> impl Iterator<Item = &Parameter> {
    handler.parameters.iter().filter(move |parameter| parameter.location == location)
}

fn conditions<'a>(handler: &'a Handler, kind: &'a str) -> impl Iterator<Item = &'a str> {
    handler.conditions.iter().filter_map(move |condition| condition.strip_prefix(kind))
}

fn is_file(parameter: &Parameter) -> bool {
    ["MultipartFile", "FilePart"].iter().any(|name| parameter.type_name.contains(name))
}

/// Outside a body, a type that is not known here is converted from text.
fn text_schema(parameter: &Parameter) -> Value {
    let mut schema = schema(&parameter.type_name);
    let item = if schema["type"] == "array" { &mut schema["items"] } else { &mut schema };
    if !parameter.values.is_empty() {
        *item = json!({ "type": "string", "enum": parameter.values });
    } else if item["type"] == "object" {
        *item = json!({ "type": "string" });
    }
    schema
}

fn schema(written: &str) -> Value {
    let written = written.trim().trim_end_matches('?');
    let (outer, inner) = match (written.strip_suffix("[]"), written.split_once('<')) {
        (Some("byte"), _) => ("MultipartFile", ""),
        (Some(item), _) => ("List", item),
        (None, Some((outer, rest))) => (outer, rest.strip_suffix('>').unwrap_or(rest)),
        (None, None) => (written, ""),
    };
    let formatted = |kind: &str, format: &str| json!({ "type": kind, "format": format });
    let bounded = |min: i64, max: i64| json!({ "type": "integer", "minimum": min, "maximum": max });
    match outer.rsplit('.').next().unwrap_or(outer) {
        "Optional" | "Mono" | "HttpEntity" | "RequestEntity" => schema(inner),
        "List" | "ArrayList" | "MutableList" | "Set" | "Collection" | "Iterable" | "Array"
        | "Flux" => {
            json!({ "type": "array", "items": schema(inner) })
        }
        "byte" | "Byte" => bounded(i8::MIN.into(), i8::MAX.into()),
        "short" | "Short" => bounded(i16::MIN.into(), i16::MAX.into()),
        "int" | "Integer" | "Int" => formatted("integer", "int32"),
        "long" | "Long" => formatted("integer", "int64"),
        "BigInteger" => json!({ "type": "integer" }),
        "float" | "Float" | "double" | "Double" | "BigDecimal" => json!({ "type": "number" }),
        "boolean" | "Boolean" => json!({ "type": "boolean" }),
        "char" | "Character" | "Char" => {
            json!({ "type": "string", "minLength": 1, "maxLength": 1 })
        }
        "String" | "CharSequence" | "LocalDateTime" | "LocalTime" => json!({ "type": "string" }),
        "UUID" => formatted("string", "uuid"),
        "LocalDate" => formatted("string", "date"),
        "Instant" | "OffsetDateTime" | "ZonedDateTime" => formatted("string", "date-time"),
        "MultipartFile" | "FilePart" => formatted("string", "binary"),
        _ => json!({ "type": "object" }),
    }
}
