//! What HTTP frameworks do that their model files cannot say.

use super::LibraryCall;
use crate::{
    code::Site,
    eval::{Invocation, Value},
    go::packages::Packages,
    models::Reader,
};

/// The import paths of frameworks that declare endpoints and have no model, with their names.
const UNREAD: [(&str, &str); 17] = [
    ("github.com/ThreeDotsLabs/watermill/message/router/middleware", "Watermill"),
    ("github.com/go-openapi/runtime/security", "go-swagger"),
    ("github.com/zeromicro/go-queue/kq", "go-queue"),
    ("github.com/astaxie/beego", "Beego"),
    ("github.com/beego/beego/v2/server/web", "Beego"),
    ("github.com/cloudwego/kitex/server", "Kitex"),
    ("github.com/danielgtaylor/huma/v2", "Huma"),
    ("github.com/emicklei/go-restful", "go-restful"),
    ("github.com/emicklei/go-restful/v3", "go-restful"),
    ("github.com/gogf/gf/v2/net/ghttp", "GoFrame"),
    ("github.com/graph-gophers/graphql-go", "graphql-go"),
    ("github.com/graphql-go/graphql", "graphql-go"),
    ("github.com/kataras/iris/v12", "Iris"),
    ("github.com/ogen-go/ogen/middleware", "ogen"),
    ("github.com/twitchtv/twirp", "Twirp"),
    ("go-micro.dev/v4/server", "Go Micro"),
    ("goa.design/goa/v3/http", "Goa"),
];

/// chi's `Mount` keeps its prefix to itself, so a router of another kind sees the whole path. Such a
/// router is left to serve its routes as it declares them.
pub(super) fn call(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    let ("Mount", Some(parent), [_, child]) =
        (call.name, &call.receiver, &call.arguments.positional[..])
    else {
        return None;
    };
    reader.model_of(parent).filter(|model| *model == "chi")?;
    let parent = reader.tag(parent)?;
    let child = reader.routers_behind(child, parent).pop()?;
    (reader.model_of(&child) != Some("chi")).then_some(Value::Null)
}

/// go-zero's `AddRoutes` takes a list of routes, and options of which one may be their prefix.
pub(super) fn library_call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    call.path.contains("/go-zero/rest.").then_some(())?;
    match (call.name, call.arguments) {
        ("WithMiddlewares" | "WithMiddleware", [_, routes @ ..]) => {
            Some(reader.new_list(routes.to_vec()))
        }
        ("AddRoutes" | "AddRoute", [routes, options @ ..]) => {
            let prefix = options.iter().find_map(|option| {
                let symbol =
                    reader.symbol(option).filter(|symbol| symbol.name.ends_with(".WithPrefix"))?;
                symbol.arguments.as_ref()?.positional.first().cloned()
            });
            let root = reader.new_router("go-zero", true, call.site);
            let group = reader.add_group(&root, &prefix.unwrap_or(Value::Null), call.site);
            for route in reader.flatten(routes) {
                let site =
                    reader.symbol(&route).and_then(|symbol| symbol.site).unwrap_or(call.site);
                let [method, path, handler] =
                    ["Method", "Path", "Handler"].map(|name| reader.member(&route, name));
                let methods = reader.http_methods(&[method]);
                reader.add_route(&group, methods, &path, &handler, site);
            }
            Some(Value::Null)
        }
        _ => None,
    }
}

/// Lists each framework without a model once, so that its endpoints are not silently missing from a
/// module of which other parts were read.
pub(super) fn list_unread_frameworks(reader: &mut Reader<'_>, packages: &Packages<'_>) {
    for (path, framework) in UNREAD {
        let imports =
            |file: &&usize| packages.files[**file].1.imports.iter().any(|spec| spec.path == path);
        let Some(&file) = reader.host.project.files.iter().rfind(imports) else { continue };
        let line =
            (1..).zip(reader.sources.text(file).lines()).find(|(_, text)| text.contains(path));
        let reason = format!(
            "this program uses {framework}, whose endpoints are not read; list them in an inventory \
             file, or give its OpenAPI document or schema with --inventory"
        );
        reader.unresolved(Site { file, line: line.map_or(1, |(number, _)| number) }, reason);
    }
}
