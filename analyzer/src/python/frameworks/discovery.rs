//! Follows the loaders that find a package's modules at start-up, by `pkgutil` or by their files.
//!
//! A path is text here, whether the code holds it as a string or as a `Path`. Folders are listed from
//! the scanned sources, so they hold only Python files and the folders that lead to some.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::library::{LibraryCall, argument};
use crate::{
    eval::{Invocation, Value},
    models::Reader,
    workspace::name_of,
};

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let first = reader.texts(&call.argument(0, "path")).first()?.known()?;
    let path = Path::new(&first);
    Some(match call.path.as_str() {
        "importlib.import_module" if first.starts_with('.') => {
            let package = reader.known_text(&call.argument(1, "package"))?;
            reader.import(call.site.file, &(package + &first))
        }
        "pkgutil.iter_modules" | "pkgutil.walk_packages" => modules(reader, path, call),
        "os.listdir" if path.is_absolute() => {
            let children = listing(reader, path, false);
            reader.new_list(children.keys().map(|child| name_of(child).into()))
        }
        "glob.glob" if path.is_absolute() => {
            matching(reader, path.parent()?, name_of(path), false)?
        }
        "os.path.dirname" => text(path.parent()?),
        "os.path.basename" => name_of(path).into(),
        "os.path.splitext" => {
            reader.new_list([text(&path.with_extension("")), member(path, "suffix")?])
        }
        "os.path.isdir" | "os.path.isfile" if path.is_absolute() => {
            Value::Bool(is_folder(reader, path) == call.path.ends_with("dir"))
        }
        "os.path.abspath" | "os.path.realpath" | "pathlib.Path" => text(path),
        _ => return None,
    })
}

/// Answers `hasattr` for a module of the project, all of whose names are known.
pub(super) fn has_attribute(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let module @ Value::Module(_) = reader.force(&call.argument(0, "object")) else { return None };
    let name = reader.known_text(&call.argument(1, "name"))?;
    Some(Value::Bool(reader.find_member(&module, &name).is_some()))
}

/// An attribute of a `Path`.
pub(super) fn member(path: &Path, name: &str) -> Option<Value> {
    match name {
        "parent" => path.parent().map(text),
        "name" => Some(name_of(path).into()),
        "stem" => Some(path.file_stem()?.to_str()?.into()),
        "suffix" => {
            let extension = path.extension().map(|extension| format!(".{}", extension.display()));
            Some(extension.unwrap_or_default().as_str().into())
        }
        _ => None,
    }
}

/// A method of a `Path`.
pub(super) fn method(reader: &mut Reader<'_>, path: &Path, call: &Invocation<'_>) -> Option<Value> {
    let first =
        |reader: &mut Reader<'_>| reader.known_text(&argument(&call.arguments, 0, "pattern"));
    match call.name {
        "resolve" | "absolute" => Some(text(path)),
        "__truediv__" | "joinpath" => Some(text(&path.join(first(reader)?))),
        _ if !path.is_absolute() => None,
        "is_dir" | "is_file" => {
            Some(Value::Bool(is_folder(reader, path) == (call.name == "is_dir")))
        }
        "iterdir" => matching(reader, path, "*", false),
        "glob" | "rglob" => {
            let pattern = first(reader)?;
            matching(reader, path, &pattern, call.name == "rglob" || pattern.contains('/'))
        }
        _ => None,
    }
}

fn text(path: &Path) -> Value {
    path.to_string_lossy().as_ref().into()
}

fn is_folder(reader: &Reader<'_>, path: &Path) -> bool {
    reader.sources.find(path).is_none() && !reader.sources.under(path).is_empty()
}

/// The files and folders in a folder, each with whether it is a folder.
fn listing(reader: &Reader<'_>, folder: &Path, is_deep: bool) -> BTreeMap<PathBuf, bool> {
    let mut found = BTreeMap::new();
    for file in reader.sources.under(folder).map(|file| &reader.sources.file(file).path) {
        let inside = file.ancestors().take_while(|path| *path != folder);
        let listed = inside.filter(|path| is_deep || path.parent() == Some(folder));
        found.extend(listed.map(|path| (path.to_owned(), path != file)));
    }
    found
}

fn matching(reader: &mut Reader<'_>, folder: &Path, pattern: &str, is_deep: bool) -> Option<Value> {
    let pattern = glob::Pattern::new(&format!("**/{pattern}")).ok()?;
    let paths =
        listing(reader, folder, is_deep).into_keys().filter(|path| pattern.matches_path(path));
    Some(reader.new_list(paths.map(|path| text(&path))))
}

/// The finder, the name and "is a package" of each module in a folder, as `pkgutil` gives them.
fn modules(reader: &mut Reader<'_>, folder: &Path, call: &LibraryCall<'_>) -> Value {
    let prefix = reader.known_text(&call.argument(1, "prefix")).unwrap_or_default();
    let mut modules = Vec::new();
    for (path, is_package) in listing(reader, folder, call.name() == "walk_packages") {
        let inside = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        let name = format!("{prefix}{}", inside.to_string_lossy().replace(['/', '\\'], "."));
        if !name.ends_with("__init__") {
            modules.push(reader.new_list([
                Value::Unknown,
                name.as_str().into(),
                Value::Bool(is_package),
            ]));
        }
    }
    reader.new_list(modules)
}
