//! Gives functions the receiver and the arguments that their framework would: Vue's `this`,
//! AngularJS's injection by parameter name, and Angular's `inject`.

use std::ptr;

use super::{
    clients,
    session::{Page, Provider},
};
use crate::{
    code::{Function, Site},
    eval::{Arguments, Invocation, Value},
    node::values::{argument, field, library_name},
};

/// How deep a component's data is searched for URLs.
const MAX_DATA_DEPTH: usize = 3;

/// Calls a function as its framework or a click would.
pub(super) fn start(page: &mut Page<'_>, function: &Value, site: Site) {
    let Some(code) = page.function(function).map(|closure| closure.code) else { return };
    let function =
        page.host.components.methods.get(&ptr::from_ref(code)).unwrap_or(function).clone();
    let arguments = injected(page, code, site);
    page.host.passes_next_call = true;
    let result = page.call(&function, arguments, site);
    page.host.passes_next_call = false;
    // An endpoint of RTK Query gives its URL to the library.
    if code.name == "query" && matches!(page.force(&result), Value::Text(_)) {
        clients::mention(page, &result, Some(model::Method::Get), site);
    }
}

/// Binds the methods of an object literal. Those of a Vue component share one `this` with its data.
pub(super) fn observe(page: &mut Page<'_>, object: &Value, site: Site) {
    let mut members = page.entries(object).unwrap_or_default();
    let mut receiver = object.clone();
    if field(page, object, "methods") != Value::Null {
        for group in ["computed", "methods"] {
            let group = field(page, object, group);
            members.extend(page.entries(&group).unwrap_or_default());
        }
        let mut data = field(page, object, "data");
        if page.function(&data).is_some() {
            data = page.call(&data, Arguments::default(), site);
        }
        receiver = urls_in(page, &data, 0);
        for (name, member) in
            members.iter().filter(|(_, member)| matches!(member, Value::Function(_)))
        {
            page.set_member(&receiver, name, member.clone());
        }
    }
    for (name, _) in members.iter().filter(|(_, member)| matches!(member, Value::Function(_))) {
        let method = page.member(&receiver, name);
        if let Some(code) = page.function(&method).map(|closure| ptr::from_ref(closure.code)) {
            page.host.components.methods.insert(code, method);
        }
    }
}

/// An object with those parts of a component's data that may be URLs. All else in it is unknown,
/// since the user changes it.
fn urls_in(page: &mut Page<'_>, data: &Value, depth: usize) -> Value {
    let mut kept = Vec::new();
    for (name, value) in page.entries(data).unwrap_or_default() {
        match page.force(&value) {
            Value::Text(text) if text.to_string().contains('/') => kept.push((name, value)),
            Value::Object(_) if depth < MAX_DATA_DEPTH => {
                kept.push((name, urls_in(page, &value, depth + 1)));
            }
            _ => {}
        }
    }
    open_object(page, kept)
}

fn open_object(page: &mut Page<'_>, fields: Vec<(String, Value)>) -> Value {
    let object = page.new_object([]);
    page.hand_over(&Arguments::of([object.clone()]));
    for (name, value) in fields {
        page.set_member(&object, &name, value);
    }
    object
}

/// The result of a framework's function that registers, injects or wraps something.
pub(super) fn call(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    let is_angular = |page: &mut Page<'_>| {
        call.receiver.as_ref().is_some_and(|module| {
            matches!(module, Value::Library(_))
                && !library_name(page, module).starts_with(['$', 'V'])
        })
    };
    match call.name {
        "useCallback" | "debounce" | "throttle" | "Proxy" | "readonly" | "markRaw" => {
            call.arguments.positional.first().cloned()
        }
        "inject" => match argument(page, &call.arguments, 0) {
            class @ Value::Class(_) => Some(page.instance_of(&class)),
            library @ Value::Library(_) => Some(library),
            _ => None,
        },
        "factory" | "service" | "constant" | "value" | "controller" | "directive" | "run"
        | "config"
            if is_angular(page) =>
        {
            // The function is not run yet, since a later script may provide what it asks for.
            let (name, given) =
                (argument(page, &call.arguments, 0), argument(page, &call.arguments, 1));
            let last = page.items(&given).and_then(|annotated| annotated.last().cloned());
            let provider = match call.name {
                "constant" | "value" => Some(Provider::Value(given)),
                "factory" | "service" => Some(Provider::Factory(last.unwrap_or(given))),
                _ => None,
            };
            if let (Some(name), Some(provider)) = (page.known_text(&name), provider) {
                page.host
                    .components
                    .providers
                    .entry(name)
                    .or_default()
                    .insert(call.site.file, provider);
            }
            call.receiver.clone()
        }
        _ => None,
    }
}

/// The arguments that AngularJS would pass, by the names of the parameters. The others are unknown.
fn injected(page: &mut Page<'_>, code: &Function, site: Site) -> Arguments {
    let mut arguments = Arguments::partial([]);
    for name in code.parameters.iter().filter_map(|parameter| parameter.name()) {
        // A provider is taken out while it runs, since providers may ask for each other.
        let provider = page
            .host
            .components
            .providers
            .get_mut(name)
            .and_then(|files| files.remove_entry(&site.file).or_else(|| files.pop_last()));
        let value = match (name, provider) {
            ("$http" | "$resource" | "$", _) => page.import(site.file, name),
            ("$scope", _) => open_object(page, Vec::new()),
            (_, None) => continue,
            (_, Some((file, provider))) => {
                let value = provide(page, provider, Site { file, ..site });
                let files = page.host.components.providers.entry(name.to_owned()).or_default();
                files.insert(file, Provider::Value(value.clone()));
                value
            }
        };
        arguments.named.push((name.to_owned(), value));
    }
    arguments
}

fn provide(page: &mut Page<'_>, provider: Provider, site: Site) -> Value {
    let factory = match provider {
        Provider::Value(value) => return value,
        Provider::Factory(factory) => page.force(&factory),
    };
    if let Some(class) = page.class(&factory).map(|class| class.code) {
        let arguments = class.methods.first().map(|constructor| injected(page, constructor, site));
        return page.call(&factory, arguments.unwrap_or_default(), site);
    }
    let Some(code) = page.function(&factory).map(|closure| closure.code) else {
        return Value::Unknown;
    };
    let (this, arguments) = (open_object(page, Vec::new()), injected(page, code, site));
    let bound = page.call_method(&factory, "bind", Arguments::of([this.clone()]), site);
    let result = page.call(&bound, arguments, site);
    if page.force(&result) == Value::Unknown { this } else { result }
}
