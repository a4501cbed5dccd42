//! Describes each application: its names, where it starts, and the libraries that it uses.

use std::{collections::BTreeSet, path::Path};

use model::Language;

use super::{layout::may_serve, linker::PythonLinker};
use crate::{
    code::{FileId, Sources},
    models::{Entry, Project},
    workspace::{name_of, read_text},
};

/// The files that an application server or a user usually starts.
const ENTRY_FILES: [&str; 7] =
    ["wsgi.py", "asgi.py", "main.py", "__main__.py", "app.py", "server.py", "run.py"];

/// The projects that may be services. One that makes no server and that another imports is a
/// library, whose routes and listeners count where they are used.
pub(super) fn applications(linker: &PythonLinker<'_>) -> Vec<Project> {
    let sources = &linker.sources;
    let (servers, others): (Vec<_>, Vec<_>) = (linker.projects.iter())
        .partition(|(_, files)| files.iter().any(|&file| may_serve(sources.text(file))));
    let mut projects: Vec<_> =
        servers.iter().map(|(folder, files)| project(sources, folder, files)).collect();
    let server_count = projects.len();
    for (folder, files) in others {
        let own = project(sources, folder, files);
        let packages = top_packages(sources, folder, files);
        let is_imported = own.entries.is_empty()
            && projects[..server_count]
                .iter()
                .any(|server| imports_any(sources, server, &packages));
        projects.extend((!is_imported).then_some(own));
    }
    projects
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
    Project {
        folder: folder.to_owned(),
        name: name_of(folder).to_owned(),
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

/// The names under which a project's code is imported.
fn top_packages<'w>(sources: &Sources<'w>, folder: &Path, files: &[FileId]) -> BTreeSet<&'w str> {
    let package_of = |&file: &FileId| {
        let inside = sources.file(file).folder().strip_prefix(folder).ok()?;
        inside.strip_prefix("src").unwrap_or(inside).iter().next()?.to_str()
    };
    files.iter().filter_map(package_of).collect()
}

/// Whether a project imports one of some packages, and has none of its own by that name.
fn imports_any(sources: &Sources<'_>, project: &Project, packages: &BTreeSet<&str>) -> bool {
    let own = top_packages(sources, &project.folder, &project.files);
    packages.iter().filter(|package| !own.contains(*package)).any(|package| {
        let statements = [format!("from {package}"), format!("import {package}")];
        let imports =
            |&file: &FileId| statements.iter().any(|statement| sources.mentions(file, statement));
        project.files.iter().any(imports)
    })
}
