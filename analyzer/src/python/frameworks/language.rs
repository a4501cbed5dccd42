//! The parts of Python itself that `models/python/standard.toml` has no operation for.

use std::path::Path;

use super::discovery;
use crate::{
    eval::{Invocation, Value},
    models::Reader,
};

pub(super) fn member(reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
    match (owner, name) {
        // An enum's constant stands for its value.
        (Value::Text(_) | Value::Integer(_), "value") => Some(owner.clone()),
        (Value::Text(path), "parent" | "name" | "stem" | "suffix") => {
            discovery::member(Path::new(&path.known()?), name)
        }
        (Value::Class(_), "__name__") => Some(reader.class(owner)?.code.name.as_str().into()),
        (Value::Function(_), "__name__") => Some(reader.function(owner)?.code.name.as_str().into()),
        (Value::Object(_), "__class__") => reader.class_of(owner),
        // These are the fields of the tuples that `pkgutil.iter_modules` gives.
        (Value::List(_), "name") => reader.items(owner)?.get(1).cloned(),
        (Value::List(_), "ispkg") => reader.items(owner)?.get(2).cloned(),
        _ => None,
    }
}

pub(super) fn method(
    reader: &mut Reader<'_>,
    receiver: &Value,
    call: &Invocation<'_>,
) -> Option<Value> {
    if call.name != "__iadd__" {
        let Value::Text(path) = receiver else { return None };
        return discovery::method(reader, Path::new(&path.known()?), call);
    }
    // `a += b` changes a list in place, and makes a new value of anything else.
    if matches!(receiver, Value::List(_)) {
        reader.call_method(receiver, "extend", call.arguments.clone(), call.site);
        return Some(receiver.clone());
    }
    Some(reader.add((receiver, ""), (call.arguments.positional.first()?, "")))
}
