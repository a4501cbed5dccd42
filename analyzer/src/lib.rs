//! What a system declares: services, endpoints, calls and gateway routes.
//!
//! [`scan`] reads sources without compiling them. `project` finds modules, their dependencies and
//! their configuration. `lang` turns one file into plain facts, and alone sees tree-sitter. `index`
//! resolves names across files, and parses a file only when something asks for it. `frameworks`
//! reads those facts and gives services and endpoints. `specs` reads them from documents.
//!
//! Odd source code is a finding in the inventory; an [`Error`] means that nothing could be read.

mod callees;
mod error;
mod frameworks;
mod impact;
mod index;
mod lang;
mod nodes;
mod project;
mod specs;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use model::{Bias, Inventory, Warning};

pub use callees::callees;
pub use error::Error;
pub use impact::{ChangedFile, place};
use index::Index;
use project::Project;
pub use project::source_text;
pub use specs::{Loader, Spec, SpecError, combine};

/// How to read the sources.
#[derive(Clone, Debug, Default)]
pub struct ScanOptions {
    /// The active Spring profiles. If empty, each application's own `spring.profiles.active` holds.
    pub profiles: Vec<String>,
}

/// Finds the services under `roots`, and their endpoints.
pub fn scan(roots: &[PathBuf], options: &ScanOptions) -> Result<Inventory, Error> {
    let project = Project::discover(roots)?;
    Ok(inventory(&Index::lazy(&project), options))
}

fn inventory(index: &Index<'_>, options: &ScanOptions) -> Inventory {
    let (mut found, _) = frameworks::read(index, options);
    found.warnings.extend(index.project.warnings.iter().cloned());
    if found.endpoints.is_empty() {
        found.warnings.push(no_endpoints(index.project, &found));
    }
    Inventory::join([found])
}

fn no_endpoints(project: &Project, found: &Inventory) -> Warning {
    let (cause, help) = if project.sources.is_empty() {
        (
            "there is no Java or Kotlin source outside tests and build output".to_owned(),
            "name the folder that holds the sources of the services",
        )
    } else if found.unresolved.is_empty() {
        (
            format!(
                "no controller, router or resource has a mapping (source files: {})",
                project.sources.len()
            ),
            "name the folder that holds the controllers, or list the endpoints in an inventory file",
        )
    } else {
        ("no way in could be read".to_owned(), "see the list of unresolved items")
    };
    Warning::new("no-endpoints", format!("found no endpoint: {cause}"), help).with_bias(Bias::High)
}
