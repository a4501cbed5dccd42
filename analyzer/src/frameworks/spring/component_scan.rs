//! Which controllers of other modules an application picks up.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use model::Warning;

use super::{
    annotations::{self, APPLICATION, COMPONENT_SCAN},
    controllers, packages,
};
use crate::{
    frameworks::provider::{Kind, Provider},
    index::{Index, TypeId},
    lang::Expression,
    project::{Config, ModuleId},
};

const PACKAGE_ATTRIBUTES: [&str; 5] =
    ["scanBasePackages", "scanBasePackageClasses", "value", "basePackages", "basePackageClasses"];
/// The resources in which a library names the classes that load by themselves.
const AUTO_CONFIGURATION_LISTS: [&str; 2] = [
    "src/main/resources/META-INF/spring.factories",
    "src/main/resources/META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports",
];
/// With these, a main class finds components in ways that are not followed.
const OTHER_WAYS: [&str; 2] = ["@ComponentScans", "@ImportResource"];

/// Where an application looks for components.
pub(super) struct ComponentScan {
    /// The packages that its own module names.
    packages: Vec<String>,
    /// Those that its libraries' configuration may add.
    further: Vec<String>,
    /// The types that need no scan.
    registered: BTreeSet<TypeId>,
}

impl ComponentScan {
    /// `mains` has the main classes of every application; one without any scans everything.
    pub(super) fn of(
        index: &Index<'_>,
        types: &[TypeId],
        module: ModuleId,
        mains: &BTreeMap<ModuleId, Vec<TypeId>>,
        config: &Config,
    ) -> Self {
        let classpath = &index.project.modules[module].classpath;
        let seen = types.iter().copied().filter(|id| classpath.contains(&index.module_of(*id)));
        let seen: Vec<_> = seen.collect();
        let (mut packages, mut further) = (Vec::new(), Vec::new());
        for &id in &seen {
            let home = index.module_of(id);
            if home == module {
                packages.extend(scanned_by(index, id, config));
            } else if !mains.contains_key(&home) {
                further.extend(scanned_by(index, id, config));
            }
        }
        let has_other_ways = |main: &TypeId| {
            let text = &index.source(main.file).text;
            OTHER_WAYS.iter().any(|way| text.contains(way))
                || text.matches("@ComponentScan(").count() > 1
        };
        if mains[&module].is_empty() {
            packages.push(String::new());
        } else if packages.is_empty() || mains[&module].iter().any(has_other_ways) {
            further.push(String::new());
        }
        Self { packages, further, registered: controllers::registered_beans(index, &seen) }
    }

    fn covers(&self, name: &str) -> bool {
        self.packages.iter().any(|package| packages::holds(package, name))
    }

    fn may_load(&self, index: &Index<'_>, id: TypeId) -> bool {
        let name = &index.get(id).qualified_name;
        let folder = &index.project.modules[index.module_of(id)].path;
        let is_listed =
            |list| fs::read_to_string(folder.join(list)).is_ok_and(|text| text.contains(name));
        self.registered.contains(&id)
            || self.further.iter().any(|package| packages::holds(package, name))
            || AUTO_CONFIGURATION_LISTS.into_iter().any(is_listed)
    }
}

/// The providers that the service in `module` serves, given the scan of every application.
pub(super) fn served<'c>(
    index: &Index<'_>,
    module: ModuleId,
    scans: &BTreeMap<ModuleId, ComponentScan>,
    providers: &'c [Provider],
    notices: &mut Vec<Warning>,
) -> Vec<&'c Provider> {
    let modules = &index.project.modules;
    let mut passed_over = BTreeSet::new();
    let serves = |provider: &&Provider| {
        let home = index.module_of(provider.id);
        let name = &index.get(provider.id).qualified_name;
        let sees = |user: ModuleId| modules[user].classpath.contains(&home);
        let Some(scan) = scans.get(&module).filter(|_| home != module && sees(module)) else {
            return home == module;
        };
        // One application often depends on another just for its data types.
        if scan.covers(name) || scans.contains_key(&home) {
            return scan.covers(name);
        }
        // A controller that no application scans is taken to load in some way that is out of sight.
        let is_anothers = provider.kind == Kind::Controller
            && scans.iter().any(|(user, theirs)| sees(*user) && theirs.covers(name))
            && !scan.may_load(index, provider.id);
        if is_anothers {
            passed_over.insert(modules[home].label());
        }
        !is_anothers
    };
    let taken = providers.iter().filter(serves).collect();
    if !passed_over.is_empty() {
        let (user, libraries) = (modules[module].label(), Vec::from_iter(passed_over).join(", "));
        notices.push(Warning::new(
            "outside-component-scan",
            format!("{user} does not scan the packages of controllers in {libraries}, so they count only for the applications that do"),
            "if it serves them all the same, take its endpoints from Actuator with --inventory",
        ));
    }
    taken
}

/// The packages that the annotations of a class have scanned. A placeholder with no value fits any.
fn scanned_by(index: &Index<'_>, id: TypeId, config: &Config) -> Vec<String> {
    let package_of = |id: TypeId| index.unit(id.file).package.clone();
    let scans = [APPLICATION, COMPONENT_SCAN].map(|one| annotations::on_type(index, id, one));
    if scans.iter().all(Option::is_none) {
        return Vec::new();
    }
    let items = scans.iter().flatten();
    let items = items.flat_map(|scan| PACKAGE_ATTRIBUTES.map(|name| scan.items(&[name])).concat());
    let lists = items.filter_map(|(scope, item)| match item {
        Expression::Class(name) => index.resolve(scope, name).map(package_of),
        _ => Some(config.fill_or(&index.evaluate(scope, item).ok()?, &|_| "**".to_owned())),
    });
    let lists: Vec<_> = lists.collect();
    if lists.is_empty() {
        return vec![package_of(id)];
    }
    let packages = lists.iter().flat_map(|list| list.split([',', ';']));
    packages.map(|package| package.trim().trim_end_matches('.').to_owned()).collect()
}
