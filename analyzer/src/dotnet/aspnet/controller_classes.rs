//! Tells which classes may be controllers, without parsing them.

use crate::dotnet::{runtime::Program, solution::TypeId};

/// How the names of the base classes of Ardalis.ApiEndpoints start.
const ENDPOINT_BASES: [&str; 3] = ["EndpointBase", "BaseAsyncEndpoint", "BaseEndpoint"];

/// Whether a project's own sources have a controller.
pub(in crate::dotnet) fn has_controllers(program: Program<'_>) -> bool {
    program.solution.types(program.project).any(|id| {
        may_be_controller(program, id, false)
            && (has_controller_base(program, id)
                || program.lineage_has(id, "[Http")
                || program.lineage_has(id, "[Route"))
    })
}

/// The classes of a program and of its libraries that may be controllers.
pub(super) fn candidates(program: Program<'_>) -> Vec<TypeId> {
    // Modular systems replace the framework's rule, so that their controllers may be internal.
    let mut bases = program.types().flat_map(|id| &program.solution.get(id).bases);
    let takes_internal = bases.any(|base| base.simple_name() == "ControllerFeatureProvider");
    program.types().filter(|id| may_be_controller(program, *id, takes_internal)).collect()
}

fn may_be_controller(program: Program<'_>, id: TypeId, takes_internal: bool) -> bool {
    let solution = program.solution;
    let (declared, parts) =
        (solution.get(id), || solution.parts(id).map(|part| solution.get(part)));
    let is_eligible = declared.outer.is_none()
        && declared.type_parameters.is_empty()
        && parts().all(|part| !part.is_abstract)
        && (takes_internal || parts().any(|part| part.is_public));
    is_eligible
        && (declared.name.ends_with("Controller")
            || has_controller_base(program, id)
            || program.lineage_has(id, "[ApiController")
            || program.lineage_has(id, "[Controller]"))
}

/// The base class that a library gives to a class, going by the convention that `IName` is an interface.
fn library_base(program: Program<'_>, id: TypeId) -> Option<&str> {
    let is_interface = |name: &str| {
        name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let mut bases = program.solution.library_bases(id).into_iter().map(|(_, base)| base);
    bases.find(|base| !is_interface(base.simple_name())).map(|base| base.name.as_str())
}

/// Whether a class derives from `ControllerBase`, going by the name of its library's base class.
pub(super) fn has_controller_base(program: Program<'_>, id: TypeId) -> bool {
    library_base(program, id).is_some_and(|base| {
        base.ends_with("Controller")
            || base.ends_with("ControllerBase")
            || ENDPOINT_BASES.iter().any(|start| base.starts_with(start))
    })
}

/// A base class that is neither among the sources nor one of the framework's, and so may have a route.
pub(super) fn unknown_base(program: Program<'_>, id: TypeId) -> Option<&str> {
    library_base(program, id).filter(|base| {
        let name = base.rsplit('.').next().unwrap_or(base);
        !matches!(name, "Controller" | "ControllerBase" | "ODataController")
            && !ENDPOINT_BASES.iter().chain(&["Abp"]).any(|start| base.starts_with(start))
    })
}
