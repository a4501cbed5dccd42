//! The gRPC services that a workspace defines, in `.proto` files or in code generated from them.
//!
//! A definition does not say who serves it. Each language's reader finds the implementations, and
//! asks the [`ProtoIndex`] for their names on the wire.

mod generated;
mod parse;
mod service;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use rayon::prelude::*;

pub(crate) use self::{
    parse::{ProtoError, parse},
    service::{ProtoService, folded},
};
use crate::workspace::{Workspace, read_text};

/// The services of gRPC itself, which are in no total.
const BUILTIN: [&str; 5] = [
    "grpc.health.v1.Health",
    "grpc.reflection.v1.ServerReflection",
    "grpc.reflection.v1alpha.ServerReflection",
    "grpc.channelz.v1.Channelz",
    "envoy.service.status.v3.ClientStatusDiscoveryService",
];

/// Whether a simple or a qualified name is that of one of gRPC's own services.
pub(crate) fn is_builtin(name: &str) -> bool {
    BUILTIN.iter().any(|builtin| {
        builtin.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('.'))
    })
}

/// Every definition of a gRPC service. Projects often keep a copy of one `.proto` file in each
/// service, and the copies may differ, so all are kept and [`Self::find`] chooses.
#[derive(Default)]
pub(crate) struct ProtoIndex {
    /// The definitions, by the folded form of their simple names.
    services: BTreeMap<String, Vec<ProtoService>>,
    /// The folded text of each `.proto` file that could not be parsed, and the message for it.
    broken: Vec<(String, String)>,
}

/// Why a name leads to no definition. Its text is the reason of an unresolved item.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LookupError {
    #[error(
        "no scanned .proto file or generated code defines the gRPC service `{0}`; scan the folder \
         that holds its .proto file too, or give that file with --inventory"
    )]
    Missing(String),
    #[error("the gRPC service `{0}` is defined in a file that cannot be parsed: {1}")]
    Broken(String, String),
    #[error(
        "the gRPC service `{0}` may be any of {names}; list its methods with --inventory",
        names = .1.join(", ")
    )]
    Ambiguous(String, Vec<String>),
}

impl ProtoIndex {
    pub(crate) fn of(workspace: &Workspace) -> Self {
        let files = workspace.files.iter().map(|file| (file.name.as_str(), file.path.as_path()));
        Self::read_by(files, |path| workspace.read(path))
    }

    /// Reads those of `files` that can define a service. Each has its relative name and its path.
    pub(crate) fn read<'f>(files: impl IntoIterator<Item = (&'f str, &'f Path)>) -> Self {
        Self::read_by(files, |path| read_text(path).ok())
    }

    fn read_by<'f>(
        files: impl IntoIterator<Item = (&'f str, &'f Path)>,
        read: impl Fn(&Path) -> Option<String> + Sync,
    ) -> Self {
        let is_wanted = |name: &str| is_proto_file(name) || generated::is_generated(name);
        let wanted: Vec<_> = files.into_iter().filter(|(name, _)| is_wanted(name)).collect();
        let parts = wanted.into_par_iter().map(|(name, path)| {
            let mut part = Self::default();
            part.add(name, &read(path).unwrap_or_default());
            part
        });
        let mut index = Self::default();
        for Self { services, broken } in parts.collect::<Vec<_>>() {
            index.insert(services.into_values().flatten());
            index.broken.extend(broken);
        }
        index
    }

    /// Adds the definitions in the text of a `.proto` file or of generated code.
    pub(crate) fn add(&mut self, file: &str, text: &str) {
        if !is_proto_file(file) {
            self.insert(generated::services(file, text));
        } else if text.contains("service") {
            match parse(file, text) {
                Ok(services) => self.insert(services),
                Err(error) => self.broken.push((folded(text), format!("{file}: {error}"))),
            }
        }
    }

    fn insert(&mut self, services: impl IntoIterator<Item = ProtoService>) {
        for service in services {
            self.services.entry(folded(&service.name)).or_default().push(service);
        }
    }

    /// Every definition, copies included.
    pub(crate) fn services(&self) -> impl Iterator<Item = &ProtoService> {
        self.services.values().flatten()
    }

    /// Whether some service has exactly this simple name.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.services.get(&folded(name)).into_iter().flatten().any(|service| service.name == name)
    }

    /// The definition that code in `from_file` means by `name`, which is simple or has its proto
    /// package. `hint` is the package, module or import path from which the code takes the name,
    /// or empty. It decides between versions of a service, and nearness decides between copies.
    pub(crate) fn find(
        &self,
        name: &str,
        from_file: &str,
        hint: &str,
    ) -> Result<&ProtoService, LookupError> {
        let (package, simple) = name.rsplit_once('.').unwrap_or(("", name));
        let named = self.services.get(&folded(simple)).into_iter().flatten();
        let named: Vec<_> =
            named.filter(|service| package.is_empty() || service.package == package).collect();
        // Generated code shows less than the `.proto` file does, so a hint speaks for all copies.
        let mut fits = BTreeMap::new();
        for service in &named {
            let best = fits.entry(&service.package).or_default();
            *best = service.fit_to(hint).max(*best);
        }
        let rank = |service: &ProtoService| {
            (fits[&service.package], shared_folders(&service.file, from_file))
        };
        let Some(best) = named.iter().map(|service| rank(service)).max() else {
            let heading = format!("service{}{{", folded(simple));
            return Err(match self.broken.iter().find(|(text, _)| text.contains(&heading)) {
                Some((_, message)) => LookupError::Broken(name.to_owned(), message.clone()),
                None => LookupError::Missing(name.to_owned()),
            });
        };
        let mut equals: Vec<_> = named.iter().filter(|service| rank(service) == best).collect();
        // A stale copy lacks the newer methods, and the implementation says which are served.
        equals.sort_by_key(|service| (service.methods.len(), is_proto_file(&service.file)));
        let candidates: BTreeSet<_> = equals.iter().map(|service| service.wire_name()).collect();
        match equals.last() {
            Some(only) if candidates.len() == 1 => Ok(only),
            _ => Err(LookupError::Ambiguous(name.to_owned(), candidates.into_iter().collect())),
        }
    }
}

