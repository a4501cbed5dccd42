//! Which modules are services, and whose controllers they serve.

use std::collections::{BTreeMap, BTreeSet};

use model::{Inventory, Slug, Warning};
use rayon::prelude::*;

use super::{
    annotations::{self, APPLICATION, BOOT_CONFIGURATION, Family, PROPERTY_SOURCE, ZUUL},
    component_scan::{self, ComponentScan},
};
use crate::{
    ScanOptions,
    jvm::{
        build::{Config, ConfigFiles, ModuleId, take_from_servers},
        index::{Index, TypeId},
        provider::Provider,
        syntax::TypeKind,
    },
};

/// A module that is a service.
pub(super) struct Application<'c> {
    pub(super) module: ModuleId,
    pub(super) providers: Vec<&'c Provider>,
    pub(super) enables_zuul: bool,
}

/// Gives the applications, and the configuration of each.
///
/// `standalone` are the modules that run without Spring Boot, and serve all that they depend on.
pub(super) fn find<'c>(
    index: &Index<'_>,
    types: &[TypeId],
    providers: &'c [Provider],
    standalone: &[ModuleId],
    options: &ScanOptions,
    inventory: &mut Inventory,
) -> (Vec<Application<'c>>, Vec<Config>) {
    let modules = &index.project.modules;
    let marked = |family: Family| -> Vec<_> {
        types
            .iter()
            .filter_map(|id| Some((*id, annotations::on_type(index, *id, family)?)))
            .collect()
    };
    let (property_sources, zuul) = (marked(PROPERTY_SOURCE), marked(ZUUL));
    let mut mains = BTreeMap::<ModuleId, Vec<TypeId>>::new();
    let candidates: BTreeSet<_> = types.iter().copied().chain(named_like_mains(index)).collect();
    for id in candidates.into_iter().filter(|id| is_main_class(index, *id)) {
        mains.entry(index.module_of(id)).or_default().push(id);
    }
    let archives = (0..modules.len()).filter(|module| modules[*module].servlets.serve());
    for module in archives.chain(standalone.iter().copied()) {
        if !mains.keys().any(|user| modules[*user].classpath.contains(&module)) {
            mains.insert(module, Vec::new());
        }
    }

    let loaded =
        services(index, &mains, providers, &mut inventory.notices).into_par_iter().map(|module| {
            let on_classpath =
                |id: TypeId| modules[module].classpath.contains(&index.module_of(id));
            let sources = property_sources.iter().filter(|(id, _)| on_classpath(*id));
            let own = mains.get(&module).into_iter().flatten();
            let files = ConfigFiles {
                names: own.flat_map(|main| config_names(&index.source(main.file).text)).collect(),
                sources: sources
                    .flat_map(|(_, annotation)| annotation.texts(index, &["value"]))
                    .flatten()
                    .collect(),
            };
            let mut warnings = Vec::new();
            (
                module,
                Config::load(index.project, module, &options.profiles, &files, &mut warnings),
                warnings,
            )
        });
    let mut configs = BTreeMap::new();
    for (module, config, warnings) in loaded.collect::<Vec<_>>() {
        configs.insert(module, config);
        inventory.warnings.extend(warnings);
    }

    take_from_servers(index.project, &mut configs, &mut inventory.warnings, &mut inventory.notices);

    let scans = mains.keys().map(|module| {
        (*module, ComponentScan::of(index, types, *module, &mains, &configs[module]))
    });
    let scans = scans.collect();
    let applications = configs.keys().map(|&module| Application {
        module,
        providers: component_scan::served(index, module, &scans, providers, &mut inventory.notices),
        enables_zuul: zuul.iter().any(|(id, _)| index.module_of(*id) == module),
    });
    (applications.collect(), configs.into_values().collect())
}

/// The modules with a main class, and those with routes that none of these depends on.
fn services(
    index: &Index<'_>,
    mains: &BTreeMap<ModuleId, Vec<TypeId>>,
    providers: &[Provider],
    notices: &mut Vec<Warning>,
) -> BTreeSet<ModuleId> {
    let modules = &index.project.modules;
    let mut services: BTreeSet<_> = mains.keys().copied().collect();
    let used: BTreeSet<_> = mains.keys().flat_map(|module| &modules[*module].classpath).collect();
    for module in providers.iter().map(|provider| index.module_of(provider.id)) {
        if !used.contains(&module) && services.insert(module) && !mains.is_empty() {
            let label = modules[module].label();
            notices.push(Warning::new(
                Slug::NoApplication,
                format!("no scanned application depends on {label}, so its endpoints form a service of their own"),
                "if it is a library, scan the application that uses it too, or exclude the service",
            ));
        }
    }
    services
}

/// The types of the files whose names alone tell that they may start an application.
fn named_like_mains<'i>(index: &'i Index<'_>) -> impl Iterator<Item = TypeId> + 'i {
    let files = index.project.sources.iter().enumerate().filter(|(_, source)| {
        let stem = source.name.rsplit_once('.').map_or("", |(stem, _)| stem);
        ["Application", "Initializer"].iter().any(|ending| stem.ends_with(ending))
    });
    files.flat_map(|(file, _)| index.types_in(file))
}

fn is_main_class(index: &Index<'_>, id: TypeId) -> bool {
    let declared = index.get(id);
    let has = |family| annotations::on_type(index, id, family).is_some();
    let in_file = index.unit(id.file).types.iter().filter(|facade| facade.kind == TypeKind::File);
    let mut functions = in_file.chain([declared]).flat_map(|holder| &holder.functions);
    let has_main = functions.any(|function| function.name == "main");
    // A company's own annotation for its applications often comes from a jar.
    let has_unseen = || {
        let mut names = declared.annotations.iter().map(|annotation| &annotation.name);
        declared.name.ends_with("Application")
            && names.any(|name| name.ends_with("Application") && index.resolve(id, name).is_none())
    };
    let starts_servlet = declared.name.ends_with("Initializer")
        && declared
            .supertypes
            .iter()
            .any(|supertype| supertype.name.ends_with("DispatcherServletInitializer"));
    declared.kind == TypeKind::Class
        && (has(APPLICATION)
            || starts_servlet
            || has_main && (has(BOOT_CONFIGURATION) || has_unseen()))
}

/// The names that a main class may give to `spring.config.name`. It passes them in many ways, so
/// every plain word in its strings will do, and the resources that exist settle it.
fn config_names(main: &str) -> Vec<String> {
    if !main.contains("spring.config.name") {
        return Vec::new();
    }
    let strings = main.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    let is_plain = |word: &&str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
    };
    strings
        .flat_map(|text| text.split(['=', ':', ',']))
        .filter(is_plain)
        .map(String::from)
        .collect()
}
