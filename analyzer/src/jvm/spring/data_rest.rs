//! The resources that Spring Data REST makes of repositories.

mod plural;
mod repository;

use model::{Handler, Method, Slug};

use self::repository::{Repository, attribute, is_hidden};
use super::texts;
use crate::jvm::{
    Place,
    build::{Config, Module, ModuleId},
    index::{Hierarchy, Index, TypeId},
    marks::Marks,
    provider::{Kind, Provider, Route},
    syntax::{Field, simple_name},
};

pub(super) const SIGN: &str = "setBasePath";
const ASSOCIATIONS: [&str; 7] = [
    "ManyToOne",
    "OneToOne",
    "OneToMany",
    "ManyToMany",
    "DBRef",
    "DocumentReference",
    "Relationship",
];

/// The interfaces that may be repositories; none unless some module uses Data REST.
pub(super) fn relevant_types(index: &Index<'_>) -> Vec<TypeId> {
    if !index.project.modules.iter().any(has_starter) {
        return Vec::new();
    }
    index.types_in_rounds(vec!["springframework.data"], |id| repository::is_one(index, id))
}

fn has_starter(module: &Module) -> bool {
    module
        .artifacts()
        .any(|name| name.ends_with("starter-data-rest") || name == "spring-data-rest-webmvc")
}

/// The repositories that the application in `module` exports.
pub(super) fn repositories(
    index: &Index<'_>,
    types: &[TypeId],
    module: ModuleId,
    config: &Config,
) -> Vec<Provider> {
    let modules = &index.project.modules;
    let classpath = &modules[module].classpath;
    if !classpath.iter().any(|used| has_starter(&modules[*used])) {
        return Vec::new();
    }
    let strategy = config.get("spring.data.rest.detection-strategy").and_then(Result::ok);
    let strategy = strategy.unwrap_or_default().to_lowercase();
    let own = types.iter().filter(|id| classpath.contains(&index.module_of(**id)));
    let exported: Vec<_> = own.filter_map(|id| Repository::read(index, *id, &strategy)).collect();
    exported.iter().map(|repository| provider(index, repository, &exported)).collect()
}

/// The path under which an application's repositories lie. Code overrides the property.
pub(super) fn base_path(index: &Index<'_>, own_types: &[TypeId]) -> Result<String, String> {
    let is_configurer =
        |id: &&TypeId| index.source(id.file).text.contains("RepositoryRestConfiguration");
    let mut calls = own_types.iter().filter(is_configurer).filter_map(|&id| {
        let (function, call) = texts::calls_in(index, id, &[SIGN]).pop()?;
        let path = call.arguments.first().and_then(|path| texts::text(index, id, function, path));
        let place = Place { file: id.file, line: call.line };
        Some(
            path.ok_or_else(|| {
                format!("the argument at {} cannot be evaluated", place.show(index))
            }),
        )
    });
    calls.next().unwrap_or(Ok("${spring.data.rest.base-path:}".to_owned()))
}

fn provider(index: &Index<'_>, repository: &Repository, exported: &[Repository]) -> Provider {
    let (id, declared) = (repository.id, index.get(repository.id));
    let mut provider = Provider::new(id, Kind::Repository);
    let place = Place { file: id.file, line: declared.line };
    let root = match &repository.path {
        Ok(path) => format!("/{}", path.trim_matches('/')),
        Err(error) => {
            let reason = format!("{}: {error}", declared.name);
            provider.unresolved.push(place.unresolved(index, Slug::UnresolvedConstant, reason));
            return provider;
        }
    };
    let marks = Marks::of_class(index, id);
    let mut add = |place: Place, methods: &[Method], path: &str, name: &str| {
        let handler = Handler {
            class: declared.qualified_name.clone(),
            method: name.to_owned(),
            file: index.source(place.file).name.clone(),
            line: place.line,
            end_line: place.line,
            ..Handler::default()
        };
        let route = Route::new(place, Method::Get, format!("{root}{path}"), handler, marks.clone());
        provider.routes.push(Route { methods: methods.to_vec(), ..route });
    };
    for (methods, path, name) in repository.operations(index) {
        add(place, methods, path, name);
    }
    for (place, path, name) in repository.searches(index) {
        add(place, &[Method::Get], &format!("/search/{path}"), &name);
    }
    for (name, is_many) in associations(index, repository, exported) {
        use Method::{Delete, Get, Patch, Post, Put};
        let path = format!("/{{id}}/{name}");
        add(
            place,
            if is_many { &[Get, Post, Put, Patch] } else { &[Get, Put, Delete] },
            &path,
            &name,
        );
        if is_many {
            add(place, &[Get, Delete], &format!("{path}/{{propertyId}}"), &name);
        }
    }
    provider
}

/// The path of each property that refers to another exported entity, and whether to many.
fn associations(
    index: &Index<'_>,
    repository: &Repository,
    exported: &[Repository],
) -> Vec<(String, bool)> {
    let association = |owner: TypeId, field: &Field| {
        let used = field.variable.type_name.as_ref()?;
        let target = index.resolve(owner, &used.arguments.last().unwrap_or(used).name)?;
        let annotations = &field.annotations;
        let is_linked = annotations
            .iter()
            .any(|annotation| ASSOCIATIONS.contains(&simple_name(&annotation.name)))
            && !is_hidden(index, owner, annotations)
            && exported.iter().any(|other| other.entity == Some(target));
        let path = attribute(index, owner, annotations, "path").and_then(Result::ok);
        is_linked.then(|| {
            (path.unwrap_or_else(|| field.variable.name.clone()), !used.arguments.is_empty())
        })
    };
    let owners: Vec<_> = repository
        .entity
        .iter()
        .flat_map(|id| Hierarchy::of(index, *id).types().collect::<Vec<_>>())
        .collect();
    let fields = owners
        .into_iter()
        .flat_map(|id| index.members(id).fields.iter().map(move |field| (id, field)));
    fields.filter_map(|(owner, field)| association(owner, field)).collect()
}
