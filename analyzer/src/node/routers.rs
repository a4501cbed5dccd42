//! The calls of Express, Koa and grpc-js that no rule of a model file can describe.

use model::PathSyntax;

use super::values::{argument, field, library_name, pattern_source};
use crate::{
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

pub(super) fn call(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    match (library_name(reader, &call.callee).as_str(), call.name) {
        ("express-promise-router", _) => Some(reader.new_router("express", false, call.site)),
        (
            "@koa/router" | "koa-router" | "koa2-router" | "koa-swagger-decorator.SwaggerRouter",
            _,
        ) => {
            let options = argument(reader, &call.arguments, 0);
            let (router, prefix) =
                (reader.new_router("koa", false, call.site), field(reader, &options, "prefix"));
            Some(reader.call_method(&router, "prefix", Arguments::of([prefix]), call.site))
        }
        ("koa-mount", _) => {
            let router = reader.new_router("koa", false, call.site);
            Some(reader.call_method(&router, "use", call.arguments.clone(), call.site))
        }
        // The routes of a path on an unknown router are listed as those of one that is not mounted.
        ("", "route") if call.receiver == Some(Value::Unknown) && reader.host.uses("express") => {
            let path = argument(reader, &call.arguments, 0);
            reader.text(&path).start().starts_with('/').then(|| {
                let router = reader.new_router("express", false, call.site);
                reader.call_method(&router, "route", call.arguments.clone(), call.site)
            })
        }
        (_, "addService") => add_service(reader, call),
        _ => on_router(reader, call.receiver.as_ref()?, call),
    }
}

fn on_router(reader: &mut Reader<'_>, router: &Value, call: &Invocation<'_>) -> Option<Value> {
    let model = reader.model_of(router)?;
    match (call.name, &call.arguments.positional[..]) {
        ("allowedMethods", _) => Some(Value::Null),
        (
            "get" | "post" | "put" | "patch" | "delete" | "del" | "all",
            [first, second, rest @ ..],
        ) => {
            // Koa takes a route's name before its path.
            if model == "koa" && matches!(reader.force(second), Value::Text(_)) {
                let unnamed = Arguments::of([second].into_iter().chain(rest).cloned());
                return Some(reader.call_method(router, call.name, unnamed, call.site));
            }
            let (pattern, _) = pattern_source(reader, first)?;
            let (methods, path) =
                (reader.http_methods(&[call.name.into()]), pattern.replace(r"\/", "/"));
            let route = reader.add_route(
                router,
                methods,
                &path.as_str().into(),
                rest.last().unwrap_or(second),
                call.site,
            );
            reader.set_syntax(&route, PathSyntax::Regex);
            Some(router.clone())
        }
        _ => None,
    }
}

/// A descriptor that a generator wrote as an object names its service in each method's `path`.
fn add_service(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    let descriptor = argument(reader, &call.arguments, 0);
    if library_name(reader, &descriptor).contains("health-check") {
        return Some(Value::Null);
    }
    let (_, method) = reader.entries(&descriptor)?.into_iter().next()?;
    let path = field(reader, &method, "path");
    let path = reader.known_text(&path)?;
    reader.serve_rpc(path.split('/').nth(1)?, "", call.arguments.positional.get(1)?, call.site);
    Some(Value::Null)
}
