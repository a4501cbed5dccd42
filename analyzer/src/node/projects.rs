//! Chooses the packages that may be services, and their files.

use model::Language;
use rayon::prelude::*;

use super::{graphql, layout, packages::Package, resolve::Resolver, unread};
use crate::{
    code::FileId,
    models::{Entry, Models, Project},
    workspace::{name_of, relative},
};

pub(super) fn discover(resolver: &Resolver<'_>, models: &Models) -> Vec<Project> {
    let applications: Vec<_> =
        resolver.packages.iter().filter(|package| !package.is_library).collect();
    applications.into_par_iter().filter_map(|package| project(resolver, models, package)).collect()
}

fn project(resolver: &Resolver<'_>, models: &Models, package: &Package) -> Option<Project> {
    let sources = &resolver.sources;
    let root = &sources.file(sources.under(&package.folder).next()?).root;
    if layout::is_aside_package(&relative(&package.folder, root)?) {
        return None;
    }
    let mut files = server_files(resolver, package);
    let entry =
        package.entry_candidates().iter().find_map(|path| resolver.source_of(package, path));
    let entry = entry.filter(|entry| {
        layout::is_script(sources.file(*entry)) && !sources.file(*entry).extension().ends_with('x')
    });
    files.extend(entry.filter(|entry| !files.contains(entry)));
    let uses_server = |file: &FileId| {
        let text = sources.text(*file);
        models.words().chain(graphql::SERVERS).any(|word| text.contains(word))
    };
    let is_server = package.is_next_application()
        || unread::libraries(package).next().is_some()
        || files.par_iter().any(uses_server);
    // A library of the workspace may hold the framework, and the application only call it.
    let may_borrow = (is_server || package.is_started())
        && resolver.packages.iter().any(|other| other.is_library);
    let mut borrowed =
        if may_borrow { resolver.with_imports(files.clone(), |_| true) } else { Vec::new() };
    borrowed.retain(|file| {
        resolver.packages.around(&sources.file(*file).path).next().is_some_and(|own| own.is_library)
    });
    let is_server = is_server || borrowed.iter().any(uses_server);
    files.extend(borrowed);
    let typed = files.iter().filter(|file| sources.file(**file).extension().contains("ts")).count();
    // A manifest may lie a level below the folder that is named for the service.
    let mut names = package.folder.ancestors().map(name_of);
    is_server.then(|| Project {
        folder: package.folder.clone(),
        name: names.find(|name| *name != "src").unwrap_or_default().to_owned(),
        other_names: package
            .name()
            .and_then(|name| name.rsplit('/').next())
            .map(str::to_owned)
            .into_iter()
            .collect(),
        language: if typed * 2 > files.len() { Language::TypeScript } else { Language::JavaScript },
        entries: entry.map(|file| Entry { file, function: None }).into_iter().collect(),
        files,
    })
}

/// A package's own scripts, but for its tests, its tools and what it sends to browsers.
fn server_files(resolver: &Resolver<'_>, package: &Package) -> Vec<FileId> {
    let sources = &resolver.sources;
    let is_own = |id: &FileId| {
        let file = sources.file(*id);
        let inside = file.path.strip_prefix(&package.folder).unwrap_or(&file.path);
        layout::is_script(file)
            && !layout::is_aside(inside)
            && !layout::is_for_browser(inside)
            && resolver
                .packages
                .around(&file.path)
                .next()
                .is_some_and(|own| own.folder == package.folder)
    };
    sources.under(&package.folder).filter(is_own).collect()
}
