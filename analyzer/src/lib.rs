//! What a system declares: services, endpoints, calls and gateway routes.
//!
//! [`scan`] reads sources without compiling them. `workspace` lists the files, and each `ecosystem`
//! reads its own. `jvm` reads annotations from declarations. The other languages lower their files
//! to one tree, `code`, which `eval` runs while `models` watches for routers, routes and listeners.
//! `contracts` reads endpoints from documents and schemas.
//!
//! Odd source code is a finding in the inventory; an [`Error`] means that nothing could be read.

mod code;
mod contracts;
mod dotnet;
mod ecosystem;
mod error;
mod eval;
mod go;
mod impact;
mod jvm;
mod models;
mod node;
mod nodes;
mod pattern;
mod python;
mod scan;
#[cfg(test)]
mod tests;
mod workspace;

pub use contracts::{Loader, Spec, SpecError, combine, read_list};
pub use error::Error;
pub use impact::{ChangedFile, place};
pub use jvm::callees::callees;
pub use scan::scan;

/// How to read the sources.
#[derive(Clone, Debug, Default)]
pub struct ScanOptions {
    /// The active Spring profiles. If empty, each application's own `spring.profiles.active` holds.
    pub profiles: Vec<String>,
}
