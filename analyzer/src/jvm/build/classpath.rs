//! Joins each module's dependencies to the scanned modules that supply them.

use std::collections::BTreeMap;

use super::{Dependency, Module, ModuleId};

pub(super) fn link(modules: &mut [Module]) {
    let mut by_artifact = BTreeMap::<_, Vec<_>>::new();
    for (id, module) in modules.iter().enumerate() {
        by_artifact.entry(module.build.artifact.as_deref()).or_default().push(id);
    }
    let supplier = |user: &Module, dependency: &Dependency| match dependency {
        Dependency::Folder(path) => modules.binary_search_by(|module| module.path.cmp(path)).ok(),
        Dependency::Artifact { group, name } => {
            let named = by_artifact.get(&Some(name.as_str()))?.iter().copied();
            let fits = |id: &ModuleId| match (group, &modules[*id].build.group) {
                (Some(wanted), Some(own)) => wanted == own,
                _ => true,
            };
            named.filter(fits).max_by_key(|id| user.closeness(&modules[*id]))
        }
    };
    let direct: Vec<Vec<ModuleId>> = modules
        .iter()
        .map(|user| {
            user.build.dependencies.iter().filter_map(|wanted| supplier(user, wanted)).collect()
        })
        .collect();

    let classpaths: Vec<_> = (0..modules.len()).map(|id| classpath(id, modules, &direct)).collect();
    for (module, classpath) in modules.iter_mut().zip(classpaths) {
        module.classpath = classpath;
    }
}

/// As in Maven, the shortest way to a module decides what is excluded below it.
fn classpath(id: ModuleId, modules: &[Module], direct: &[Vec<ModuleId>]) -> Vec<ModuleId> {
    let mut reached = vec![(id, Vec::<&str>::new())];
    let mut next = 0;
    while let Some((user, excluded)) = reached.get(next).cloned() {
        for &used in &direct[user] {
            let name = modules[used].build.artifact.as_deref().unwrap_or_default();
            let restriction = modules[user].build.restrictions.get(name);
            let is_withheld = (user != id && restriction.is_some_and(|limit| limit.is_private))
                || excluded.iter().any(|pattern| *pattern == name || *pattern == "*");
            if !is_withheld && reached.iter().all(|(known, _)| *known != used) {
                let further = restriction.into_iter().flat_map(|limit| &limit.excluded);
                reached.push((used, further.map(String::as_str).chain(excluded.clone()).collect()));
            }
        }
        next += 1;
    }
    reached.into_iter().map(|(module, _)| module).collect()
}
