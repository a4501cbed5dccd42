//! Which modules are services, and whose controllers they serve.

use std::collections::{BTreeMap, BTreeSet};

use model::Warning;

use super::annotations::{
    self, APPLICATION, AUTO_CONFIGURATION, COMPONENT_SCAN, Family, PROPERTY_SOURCE, ZUUL,
};
use crate::{
    frameworks::provider::Provider,
    index::{Index, TypeId},
    lang::{Expression, TypeKind},
    project::ModuleId,
};

/// A module that is a service.
pub(super) struct Application<'c> {
    pub(super) module: ModuleId,
    pub(super) providers: Vec<&'c Provider>,
    /// The locations that `@PropertySource` names.
    pub(super) property_sources: Vec<String>,
    pub(super) enables_zuul: bool,
}

/// `standalone` are the modules that run without Spring Boot, and serve all that they depend on.
pub(super) fn find<'c>(
    index: &Index<'_>,
    types: &[TypeId],
    providers: &'c [Provider],
    standalone: &[ModuleId],
    notices: &mut Vec<Warning>,
) -> Vec<Application<'c>> {
    let modules = &index.project.modules;
    let marked = |family: Family| -> Vec<_> {
        types
            .iter()
            .filter_map(|id| Some((*id, annotations::on_type(index, *id, family)?)))
            .collect()
    };
    let (property_sources, zuul) = (marked(PROPERTY_SOURCE), marked(ZUUL));
    let mut scanned = BTreeMap::<ModuleId, Vec<String>>::new();
    for &id in types.iter().filter(|id| is_main_class(index, **id)) {
        scanned.entry(index.module_of(id)).or_default().extend(scanned_packages(index, id));
    }
    for module in standalone {
        let is_used = scanned.keys().any(|user| modules[*user].classpath.contains(module));
        if !is_used {
            scanned.insert(*module, vec![String::new()]);
        }
    }

    let mut services: BTreeSet<_> = scanned.keys().copied().collect();
    let used: BTreeSet<_> =
        services.iter().flat_map(|module| &modules[*module].classpath).collect();
    for module in providers.iter().map(|provider| index.module_of(provider.id)) {
        if !used.contains(&module) && services.insert(module) && !scanned.is_empty() {
            let label = modules[module].label();
            notices.push(Warning::new(
                "no-application",
                format!("no scanned application depends on {label}, so its controllers form a service of their own"),
                "if it is a library, scan the application that uses it too, or exclude the service",
            ));
        }
    }

    let application = |module: ModuleId| {
        let on_classpath = |id: TypeId| modules[module].classpath.contains(&index.module_of(id));
        let serves = |provider: &&Provider| {
            let home = index.module_of(provider.id);
            let name = &index.get(provider.id).qualified_name;
            let scans =
                |package: &String| package.is_empty() || name.starts_with(&format!("{package}."));
            // One application often depends on another just for its data types.
            let borrows =
                |packages: &Vec<String>| !scanned.contains_key(&home) || packages.iter().any(scans);
            home == module
                || (on_classpath(provider.id) && scanned.get(&module).is_some_and(borrows))
        };
        let sources = property_sources.iter().filter(|(id, _)| on_classpath(*id));
        Application {
            module,
            providers: providers.iter().filter(serves).collect(),
            property_sources: sources
                .flat_map(|(_, source)| source.texts(index, &["value"]))
                .flatten()
                .collect(),
            enables_zuul: zuul.iter().any(|(id, _)| index.module_of(*id) == module),
        }
    };
    services.into_iter().map(application).collect()
}

fn is_main_class(index: &Index<'_>, id: TypeId) -> bool {
    let declared = index.get(id);
    let has = |family| annotations::on_type(index, id, family).is_some();
    let in_file = index.unit(id.file).types.iter().filter(|one| one.kind == TypeKind::File);
    let mut functions = in_file.chain([declared]).flat_map(|one| &one.functions);
    let has_main = functions.any(|function| function.name == "main");
    declared.kind == TypeKind::Class && (has(APPLICATION) || (has_main && has(AUTO_CONFIGURATION)))
}

/// The packages in which an application looks for components.
fn scanned_packages(index: &Index<'_>, main: TypeId) -> Vec<String> {
    let package_of = |id: TypeId| index.unit(id.file).package.clone();
    let scans = [APPLICATION, COMPONENT_SCAN]
        .into_iter()
        .filter_map(|family| annotations::on_type(index, main, family));
    let attributes = [
        "scanBasePackages",
        "scanBasePackageClasses",
        "value",
        "basePackages",
        "basePackageClasses",
    ];
    let items = scans.flat_map(|scan| attributes.map(|name| scan.items(&[name])).concat());
    let packages = items.filter_map(|(scope, item)| match item {
        Expression::Class(name) => index.resolve(scope, name).map(package_of),
        _ => index.evaluate(scope, item).ok(),
    });
    let packages: Vec<_> = packages.collect();
    if packages.is_empty() { vec![package_of(main)] } else { packages }
}
