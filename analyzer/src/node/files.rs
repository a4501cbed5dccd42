//! Node's functions for file paths and folders, by which routes are often loaded.

use std::path::{Path, PathBuf};

use super::{
    packages::normalize,
    values::{argument, field, library_name},
};
use crate::{
    code::{FileId, Sources},
    eval::{Arguments, Eval, Host, Invocation, Value},
};

pub(super) fn call<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    call: &Invocation<'_>,
) -> Option<Value> {
    let name = library_name(eval, &call.callee);
    match name.split_once('.').unwrap_or((&name, "")) {
        ("path" | "path/posix" | "pathe", function) => {
            path_function(eval, function.trim_start_matches("posix."), &call.arguments)
        }
        ("fs" | "fs/promises" | "fs-extra", function) => {
            file_function(eval, function.trim_start_matches("promises."), call)
        }
        ("glob" | "fast-glob" | "globby", "" | "glob" | "sync" | "globSync" | "globbySync") => {
            glob(eval, call)
        }
        ("fs-jetpack", "find" | "findAsync") => find(eval, call),
        ("auto-load" | "require-all", "") => {
            let given = argument(eval, &call.arguments, 0);
            let option = field(eval, &given, "dirname");
            let folder = eval.known_text(&given).or_else(|| eval.known_text(&option))?;
            Some(load_folder(eval, &normalize(&working_folder(eval, call).join(folder)), call))
        }
        ("process", "cwd") => Some(path_value(&working_folder(eval, call))),
        ("URL", "") | ("url", "URL") => url(eval, &call.arguments),
        _ => entry_method(eval, call),
    }
}

/// `new URL(path, base)`, as the text of the URL with the fields by which code reads that.
fn url<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, arguments: &Arguments) -> Option<Value> {
    let path = eval.text(arguments.positional.first()?);
    let base = arguments.positional.get(1).and_then(|base| eval.known_text(base));
    let whole = match (base, path.known()) {
        (Some(file), Some(path)) if Path::new(&file).is_absolute() => {
            path_value(&normalize(&Path::new(&file).with_file_name(path)))
        }
        _ => Value::Text(path),
    };
    let nothing = Value::from("");
    let fields = [("href", &whole), ("pathname", &whole), ("search", &nothing), ("hash", &nothing)];
    Some(eval.new_object(fields.map(|(name, value)| (name.to_owned(), value.clone()))))
}

fn path_value(path: &Path) -> Value {
    path.to_string_lossy().replace('\\', "/").as_str().into()
}

/// The text of a path, which may be given as a URL.
fn path_text<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, value: &Value) -> Option<String> {
    let href = field(eval, value, "href");
    eval.known_text(value).or_else(|| eval.known_text(&href))
}

fn path_function<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    function: &str,
    arguments: &Arguments,
) -> Option<Value> {
    let texts: Vec<_> =
        arguments.positional.iter().map(|value| path_text(eval, value)).collect::<Option<_>>()?;
    let first = Path::new(texts.first()?);
    let part =
        |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
    Some(match function {
        "join" | "normalize" if first.is_absolute() => {
            path_value(&normalize(Path::new(&texts.join("/"))))
        }
        "resolve" => path_value(&normalize(&texts.iter().collect::<PathBuf>())),
        "dirname" => path_value(first.parent()?),
        "relative" => path_value(Path::new(texts.get(1)?).strip_prefix(first).ok()?),
        "extname" => first
            .extension()
            .map(|extension| format!(".{}", extension.display()))
            .unwrap_or_default()
            .as_str()
            .into(),
        "basename" => {
            let name = part(first.file_name());
            texts.get(1).and_then(|ending| name.strip_suffix(ending)).unwrap_or(&name).into()
        }
        "parse" => eval.new_object([("name".to_owned(), part(first.file_stem()).as_str().into())]),
        _ => return None,
    })
}

/// The folder in which the service is started: the nearest with a manifest.
pub(super) fn working_folder<'a, H: Host<'a>>(
    eval: &Eval<'a, H>,
    call: &Invocation<'_>,
) -> PathBuf {
    let file = eval.sources.file(call.site.file);
    let mut folders = file.path.ancestors().take_while(|folder| folder.starts_with(&file.root));
    folders
        .find(|folder| eval.sources.find(&folder.join("package.json")).is_some())
        .unwrap_or(&file.root)
        .to_owned()
}

/// Only the sources are listed, so nothing outside the scanned folders is ever touched.
fn file_function<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    function: &str,
    call: &Invocation<'_>,
) -> Option<Value> {
    let written = path_text(eval, call.arguments.positional.first()?)?;
    let (path, sources) = (normalize(&working_folder(eval, call).join(written)), eval.sources);
    match function.trim_end_matches("Sync") {
        "stat" | "lstat" => Some(entry(eval, &path)),
        "exists" => (!sources.under(&path).is_empty()).then_some(Value::Bool(true)),
        "readdir" => {
            let options = argument(eval, &call.arguments, 1);
            let [has_types, is_deep] = ["withFileTypes", "recursive"]
                .map(|name| field(eval, &options, name) == Value::Bool(true));
            let inside = sources
                .under(&path)
                .filter_map(|file| sources.file(file).path.strip_prefix(&path).ok());
            let mut names: Vec<_> = inside
                .filter_map(
                    |file| if is_deep { Some(file) } else { file.iter().next().map(Path::new) },
                )
                .collect();
            names.dedup();
            let items: Vec<_> = names
                .iter()
                .map(
                    |name| if has_types { entry(eval, &path.join(name)) } else { path_value(name) },
                )
                .collect();
            let list = (!items.is_empty()).then(|| eval.new_list(items))?;
            if let Some(callback) =
                call.arguments.positional.last().filter(|last| eval.function(last).is_some())
            {
                eval.call(callback, Arguments::of([Value::Null, list.clone()]), call.site);
            }
            Some(list)
        }
        _ => None,
    }
}

