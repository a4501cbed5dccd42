//! Puts together what all ecosystems declare.

use std::path::PathBuf;

use model::{Bias, Inventory, Language, Slug, Warning};
use rayon::prelude::*;

use crate::{
    Error, ScanOptions,
    ecosystem::{Declarations, Ecosystem, keep_names_apart},
    eval::STACK_SIZE,
    jvm::Jvm,
    node,
    workspace::{Workspace, unread},
};

/// The ecosystems besides the JVM's, which needs options, and Node's, which decides when the JVM's
/// starts.
const ECOSYSTEMS: &[&dyn Ecosystem] = &[
    &crate::dotnet::DotNet,
    // One line for each.
    &crate::go::Go,
    &crate::python::Python,
];

/// Finds the services under `roots`, and their endpoints.
pub fn scan(roots: &[PathBuf], options: &ScanOptions) -> Result<Inventory, Error> {
    let workspace = Workspace::open(roots)?;
    Ok(with_large_stacks(|| beside(|| Jvm(options).read(&workspace), &workspace).inventory))
}

/// Runs work, and all that it does in parallel, on threads whose stacks hold the deepest code.
pub(crate) fn with_large_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// The whole system: what the JVM's projects declare, what those of the other ecosystems do, and
/// the services that none of them reads.
pub(crate) fn beside(
    read_jvm: impl FnOnce() -> Declarations + Send,
    workspace: &Workspace,
) -> Declarations {
    let mut whole = Declarations::default();
    let mut parts = Vec::new();
    // The deployments are read here, before the ecosystems' threads could wait on each other.
    workspace.deployments();
    let read_others = || ECOSYSTEMS.par_iter().map(|ecosystem| ecosystem.read(workspace)).collect();
    let (others, (node, jvm)): (Vec<_>, _) =
        rayon::join(read_others, || node::read(workspace, read_jvm));
    for part in [jvm].into_iter().chain(others).chain([node]) {
        parts.push(part.inventory);
        whole.read_folders.extend(part.read_folders);
        whole.pages.extend(part.pages);
        whole.project_files.extend(part.project_files);
    }
    keep_names_apart(&mut parts);
    let unresolved = unread::services(workspace, &whole.read_folders);
    parts.push(Inventory { unresolved, warnings: workspace.skipped(), ..Inventory::default() });
    let mut inventory = Inventory::join(parts);
    drop_routes_to_known_services(&mut inventory);
    if inventory.endpoints.is_empty() {
        inventory.warnings.push(no_endpoints(workspace, &inventory));
        inventory.warnings.sort();
    }
    Declarations { inventory, ..whole }
}

/// A gateway's route to a service of another ecosystem leads somewhere after all. One to a service
/// that is listed as unread says nothing more than that item does.
fn drop_routes_to_known_services(inventory: &mut Inventory) {
    let is_foreign = |language| !matches!(language, Some(Language::Java | Language::Kotlin));
    let read = inventory.services.iter().filter(|service| is_foreign(service.language));
    let unread = inventory.unresolved.iter().filter(|item| item.code == unread::CODE);
    let names = read.map(|service| &service.name).chain(unread.flat_map(|item| &item.service));
    let names: Vec<_> = names.cloned().collect();
    let is_known = |host: &str| {
        let name = host.split([':', '.']).next().unwrap_or(host);
        names.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    inventory.unresolved.retain(|item| {
        item.code != Slug::RouteToNowhere || !item.service.as_deref().is_some_and(is_known)
    });
}

fn no_endpoints(workspace: &Workspace, found: &Inventory) -> Warning {
    let sources =
        workspace.files.iter().filter(|file| Language::of_file(&file.name).is_some()).count();
    let (cause, help) = if !found.unresolved.is_empty() {
        ("no way in could be read".to_owned(), "see the list of unresolved items")
    } else if sources == 0 {
        (
            "there is no source in Java, Kotlin, Go, Python, TypeScript, JavaScript or C# outside \
             tests and build output"
                .to_owned(),
            "name the folder that holds the sources of the services",
        )
    } else {
        (
            format!("no controller, router or resource has a mapping (source files: {sources})"),
            "name the folder that holds the controllers, or list the endpoints in an inventory file",
        )
    };
    Warning::new(Slug::NoEndpoints, format!("found no endpoint: {cause}"), help)
        .with_bias(Bias::High)
}
