//! Places changed files: which endpoints, or which whole services, each may affect.

mod handlers;
mod methods;
mod usage;

use std::path::{Path, PathBuf};

use model::{Change, Inventory};

use self::usage::Usage;
use crate::{
    Error, ScanOptions,
    jvm::{
        self, Homes,
        build::{FileId, ModuleId, Project},
        index::Index,
    },
    workspace::Workspace,
};

/// A file that differs from an earlier commit's.
pub struct ChangedFile {
    /// How reports name it.
    pub name: String,
    /// Where it is or was, without links.
    pub path: PathBuf,
    /// Its earlier text, if it is source code and is not new.
    pub before: Option<String>,
}

/// Scans the sources as they are now, and gives a [`Change`] for each of `files`, in their order.
pub fn place(
    roots: &[PathBuf],
    options: &ScanOptions,
    files: &[ChangedFile],
) -> Result<(Inventory, Vec<Change>), Error> {
    let project = Project::discover(&Workspace::open(roots)?);
    let index = Index::lazy(&project);
    let (inventory, homes) = jvm::read(&index, options);
    let placer = Placer { usage: Usage::new(&index), index: &index, inventory: &inventory, homes };
    let changes = files.iter().map(|file| Change { file: file.name.clone(), ..placer.place(file) });
    let changes = changes.collect();
    Ok((inventory, changes))
}

struct Placer<'i> {
    index: &'i Index<'i>,
    usage: Usage<'i>,
    inventory: &'i Inventory,
    homes: Homes,
}

impl Placer<'_> {
    fn place(&self, file: &ChangedFile) -> Change {
        let project = self.index.project;
        let source = project.sources.iter().position(|source| source.path == file.path);
        let module =
            source.map(|id| project.sources[id].module).or_else(|| self.holder(&file.path));
        let users: Vec<_> = (self.homes.iter())
            .filter(|(_, home)| {
                module.is_some_and(|id| project.modules[**home].classpath.contains(&id))
            })
            .collect();
        let names = users.iter().map(|(name, _)| (*name).clone()).collect();
        let whole =
            |reason: &str| Change { services: names, reason: reason.into(), ..Change::default() };
        // A parent's build file, and whatever lies beside it, bears on the modules below.
        let is_parent = |id: ModuleId| {
            let is_below = |home: &ModuleId| {
                project.modules[*home].path.starts_with(&project.modules[id].path)
            };
            self.homes.values().any(|home| *home != id && is_below(home))
        };
        match source {
            _ if users.is_empty() || (source.is_none() && module.is_some_and(is_parent)) => {
                let reason = "it belongs to no one service".into();
                Change { everything: true, reason, ..Change::default() }
            }
            None if !file.path.exists() => whole("it was deleted or moved"),
            None => whole("build files, configuration and resources bear on a whole service"),
            Some(source) => self.place_source(source, file.before.as_deref(), &users),
        }
    }

    /// The innermost module around a file.
    fn holder(&self, path: &Path) -> Option<ModuleId> {
        let modules = self.index.project.modules.iter().enumerate();
        modules.filter(|(_, module)| path.starts_with(&module.path)).map(|(id, _)| id).next_back()
    }

    fn place_source(
        &self,
        file: FileId,
        before: Option<&str>,
        users: &[(&String, &ModuleId)],
    ) -> Change {
        let mut change = Change::default();
        let mut reasons = Vec::new();
        for &(service, &home) in users {
            let endpoints = self.inventory.endpoints.iter().filter(|one| one.service == *service);
            let endpoints: Vec<_> = endpoints.collect();
            let spread = self.usage.spread((file, before), home, &endpoints);
            let affected = handlers::affected(self.index, &spread, (file, before), &endpoints);
            change.endpoints.extend(affected);
            change.services.extend(spread.escape.as_ref().map(|_| service.clone()));
            reasons.extend(spread.escape);
        }
        change.reason = reasons.into_iter().next().unwrap_or_else(|| {
            if change.endpoints.is_empty() {
                "no handler that is left changed"
            } else {
                "it holds their handlers, or those use it"
            }
            .into()
        });
        change
    }
}
