//! Keeps services of the same name apart, since one name would merge their endpoints.

use std::collections::{BTreeMap, BTreeSet};

use model::{Service, Slug, Warning};

use crate::jvm::build::Module;

/// Renames the services that share a name after their folders, and gives the positions of each
/// such group with what to say of it.
pub(super) fn make_unique(
    services: &mut [Service],
    modules: &[&Module],
) -> Vec<(Vec<usize>, Warning)> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (position, service) in services.iter().enumerate() {
        by_name.entry(service.name.clone()).or_default().push(position);
    }
    let (shared, single): (Vec<_>, Vec<_>) =
        by_name.into_iter().partition(|(_, twins)| twins.len() > 1);
    let mut taken: BTreeSet<_> = single.into_iter().map(|(name, _)| name).collect();
    let mut warnings = Vec::new();
    for (name, twins) in shared {
        let deepest =
            twins.iter().map(|twin| modules[*twin].path.iter().count()).max().unwrap_or(1);
        let names_at = |depth| {
            twins.iter().map(|twin| last_folders(modules[*twin], depth)).collect::<Vec<_>>()
        };
        let are_free = |names: &Vec<String>| {
            names.iter().filter(|name| !taken.contains(*name)).collect::<BTreeSet<_>>().len()
                == names.len()
        };
        let names = (1..deepest).map(names_at).find(are_free).unwrap_or_else(|| names_at(deepest));
        let warning = Warning::new(
            Slug::DuplicateServiceName,
            format!(
                "{} modules are named `{name}`, so they are listed by folder: {}",
                twins.len(),
                names.join(", ")
            ),
            format!(
                "give each its own spring.application.name, or scan only the one that runs; \
                 to tie traces to one, write under [services.{:?}]: aliases = [{name:?}]",
                names[0]
            ),
        );
        for (twin, name) in twins.iter().zip(&names) {
            services[*twin].name.clone_from(name);
        }
        taken.extend(names);
        warnings.push((twins, warning));
    }
    warnings
}

fn last_folders(module: &Module, count: usize) -> String {
    let parts: Vec<_> = module.path.iter().map(|part| part.to_string_lossy()).collect();
    parts[parts.len().saturating_sub(count)..].join("/")
}
