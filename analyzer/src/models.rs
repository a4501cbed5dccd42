//! Reads the endpoints of frameworks whose routes are declared by running code.
//!
//! A model file under `analyzer/models/LANGUAGE/` says which calls of one library make a router,
//! add a prefix, declare a route or subscribe to a topic. [`read`] evaluates each [`Project`] with
//! a [`Reader`], which applies those rules to every call. Routers and routes become nodes of a
//! graph, and their full paths are worked out only at the end, so a router may be mounted before or
//! after its routes are declared. What a model cannot say, a language's [`Hook`] does in Rust.

mod base_paths;
mod endpoints;
mod format;
mod graph;
mod handlers;
mod missed;
mod protocols;
mod reading;
mod routes;
mod select;
mod shadowing;
mod signs;
mod sweep;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use model::Inventory;
use rayon::prelude::*;

pub(crate) use self::{
    format::Models,
    graph::Methods,
    reading::{Entry, Hook, Project, Reader, Reading},
};
use self::{reading::Shared, signs::Signs};
use crate::{
    ecosystem::{Declarations, keep_names_apart},
    eval::Linker,
    workspace::Workspace,
};

/// Evaluates the projects of one language, each with the hook that `hook_for` gives it.
pub(crate) fn read<H: Hook>(
    workspace: &Workspace,
    linker: &dyn Linker,
    models: &Models,
    projects: &[Project],
    hook_for: impl Fn(&Project) -> H + Sync,
) -> Declarations {
    if projects.is_empty() {
        return Declarations::default();
    }
    let sources = linker.sources();
    let signs = Signs::find(
        sources,
        models,
        &projects.iter().flat_map(|project| &project.files).copied().collect(),
    );
    let shared = Shared::new(workspace, models, &signs);
    let mut outcomes: Vec<_> = (projects.par_iter())
        .map(|project| {
            let hook = hook_for(project);
            let mut reader =
                Reader::new(Reading::new(&shared, project, &hook), linker, &models.standard);
            reader.read_project();
            reader.outcome()
        })
        .collect();

    // Projects may share files, and a route that one of them serves is not lost to the others.
    let served: BTreeSet<_> = outcomes.iter().flat_map(|outcome| outcome.served.clone()).collect();
    let served_sites: BTreeSet<_> = served.iter().map(|(site, _)| *site).collect();
    let mut declarations = Declarations::default();
    for (outcome, project) in outcomes.iter_mut().zip(projects) {
        let lost = outcome.doubts.drain(..).filter(|doubt| match &doubt.path {
            Some(path) => !served.contains(&(doubt.site, path.clone())),
            None => !served_sites.contains(&doubt.site),
        });
        let inventory = &mut outcome.inventory;
        inventory.unresolved.extend(lost.map(|doubt| doubt.item));
        if inventory.endpoints.is_empty() {
            inventory.services.clear();
        }
        if !inventory.endpoints.is_empty() || !inventory.unresolved.is_empty() {
            // A library whose routes the project serves has been read too.
            let with_signs = project.files.iter().filter(|file| !signs.lines(**file).is_empty());
            let folders: BTreeSet<_> = with_signs
                .map(|file| sources.file(*file).folder())
                .chain([project.folder.as_path()])
                .collect();
            declarations
                .read_folders
                .extend(folders.into_iter().map(|folder| (folder.to_owned(), project.language)));
            let files = project.files.iter().map(|file| sources.file(*file).path.clone());
            declarations.project_files.entry(project.folder.clone()).or_default().extend(files);
        }
    }
    let mut parts: Vec<_> = outcomes.into_iter().map(|outcome| outcome.inventory).collect();
    keep_names_apart(&mut parts);
    declarations.inventory = Inventory::join(parts);
    declarations.inventory.warnings.extend(sources.warnings());
    declarations
}
