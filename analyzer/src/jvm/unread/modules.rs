//! Finds the modules that a build lists, and the Git submodules, whose folders hold nothing.

use std::{collections::BTreeMap, path::Path, sync::LazyLock};

use model::{Slug, Unresolved};
use regex::Regex;

use super::way_out_for_service;
use crate::{
    jvm::build::{Project, listed_modules, name_of, read_text, relative},
    pattern::regex,
};

static SUBMODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^\s*path\s*=\s*(.*\S)"));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^[ \t]*include\s*\(?((?:\s*["'][\w:.-]+["']\s*,?)+)"#;
    regex(pattern)
});
/// The names of submodules that hold no service.
static NO_SERVICE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)\b(?:docs?|documentation|wiki|themes?|charts?|helm|protos?|tests?|e2e|vendor|third.party)\b";
    regex(pattern)
});

pub(super) fn missing(project: &Project) -> Vec<Unresolved> {
    // By the name of the folder, the file that lists it.
    let mut missing = BTreeMap::new();
    let mut note = |root: &Path, lister: &Path, folders: Vec<String>| {
        let paths: Vec<_> = folders.iter().map(|folder| lister.with_file_name(folder)).collect();
        // A build of which no folder is left is a leftover itself. A submodule leaves its folder.
        let is_leftover = !paths.iter().any(|path| path.exists());
        for path in paths.into_iter().filter(|_| !is_leftover) {
            if is_empty(&path)
                && let Some((name, lister)) = relative(&path, root).zip(relative(lister, root))
            {
                missing.entry(name).or_insert(lister);
            }
        }
    };
    for file in &project.other_files {
        let folders = match name_of(&file.path) {
            "pom.xml" => listed_modules(&file.path),
            "settings.gradle" | "settings.gradle.kts" => included_projects(&file.path),
            _ => continue,
        };
        let root = file.path.ancestors().nth(file.name.split('/').count());
        note(root.unwrap_or(&file.path), &file.path, folders);
    }
    for root in &project.roots {
        let list = root.join(".gitmodules");
        let text = read_text(&list).unwrap_or_default();
        let paths = SUBMODULE.captures_iter(&text).map(|found| found[1].to_owned());
        note(root, &list, paths.filter(|path| !NO_SERVICE.is_match(path)).collect());
    }
    missing.into_iter().map(|(folder, lister)| item(&folder, &lister)).collect()
}

/// The folders of the projects that Gradle's settings include. A script that moves or renames
/// projects gives none, unless the folder is there and empty.
fn included_projects(settings: &Path) -> Vec<String> {
    let text = read_text(settings).unwrap_or_default();
    let moves_projects = text.contains("projectDir") || text.contains("children");
    let lists = INCLUDE.captures_iter(&text).map(|found| found.extract::<1>().1[0]);
    let names = lists.flat_map(|list| list.split(['"', '\'']).skip(1).step_by(2));
    let folders = names.map(|name| name.trim_start_matches(':').replace(':', "/"));
    folders.filter(|folder| !moves_projects || settings.with_file_name(folder).is_dir()).collect()
}

/// Whether a folder is missing, or holds only hidden files, as a submodule that is not checked out.
fn is_empty(path: &Path) -> bool {
    let mut entries = path.read_dir().into_iter().flatten().flatten();
    !path.is_file() && entries.all(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."))
}

fn item(folder: &str, lister: &str) -> Unresolved {
    let service = name_of(Path::new(folder));
    let reason = format!(
        "{lister} lists {folder}, whose folder is empty or missing; check it out, or {}",
        way_out_for_service(service, &format!("{folder}/**"))
    );
    let item = Unresolved::new(format!("{folder}/"), 1, Slug::MissingModule, reason);
    Unresolved { service: Some(service.to_owned()), ..item }
}
