//! Describes each application: its names, where it starts, and the other projects that it imports.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use model::Language;
use rayon::prelude::*;
use regex::bytes::Regex;

use super::linker::PythonLinker;
use crate::{
    code::{FileId, Sources},
    models::{Entry, Project},
    pattern::ascii_regex,
    workspace::{name_of, read_text},
};

/// The files that an application server or a user usually starts.
const ENTRY_FILES: [&str; 7] =
    ["wsgi.py", "asgi.py", "main.py", "__main__.py", "app.py", "server.py", "run.py"];

/// A project that may be a service.
pub(super) struct Application {
    pub(super) project: Project,
    /// The files of the other applications that it imports. A change in one may bear on it.
    pub(super) borrowed_files: Vec<FileId>,
}

/// The projects that are no libraries. A library is imported by another project and has nothing by
/// which it could be started. Its routes and listeners count where they are used.
pub(super) fn applications(linker: &PythonLinker<'_>) -> Vec<Application> {
    let sources = &linker.sources;
    let all: Vec<_> = linker.projects.iter().map(|(folder, files)| (*folder, &files[..])).collect();
    let imported = direct_imports(sources, &all);
    let is_library = |position: usize| {
        let (folder, files) = all[position];
        let is_started = |&file: &FileId| {
            let file = sources.file(file);
            let is_at_top = file.folder() == folder || file.folder() == folder.join("src");
            is_at_top && ENTRY_FILES.contains(&name_of(&file.path))
        };
        imported.iter().any(|others| others.contains(&position))
            && !files.iter().any(is_started)
            && !["Dockerfile", "manage.py"].iter().any(|name| folder.join(name).exists())
    };
    let libraries: BTreeSet<_> = (0..all.len()).filter(|position| is_library(*position)).collect();
    let application = |position: usize| {
        let (folder, files) = all[position];
        let (mut project, mut borrowed_files) = (project(sources, folder, files), Vec::new());
        let (mut seen, mut pending) = (BTreeSet::from([position]), imported[position].clone());
        while let Some(other) = pending.pop() {
            if seen.insert(other) {
                let is_lent = libraries.contains(&other);
                (if is_lent { &mut project.files } else { &mut borrowed_files })
                    .extend(all[other].1);
                pending.extend(&imported[other]);
            }
        }
        Application { project, borrowed_files }
    };
    (0..all.len()).filter(|position| !libraries.contains(position)).map(application).collect()
}

/// For each project, the positions of those that have a top-level name that it imports and lacks.
fn direct_imports(sources: &Sources<'_>, projects: &[(&Path, &[FileId])]) -> Vec<Vec<usize>> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| ascii_regex(r"(?m)^[ \t]*(?:from|import) (\w+)"));
    if projects.len() == 1 {
        return vec![Vec::new()];
    }
    let offered: Vec<_> =
        projects.iter().map(|(folder, files)| top_names(sources, folder, files)).collect();
    let imports = projects.par_iter().zip(&offered).map(|((_, files), own)| {
        let texts = files.iter().map(|file| sources.text(*file).as_bytes());
        let names =
            texts.flat_map(|text| IMPORT.captures_iter(text)).filter_map(|import| import.get(1));
        let names = names.filter_map(|name| str::from_utf8(name.as_bytes()).ok());
        let foreign: BTreeSet<_> = names.filter(|name| !own.contains(name)).collect();
        (0..offered.len()).filter(|other| !offered[*other].is_disjoint(&foreign)).collect()
    });
    imports.collect()
}

/// The names under which a project's code is imported: its packages, or its own folder if that is one.
fn top_names<'w>(sources: &Sources<'w>, folder: &Path, files: &[FileId]) -> BTreeSet<&'w str> {
    let top_name = |&file: &FileId| {
        let file = sources.file(file);
        let inside = file.folder().strip_prefix(folder).ok()?;
        let package = inside.strip_prefix("src").unwrap_or(inside).iter().next();
        package.or_else(|| file.folder().file_name())?.to_str()
    };
    files.iter().filter_map(top_name).collect()
}

fn project(sources: &Sources<'_>, folder: &Path, files: &[FileId]) -> Project {
    let rank = |file: FileId| {
        let path = &sources.file(file).path;
        let position = ENTRY_FILES.iter().position(|name| *name == name_of(path))?;
        Some((path.iter().count(), position, file))
    };
    let mut ranked: Vec<_> = files.iter().copied().filter_map(rank).collect();
    ranked.sort_unstable();
    // Deeper files of these names are ordinary modules, which run when they are imported.
    let top = ranked.first().map(|(depth, ..)| *depth);
    ranked.retain(|(depth, ..)| Some(*depth) == top);
    let is_scanned = files.iter().any(|file| *sources.file(*file).root == *folder);
    let named_folder =
        folder.parent().filter(|_| !is_scanned && matches!(name_of(folder), "src" | "app"));
    Project {
        folder: folder.to_owned(),
        name: name_of(named_folder.unwrap_or(folder)).to_owned(),
        other_names: package_name(folder).into_iter().collect(),
        language: Language::Python,
        entries: ranked.into_iter().map(|(.., file)| Entry { file, function: None }).collect(),
        files: files.to_vec(),
    }
}

/// The name that `pyproject.toml` gives to a project.
fn package_name(folder: &Path) -> Option<String> {
    let manifest: toml::Table = read_text(&folder.join("pyproject.toml")).ok()?.parse().ok()?;
    let table = manifest.get("project").or_else(|| manifest.get("tool")?.get("poetry"))?;
    table.get("name")?.as_str().map(str::to_owned)
}
