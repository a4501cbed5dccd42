//! The texts that configuration code takes from constants, fields and `@Value` parameters.

use crate::jvm::{
    annotations::injected,
    index::{Index, TypeId},
    syntax::{Call, Code, Expression, Function},
};

/// The calls of one of `names` in the methods of a type, in order.
pub(super) fn calls_in<'i>(
    index: &'i Index<'_>,
    id: TypeId,
    names: &[&str],
) -> Vec<(&'i Function, &'i Call)> {
    let text = &index.source(id.file).text;
    if !names.iter().any(|name| text.contains(name)) {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for function in &index.get(id).functions {
        for step in function.code().into_iter().flat_map(Code::walk) {
            if let Code::Call(call) = step
                && names.contains(&call.name.as_str())
            {
                calls.push((function, call));
            }
        }
    }
    // A walk meets the last call of a chain first.
    calls.reverse();
    calls.sort_by_key(|(_, call)| call.line);
    calls
}

/// The value of an expression in `function`. What comes from `@Value` stays a placeholder.
pub(super) fn text(
    index: &Index<'_>,
    scope: TypeId,
    function: &Function,
    code: &Code,
) -> Option<String> {
    match code {
        Code::Text(text) => Some(text.clone()),
        Code::Integer(number) => Some(number.to_string()),
        Code::Sum(terms) => terms.iter().map(|term| text(index, scope, function, term)).collect(),
        Code::Name(name) => {
            let mut parameters = function.parameters.iter().flatten();
            match parameters.find(|parameter| parameter.name == *name) {
                Some(parameter) => injected(index, scope, &parameter.annotations),
                None => field(index, scope, name),
            }
        }
        _ => None,
    }
}

/// The value of a constant or a field.
pub(super) fn field(index: &Index<'_>, scope: TypeId, name: &str) -> Option<String> {
    let name = name.trim_start_matches("this.");
    let members = index.members(scope);
    let fields = members.fields.iter().filter(|field| field.variable.name == name);
    let parameters = members.constructors.iter().flat_map(|constructor| &constructor.parameters);
    let given = parameters
        .filter(|parameter| parameter.name == name)
        .map(|parameter| &parameter.annotations);
    let mut annotations = fields.map(|field| &field.annotations).chain(given);
    annotations
        .find_map(|annotations| injected(index, scope, annotations))
        .or_else(|| index.evaluate(scope, &Expression::Name(name.to_owned())).ok())
}
