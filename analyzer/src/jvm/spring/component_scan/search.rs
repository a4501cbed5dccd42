//! What the annotations of one class have scanned.

use super::filter::Filter;
use crate::jvm::{
    build::Config,
    index::{Index, TypeId},
    spring::{
        annotations::{self, APPLICATION, COMPONENT_SCAN},
        packages,
    },
    syntax::Expression,
};

const PACKAGE_ATTRIBUTES: [&str; 5] =
    ["scanBasePackages", "scanBasePackageClasses", "value", "basePackages", "basePackageClasses"];

pub(super) struct Search {
    packages: Vec<String>,
    pub(super) excluded: Vec<Filter>,
}

impl Search {
    /// A placeholder with no value fits any package.
    pub(super) fn of(index: &Index<'_>, id: TypeId, config: &Config) -> Option<Self> {
        let package_of = |id: TypeId| index.unit(id.file).package.clone();
        let scans = [APPLICATION, COMPONENT_SCAN].map(|name| annotations::on_type(index, id, name));
        let scans: Vec<_> = scans.into_iter().flatten().collect();
        let filters = scans.last()?.items(&["excludeFilters"]).into_iter();
        let excluded = filters.flat_map(|filter| Filter::read(index, filter)).collect();
        let items = scans
            .iter()
            .flat_map(|scan| PACKAGE_ATTRIBUTES.map(|name| scan.items(&[name])).concat());
        let lists = items.filter_map(|(scope, item)| match item {
            Expression::Class(name) => index.resolve(scope, name).map(package_of),
            _ => Some(config.fill_or(&index.evaluate(scope, item).ok()?, &|_| "**".to_owned())),
        });
        let mut lists: Vec<_> = lists.collect();
        if lists.is_empty() {
            lists.push(package_of(id));
        }
        let packages = lists.iter().flat_map(|list| list.split([',', ';']));
        let packages = packages.map(|package| package.trim().trim_end_matches('.').to_owned());
        Some(Self { packages: packages.collect(), excluded })
    }

    pub(super) fn everywhere() -> Self {
        Self { packages: vec![String::new()], excluded: Vec::new() }
    }

    /// Whether a class lies in one of the packages.
    pub(super) fn reaches(&self, index: &Index<'_>, id: TypeId) -> bool {
        self.packages.iter().any(|package| packages::holds(package, &index.get(id).qualified_name))
    }

    pub(super) fn finds(&self, index: &Index<'_>, id: TypeId) -> bool {
        self.reaches(index, id) && !self.excluded.iter().any(|filter| filter.excludes(index, id))
    }
}
