//! Places changed files of JVM modules: which endpoints, or which whole services, each may affect.

mod handlers;
mod methods;
mod spread;
mod usage;

use std::path::Path;

use model::{Change, Inventory};

use self::usage::Usage;
use crate::jvm::{
    Homes,
    build::{FileId, ModuleId},
    index::Index,
};

pub(crate) struct Placer<'i> {
    index: &'i Index<'i>,
    usage: Usage<'i>,
    inventory: &'i Inventory,
    homes: Homes,
}

impl<'i> Placer<'i> {
    pub(crate) fn new(index: &'i Index<'i>, inventory: &'i Inventory, homes: Homes) -> Self {
        Self { index, usage: Usage::new(index), inventory, homes }
    }

    /// What a change to a file affects, unless no JVM service uses the file's module. `before` is
    /// its earlier text.
    pub(crate) fn place(&self, path: &Path, before: Option<&str>) -> Option<Change> {
        let project = self.index.project;
        let source = project.sources.iter().position(|source| source.path == path);
        let module = source.map(|id| project.sources[id].module).or_else(|| self.holder(path));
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
        Some(match source {
            _ if users.is_empty() => return None,
            None if module.is_some_and(is_parent) => {
                let reason = "it belongs to no one service".into();
                Change { everything: true, reason, ..Change::default() }
            }
            None if !path.exists() => whole("it was deleted or moved"),
            None => whole("build files, configuration and resources bear on a whole service"),
            Some(source) => self.place_source(source, before, &users),
        })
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
            let endpoints =
                self.inventory.endpoints.iter().filter(|endpoint| endpoint.service == *service);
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
