//! The parts of Python itself that `models/python/standard.toml` has no operation for.

use std::collections::BTreeMap;

use super::library::LibraryCall;
use crate::{
    eval::{Invocation, Value},
    models::Reader,
    workspace::name_of,
};

pub(super) fn member(reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
    match (owner, name) {
        // An enum's constant stands for its value.
        (Value::Text(_) | Value::Integer(_), "value") => Some(owner.clone()),
        (Value::Class(_), "__name__") => Some(reader.class(owner)?.code.name.as_str().into()),
        (Value::Function(_), "__name__") => Some(reader.function(owner)?.code.name.as_str().into()),
        (Value::Object(_), "__class__") => reader.class_of(owner),
        // These are the fields of the tuples that `pkgutil.iter_modules` gives.
        (Value::List(_), "name") => reader.items(owner)?.get(1).cloned(),
        (Value::List(_), "ispkg") => reader.items(owner)?.get(2).cloned(),
        _ => None,
    }
}

/// `a += b` changes a list in place, and makes a new value of anything else.
pub(super) fn method(
    reader: &mut Reader<'_>,
    receiver: &Value,
    call: &Invocation<'_>,
) -> Option<Value> {
    if call.name != "__iadd__" {
        return None;
    }
    if matches!(receiver, Value::List(_)) {
        reader.call_method(receiver, "extend", call.arguments.clone(), call.site);
        return Some(receiver.clone());
    }
    Some(reader.add((receiver, ""), (call.arguments.positional.first()?, "")))
}

/// Follows the imports of a loader that finds a package's modules at start-up.
pub(super) fn import_call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    match call.name() {
        "iter_modules" | "walk_packages" => list_modules(reader, call),
        "import_module" => {
            let name = reader.known_text(&call.argument(0, "name"))?;
            let package = reader
                .known_text(&call.argument(1, "package"))
                .filter(|_| name.starts_with('.'))?;
            Some(reader.import(call.site.file, &(package + &name)))
        }
        _ => None,
    }
}

/// The modules in a package's `__path__`, which the lowering has set to its `__init__.py`.
fn list_modules(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let init = reader.texts(&call.argument(0, "path")).first()?.known()?;
    let prefix = reader.known_text(&call.argument(1, "prefix")).unwrap_or_default();
    let (sources, folder) = (reader.sources, std::path::Path::new(&init).parent()?);
    let mut is_package_by_name = BTreeMap::new();
    for file in sources.under(folder).map(|file| &sources.file(file).path) {
        let is_package = name_of(file) == "__init__.py";
        let module = if is_package { file.parent()?.to_owned() } else { file.with_extension("") };
        let parts: Vec<_> =
            module.strip_prefix(folder).ok()?.iter().filter_map(|part| part.to_str()).collect();
        if parts.len() == 1 || (parts.len() > 1 && call.name() == "walk_packages") {
            is_package_by_name.insert(format!("{prefix}{}", parts.join(".")), is_package);
        }
    }
    let describe = |(name, is_package): (String, bool)| {
        reader.new_list([Value::Unknown, name.as_str().into(), Value::Bool(is_package)])
    };
    let modules: Vec<_> = is_package_by_name.into_iter().map(describe).collect();
    Some(reader.new_list(modules))
}
