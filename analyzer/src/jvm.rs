//! The JVM's ecosystem: Java and Kotlin, built by Maven or Gradle.
//!
//! `build` finds modules, their dependencies and their configuration. `syntax` turns one file into
//! plain facts. `index` resolves names across files, and parses a file only when something asks for
//! it. `spring` and `jax_rs` read those facts and give services and endpoints, and
//! `protocols` gives the endpoints that are not HTTP.

mod annotations;
pub(crate) mod build;
pub(crate) mod callees;
mod endpoints;
mod generator;
pub(crate) mod impact;
pub(crate) mod index;
mod jax_rs;
mod marks;
mod micronaut;
mod naming;
mod program;
mod protocols;
mod provider;
pub(crate) mod replies;
mod routers;
mod servlets;
mod spring;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
mod unread;

use std::collections::BTreeMap;

use model::{Inventory, Slug, Unresolved};

use crate::{
    ScanOptions,
    ecosystem::{Declarations, Ecosystem},
    jvm::{
        build::{FileId, ModuleId, Project},
        index::Index,
    },
    workspace::Workspace,
};

/// The module of each service, by its name.
pub(crate) type Homes = BTreeMap<String, ModuleId>;

pub(crate) struct Jvm<'o>(pub(crate) &'o ScanOptions);

impl Ecosystem for Jvm<'_> {
    fn read(&self, workspace: &Workspace) -> Declarations {
        read(&Index::lazy(&Project::discover(workspace)), workspace, self.0).0
    }
}

pub(crate) fn read(
    index: &Index<'_>,
    workspace: &Workspace,
    options: &ScanOptions,
) -> (Declarations, Homes) {
    let others = unread::OtherLanguages::find(index.project);
    let standalone = [others.applications, dropwizard_applications(index.project)].concat();
    let (mut inventory, mut homes, explained) = spring::read(index, options, &standalone);
    let routed = routers::read(index, workspace, &mut homes).inventory;
    // An application that only starts as Spring's follows the rules of the router that it runs.
    for service in &mut inventory.services {
        let has_own = inventory
            .endpoints
            .iter()
            .any(|endpoint| endpoint.service == service.name && endpoint.address.http().is_some());
        if let Some(twin) =
            routed.services.iter().find(|twin| twin.name == service.name && !has_own)
        {
            service.http = twin.http.clone();
        }
    }
    let modelled = routed
        .services
        .iter()
        .map(|service| &service.name)
        .chain(routed.unresolved.iter().flat_map(|item| &item.service));
    let modelled: Vec<_> = modelled.cloned().collect();
    let mut inventory = Inventory::join([inventory, routed]);
    inventory.unresolved.extend(others.controllers);
    unread::add(index, &homes, &explained, &modelled, &mut inventory);
    set_languages(&mut inventory);
    inventory.warnings.extend(index.project.warnings.iter().cloned());
    let read_folders =
        index.project.modules.iter().map(|module| (module.path.clone(), model::Language::Java));
    (
        Declarations { inventory, read_folders: read_folders.collect(), ..Declarations::default() },
        homes,
    )
}

/// The modules that start Dropwizard, which serve the resources of their libraries too. One that
/// depends on another such module is left out, since that one's resources are not its own.
fn dropwizard_applications(project: &Project) -> Vec<ModuleId> {
    let starts = |text: &str| {
        memchr::memmem::find(text.as_bytes(), b"io.dropwizard").is_some()
            && ["extends Application<", ": Application<"].iter().any(|base| text.contains(base))
    };
    let mut modules: Vec<_> = project
        .sources
        .iter()
        .filter(|source| starts(&source.text))
        .map(|source| source.module)
        .collect();
    let all = modules.clone();
    modules.retain(|module| {
        all.iter()
            .all(|other| other == module || !project.modules[*module].classpath.contains(other))
    });
    modules
}

/// Gives each service the language in which most of its endpoints are written.
fn set_languages(inventory: &mut Inventory) {
    let mut kotlin_lead = foldhash::HashMap::<_, isize>::default();
    for endpoint in &inventory.endpoints {
        let language = endpoint.file.as_deref().and_then(model::Language::of_file);
        let vote = if language == Some(model::Language::Kotlin) { 1 } else { -1 };
        *kotlin_lead.entry(&endpoint.service).or_default() += vote;
    }
    for service in &mut inventory.services {
        let is_kotlin = kotlin_lead.get(&service.name).is_some_and(|lead| *lead > 0);
        service.language =
            Some(if is_kotlin { model::Language::Kotlin } else { model::Language::Java });
    }
}

/// A line of a source file.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    file: FileId,
    line: u32,
}

impl Place {
    fn unresolved(self, index: &Index<'_>, code: Slug, reason: impl Into<String>) -> Unresolved {
        Unresolved::new(&index.source(self.file).name, self.line, code, reason)
    }

    fn show(self, index: &Index<'_>) -> String {
        format!("{}:{}", index.source(self.file).name, self.line)
    }
}
