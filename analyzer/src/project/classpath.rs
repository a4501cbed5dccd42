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

    for (id, module) in modules.iter_mut().enumerate() {
        module.classpath.push(id);
        let mut next = 0;
        while let Some(&user) = module.classpath.get(next) {
            for used in &direct[user] {
                if !module.classpath.contains(used) {
                    module.classpath.push(*used);
                }
            }
            next += 1;
        }
    }
}
