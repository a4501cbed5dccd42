//! The routers of FastAPI's extensions.

use model::Method::{self, Delete, Get, Patch, Post};

use super::library::LibraryCall;
use crate::{
    eval::{Invocation, Value},
    models::{Methods, Reader},
};

/// The methods of FastAPI Users that make a router, each with that router's routes.
const USERS_ROUTERS: [(&str, &[(Method, &str)]); 7] = [
    ("get_auth_router", &[(Post, "/login"), (Post, "/logout")]),
    ("get_oauth_associate_router", &[(Get, "/authorize"), (Get, "/callback")]),
    ("get_oauth_router", &[(Get, "/authorize"), (Get, "/callback")]),
    ("get_register_router", &[(Post, "/register")]),
    ("get_reset_password_router", &[(Post, "/forgot-password"), (Post, "/reset-password")]),
    (
        "get_users_router",
        &[(Get, "/me"), (Patch, "/me"), (Get, "/{id}"), (Patch, "/{id}"), (Delete, "/{id}")],
    ),
    ("get_verify_router", &[(Post, "/request-verify-token"), (Post, "/verify")]),
];

/// An extension's `SomethingRouter` is an `APIRouter`, unless it brings routes of its own.
pub(super) fn extension_call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    (call.name().ends_with("Router") && call.package() != "fastapi_crudrouter").then(|| {
        let class = reader.import(call.site.file, "fastapi.APIRouter");
        reader.call(&class, call.arguments.clone(), call.site)
    })
}

/// A router of FastAPI Users. The receiver is usually unknown, since its class has type arguments.
pub(super) fn users_router(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    let (_, declared) = USERS_ROUTERS.iter().find(|(name, _)| *name == call.name)?;
    let (sources, mut files) = (reader.sources, reader.host.project.files.iter());
    let is_from_library = matches!(call.callee, Value::Unknown | Value::Library(_))
        && files.any(|file| sources.mentions(*file, "fastapi_users"));
    is_from_library.then(|| {
        let router = reader.new_router("fastapi", false, call.site);
        for &(method, path) in *declared {
            let methods = Methods::Only(vec![method]);
            reader.add_route(&router, methods, &path.into(), &Value::Unknown, call.site);
        }
        router
    })
}
