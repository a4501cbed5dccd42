//! Which classes are controllers, and which routes they declare or inherit.

use std::collections::BTreeSet;

use model::{Handler, Slug};

use super::{
    annotations::{
        self, BEAN, COMPONENT, CONTROLLER, FEIGN_CLIENT, Family, IMPORT, MAPPING,
        REPOSITORY_CONTROLLER,
    },
    mapping::Mapping,
    parameters, stack,
};
use crate::jvm::{
    Place,
    index::{Declaration, Hierarchy, Index, TypeId},
    marks::Marks,
    provider::{self, Kind, Provider, Route},
    replies::{self, Conventions},
    syntax::{Expression, TypeKind, simple_name},
};

/// The controller that a type is, if it is one.
pub(super) fn read(
    index: &Index<'_>,
    id: TypeId,
    registered: &BTreeSet<TypeId>,
) -> Option<Provider> {
    let hierarchy = Hierarchy::of(index, id);
    if index.get(id).kind != TypeKind::Class || !is_controller(index, id, &hierarchy, registered) {
        return None;
    }
    let nearest =
        |family| hierarchy.types().find_map(|owner| annotations::on_type(index, owner, family));
    let under_repositories = nearest(REPOSITORY_CONTROLLER);
    let kind =
        if under_repositories.is_some() { Kind::RepositoryController } else { Kind::Controller };
    let class = nearest(MAPPING).or(under_repositories);
    let class = class.map(|merged| Mapping::read(index, &merged)).unwrap_or_default();
    let marks = Marks::of_class(index, id);
    let mut controller = Provider::new(id, kind);
    for method in hierarchy.methods() {
        add_route(
            index,
            &mut controller,
            &class,
            &marks,
            hierarchy.implementation(&method),
            &method,
        );
    }
    Some(controller)
}

fn add_route(
    index: &Index<'_>,
    controller: &mut Provider,
    class: &Mapping,
    marks: &Marks,
    implementation: Declaration<'_>,
    method: &[Declaration<'_>],
) {
    let Some((place, own)) = nearest_mapping(index, method) else { return };
    let id = controller.id;
    let mut report = |reason: String| {
        let reason = format!("{}.{}: {reason}", index.get(id).name, implementation.function.name);
        controller.unresolved.push(place.unresolved(index, Slug::UnresolvedConstant, reason));
    };
    let [prefixes, paths] = [class, &own].map(|mapping| {
        let known = mapping
            .paths
            .iter()
            .filter_map(|path| path.as_ref().map_err(|error| report(error.to_string())).ok());
        known.cloned().collect()
    });
    let methods = match own.methods_under(class) {
        Ok(methods) => methods,
        Err(name) => return report(format!("`{name}` is not an HTTP method")),
    };
    let handler = Handler {
        parameters: parameters::read(index, implementation, method),
        conditions: own.conditions_under(class),
        handles_errors: is_error_controller(&Hierarchy::of(index, id)),
        ..provider::handler(index, id, implementation)
    };
    let marks = marks.with_method(index, method);
    let is_reactive = stack::has_reactive_stack(index.project, index.module_of(id));
    let conventions = Conventions {
        plain: 200,
        redirect: if is_reactive { 303 } else { 302 },
        text_is_view: !marks.has("ResponseBody") && !marks.has("RestController"),
    };
    let handler = replies::of_method(index, id, implementation, method, conventions, handler);
    controller.routes.push(Route {
        place,
        prefixes,
        paths,
        methods,
        handler,
        marks,
        precedence: 0,
    });
}

fn is_error_controller(hierarchy: &Hierarchy<'_>) -> bool {
    let known = ["ErrorController", "AbstractErrorController", "BasicErrorController"];
    hierarchy.missing.iter().any(|(_, above)| known.contains(&simple_name(&above.name)))
}

/// The nearest declaration with a mapping wins whole.
pub(super) fn nearest_mapping(
    index: &Index<'_>,
    method: &[Declaration<'_>],
) -> Option<(Place, Mapping)> {
    method.iter().find_map(|declaration| {
        let merged = annotations::find(
            index,
            declaration.owner,
            &declaration.function.annotations,
            MAPPING,
        )?;
        Some((
            Place { file: declaration.owner.file, line: merged.line },
            Mapping::read(index, &merged),
        ))
    })
}

/// Whether a bean of this type, or of a subtype, could be a controller.
pub(super) fn has_web_annotation(index: &Index<'_>, hierarchy: &Hierarchy<'_>) -> bool {
    inherits(index, hierarchy, CONTROLLER) || inherits(index, hierarchy, MAPPING)
}

/// The types that a `@Bean` method returns or an `@Import` names, which need no stereotype.
pub(super) fn registered_beans(index: &Index<'_>, types: &[TypeId]) -> BTreeSet<TypeId> {
    let mut beans = BTreeSet::new();
    for &id in types {
        let factories =
            index.get(id).functions.iter().filter(|function| {
                annotations::find(index, id, &function.annotations, BEAN).is_some()
            });
        beans.extend(
            factories.filter_map(|function| index.resolve(id, &function.returns.as_ref()?.name)),
        );
        for (scope, item) in annotations::on_type(index, id, IMPORT)
            .iter()
            .flat_map(|import| import.items(&["value"]))
        {
            if let Expression::Class(name) = item {
                beans.extend(index.resolve(scope, name));
            }
        }
    }
    beans
}

fn is_controller(
    index: &Index<'_>,
    id: TypeId,
    hierarchy: &Hierarchy<'_>,
    registered: &BTreeSet<TypeId>,
) -> bool {
    if annotations::on_type(index, id, CONTROLLER).is_some() {
        return true;
    }
    let is_bean = registered.contains(&id) || annotations::on_type(index, id, COMPONENT).is_some();
    // Before Spring Boot 3 a class-level mapping is enough. A Feign client's fallback has one too.
    let is_old =
        index.project.modules[index.module_of(id)].build.boot.is_none_or(|boot| boot < (3, 0));
    let is_mapped = || {
        is_old && inherits(index, hierarchy, MAPPING) && !inherits(index, hierarchy, FEIGN_CLIENT)
    };
    is_bean && (inherits(index, hierarchy, CONTROLLER) || is_mapped())
}

pub(super) fn inherits(index: &Index<'_>, hierarchy: &Hierarchy<'_>, family: Family) -> bool {
    hierarchy.types().any(|owner| annotations::on_type(index, owner, family).is_some())
}
