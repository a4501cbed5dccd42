//! Reads the values that JavaScript code passes to a library.

use crate::{
    code::FileId,
    eval::{Arguments, Eval, Host, Value},
};

/// The dotted name of a library's value, which is empty for any other value.
pub(super) fn library_name<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, value: &Value) -> String {
    eval.symbol(value).map(|symbol| symbol.name.clone()).unwrap_or_default()
}

/// An argument of a call, which is null if it is missing.
pub(super) fn argument<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    arguments: &Arguments,
    position: usize,
) -> Value {
    let missing = if arguments.is_partial { Value::Unknown } else { Value::Null };
    arguments.positional.get(position).map_or(missing, |value| eval.force(value))
}

/// A field that the code has set on an object. Any other is null.
pub(super) fn field<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, object: &Value, name: &str) -> Value {
    let object = eval.force(object);
    let fields: Vec<_> =
        object.alternatives().iter().filter_map(|object| eval.find_member(object, name)).collect();
    eval.force(&Value::either(fields))
}

/// The items of a list, or else the value itself, unless it is null.
pub(super) fn one_or_many<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, value: &Value) -> Vec<Value> {
    let value = eval.force(value);
    let values = eval.items(&value).unwrap_or_else(|| value.alternatives().to_vec());
    values.iter().map(|value| eval.force(value)).filter(|value| *value != Value::Null).collect()
}

/// The source of a regular expression, and its flags.
pub(super) fn pattern_source<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    value: &Value,
) -> Option<(String, String)> {
    let arguments =
        eval.symbol(value).filter(|symbol| symbol.name == "RegExp")?.arguments.clone()?;
    let flags = argument(eval, &arguments, 1);
    Some((
        eval.known_text(arguments.positional.first()?)?,
        eval.known_text(&flags).unwrap_or_default(),
    ))
}

/// What a file exports.
pub(super) fn exports<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, file: FileId) -> Value {
    let exports = eval.sources.module(file).exports.as_ref();
    exports.map_or(Value::Unknown, |exports| eval.evaluate_in(file, exports))
}

/// A module's default export, or the module itself if it has none.
pub(super) fn default_of<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, module: &Value) -> Value {
    match field(eval, module, "default") {
        Value::Null => eval.force(module),
        default => default,
    }
}
