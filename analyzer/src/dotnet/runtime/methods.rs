//! Finds the method that a call runs: an extension method, a generic one, or the implementations
//! of an interface.

use std::cell::RefCell;

use super::program::Program;
use crate::{
    code::{Function, Parameter, ParameterKind},
    dotnet::{
        solution::TypeId,
        syntax::{TYPE_PARAMETER, has_modifier},
    },
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

#[derive(Default)]
pub(super) struct Methods {
    /// The extension methods that are running. One that calls its own name means the overload of
    /// a library, which it wraps.
    running: RefCell<Vec<*const Function>>,
}

impl Methods {
    pub(super) fn call(
        &self,
        program: Program<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let code = reader.code_of(&call.callee).map(|(code, _)| code);
        if code.is_some_and(|code| code.body.is_some()) {
            let arguments = with_type_arguments(code?, &call.arguments);
            return (!call.arguments.types.is_empty())
                .then(|| reader.call(&call.callee, arguments, call.site));
        }
        let receiver = call.receiver.as_ref()?;
        self.call_extension(program, reader, receiver, call)
            .or_else(|| call_implementations(program, reader, receiver, call))
    }

    fn call_extension(
        &self,
        program: Program<'_>,
        reader: &mut Reader<'_>,
        receiver: &Value,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let classes = program.solution.extensions(call.site.file, call.name);
        if classes.is_empty() {
            return None;
        }
        let mut arguments = call.arguments.clone();
        arguments.positional.insert(0, receiver.clone());
        let mut best: Option<(usize, Value, &Function)> = None;
        for id in classes {
            let class = program.class(reader, id);
            for method in reader.methods(&class) {
                let (code, _) = reader.code_of(&method)?;
                let is_running = self.running.borrow().contains(&std::ptr::from_ref(code));
                let score = (code.name == call.name && !is_running)
                    .then(|| fit(reader, code, &arguments))
                    .flatten();
                if score > best.as_ref().map(|(score, ..)| *score) {
                    best = score.map(|score| (score, method, code));
                }
            }
        }
        let (_, method, code) = best?;
        self.running.borrow_mut().push(code);
        let result = reader.call(&method, with_type_arguments(code, &arguments), call.site);
        self.running.borrow_mut().pop();
        Some(result)
    }
}

/// Makes a call that passes a router to an interface, or to an unknown object, on every class that
/// has the method. That is how a program lets the classes that it finds by reflection, or takes
/// from its container, map their routes.
fn call_implementations(
    program: Program<'_>,
    reader: &mut Reader<'_>,
    receiver: &Value,
    call: &Invocation<'_>,
) -> Option<Value> {
    let interface = program
        .type_id(reader, receiver)
        .map(|id| program.solution.get(id))
        .filter(|declared| declared.is_abstract);
    let passes_router = call.arguments.positional.iter().any(|value| {
        matches!(value, Value::Object(_) | Value::Deferred(_)) && reader.tag(value).is_some()
    });
    let is_unknown = *receiver == Value::Unknown
        || reader.symbol(receiver).is_some_and(|symbol| symbol.arguments.is_some());
    if !passes_router || (interface.is_none() && !is_unknown) {
        return None;
    }
    let solution = program.solution;
    let declares = |base: &&TypeId| match interface {
        Some(interface) => solution.get(**base).name == interface.name,
        None => solution.get(**base).is_abstract && solution.sources.mentions(base.file, call.name),
    };
    let mut found: Vec<_> = program
        .derived_classes()
        .filter_map(|id| Some((id, *solution.lineage(id).iter().rfind(declares)?)))
        .collect();
    // Of several interfaces with such a method, the caller means one that its file names.
    let is_named =
        |base: &TypeId| solution.sources.mentions(call.site.file, &solution.get(*base).name);
    if found.iter().any(|(_, base)| is_named(base)) {
        found.retain(|(_, base)| is_named(base));
    }
    let mut is_called = false;
    for (id, _) in found {
        let class = program.class(reader, id);
        let method =
            reader.find_member(&class, call.name).and_then(|method| reader.code_of(&method));
        if method.is_some_and(|(code, _)| code.body.is_some()) {
            let instance = reader.instance_of(&class);
            reader.call_method(&instance, call.name, call.arguments.clone(), call.site);
            is_called = true;
        }
    }
    is_called.then_some(Value::Unknown)
}

/// The arguments, with each type argument named after its type parameter.
fn with_type_arguments(code: &Function, arguments: &Arguments) -> Arguments {
    let names = code
        .parameters
        .iter()
        .filter(|parameter| is_type_parameter(parameter))
        .filter_map(Parameter::name);
    let mut labelled = arguments.named.clone();
    labelled.extend(names.map(str::to_owned).zip(arguments.types.iter().cloned()));
    Arguments { named: labelled, types: Vec::new(), ..arguments.clone() }
}

fn is_type_parameter(parameter: &Parameter) -> bool {
    has_modifier(&parameter.decorators, TYPE_PARAMETER)
}

/// How well the arguments fit a method, if they can be passed to it at all.
fn fit(reader: &mut Reader<'_>, code: &Function, arguments: &Arguments) -> Option<usize> {
    let (types, parameters): (Vec<_>, Vec<_>) =
        code.parameters.iter().partition(|parameter| is_type_parameter(parameter));
    let has_rest = parameters.iter().any(|parameter| parameter.kind == ParameterKind::Rest);
    let required = parameters
        .iter()
        .filter(|parameter| parameter.default.is_none() && parameter.kind != ParameterKind::Rest);
    let count = arguments.values().count();
    let is_possible = count >= required.count()
        && (count <= parameters.len() || has_rest)
        && (arguments.types.is_empty() || arguments.types.len() == types.len())
        && arguments
            .named
            .iter()
            .all(|(name, _)| parameters.iter().any(|parameter| parameter.name() == Some(name)));
    let mut score = is_possible.then_some(usize::from(arguments.types.len() == types.len()))?;
    for (position, (parameter, value)) in parameters.iter().zip(&arguments.positional).enumerate() {
        let name = parameter.declared.as_ref().map_or("object", |declared| declared.simple_name());
        if name != "object" && !types.iter().any(|generic| generic.name() == Some(name)) {
            // A call on a router that no model knows gives the router, whatever its real result is.
            let may_be_other = position > 0 && reader.tag(value).is_some();
            score += fit_of_value(reader, name, value).or(may_be_other.then_some(0))?;
        }
    }
    Some(score)
}

/// 1 if a value is surely of the type of this name, 0 if it may be, and nothing if it is not.
fn fit_of_value(reader: &mut Reader<'_>, type_name: &str, value: &Value) -> Option<usize> {
    let is_text = matches!(type_name, "string" | "String" | "PathString");
    let is_function =
        ["Delegate", "Func", "Action", "Expression"].iter().any(|word| type_name.ends_with(word));
    let is_router = ["Route", "Endpoint", "IApplicationBuilder", "IHost"]
        .iter()
        .any(|word| type_name.contains(word))
        || type_name == "WebApplication";
    match reader.force(value) {
        // An enum's constant is text too.
        Value::Text(_) => (!is_function && !is_router).then_some(usize::from(is_text)),
        Value::Function(_) => (!is_text).then_some(usize::from(is_function)),
        object @ Value::Object(_) if reader.tag(&object).is_some() => is_router.then_some(1),
        Value::Object(_) | Value::List(_) => (!is_text && !is_function).then_some(0),
        library @ Value::Library(_) => {
            let name = &reader.symbol(&library)?.name;
            let is_services = name.contains("Services") || name.contains("IServiceCollection");
            Some(usize::from(is_services == (type_name == "IServiceCollection") && !is_router))
        }
        _ => Some(0),
    }
}
