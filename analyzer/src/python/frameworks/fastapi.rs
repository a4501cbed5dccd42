//! The routers of FastAPI's extensions.

use super::library::LibraryCall;
use crate::{eval::Value, models::Reader};

/// An extension's `SomethingRouter` is an `APIRouter`, unless it brings routes of its own.
pub(super) fn extension_call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    (call.name().ends_with("Router") && call.package() != "fastapi_crudrouter").then(|| {
        let class = reader.import(call.site.file, "fastapi.APIRouter");
        reader.call(&class, call.arguments.clone(), call.site)
    })
}
