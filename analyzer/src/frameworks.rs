//! Reads services and endpoints from the facts, one module for each framework.

mod endpoints;
mod jax_rs;
mod marks;
mod naming;
mod provider;
pub(crate) mod replies;
mod spring;
mod unread;

use std::collections::BTreeMap;

use model::{Inventory, Unresolved};

use crate::{
    ScanOptions,
    index::Index,
    project::{FileId, ModuleId},
};

/// The module of each service, by its name.
pub(crate) type Homes = BTreeMap<String, ModuleId>;

pub(crate) fn read(index: &Index<'_>, options: &ScanOptions) -> (Inventory, Homes) {
    let others = unread::OtherLanguages::find(index.project);
    let (mut inventory, homes) = spring::read(index, options, &others.applications);
    inventory.unresolved.extend(others.controllers);
    unread::add(index, &homes, &mut inventory);
    (inventory, homes)
}

/// A line of a source file.
#[derive(Clone, Copy)]
struct Place {
    file: FileId,
    line: u32,
}

impl Place {
    fn unresolved(self, index: &Index<'_>, code: &str, reason: impl Into<String>) -> Unresolved {
        Unresolved::new(&index.source(self.file).name, self.line, code, reason)
    }

    fn show(self, index: &Index<'_>) -> String {
        format!("{}:{}", index.source(self.file).name, self.line)
    }
}
