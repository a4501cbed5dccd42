//! One repository interface, and which of its methods are exported.

use model::Method;

use super::plural::plural;
use crate::jvm::{
    Place,
    index::{ConstantError, Declaration, Hierarchy, Index, TypeId},
    syntax::{Annotation, TypeKind, TypeName, simple_name},
};

/// The methods of Spring Data's own interfaces, which are no queries when they are declared again.
const BUILT_IN: &str = "count delete deleteAll deleteAllById deleteAllByIdInBatch deleteAllInBatch \
    deleteById deleteInBatch exists existsById findAll findAllById findBy findById findOne flush \
    getById getOne getReferenceById insert save saveAll saveAllAndFlush saveAndFlush";

pub(super) struct Repository {
    pub(super) id: TypeId,
    pub(super) entity: Option<TypeId>,
    pub(super) path: Result<String, ConstantError>,
    /// The simple names of Spring Data's interfaces that it extends.
    bases: Vec<String>,
}

pub(super) fn is_one(index: &Index<'_>, id: TypeId) -> bool {
    index.get(id).kind == TypeKind::Interface && !bases(index, &Hierarchy::of(index, id)).is_empty()
}

/// Spring Data's blocking repository interfaces among the supertypes, each with the type that names it.
fn bases<'h>(index: &Index<'_>, hierarchy: &Hierarchy<'h>) -> Vec<(TypeId, &'h TypeName)> {
    let is_base = |(owner, used): &(TypeId, &TypeName)| {
        let name = simple_name(&used.name);
        name.ends_with("Repository")
            && !["Reactive", "Coroutine", "R2dbc", "Revision"]
                .iter()
                .any(|kind| name.starts_with(kind))
            && index.source(owner.file).text.contains("org.springframework.data.")
            && index
                .single_import(*owner, name)
                .is_none_or(|path| path.starts_with("org.springframework."))
    };
    hierarchy.missing.iter().copied().filter(is_base).collect()
}

impl Repository {
    /// The repository that a type is, if it is one that the detection `strategy` exports.
    pub(super) fn read(index: &Index<'_>, id: TypeId, strategy: &str) -> Option<Self> {
        let (declared, hierarchy) = (index.get(id), Hierarchy::of(index, id));
        let bases = bases(index, &hierarchy);
        let has = |name| {
            declared.annotations.iter().any(|annotation| simple_name(&annotation.name) == name)
        };
        let annotated = hierarchy
            .types()
            .find(|ancestor| resource(&index.get(*ancestor).annotations).is_some());
        let is_shown =
            annotated.map(|owner| !is_hidden(index, owner, &index.get(owner).annotations));
        let is_exported = match strategy {
            "all" => true,
            "visibility" => declared.is_public,
            "annotated" => is_shown.unwrap_or(false),
            _ => is_shown.unwrap_or(declared.is_public),
        };
        if declared.kind != TypeKind::Interface || has("NoRepositoryBean") || !is_exported {
            return None;
        }
        let (owner, base) = bases.first()?;
        let entity = hierarchy.actual_type(*owner, base.arguments.first()?)?;
        let path = annotated
            .and_then(|owner| attribute(index, owner, &index.get(owner).annotations, "path"));
        Some(Self {
            id,
            entity: index.resolve(entity.scope, &entity.name.name),
            path: path.unwrap_or_else(|| Ok(plural(simple_name(&entity.name.name)))),
            bases: bases.iter().map(|(_, used)| simple_name(&used.name).to_owned()).collect(),
        })
    }

