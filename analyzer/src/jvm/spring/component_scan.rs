//! Which controllers of other modules an application picks up.

mod filter;
mod search;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use model::{Slug, Warning};

use self::{filter::Filter, search::Search};
use super::controllers;
use crate::jvm::{
    build::{Config, ModuleId},
    index::{Index, TypeId},
    provider::{Kind, Provider},
};

/// The resources in which a library names the classes that load by themselves.
const AUTO_CONFIGURATION_LISTS: [&str; 2] = [
    "src/main/resources/META-INF/spring.factories",
    "src/main/resources/META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports",
];
/// With these, a main class finds components in ways that are not followed.
const OTHER_WAYS: [&str; 2] = ["@ComponentScans", "@ImportResource"];

/// Where an application looks for components.
pub(super) struct ComponentScan {
    /// What its own module asks for.
    own: Vec<Search>,
    /// What its libraries' configuration may add.
    further: Vec<Search>,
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
        let (mut own, mut further) = (Vec::new(), Vec::new());
        for &id in &seen {
            let home = index.module_of(id);
            if home == module {
                own.extend(Search::of(index, id, config));
            } else if !mains.contains_key(&home) {
                further.extend(Search::of(index, id, config));
            }
        }
        let has_other_ways = |main: &TypeId| {
            let text = &index.source(main.file).text;
            OTHER_WAYS.iter().any(|way| text.contains(way))
                || text.matches("@ComponentScan(").count() > 1
        };
        if mains[&module].is_empty() {
            own.push(Search::everywhere());
        } else if own.is_empty() || mains[&module].iter().any(has_other_ways) {
            further.push(Search::everywhere());
        }
        Self { own, further, registered: controllers::registered_beans(index, &seen) }
    }

    fn covers(&self, index: &Index<'_>, id: TypeId) -> bool {
        self.own.iter().any(|search| search.finds(index, id))
    }

    /// Whether a filter leaves a class out, and nothing else brings it in.
    fn excludes(&self, index: &Index<'_>, id: TypeId) -> bool {
        self.own.iter().chain(&self.further).any(|search| search.reaches(index, id))
            && !self.covers(index, id)
            && !self.may_load(index, id)
    }

    /// The filters that may leave out one of `providers`, and cannot be evaluated.
    fn unknown_filters(&self, index: &Index<'_>, providers: &[&Provider]) -> BTreeSet<&str> {
        let matters =
            |search: &&Search| providers.iter().any(|provider| search.finds(index, provider.id));
        let filtering = self.own.iter().filter(|search| !search.excluded.is_empty());
        let filters = filtering.filter(matters).flat_map(|search| &search.excluded);
        filters
            .filter_map(
                |filter| if let Filter::Unknown(name) = filter { Some(&**name) } else { None },
            )
            .collect()
    }

    fn may_load(&self, index: &Index<'_>, id: TypeId) -> bool {
        let name = &index.get(id).qualified_name;
        let folder = &index.project.modules[index.module_of(id)].path;
        let is_listed =
            |list| fs::read_to_string(folder.join(list)).is_ok_and(|text| text.contains(name));
        self.registered.contains(&id)
            || self.further.iter().any(|search| search.finds(index, id))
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
        let (id, home) = (provider.id, index.module_of(provider.id));
        let sees = |user: ModuleId| modules[user].classpath.contains(&home);
        let Some(scan) = scans.get(&module).filter(|_| sees(module)) else {
            return home == module;
        };
        // JAX-RS and the servlet container have their own ways to find a class.
        if !matches!(provider.kind, Kind::Resource | Kind::Servlet) && scan.excludes(index, id) {
            return false;
        }
        if home == module {
            return true;
        }
        // One application often depends on another just for its data types.
        if scan.covers(index, id) || scans.contains_key(&home) {
            return scan.covers(index, id);
        }
        // A controller that no application scans is taken to load in some way that is out of sight.
        let is_anothers = matches!(provider.kind, Kind::Controller | Kind::Component)
            && scans.iter().any(|(user, theirs)| sees(*user) && theirs.covers(index, id))
            && !scan.may_load(index, id);
        if is_anothers {
            passed_over.insert(modules[home].label());
        }
        !is_anothers
    };
    let taken: Vec<_> = providers.iter().filter(serves).collect();
    let unknown =
        scans.get(&module).into_iter().flat_map(|scan| scan.unknown_filters(index, &taken));
    let unknown = unknown.collect::<Vec<_>>().join("`, `");
    if !unknown.is_empty() {
        let user = modules[module].label();
        notices.push(Warning::new(
            Slug::UnknownScanFilter,
            format!("{user} filters its component scan with `{unknown}`, which is taken to leave out no controller"),
            "if it leaves some out, exclude their endpoints, or take the service from Actuator alone",
        ));
    }
    if !passed_over.is_empty() {
        let (user, libraries) = (modules[module].label(), Vec::from_iter(passed_over).join(", "));
        notices.push(Warning::new(
            Slug::OutsideComponentScan,
            format!("{user} does not scan the packages of controllers in {libraries}, so they count only for the applications that do"),
            "if it serves them all the same, take its endpoints from Actuator with --inventory",
        ));
    }
    taken
}
