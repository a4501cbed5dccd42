//! Settings that libraries read from the environment: pydantic's, Starlette's and their kin.

use super::library::{LibraryCall, last_name, library_ancestors, text_attribute};
use crate::{
    eval::{Arguments, Value},
    models::Reader,
};

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let is_instance =
        |reader: &mut Reader<'_>| Some(reader.symbol(call.callee)?.arguments.is_some());
    let (key, default) = match (call.package(), call.name()) {
        ("pydantic" | "dataclasses", "Field" | "field") => return field_default(reader, call),
        ("starlette", "Config") if is_instance(reader)? => {
            (call.argument(0, "key"), call.argument(2, "default"))
        }
        ("environ" | "environs", "Env") if is_instance(reader)? => {
            (call.argument(0, "var"), call.argument(2, "default"))
        }
        ("environ" | "environs", "str" | "bool" | "int" | "list") | ("decouple", "config") => {
            (call.argument(0, "var"), call.argument(1, "default"))
        }
        _ => return None,
    };
    let key = reader.known_text(&key)?;
    let default = match default {
        Value::Null if call.name() == "bool" => Value::Bool(false),
        Value::Null => default_in_scheme(reader, call, &key).unwrap_or(Value::Null),
        given => given,
    };
    Some(from_environment(reader, &key, &default))
}

/// The default that django-environ was given beforehand, as in `Env(DEBUG=(bool, False))`.
fn default_in_scheme(reader: &mut Reader<'_>, call: &LibraryCall<'_>, key: &str) -> Option<Value> {
    let type_and_default = reader.symbol(call.callee)?.arguments.as_ref()?.named(key)?.clone();
    reader.items(&type_and_default)?.get(1).cloned()
}

fn field_default(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    match call.arguments.named("default_factory") {
        Some(factory) => Some(reader.call(factory, Arguments::default(), call.site)),
        None => call.arguments.get(0, "default").cloned(),
    }
}

/// A field of pydantic's `BaseSettings`, which a variable of its name replaces.
pub(super) fn member(reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
    let class = reader.class_of(owner).filter(|class| class != owner)?;
    if !library_ancestors(reader, &class).iter().any(|base| last_name(base) == "BaseSettings") {
        return None;
    }
    let default = reader.find_member(owner, name)?;
    let default = reader.force(&default);
    if !matches!(default, Value::Text(_) | Value::Bool(_) | Value::Null) {
        return Some(default);
    }
    let variable = (variable_prefix(reader, &class).unwrap_or_default() + name).to_uppercase();
    Some(from_environment(reader, &variable, &default))
}

/// A base path of unknown value. An environment variable is not one, since the deployment is read.
pub(super) fn base_path(reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
    let is_environment = reader.symbol(owner).is_some_and(|symbol| symbol.name == "os.environ");
    (!is_environment).then(|| reader.base_path(owner, name))?
}

fn variable_prefix(reader: &mut Reader<'_>, class: &Value) -> Option<String> {
    let config = reader
        .find_member(class, "model_config")
        .or_else(|| reader.find_member(class, "Config"))?;
    let config = reader.force(&config);
    match reader.symbol(&config).cloned() {
        Some(made) => reader.known_text(made.arguments?.named("env_prefix")?),
        None => text_attribute(reader, &config, "env_prefix"),
    }
}

/// What the deployment sets a variable to, or else its default.
fn from_environment(reader: &mut Reader<'_>, variable: &str, default: &Value) -> Value {
    match (reader.setting(variable, false), reader.force(default)) {
        (unset @ Value::Unset { .. }, Value::Null) => unset,
        (Value::Unset { .. }, default) => default.into_setting(),
        (set, Value::Bool(_) | Value::Likely(_)) => {
            let text = reader.known_text(&set).unwrap_or_default().to_lowercase();
            Value::Likely(matches!(text.as_str(), "1" | "true" | "yes" | "on"))
        }
        (set, _) => set,
    }
}