    /// The methods and paths of its collection and its items, with the method that serves each.
    pub(super) fn operations(
        &self,
        index: &Index<'_>,
    ) -> Vec<(&'static [Method], &'static str, &'static str)> {
        let hierarchy = Hierarchy::of(index, self.id);
        let methods = hierarchy.methods();
        // Since Spring Boot 3, paging no longer brings the other operations with it.
        let is_old = index.project.modules[index.module_of(self.id)]
            .build
            .boot
            .is_some_and(|boot| boot < (3, 0));
        let extends = |test: &dyn Fn(&str) -> bool| {
            self.bases.iter().any(|base| base != "Repository" && test(base))
        };
        let has_crud = extends(&|base| is_old || !base.contains("Paging"));
        let has_paging = extends(&|base| !base.contains("Crud"));
        let declared = |name: &str, takes: Option<&str>| {
            let fits = |declaration: &&Declaration<'_>| {
                let first = declaration.function.parameters.iter().flatten().next();
                declaration.function.name == name
                    && takes.is_none_or(|wanted| {
                        first.is_some_and(|first| first.type_name.name == wanted)
                    })
            };
            let nearest = methods.iter().map(|method| &method[0]).find(fits)?;
            Some(!is_hidden(index, nearest.owner, &nearest.function.annotations))
        };
        // Of several overloads Data REST uses one, and only that one's annotation counts.
        let lists = declared("findAll", Some("Pageable"))
            .or(has_paging.then_some(true))
            .or_else(|| declared("findAll", None));
        let finds = declared("findById", None).or(declared("findOne", None)).unwrap_or(has_crud);
        let saves = declared("save", None).unwrap_or(has_crud);
        let deletes = declared("delete", None).or(declared("deleteById", None)).unwrap_or(has_crud);
        let all: [(bool, (&[Method], _, _)); 5] = [
            (lists.unwrap_or(has_crud), (&[Method::Get], "", "findAll")),
            (saves, (&[Method::Post], "", "save")),
            (finds, (&[Method::Get], "/{id}", "findById")),
            (saves, (&[Method::Put, Method::Patch], "/{id}", "save")),
            (deletes && finds, (&[Method::Delete], "/{id}", "deleteById")),
        ];
        all.into_iter()
            .filter_map(|(is_exported, declaration)| is_exported.then_some(declaration))
            .collect()
    }

    /// The place, path and name of each exported query method.
    pub(super) fn searches(&self, index: &Index<'_>) -> Vec<(Place, String, String)> {
        let hierarchy = Hierarchy::of(index, self.id);
        let search = |method: &Vec<Declaration<'_>>| {
            let Declaration { owner, function, .. } = method[0];
            // What a plain interface declares has an implementation of the project's own.
            let is_query = method.iter().all(|declaration| {
                declaration.function.body.is_none() && is_one(index, declaration.owner)
            }) && !BUILT_IN.split(' ').any(|name| name == function.name);
            let path = attribute(index, owner, &function.annotations, "path").and_then(Result::ok);
            let path = path.as_deref().unwrap_or(&function.name).trim_matches('/').to_owned();
            (is_query && !is_hidden(index, owner, &function.annotations)).then(|| {
                (Place { file: owner.file, line: function.line }, path, function.name.clone())
            })
        };
        hierarchy.methods().iter().filter_map(search).collect()
    }
}

fn resource(annotations: &[Annotation]) -> Option<&Annotation> {
    annotations.iter().find(|annotation| {
        matches!(simple_name(&annotation.name), "RepositoryRestResource" | "RestResource")
    })
}

/// An attribute of the `@RepositoryRestResource` or `@RestResource` among `annotations`.
pub(super) fn attribute(
    index: &Index<'_>,
    scope: TypeId,
    annotations: &[Annotation],
    name: &str,
) -> Option<Result<String, ConstantError>> {
    let value = index.evaluate(scope, resource(annotations)?.argument(name)?);
    (!value.as_ref().is_ok_and(String::is_empty)).then_some(value)
}

pub(super) fn is_hidden(index: &Index<'_>, scope: TypeId, annotations: &[Annotation]) -> bool {
    matches!(attribute(index, scope, annotations, "exported"), Some(Ok(value)) if value == "false")
}
