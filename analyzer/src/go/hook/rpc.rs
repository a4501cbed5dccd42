//! The ways to serve a gRPC service besides `Register…Server`, which is a rule of a model file.

use std::sync::LazyLock;

use model::Method;
use regex::Regex;

use crate::{
    eval::{Invocation, Value},
    go::packages::Packages,
    models::{Methods, Reader},
    pattern::regex,
};

pub(super) fn call(
    reader: &mut Reader<'_>,
    packages: &Packages<'_>,
    call: &Invocation<'_>,
) -> Option<Value> {
    let arguments = &call.arguments.positional[..];
    if let ("RegisterService", [descriptor, implementation]) = (call.name, arguments) {
        let path = reader.symbol(descriptor)?.name.clone();
        let service = path.strip_suffix("_ServiceDesc")?.rsplit('.').next()?;
        reader.serve_rpc(service, &path, implementation, call.site);
        return Some(Value::Unknown);
    }
    if call.name.starts_with("Register")
        && call.name.ends_with("HandlerServer")
        && arguments.len() == 3
    {
        serve_gateway(reader, packages, call, &arguments[2]);
        return Some(Value::Unknown);
    }
    // Connect's `New…Handler` gives a path and a handler, which the code hands to a router.
    let service = call.name.strip_prefix("New")?.strip_suffix("Handler")?;
    let path = reader.symbol(&call.callee)?.name.clone();
    path.rsplit_once('.').filter(|(package, _)| package.ends_with("connect"))?;
    reader.serve_rpc(service, &path, arguments.first()?, call.site);
    let router = reader.new_router("net-http", false, call.site);
    Some(reader.new_list(["/".into(), router]))
}

/// Declares the HTTP routes by which grpc-gateway calls an implementation in the same process. A
/// gateway that dials a gRPC server only forwards, and its routes are in no total.
fn serve_gateway(
    reader: &mut Reader<'_>,
    packages: &Packages<'_>,
    call: &Invocation<'_>,
    server: &Value,
) {
    static ROUTE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"(?s)^(?:"|http\.Method)(\w+).*?/(\w+)", runtime\.WithHTTPPathPattern\("([^"]+)""#;
        regex(pattern)
    });
    static SUBPATH: LazyLock<Regex> = LazyLock::new(|| regex(r"\{([\w.]+)(?:=([^}]*))?\}"));

    let mut files = reader.host.project.files.iter().copied();
    let file = files.find(|file| packages.files[*file].1.declares(call.name));
    let function = file.and_then(|file| {
        let mut declarations = packages.files[file].1.declarations.iter();
        let declaration = declarations.find(|declaration| declaration.names == [call.name])?;
        reader.sources.text(file).get(declaration.bytes.clone())
    });
    let routes =
        function.unwrap_or_default().split("mux.Handle(").filter_map(|text| ROUTE.captures(text));
    let routes: Vec<_> = routes.collect();
    if routes.is_empty() {
        let reason = "the HTTP routes of this grpc-gateway are in generated code that is missing or \
                      too old to name them; give its OpenAPI document with --inventory";
        return reader.unresolved(call.site, reason);
    }
    let gateway = reader.new_router("net-http", true, call.site);
    for route in routes {
        // `{name=shelves/*}` is a variable that holds a path of its own.
        let path = SUBPATH.replace_all(&route[3], |variable: &regex::Captures<'_>| {
            let name = variable[1].replace('.', "_");
            let segments = variable.get(2).map_or("*", |inner| inner.as_str()).split('/');
            let segments = segments.enumerate().map(|(position, segment)| match segment {
                "*" if position == 0 => format!("{{{name}}}"),
                "*" => format!("{{{name}{position}}}"),
                "**" => format!("{{{name}...}}"),
                literal => literal.to_owned(),
            });
            segments.collect::<Vec<_>>().join("/")
        });
        let methods = Methods::Only(Vec::from_iter(Method::parse(&route[1].to_uppercase())));
        let handler = reader.member(server, &route[2]);
        reader.add_route(&gateway, methods, &Value::from(&*path), &handler, call.site);
    }
}
