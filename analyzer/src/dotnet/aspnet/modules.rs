//! The classes that a library such as Carter finds, and hands a router to.

use crate::{
    code::{Function, Site},
    dotnet::{runtime::Runtime, syntax::has_modifier},
    eval::{Arguments, Value},
    models::Reader,
};

/// The calls that tell such a library to do so.
pub(super) const CALLS: [&str; 5] =
    ["MapCarter", "MapEndpoints", "MapModules", "MapEndpointModules", "UseEndpointDefinitions"];
const ROUTER_TYPES: [&str; 2] = ["IEndpointRouteBuilder", "WebApplication"];

/// Calls the method that takes a router on each class that derives from a library's type.
pub(super) fn map(runtime: &Runtime<'_>, reader: &mut Reader<'_>, router: &Value) {
    let (program, solution) = (runtime.program, runtime.program.solution);
    let heirs = program.derived_classes().filter(|id| !solution.library_bases(*id).is_empty());
    for id in heirs.filter(|id| ROUTER_TYPES.iter().any(|name| program.lineage_has(*id, name))) {
        let classes = solution.lineage(id).iter().filter_map(|ancestor| solution.class(*ancestor));
        let Some(method) =
            classes.flat_map(|class| &class.methods).find(|method| takes_router(method))
        else {
            continue;
        };
        let (class, site) = (program.class(reader, id), Site { file: id.file, line: method.line });
        let (module, base_path) = runtime
            .with_base_route(reader, |reader| reader.call(&class, Arguments::partial([]), site));
        let group = reader.add_group(router, &base_path.unwrap_or(Value::Null), site);
        reader.call_method(&module, &method.name, Arguments::partial([group]), site);
    }
}

fn takes_router(method: &Function) -> bool {
    let declared = method.parameters.first().and_then(|parameter| parameter.declared.as_ref());
    has_modifier(&method.decorators, "public")
        && declared.is_some_and(|declared| ROUTER_TYPES.contains(&declared.simple_name()))
}
