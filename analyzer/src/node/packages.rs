//! Finds the packages of a workspace from their manifests, and the file at which each starts.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::layout;
use crate::workspace::{File, Workspace, name_of, read_text};

/// A folder with a `package.json`, or an application or library of an Nx or Nest monorepo.
pub(super) struct Package {
    pub(super) folder: PathBuf,
    /// Its own `package.json`, which is null for a project of a monorepo that has none.
    pub(super) manifest: Value,
    /// Whether another package of the workspace depends on it.
    pub(super) is_used: bool,
    /// Whether it only lends code to other packages.
    pub(super) is_library: bool,
}

/// The packages, by folder.
pub(super) struct Packages(BTreeMap<PathBuf, Package>);

impl Packages {
    pub(super) fn discover(workspace: &Workspace) -> Self {
        let mut packages = BTreeMap::new();
        let mut add = |folder: PathBuf, is_library| {
            let manifest = read_json(&folder.join("package.json"));
            let package = Package { folder: folder.clone(), manifest, is_used: false, is_library };
            packages.entry(folder).or_insert(package).is_library |= is_library;
        };
        for file in &workspace.files {
            let folder = file.folder();
            match name_of(&file.path) {
                // A manifest that only sets the module system starts no package.
                "package.json" if !only_sets_type(&read_json(&file.path)) => {
                    add(folder.into(), false);
                }
                "project.json" => {
                    if let Some(kind) = read_json(&file.path)["projectType"].as_str() {
                        add(folder.into(), kind == "library");
                    }
                }
                "nest-cli.json" => {
                    for project in
                        entries(&read_json(&file.path)["projects"]).map(|(_, project)| project)
                    {
                        if let Some(root) = project["root"].as_str() {
                            add(normalize(&folder.join(root)), project["type"] == "library");
                        }
                    }
                }
                _ => {}
            }
        }
        for folder in image_folders(workspace, &packages) {
            let package = Package {
                folder: folder.clone(),
                manifest: Value::Null,
                is_used: false,
                is_library: false,
            };
            packages.insert(folder, package);
        }
        let mut used = BTreeSet::new();
        for package in packages.values() {
            let others = package.dependencies().filter(|name| package.name() != Some(name));
            used.extend(others.map(str::to_owned));
        }
        for package in packages.values_mut() {
            let is_framework = |name| package.dependencies().any(|other| other == name);
            package.is_used =
                package.name().is_some_and(|name| used.contains(name) && !is_framework(name));
            package.is_library |= package.is_used && !package.is_started();
        }
        Self(packages)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Package> {
        self.0.values()
    }

    /// The package of a project that was made from one.
    pub(super) fn at(&self, folder: &Path) -> &Package {
        &self.0[folder]
    }

    /// The packages around a path, from the innermost outwards.
    pub(super) fn around<'p>(&'p self, path: &'p Path) -> impl Iterator<Item = &'p Package> {
        path.ancestors().filter_map(|folder| self.0.get(folder))
    }
}

impl Package {
    pub(super) fn name(&self) -> Option<&str> {
        self.manifest["name"].as_str()
    }

    pub(super) fn dependencies(&self) -> impl Iterator<Item = &str> {
        let lists = ["dependencies", "devDependencies", "peerDependencies"].into_iter();
        lists.flat_map(|list| entries(&self.manifest[list])).map(|(name, _)| name)
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = &str> {
        entries(&self.manifest["scripts"]).filter_map(|(_, script)| script.as_str())
    }

    pub(super) fn is_next_application(&self) -> bool {
        let is_configured = ["js", "mjs", "ts"]
            .iter()
            .any(|end| self.folder.join(format!("next.config.{end}")).is_file());
        is_configured || self.dependencies().any(|name| name == "next")
    }

    pub(super) fn is_started(&self) -> bool {
        self.manifest["scripts"]["start"].is_string() || self.folder.join("Dockerfile").is_file()
    }

    /// The paths that may name the file at which the package starts, best first.
    pub(super) fn entry_candidates(&self) -> Vec<PathBuf> {
        const USUAL: [&str; 9] = [
            "src/main",
            "src/server",
            "src/index",
            "server",
            "index",
            "src/app",
            "app",
            "main",
            "bin/www",
        ];
        let scripts =
            ["start:prod", "start", "serve", "dev"].map(|name| &self.manifest["scripts"][name]);
        let words = scripts.into_iter().filter_map(Value::as_str).flat_map(|script| {
            let is_runner = |word: &&str| {
                ["node", "nodemon", "tsx", "ts-node", "ts-node-dev", "babel-node", "bun", "fastify"]
                    .contains(word)
            };
            // The program is the last word that is no option, since those before it are preloaded.
            let commands = script
                .rsplit("&&")
                .filter(move |command| command.split_whitespace().any(|word| is_runner(&word)));
            commands.flat_map(|command| {
                command.split_whitespace().rev().filter(|word| !word.starts_with('-'))
            })
        });
        let named = words.chain(self.manifest["main"].as_str()).chain(USUAL);
        named.map(|path| normalize(&self.folder.join(path))).collect()
    }
}

/// The folders that are each built into an image, where several share one manifest above them.
fn image_folders(workspace: &Workspace, packages: &BTreeMap<PathBuf, Package>) -> Vec<PathBuf> {
    let with_scripts: BTreeSet<_> =
        workspace.files.iter().filter(|file| layout::is_script(file)).map(File::folder).collect();
    let mut by_package = BTreeMap::<_, Vec<_>>::new();
    for folder in
        workspace.files.iter().filter(|file| name_of(&file.path) == "Dockerfile").map(File::folder)
    {
        let has_scripts =
            with_scripts.contains(folder) || with_scripts.contains(folder.join("src").as_path());
        let owner = folder.ancestors().find(|above| packages.contains_key(*above));
        if let Some(owner) = owner.filter(|owner| has_scripts && *owner != folder) {
            by_package.entry(owner).or_default().push(folder.to_owned());
        }
    }
    by_package.into_values().filter(|folders| folders.len() > 1).flatten().collect()
}

fn only_sets_type(manifest: &Value) -> bool {
    manifest.get("type").is_some() && entries(manifest).count() == 1
}

/// The members of a JSON object. Any other value has none.
pub(super) fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Reads JSON that may have comments and trailing commas, as `tsconfig.json` does. A file that is
/// missing or broken gives null.
pub(super) fn read_json(path: &Path) -> Value {
    static EXTRAS: std::sync::LazyLock<[regex::Regex; 2]> = std::sync::LazyLock::new(|| {
        let string = r#"("(?:[^"\\]|\\.)*")"#;
        [r"//[^\n]*|/\*(?s:.*?)\*/", r",\s*([\]}])"]
            .map(|extra| crate::pattern::regex(&format!("{string}|{extra}")))
    });
    let text = read_text(path).unwrap_or_default();
    let plain = || {
        EXTRAS
            .iter()
            .fold(text.clone(), |text, extra| extra.replace_all(&text, "$1$2").into_owned())
    };
    serde_json::from_str(&text).or_else(|_| serde_json::from_str(&plain())).unwrap_or_default()
}

/// A path without `.` and `..`.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            std::path::Component::CurDir => {}
            std::path::Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}
