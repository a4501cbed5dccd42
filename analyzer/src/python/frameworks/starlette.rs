//! Starlette's `Route` and `Mount`, which are made first and then listed in a router.

use super::library::LibraryCall;
use crate::{
    eval::Value,
    models::{Methods, Reader},
};

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    if !matches!(call.name(), "Route" | "APIRoute" | "Mount") {
        return None;
    }
    let (holder, path) = (reader.new_router("fastapi", false, call.site), call.argument(0, "path"));
    if call.name() == "Mount" {
        let inner =
            call.arguments.named("routes").cloned().unwrap_or_else(|| call.argument(1, "app"));
        for router in reader.flatten(&inner) {
            reader.mount(&holder, &path, &router);
        }
    } else {
        let named = call.arguments.named("methods").cloned();
        let methods = named.map_or(Methods::Any, |methods| reader.http_methods(&[methods]));
        reader.add_route(&holder, methods, &path, &call.argument(1, "endpoint"), call.site);
    }
    Some(holder)
}
