//! Finds the programs among the packages, and names them.

use std::{collections::BTreeMap, path::Path};

use model::Language;

use super::{
    lower::INIT,
    packages::{Package, PackageId, Packages},
};
use crate::{
    models::{Entry, Project},
    workspace::name_of,
};

/// The folders whose programs are not deployed, if their module has any other.
const AUXILIARY: [&str; 16] = [
    "benchmarks",
    "docs",
    "e2e",
    "example",
    "examples",
    "hack",
    "integration",
    "mock",
    "mocks",
    "sample",
    "samples",
    "scripts",
    "test",
    "testing",
    "tests",
    "tools",
];

/// The names of folders that say nothing of what a program is.
const GENERIC: [&str; 10] =
    ["api", "app", "bin", "cmd", "http", "main", "server", "service", "src", "web"];

/// A project for each `package main`, and one for each module that has no program and that no
/// program imports.
pub(super) fn find(packages: &Packages<'_>) -> Vec<Project> {
    let has = |package: &Package, name| {
        package.files.iter().any(|file| packages.files[*file].1.declares(name))
    };
    let ids = || 0..packages.all.len();
    let mut mains: Vec<_> = ids()
        .filter(|id| packages.all[*id].name == "main" && has(&packages.all[*id], "main"))
        .collect();
    let is_auxiliary = |id: &PackageId| {
        let (file, _) = packages.files[packages.all[*id].files[0]];
        file.name.split('/').any(|folder| AUXILIARY.contains(&folder))
    };
    let in_use = packages.with_imports(&mains);
    if !mains.iter().all(is_auxiliary) {
        mains.retain(|id| !is_auxiliary(id));
    }

    let mut projects = Vec::new();
    for id in &mains {
        let others = mains.iter().filter(|other| *other != id).map(|other| &packages.all[*other]);
        projects.push(project(
            packages,
            &[*id],
            home(&packages.all[*id], &others.collect::<Vec<_>>()),
        ));
    }
    tell_apart(&mut projects);
    let mut libraries = BTreeMap::<_, Vec<_>>::new();
    for id in ids().filter(|id| !is_auxiliary(id)) {
        libraries.entry(packages.all[id].module_folder.as_path()).or_default().push(id);
    }
    for id in in_use {
        libraries.remove(packages.all[id].module_folder.as_path());
    }
    projects.extend(libraries.iter().map(|(folder, ids)| project(packages, ids, folder)));
    projects
}

/// Names programs such as `orders/cmd/rpc` and `stock/cmd/rpc` after the folders above them too.
fn tell_apart(projects: &mut [Project]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for project in projects.iter() {
        *counts.entry(project.name.clone()).or_default() += 1;
    }
    for project in projects {
        let mut above = project.folder.ancestors().skip(1).map(name_of);
        if (counts[&project.name] > 1 || GENERIC.contains(&project.name.as_str()))
            && project.folder.parent().is_some_and(|parent| name_of(parent) == "cmd")
            && let Some(owner) = above.find(|name| !GENERIC.contains(name))
        {
            let own = std::mem::take(&mut project.name);
            project.name = format!("{owner}-{own}");
            project.other_names.push(own);
        }
    }
}

/// The folder that a program is named after and built from.
///
/// That is the folder of its package, unless it has a name such as `cmd/server` and the folder
/// above holds no other program with such a name. `orders/cmd/server` gives `orders`, even beside
/// `orders/cmd/migrate`. So does `orders/cmd/orderd`, if its module has no other program.
fn home<'p>(program: &'p Package, others: &[&Package]) -> &'p Path {
    let is_generic = |folder: &Path| GENERIC.contains(&name_of(folder));
    if others.iter().all(|other| other.module_folder != program.module_folder) {
        let above = program.folder.parent().filter(|above| name_of(above) == "cmd");
        if let Some(folder) = above.and_then(Path::parent) {
            return folder;
        }
    }
    let mut folders = program.folder.ancestors();
    let named = folders.find(|folder| !is_generic(folder) || *folder == program.module_folder);
    let has_no_rival = |folder: &&Path| {
        let is_rival = |other: &&Package| {
            let mut between = other.folder.ancestors().take_while(|above| above != folder);
            other.folder.starts_with(folder) && between.all(is_generic)
        };
        !others.iter().any(is_rival)
    };
    named.filter(has_no_rival).unwrap_or(&program.folder)
}

fn project(packages: &Packages<'_>, roots: &[PackageId], folder: &Path) -> Project {
    let in_order = packages.with_imports(roots);
    let files: Vec<_> = in_order.iter().flat_map(|id| packages.all[*id].files.clone()).collect();
    let header = |file: &usize| &packages.files[*file].1;
    let entry = |file: &usize, name: &str| Entry { file: *file, function: Some(name.to_owned()) };

    let inits =
        files.iter().filter(|file| header(file).declares(INIT) || header(file).declares("_"));
    let mains =
        files.iter().filter(|file| header(file).package == "main" && header(file).declares("main"));
    let entries = inits.map(|file| entry(file, INIT)).chain(mains.map(|file| entry(file, "main")));
    let own_name = name_of(&packages.all[roots[0]].folder);
    let name = folder.ancestors().map(name_of).find(|name| *name != "src").unwrap_or_default();
    Project {
        folder: folder.to_owned(),
        name: name.to_owned(),
        other_names: Vec::from_iter((!GENERIC.contains(&own_name)).then(|| own_name.to_owned())),
        language: Language::Go,
        entries: entries.collect(),
        files,
    }
}
