//! Finds where configuration code sets prefixes, directly or through a helper.

use std::{collections::BTreeSet, ptr};

use super::Prefix;
use crate::jvm::{
    index::{Index, TypeId},
    spring::texts,
    syntax::{Call, Code, Function, Variable},
};

const ADD: &str = "addPathPrefix";
const SET: &str = "setPathPrefixes";
pub(in crate::jvm::spring) const SIGNS: [&str; 2] = [ADD, SET];
/// The methods that take the keys and values of a map, in turn.
const MAP_ENTRIES: [&str; 5] = ["put", "of", "entry", "singletonMap", "to"];

pub(in crate::jvm::spring) fn find<'i>(index: &'i Index<'i>, types: &[TypeId]) -> Vec<Prefix<'i>> {
    types.iter().flat_map(|owner| in_type(index, *owner)).flat_map(for_each_caller).collect()
}

fn in_type<'i>(index: &'i Index<'i>, owner: TypeId) -> Vec<Prefix<'i>> {
    let pairs = |names: &[&str]| {
        let mut prefixes = Vec::new();
        for (function, call) in texts::calls_in(index, owner, names) {
            let key = call.receiver.as_deref().filter(|_| call.name == "to");
            let parts: Vec<_> = key.into_iter().chain(&call.arguments).collect();
            // A whole map stands for both its keys and its values, and cannot be evaluated.
            prefixes.extend(parts.chunks(2).map(|pair| Prefix {
                index,
                owner,
                line: call.line,
                path: pair[0],
                predicate: pair[pair.len() - 1],
                function,
                given: Vec::new(),
            }));
        }
        prefixes
    };
    let (added, maps) = (pairs(&[ADD]), pairs(&[SET]));
    let mut entries = if maps.is_empty() { Vec::new() } else { pairs(&MAP_ENTRIES) };
    entries.retain(|entry| !ptr::eq(entry.path, entry.predicate) && is_predicate(entry.predicate));
    [added, if entries.is_empty() { maps } else { entries }].concat()
}

/// Tells the map of prefixes from other maps in the same class.
fn is_predicate(code: &Code) -> bool {
    !matches!(code, Code::Text(_) | Code::Integer(_) | Code::Sum(_) | Code::Class(_))
}

/// A prefix that a helper sets stands once for each call of the helper.
fn for_each_caller(prefix: Prefix<'_>) -> Vec<Prefix<'_>> {
    let (parameters, calls) = anonymous_helper(&prefix).unwrap_or_else(|| {
        let parameters = prefix.function.parameters.iter().flatten();
        let calls = texts::calls_in(prefix.index, prefix.owner, &[&prefix.function.name]);
        (parameters.map(|parameter| parameter.name.as_str()).collect(), calls)
    });
    let calls = calls.into_iter().filter(|(caller, call)| {
        let is_own = call
            .receiver
            .as_deref()
            .is_none_or(|to| matches!(to, Code::Name(name) if name == "this"));
        is_own && call.name != caller.name && call.arguments.len() == parameters.len()
    });
    let bound = calls.map(|(caller, call)| {
        let given = parameters.iter().zip(&call.arguments);
        Prefix {
            given: given.map(|(name, code)| (*name, code, caller)).collect(),
            ..prefix.clone()
        }
    });
    let bound: Vec<_> = bound.collect();
    if bound.is_empty() { vec![prefix] } else { bound }
}

/// The names of a helper's parameters, and its calls.
type Helper<'i> = (Vec<&'i str>, Vec<(&'i Function, &'i Call)>);

/// The methods of an anonymous class have no names here, so one is known by its number of parameters.
fn anonymous_helper<'i>(prefix: &Prefix<'i>) -> Option<Helper<'i>> {
    let body = prefix.function.code()?;
    let holds = |code: &Code| code.walk().any(|step| ptr::eq(step, prefix.path));
    let (class, method) = body.walk().find_map(|step| match step {
        Code::New(new) => Some((step, new.methods.iter().find(|method| holds(method))?)),
        _ => None,
    })?;
    let Code::Lambda(parameters, _) = method else { return None };
    let calls = class.walk().filter_map(|step| match step {
        Code::Call(call) if call.receiver.is_none() && call.arguments.len() == parameters.len() => {
            Some((prefix.function, call))
        }
        _ => None,
    });
    let calls: Vec<_> = calls.filter(|_| !parameters.is_empty()).collect();
    let names: BTreeSet<_> = calls.iter().map(|(_, call)| &call.name).collect();
    let parameters = parameters.iter().map(|Variable { name, .. }| name.as_str());
    (names.len() == 1).then(|| (parameters.collect(), calls))
}