/// A `Dirent` or `Stats`. Its methods are fields, which [`entry_method`] reads.
fn entry<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, path: &Path) -> Value {
    let is_file = eval.sources.find(path).is_some();
    let name = crate::workspace::name_of(path).into();
    let fields =
        [("name", name), ("isFile", Value::Bool(is_file)), ("isDirectory", Value::Bool(!is_file))];
    eval.new_object(fields.map(|(name, value)| (name.to_owned(), value)))
}

/// The methods of the objects that this module makes, and the functions that read them.
fn entry_method<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, call: &Invocation<'_>) -> Option<Value> {
    match (call.name, &call.callee, &call.receiver) {
        ("isFile" | "isDirectory", truth @ Value::Bool(_), _) => Some(truth.clone()),
        ("toString", _, Some(url @ Value::Object(_))) => {
            Some(field(eval, url, "href")).filter(|href| *href != Value::Null)
        }
        ("fileURLToPath" | "pathToFileURL", Value::Library(_), _) => {
            let path = Value::from(path_text(eval, call.arguments.positional.first()?)?.as_str());
            Some(if call.name == "fileURLToPath" {
                path
            } else {
                eval.new_object([("href".to_owned(), path)])
            })
        }
        _ => None,
    }
}

fn glob<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, call: &Invocation<'_>) -> Option<Value> {
    let written = eval.known_text(call.arguments.positional.first()?)?;
    let options = argument(eval, &call.arguments, 1);
    let folder = field(eval, &options, "cwd");
    let folder = working_folder(eval, call).join(eval.known_text(&folder).unwrap_or_default());
    let is_absolute =
        Path::new(&written).is_absolute() || field(eval, &options, "absolute") == Value::Bool(true);
    let sources = eval.sources;
    let files = matching_files(sources, &folder.join(&written))
        .into_iter()
        .map(|file| sources.file(file).path.as_path());
    let paths: Vec<_> = files
        .map(|path| {
            path_value(if is_absolute { path } else { path.strip_prefix(&folder).unwrap_or(path) })
        })
        .collect();
    (!paths.is_empty()).then(|| eval.new_list(paths))
}

/// The files at any depth of a folder whose names fit the option `matching`.
fn find<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, call: &Invocation<'_>) -> Option<Value> {
    let folder = path_text(eval, call.arguments.positional.first()?)?;
    let options = argument(eval, &call.arguments, 1);
    let names = field(eval, &options, "matching");
    let glob = working_folder(eval, call).join(folder).join("**").join(eval.known_text(&names)?);
    let sources = eval.sources;
    let files = matching_files(sources, &glob);
    (!files.is_empty())
        .then(|| eval.new_list(files.iter().map(|file| path_value(&sources.file(*file).path))))
}

/// An object with each module of a folder under its name, and with such an object for each folder.
fn load_folder<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    folder: &Path,
    call: &Invocation<'_>,
) -> Value {
    let (sources, all) = (eval.sources, eval.new_object([]));
    for path in sources.under(folder).map(|file| &sources.file(file).path) {
        let inside = path.strip_prefix(folder).unwrap_or(path).with_extension("");
        let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
        let Some((name, folders)) = names.split_last() else { continue };
        let holder = folders.iter().fold(all.clone(), |outer, name| {
            let inner = eval.find_member(&outer, name).unwrap_or_else(|| eval.new_object([]));
            eval.set_member(&outer, name, inner.clone());
            inner
        });
        let module = eval.import(call.site.file, &path.to_string_lossy());
        eval.set_member(&holder, name, module);
    }
    all
}

/// The sources that a glob matches. One that is written for compiled files matches their sources.
pub(super) fn matching_files(sources: &Sources<'_>, glob: &Path) -> Vec<FileId> {
    let glob = normalize(glob);
    let folder: PathBuf =
        glob.iter().take_while(|part| !part.to_string_lossy().contains(['*', '{'])).collect();
    let written = glob.to_string_lossy();
    let stem = written
        .split_once('{')
        .map(|(stem, _)| stem)
        .or(written.strip_suffix(".js"))
        .or(written.strip_suffix(".ts"));
    let written =
        stem.map_or(written.to_string(), |stem| format!("{}.[jt]s", stem.trim_end_matches('.')));
    let Ok(pattern) = glob::Pattern::new(&written) else { return Vec::new() };
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    sources
        .under(&folder)
        .filter(|file| pattern.matches_path_with(&sources.file(*file).path, options))
        .collect()
}
