//! Reads services from the code that `protoc` generates, for projects that commit it and keep the
//! `.proto` files elsewhere. Every generator writes the names on the wire as string literals.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use regex::Regex;

use super::service::{ProtoMethod, ProtoService};
use crate::pattern::regex;

/// How the generators end the names of the files that hold services.
const ENDINGS: [&str; 9] = [
    ".pb.go",
    ".connect.go",
    "_pb2_grpc.py",
    "_grpc.py",
    "_grpc_pb.js",
    "_grpc_pb.d.ts",
    "Grpc.java",
    "Grpc.cs",
    // ts-proto keeps the plain name of the `.proto` file, so only the text tells.
    ".ts",
];

/// Whether a file of this name may hold a generated service.
pub(super) fn is_generated(name: &str) -> bool {
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn services(file: &str, text: &str) -> Vec<ProtoService> {
    // Java and C# name the service once, in a constant, and each method apart from it.
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?x)
            ["']/(?<path_service>[\w.]+)/(?<path_method>\w+)["']
            | (?:SERVICE_NAME|__ServiceName) \s*=\s* "(?<constant>[\w.]+)"
            | (?:SERVICE_NAME|__ServiceName|generateFullMethodName\(\s*"(?<service>[\w.]+)")
              ,\s*"(?<method>\w+)"
        "#;
        regex(pattern)
    });
    let is_plain_typescript = file.rsplit('.').next() == Some("ts") && !file.contains("_grpc_pb");
    if is_plain_typescript && !text.contains("protoc-gen-") {
        return Vec::new();
    }
    let mut methods = BTreeMap::<&str, Vec<ProtoMethod>>::new();
    let mut seen = BTreeSet::new();
    let (mut constant, mut line, mut counted) = (None, 1, 0);
    for found in NAME.captures_iter(text) {
        let group = |name| found.name(name).map(|group| group.as_str());
        constant = group("constant").or(constant);
        let start = found.get(0).map_or(counted, |whole| whole.start());
        line += u32::try_from(text[counted..start].matches('\n').count()).unwrap_or(0);
        counted = start;
        let service = group("path_service").or(group("service")).or(constant);
        if let Some((service, name)) = service.zip(group("path_method").or(group("method")))
            && seen.insert((service, name))
        {
            let method = ProtoMethod { name: name.to_owned(), line, is_deprecated: false };
            methods.entry(service).or_default().push(method);
        }
    }
    let services = methods.into_iter().map(|(wire_name, methods)| {
        let (package, name) = wire_name.rsplit_once('.').unwrap_or(("", wire_name));
        let (package, name, file) = (package.to_owned(), name.to_owned(), file.to_owned());
        ProtoService { package, name, file, methods, code_packages: Vec::new() }
    });
    services.collect()
}
