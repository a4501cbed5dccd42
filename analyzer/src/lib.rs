//! What a system declares: services, endpoints, calls and gateway routes.
//!
//! [`scan`] reads sources without compiling them. `workspace` lists the files, `jvm` reads Java and
//! Kotlin, and `contracts` reads endpoints from documents.
//!
//! Odd source code is a finding in the inventory; an [`Error`] means that nothing could be read.

#[allow(dead_code, unused_imports)]
mod code;
mod contracts;
mod error;
#[allow(dead_code, unused_imports)]
mod eval;
mod jvm;
mod nodes;
#[cfg(test)]
mod tests;
mod workspace;

use std::path::PathBuf;

use model::{Bias, Inventory, Warning};

pub use contracts::{Loader, Spec, SpecError, combine, read_list};
pub use error::Error;
use jvm::{build::Project, index::Index};
pub use jvm::{
    callees::callees,
    impact::{ChangedFile, place},
};
use workspace::Workspace;
pub use workspace::source_text;

/// How to read the sources.
#[derive(Clone, Debug, Default)]
pub struct ScanOptions {
    /// The active Spring profiles. If empty, each application's own `spring.profiles.active` holds.
    pub profiles: Vec<String>,
}

/// Finds the services under `roots`, and their endpoints.
pub fn scan(roots: &[PathBuf], options: &ScanOptions) -> Result<Inventory, Error> {
    let project = Project::discover(&Workspace::open(roots)?);
    Ok(inventory(&Index::lazy(&project), options))
}

fn inventory(index: &Index<'_>, options: &ScanOptions) -> Inventory {
    let (mut found, _) = jvm::read(index, options);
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
