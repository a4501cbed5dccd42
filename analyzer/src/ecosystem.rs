//! The seam between the scan and the languages that it reads.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use model::{Bias, Inventory, Language, Slug, Warning};

use crate::workspace::{File, Workspace};

/// A language with its build tools and frameworks.
pub(crate) trait Ecosystem: Sync {
    /// Finds this ecosystem's projects and reads them together, since a library can lend routes to
    /// an application. What looks like an endpoint and cannot be resolved is listed as unresolved.
    fn read(&self, workspace: &Workspace) -> Declarations;
}

/// What the projects of one ecosystem declare.
#[derive(Default)]
pub(crate) struct Declarations {
    pub(crate) inventory: Inventory,
    /// The folders of the projects in which something was found. Any other folder that looks like
    /// a service is listed as unread.
    pub(crate) read_folders: Vec<(PathBuf, Language)>,
    /// By the folder of a project, the sources that it may run. A change in one bears on it.
    pub(crate) project_files: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// For each page of a front end, the files that it loads.
    pub(crate) pages: Vec<Vec<File>>,
}

/// Names a service after its folder where an earlier part has a service of the same name in
/// another folder, since one name would merge their endpoints.
pub(crate) fn keep_names_apart(parts: &mut [Inventory]) {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for service in parts.iter().flat_map(|part| &part.services) {
        folders.entry(service.name.clone()).or_default().extend(service.folder.clone());
    }
    let mut first_folders = BTreeMap::new();
    for part in parts {
        for service in &mut part.services {
            let (name, Some(folder)) = (service.name.clone(), &service.folder) else { continue };
            if first_folders.entry(name.clone()).or_insert_with(|| folder.clone()) == folder {
                continue;
            }
            service.name = if folders.contains_key(folder) {
                format!("{folder}/{name}")
            } else {
                folder.clone()
            };
            let endpoints = part.endpoints.iter_mut().map(|endpoint| &mut endpoint.service);
            let items = part.unresolved.iter_mut().filter_map(|item| item.service.as_mut());
            for owner in endpoints.chain(items).filter(|owner| **owner == name) {
                owner.clone_from(&service.name);
            }
            let message = format!(
                "{} services are named `{name}`, so one is listed as `{}`",
                folders[&name].len(),
                service.name
            );
            let help = format!(
                "give each its own OTEL_SERVICE_NAME, or scan only the one that runs; to tie \
                 traces to this one, write under [services.{:?}]: aliases = [\"TRACED-NAME\"]",
                service.name
            );
            part.warnings.push(
                Warning::new(Slug::DuplicateServiceName, message, help).with_bias(Bias::Either),
            );
        }
    }
}
