//! Finds the folder of each project that a Gradle build names.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use crate::{jvm::build::name_of, pattern::regex};

static RELOCATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^\s*(?:findP|p)roject\s*\(\s*["']([^"']+)["']\s*\)\??\.(projectDir|name)\s*=[^"'\n]*["']([^"'\n]+)["']"#;
    regex(pattern)
});
static ROOT_NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^\s*rootProject\.name\s*=\s*["']([^"']+)["']"#));
/// The text with which a loop starts the names of projects: `it.name = "shop-${it.name}"`.
static NAME_PREFIX: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"[nN]ame\s*=\s*["']([\w.-]+)(?:\$|["']\s*\+)"#));

/// A multi-project build.
pub(super) struct Settings<'p> {
    root: &'p Path,
    pub(super) root_name: Option<&'p str>,
    modules: &'p [&'p Path],
    /// The folders of the projects whose path does not spell their folder.
    moved: BTreeMap<String, PathBuf>,
    /// What may precede the name of a folder in that of its project.
    prefixes: Vec<String>,
}

impl<'p> Settings<'p> {
    pub(super) fn parse(text: &'p str, root: &'p Path, modules: &'p [&'p Path]) -> Self {
        let root_name = ROOT_NAME.captures(text).map(|found| found.extract::<1>().1[0]);
        let prefixes = NAME_PREFIX.captures_iter(text).map(|found| found.extract::<1>().1[0]);
        let prefixes = prefixes.chain(root_name).map(key).collect();
        let mut settings = Self { root, root_name, modules, moved: BTreeMap::new(), prefixes };
        for (_, [project, property, value]) in
            RELOCATION.captures_iter(text).map(|found| found.extract())
        {
            if property == "projectDir" {
                let inner = Path::new(value).components().filter(|part| {
                    *part != Component::RootDir
                        && !part.as_os_str().as_encoded_bytes().starts_with(b"$")
                });
                let folder = root.join(inner.collect::<PathBuf>());
                settings.moved.insert(key(project), folder.canonicalize().unwrap_or(folder));
            } else if let Some(folder) = settings.folder(project) {
                let parent = project.rsplit_once(':').map_or("", |(parent, _)| parent);
                settings.moved.insert(key(&format!("{parent}:{value}")), folder);
            }
        }
        settings
    }

    /// The folder of a project, given as `:libs:shop-web` or as the accessor `libs:shopWeb`.
    pub(super) fn folder(&self, project: &str) -> Option<PathBuf> {
        let wanted = key(project);
        if let Some(folder) = self.moved.get(&wanted) {
            return Some(folder.clone());
        }
        let inside = self.modules.iter().filter_map(|module| {
            Some((*module, key(&module.strip_prefix(self.root).ok()?.to_string_lossy())))
        });
        let inside: Vec<_> = inside.collect();
        let exact = inside.iter().find(|(_, inner)| *inner == wanted);
        // A settings script may compute folders in a loop, and then only the name is left to go by.
        let last = wanted.rsplit(':').next().unwrap_or_default();
        let named = |name: &str| {
            let mut named = inside.iter().filter(|(module, inner)| {
                key(name_of(module)) == name || inner.replace(':', "") == name
            });
            named.next().filter(|_| named.next().is_none())
        };
        let renamed = || self.prefixes.iter().find_map(|prefix| named(last.strip_prefix(prefix)?));
        exact.or_else(|| named(last)).or_else(renamed).map(|(module, _)| module.to_path_buf())
    }
}

fn key(project: &str) -> String {
    project.replace(['/', '\\'], ":").trim_matches(':').replace(['-', '_', '.'], "").to_lowercase()
}
