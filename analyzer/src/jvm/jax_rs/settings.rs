//! Which modules run JAX-RS on their own, and under which path.

use crate::jvm::{
    build::{Config, Module, ModuleId},
    index::{Index, TypeId},
};

/// The keys that set the path of all resources: Spring Boot's, and three generations of Quarkus's.
const PATH_KEYS: [&str; 4] = [
    "spring.jersey.application-path",
    "quarkus.rest.path",
    "quarkus.resteasy-reactive.path",
    "quarkus.resteasy.path",
];

pub(in crate::jvm) fn is_quarkus(module: &Module) -> bool {
    module.artifacts().any(|name| name.starts_with("quarkus-rest") && !name.contains("client"))
}

/// The Quarkus modules, and those with an `@ApplicationPath`, that no other module depends on.
pub(in crate::jvm) fn applications(index: &Index<'_>, types: &[TypeId]) -> Vec<ModuleId> {
    let modules = &index.project.modules;
    let declaring = types.iter().filter(|id| declared_path(index, **id).is_some());
    let quarkus = (0..modules.len()).filter(|id| is_quarkus(&modules[*id]));
    let all: Vec<_> = declaring.map(|id| index.module_of(*id)).chain(quarkus).collect();
    let is_top = |id: &ModuleId| !all.iter().any(|user| modules[*user].classpath[1..].contains(id));
    all.iter().copied().filter(is_top).collect()
}

/// What precedes the paths of the resources of the application in `module`.
pub(in crate::jvm) fn application_path(
    index: &Index<'_>,
    types: &[TypeId],
    module: ModuleId,
    config: &Config,
) -> Result<String, String> {
    let configured = |keys: &[&str]| {
        let found = keys.iter().find_map(|key| config.get_profiled(key))?;
        Some(found.map_err(|error| error.to_string()))
    };
    let declared = || {
        index.project.modules[module].classpath.iter().find_map(|used| {
            let mut own = types.iter().filter(|id| index.module_of(**id) == *used);
            own.find_map(|id| declared_path(index, *id))
        })
    };
    // Spring Boot prefers its key to the annotation, and Quarkus the annotation to its keys.
    let mounted = index.project.modules[module].servlets.jax_rs.clone().map(Ok);
    let path = mounted.or_else(|| configured(&PATH_KEYS[..1])).or_else(declared);
    let path = path.or_else(|| configured(&PATH_KEYS[1..]));
    Ok(super::join("", path.transpose()?.unwrap_or_default().trim_end_matches('*')))
}

fn declared_path(index: &Index<'_>, id: TypeId) -> Option<Result<String, String>> {
    let annotation = super::find(index, id, &index.get(id).annotations, "ApplicationPath")?;
    Some(super::value(index, id, Some(annotation)).map_err(|error| error.to_string()))
}
