//! Go's zero values.
//!
//! The evaluator takes a field that was never set for unknown. That is right for a struct that a
//! library made or filled. In a literal the field is empty, and code relies on it: generated
//! routers put an unset `BaseURL` before every path.

use std::cell::RefCell;

use foldhash::HashSet;

use crate::{
    eval::{Arguments, Invocation, Value},
    go::lower::{IS_EMPTY, IS_NIL, LITERAL, ZERO},
    models::Reader,
};

/// How deep in a struct a library is taken to set fields.
const MAX_DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Zeros {
    /// The deferred values that stand for variables which were declared without a value.
    unassigned: RefCell<HashSet<usize>>,
}

impl Zeros {
    /// The result of one of the functions that the lowering calls.
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        Some(match (call.name, &call.arguments.positional[..]) {
            (LITERAL, [_, literal]) => fill(reader, literal.clone()),
            (IS_EMPTY, [value]) => match reader.force(value) {
                text @ (Value::Text(_) | Value::Unset { .. }) => match reader.truth(&text) {
                    Value::Bool(is_given) => Value::Bool(!is_given),
                    Value::Likely(is_given) => Value::Likely(!is_given),
                    _ => Value::Unknown,
                },
                // A list may be filled by code that is not read.
                _ => Value::Unknown,
            },
            (ZERO, [named, unknown]) => match reader.class(named).map(|class| class.code) {
                Some(class) if class.item.is_some() => Value::Null,
                Some(class) if class.methods.is_empty() && class.bases.is_empty() => {
                    let instance = reader.call(named, Arguments::default(), call.site);
                    fill(reader, instance)
                }
                _ => {
                    if let Value::Deferred(id) = unknown {
                        self.unassigned.borrow_mut().insert(*id);
                    }
                    unknown.clone()
                }
            },
            (IS_NIL, [Value::Deferred(id)]) if self.unassigned.borrow().contains(id) => {
                Value::Likely(true)
            }
            (IS_NIL, [value]) => match (reader.force(value), value) {
                (Value::Null, _) => Value::Bool(true),
                (Value::Unknown | Value::Library(_), _) => Value::Unknown,
                // An instance may only stand in for its type, and alternatives leave nil out.
                (Value::Either(_), _) | (_, Value::Deferred(_)) => Value::Likely(false),
                _ => Value::Bool(false),
            },
            _ => return None,
        })
    }

    /// Makes the empty strings of structs unknown, as a library that is handed them may set them.
    /// One that loads values may set any field, so what the others hold becomes a mere default.
    pub(super) fn forget_handed_over(reader: &mut Reader<'_>, arguments: &[Value], loads: bool) {
        let mut structs = arguments.to_vec();
        for _ in 0..MAX_DEPTH {
            structs.retain(|value| matches!(value, Value::Object(_)));
            for object in std::mem::take(&mut structs) {
                for (name, value) in reader.entries(&object).unwrap_or_default() {
                    match value {
                        _ if value == empty_string() => {
                            reader.set_member(&object, &name, Value::Unknown);
                        }
                        Value::Null if loads => reader.set_member(&object, &name, Value::Unknown),
                        Value::Text(_) | Value::Bool(_) if loads => {
                            reader.set_member(&object, &name, value.into_setting());
                        }
                        Value::Object(_) if !structs.contains(&value) => structs.push(value),
                        _ => {}
                    }
                }
            }
        }
    }
}

/// Sets the strings, slices and maps of a struct that are not set yet.
fn fill(reader: &mut Reader<'_>, value: Value) -> Value {
    let class = matches!(value, Value::Object(_)).then(|| reader.class_of(&value)).flatten();
    let Some(class) = class.and_then(|class| reader.class(&class).map(|class| class.code)) else {
        return value;
    };
    let set = reader.entries(&value).unwrap_or_default();
    for field in class.fields.iter().filter(|field| set.iter().all(|(name, _)| *name != field.name))
    {
        match &field.declared {
            Some(declared) if declared.name == "string" => {
                reader.set_member(&value, &field.name, empty_string());
            }
            Some(declared) if !declared.arguments.is_empty() => {
                reader.set_member(&value, &field.name, Value::Null);
            }
            _ => {}
        }
    }
    value
}

/// The zero value of a string. It is marked as a default, so that both branches of a comparison run.
fn empty_string() -> Value {
    Value::from("").into_setting()
}
