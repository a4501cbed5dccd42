//! The other names under which a project imports its own files: the `paths` and `baseUrl` of
//! `tsconfig.json`, and the `imports` and `_moduleAliases` of `package.json`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::packages::{entries, normalize, read_json};
use crate::workspace::{Workspace, name_of};

/// How many files a chain of `extends` may have.
const MAX_EXTENDS: usize = 8;

/// The aliases that hold under each folder.
pub(super) struct Aliases(BTreeMap<PathBuf, Vec<Alias>>);

/// A name and the path that it stands for. A `*` in the name is put in for the one in the path.
struct Alias {
    name: String,
    target: PathBuf,
}

impl Aliases {
    pub(super) fn read(workspace: &Workspace) -> Self {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for file in workspace.files.iter().filter(|file| file.extension() == "json") {
            let aliases = match name_of(&file.path) {
                "package.json" => of_manifest(file.folder(), &read_json(&file.path)),
                name if name.starts_with("tsconfig") || name == "jsconfig.json" => {
                    of_compiler(&file.path)
                }
                _ => continue,
            };
            folders.entry(file.folder().to_owned()).or_default().extend(aliases);
        }
        for aliases in folders.values_mut() {
            aliases
                .sort_by_key(|alias| std::cmp::Reverse(alias.name.find('*').unwrap_or(usize::MAX)));
        }
        Self(folders)
    }

    /// The paths that an import in the file `from` may mean, best first.
    pub(super) fn targets(&self, from: &Path, specifier: &str) -> Vec<PathBuf> {
        let aliases = from.ancestors().filter_map(|folder| self.0.get(folder)).flatten();
        let targets = aliases.filter_map(|Alias { name, target }| {
            let rest = fill(name, specifier)?;
            Some(normalize(Path::new(&target.to_string_lossy().replacen('*', rest, 1))))
        });
        targets.collect()
    }
}

/// What the `*` of a name stands for in a specifier that fits the name.
pub(super) fn fill<'s>(name: &str, specifier: &'s str) -> Option<&'s str> {
    match name.split_once('*') {
        Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end),
        None => (name == specifier).then_some(""),
    }
}

/// The paths in a value of `exports` or `imports`, under whatever conditions.
pub(super) fn conditional_paths(target: &Value) -> Vec<&str> {
    match target {
        Value::String(path) => vec![path],
        Value::Array(targets) => targets.iter().flat_map(conditional_paths).collect(),
        _ => entries(target).flat_map(|(_, target)| conditional_paths(target)).collect(),
    }
}

fn of_manifest(folder: &Path, manifest: &Value) -> Vec<Alias> {
    let mut aliases = Vec::new();
    let mut add =
        |name: String, path: &str| aliases.push(Alias { name, target: folder.join(path) });
    for (name, target) in entries(&manifest["imports"]) {
        for path in conditional_paths(target) {
            add(name.into(), path);
        }
    }
    for (name, path) in entries(&manifest["_moduleAliases"]) {
        let path = path.as_str().unwrap_or_default();
        add(name.into(), path);
        add(format!("{name}/*"), &format!("{path}/*"));
    }
    aliases
}

fn of_compiler(config: &Path) -> Vec<Alias> {
    let (mut base, mut paths) = (None, None);
    let mut path = config.to_owned();
    for _ in 0..MAX_EXTENDS {
        let (config, folder) = (read_json(&path), path.parent().unwrap_or(&path).to_owned());
        let options = &config["compilerOptions"];
        base = base.or(options["baseUrl"].as_str().map(|base| folder.join(base)));
        paths = paths.or(options.get("paths").map(|paths| (paths.clone(), folder.clone())));
        let extended = conditional_paths(&config["extends"]);
        let Some(parent) = extended.into_iter().rfind(|parent| parent.starts_with('.')) else {
            break;
        };
        path = folder.join(format!("{}.json", parent.trim_end_matches(".json")));
    }
    let mut aliases = Vec::new();
    if let Some((paths, folder)) = &paths {
        for (name, targets) in entries(paths) {
            let targets = conditional_paths(targets)
                .into_iter()
                .map(|target| base.as_ref().unwrap_or(folder).join(target));
            aliases.extend(targets.map(|target| Alias { name: name.into(), target }));
        }
    }
    aliases.extend(base.map(|base| Alias { name: "*".into(), target: base.join("*") }));
    aliases
}