pub(crate) fn is_proto_file(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("proto"))
}

/// How many leading folders two files have in common.
fn shared_folders(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(files: &[(&str, &str)]) -> ProtoIndex {
        let mut index = ProtoIndex::default();
        for (name, text) in files {
            index.add(name, text);
        }
        index
    }

    fn methods(service: &ProtoService) -> Vec<String> {
        service.methods.iter().map(|method| service.address(method).path().to_owned()).collect()
    }

    #[test]
    fn every_syntax_gives_the_same_services() {
        let rest = r#"
package shop.v1;
import "google/api/annotations.proto";
/* service Retired { rpc Gone (Item) returns (Item); } */
message Item { string brace = 1 [default = "}"]; reserved colour, size; }
service Stock {
  // rpc Planned (Item) returns (Item);
  rpc Reserve (Item) returns (Item) { option (google.api.http) = { get: "/v1/{id=items/*}" }; };
  rpc watch_levels (stream Item) returns (stream .shop.v1.Item) { option deprecated = true; }
}"#;
        for heading in ["", "syntax = \"proto2\";", "syntax='proto3';", "edition = \"2023\";"] {
            let services = parse("stock.proto", &format!("{heading}{rest}")).unwrap();
            let [stock] = &services[..] else { panic!("there is one service") };
            assert_eq!(methods(stock), ["shop.v1.Stock/Reserve", "shop.v1.Stock/watch_levels"]);
            let watch = stock.method("watchLevels").unwrap();
            assert_eq!((watch.line, watch.is_deprecated), (9, true));
        }
    }

    #[test]
    fn a_hint_chooses_the_version_and_nearness_the_copy() {
        let stock = |package: &str, options: &str, method: &str| {
            format!("package {package}; {options} service Stock {{ rpc {method}(A) returns (A); }}")
        };
        let index = index(&[
            ("api/v1/stock.proto", &stock("shop.v1", "option java_package='com.shop.old';", "A")),
            ("api/v2/stock.proto", &stock("shop.v2", "option go_package='x.io/gen/next;pb';", "B")),
            ("depot/stock.proto", &stock("shop.v2", "", "C")),
        ]);
        let found = |name, from, hint| index.find(name, from, hint).map(methods);
        assert_eq!(found("Stock", "web/A.java", "com.shop.old").unwrap(), ["shop.v1.Stock/A"]);
        assert_eq!(found("Stock", "api/main.go", "x.io/gen/next").unwrap(), ["shop.v2.Stock/B"]);
        assert_eq!(
            found("Stock", "api/app.py", "gen.shop.v1.stock_pb2").unwrap(),
            ["shop.v1.Stock/A"]
        );
        assert_eq!(found("stock", "depot/app.js", "").unwrap(), ["shop.v2.Stock/C"]);
        assert_eq!(found("shop.v1.Stock", "depot/app.js", "").unwrap(), ["shop.v1.Stock/A"]);
        assert!(matches!(found("Stock", "web/app.js", ""), Err(LookupError::Ambiguous(..))));
        assert!(matches!(found("Meals", "web/app.js", ""), Err(LookupError::Missing(_))));
    }

    #[test]
    fn a_broken_file_is_named_with_its_line() {
        let index = index(&[("a.proto", "package a;\nservice Stock {\n rpc Hold (A) (A);\n}")]);
        let error = index.find("Stock", "", "").unwrap_err().to_string();
        assert!(error.contains("a.proto: line 3"), "{error}");
        assert!(parse("cut.proto", "message A { int32 a = 1;\nservice S {}").is_err());
        assert!(parse("deep.proto", &"message A {".repeat(100_000)).is_err());
    }

    #[test]
    fn generated_code_stands_in_for_a_missing_proto_file() {
        for (file, text) in [
            ("stock_grpc.pb.go", r#"const Stock_Hold_FullMethodName = "/shop.Stock/Hold""#),
            ("stock_pb2_grpc.py", "channel.unary_unary(\n'/shop.Stock/Hold',)\n'/shop.Stock/Hold'"),
            ("stock_grpc_pb.js", "hold: { path: '/shop.Stock/Hold', requestStream: false }"),
            (
                "gen/stock.ts",
                "// Code generated by protoc-gen-ts_proto\npath: \"/shop.Stock/Hold\",",
            ),
            (
                "StockGrpc.java",
                r#"String SERVICE_NAME = "shop.Stock"; generateFullMethodName(SERVICE_NAME, "Hold")"#,
            ),
            ("StockGrpc.java", "generateFullMethodName(\n\"shop.Stock\", \"Hold\")"),
            (
                "StockGrpc.cs",
                "string __ServiceName = \"shop.Stock\";\nUnary,\n__ServiceName,\n\"Hold\",",
            ),
        ] {
            let index = index(&[(file, text)]);
            assert_eq!(
                methods(index.find("Stock", "", "").unwrap()),
                ["shop.Stock/Hold"],
                "{file}"
            );
        }
        assert!(index(&[("api.ts", "get('/Stock/Hold')")]).find("Stock", "", "").is_err());
    }
}
