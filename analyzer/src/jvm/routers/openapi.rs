//! The routers that Vert.x builds from an OpenAPI document among an application's resources.

use std::{cell::RefCell, path::Path};

use model::PathSyntax;

use crate::{
    contracts::Spec,
    eval::{Invocation, Value},
    models::{Methods, Reader},
    workspace::{Workspace, read_text},
};

/// The ends of the names of the calls whose second argument is the document's place.
const LOADERS: [&str; 4] = [
    "OpenAPIContract.from",
    "OpenAPI3RouterFactory.create",
    "RouterBuilder.create",
    "RouterBuilder.rxCreate",
];

/// The router of the document that was loaded last.
#[derive(Default)]
pub(super) struct BuiltRouter(RefCell<Option<Value>>);

impl BuiltRouter {
    /// A builder reaches the code through futures, which are not followed, so `createRouter` on any
    /// unknown receiver gives the router.
    pub(super) fn call(
        &self,
        reader: &mut Reader<'_>,
        workspace: &Workspace,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        if matches!(call.name, "createRouter" | "getRouter") {
            let is_unread = matches!(call.callee, Value::Unknown | Value::Library(_));
            return self.0.borrow().clone().filter(|_| is_unread);
        }
        let callee = &reader.symbol(&call.callee)?.name;
        LOADERS.iter().find(|loader| callee.ends_with(*loader))?;
        let place = reader.known_text(call.arguments.positional.get(1)?)?;
        let spec = document(workspace, &reader.host.project.folder, &place)?;

        let router = reader.new_router("vertx", true, call.site);
        for route in
            spec.operations.iter().filter_map(|operation| operation.endpoint.address.http())
        {
            let (methods, path) = (Methods::Only(vec![route.method]), route.path.as_str().into());
            let added = reader.add_route(&router, methods, &path, &Value::Unknown, call.site);
            reader.set_syntax(&added, PathSyntax::Braces);
        }
        reader.host.inventory.unresolved.extend(spec.unresolved);
        self.0.replace(Some(router));
        None
    }
}

/// The document at a place on the class path. That of the application's own module comes first.
fn document(workspace: &Workspace, module: &Path, place: &str) -> Option<Spec> {
    let place = place.trim_start_matches("classpath:").trim_start_matches('/');
    let paths = workspace.resources.iter().map(|file| &file.path);
    let path =
        paths.filter(|path| path.ends_with(place)).min_by_key(|path| !path.starts_with(module))?;
    let load = |path: &str| read_text(Path::new(path)).map_err(|error| error.to_string());
    let path = path.to_string_lossy();
    Spec::read(&path, &load(&path).ok()?, &load).ok()?
}
