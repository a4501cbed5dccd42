//! gRPC servers and stubs. The `.proto` file gives the names, and the class says which of the
//! methods are served: one that it does not override answers `UNIMPLEMENTED`.

use std::collections::BTreeSet;

use model::{Address, Kind, RpcSystem};

use super::{
    instances, resources,
    service::{Implementation, Service},
};
use crate::{
    contracts::protobuf::{self, LookupError, ProtoIndex, ProtoService},
    jvm::{
        Place,
        build::FileId,
        index::{Hierarchy, Index, TypeId},
        syntax::{self, Function, TypeKind, simple_name},
    },
};

/// What generators write before and after the name of a service, in the names of its classes.
const PREFIXES: [&str; 6] = ["", "Mutiny", "Reactor", "Rx3", "Rx", "Vertx"];
const BASE_ENDINGS: [&str; 3] = ["ImplBase", "CoroutineImplBase", "VertxImplBase"];
const OUTER_ENDINGS: [&str; 2] = ["Grpc", "GrpcKt"];
const STUB_ENDINGS: [&str; 6] =
    ["Stub", "BlockingStub", "BlockingV2Stub", "FutureStub", "CoroutineStub", "VertxStub"];
/// Quarkus generates an interface that has the plain name of the service.
const QUARKUS: &str = "io.quarkus.grpc";

/// The definitions among the sources and the resources, if any source has to do with gRPC.
pub(super) fn definitions(index: &Index<'_>) -> ProtoIndex {
    let project = index.project;
    if index.files_mentioning(&["grpc", "StreamObserver"]).is_empty()
        && base_files(index).is_empty()
    {
        return ProtoIndex::default();
    }
    let resources =
        project.modules.iter().flat_map(|module| resources::of(module, protobuf::is_proto_file));
    let resources: Vec<_> = resources.collect();
    let sources = project.sources.iter().map(|source| (&source.name, &source.path));
    // Plain TypeScript is too much to read for the rare service that only it defines.
    let protos = project.other_files.iter().filter(|file| file.extension() != "ts");
    let files = (protos.map(|file| (&file.name, &file.path)))
        .chain(resources.iter().map(|(name, path)| (name, path)))
        .chain(sources);
    ProtoIndex::read(files.map(|(name, path)| (name.as_str(), path.as_path())))
}

/// The files, other than generated ones, that name the base class of a service.
fn base_files(index: &Index<'_>) -> Vec<FileId> {
    let mut files = index.files_with_word_ending("ImplBase");
    files.extend(index.files_mentioning(&["AsyncService", QUARKUS]));
    files.retain(|file| !is_generated(index, *file));
    files
}

fn is_generated(index: &Index<'_>, file: FileId) -> bool {
    let text = &index.source(file).text;
    ["io.grpc.ServiceDescriptor", "ServerServiceDefinition.builder", "StubServiceDescriptor"]
        .iter()
        .any(|sign| text.contains(sign))
        && text.contains("ImplBase")
        && index.types_in(file).any(|id| index.get(id).name.ends_with("ImplBase"))
}

/// The classes that implement a service, or that make an anonymous class that does.
pub(super) fn classes(index: &Index<'_>) -> Vec<TypeId> {
    let types = base_files(index).into_iter().flat_map(|file| index.types_in(file));
    let mut classes = BTreeSet::new();
    for id in types {
        if !bases(index, id).is_empty() {
            let below = index.subtypes(id).into_iter();
            classes.extend(below.filter(|id| index.get(*id).kind == TypeKind::Class));
        } else if !anonymous_servers(index, id).is_empty() {
            classes.insert(id);
        }
    }
    classes.into_iter().collect()
}

/// The generated supertypes that a class has, each with the type that names it.
fn bases<'i>(index: &'i Index<'_>, id: TypeId) -> Vec<(TypeId, &'i str)> {
    let is_quarkus = |owner: TypeId| {
        let mut annotations = index.get(owner).annotations.iter();
        annotations.any(|annotation| simple_name(&annotation.name) == "GrpcService")
            && index.source(owner.file).text.contains(QUARKUS)
    };
    let owners = index.lineage(id).into_iter().filter(|owner| !is_generated(index, owner.file));
    let named = owners.flat_map(|owner| {
        index.get(owner).supertypes.iter().map(move |used| (owner, used.name.as_str()))
    });
    let (mut bases, others): (Vec<_>, Vec<_>) = named.partition(|&(owner, name)| {
        let is_own = index.resolve(owner, name).is_some_and(|base| !is_generated(index, base.file));
        !is_own
            && (name.ends_with("ImplBase")
                || qualified(index, owner, name).ends_with("Grpc.AsyncService"))
    });
    if bases.is_empty() {
        let is_service = |(owner, name): &(TypeId, &str)| {
            is_quarkus(*owner) && index.resolve(*owner, name).is_none()
        };
        bases.extend(others.into_iter().find(is_service));
    }
    bases.retain(|(owner, name)| {
        !service_names(&qualified(index, *owner, name))
            .iter()
            .any(|name| protobuf::is_builtin(name))
            || !index.source(owner.file).text.contains("io.grpc.")
    });
    bases
}

/// The functions that hold `new StockImplBase() {…}`, or Kotlin's `object : …`, with that name.
fn anonymous_servers<'i>(index: &'i Index<'_>, id: TypeId) -> Vec<(&'i Function, &'i str)> {
    let functions = index.get(id).functions.iter();
    let servers = functions.filter_map(|function| {
        let text = function.body.as_ref()?.text();
        let end = text.find("ImplBase(")? + "ImplBase".len();
        let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '_');
        let name = &text[text[..end].trim_end_matches(is_part).len()..end];
        let is_own = index.resolve(id, name).is_some_and(|base| !is_generated(index, base.file));
        (!is_own).then_some((function, name))
    });
    servers.collect()
}

pub(super) fn read(service: &mut Service<'_>, protos: &ProtoIndex, classes: &[TypeId]) {
    let index = service.index;
    for &class in classes {
        for owner in index.lineage(class) {
            service.explain_file(Kind::Rpc, owner.file);
        }
        let bases = bases(index, class);
        if !bases.is_empty() && instances::is_never_made(service, class) {
            continue;
        }
        let hierarchy = Hierarchy::of(index, class);
        for (scope, base) in bases {
            let declared = Implementation::of_class(class);
            let Some(proto) = definition(service, protos, (scope, base), declared.place(index))
            else {
                continue;
            };
            for method in hierarchy.methods() {
                let declaration = hierarchy.implementation(&method);
                let (owner, function) = (declaration.owner, declaration.function);
                // A helper may share its name with a method that the class does not serve.
                let takes_request =
                    function.parameters.as_ref().is_none_or(|all| matches!(all.len(), 1 | 2));
                if takes_request
                    && !is_generated(index, owner.file)
                    && instances::is_public_method(index, owner, function)
                {
                    let code = Implementation::new(class, owner, function);
                    add(service, proto, &qualified(index, scope, base), &function.name, code);
                }
            }
        }
        for (function, base) in anonymous_servers(index, class) {
            let code = Implementation::new(class, class, function);
            let Some(proto) = definition(service, protos, (class, base), code.place(index)) else {
                continue;
            };
            let text = function.body.as_ref().map_or("", syntax::Body::text);
            let is_declared = |word: &&str| {
                ["void", "fun", ">"]
                    .iter()
                    .any(|before| text.contains(&format!("{before} {word}(")))
            };
            for name in
                syntax::words(text).filter(|word| proto.method(word).is_some()).filter(is_declared)
            {
                add(service, proto, &qualified(index, class, base), name, code);
            }
        }
    }
}

fn definition<'p>(
    service: &mut Service<'_>,
    protos: &'p ProtoIndex,
    (scope, base): (TypeId, &str),
    place: Place,
) -> Option<&'p ProtoService> {
    let index = service.index;
    let names = service_names(&qualified(index, scope, base));
    let report = |error: LookupError| {
        let name = names.first().map(String::as_str);
        service.report(Kind::Rpc, service.location(place), name, error.to_string());
    };
    find(index, protos, scope, base).map_err(report).ok()
}

/// Adds the method that a function of this name serves, if the service has one.
fn add(
    service: &mut Service<'_>,
    proto: &ProtoService,
    base: &str,
    name: &str,
    code: Implementation<'_>,
) {
    let Some(method) = proto.method(name) else { return };
    // Dubbo generates `DubboStockTriple.StockImplBase` from the same files.
    let system = if base.contains("Triple.") { RpcSystem::Dubbo } else { RpcSystem::Grpc };
    let address = Address::rpc(system, &proto.wire_name(), &method.name);
    service.add(address, service.location(code.place(service.index)), Some(code), |_| {});
}

/// The service from which the class of this name was generated.
fn find<'p>(
    index: &Index<'_>,
    protos: &'p ProtoIndex,
    scope: TypeId,
    name: &str,
) -> Result<&'p ProtoService, LookupError> {
    let qualified = qualified(index, scope, name);
    let parts = qualified.split('.').take_while(|part| !part.starts_with(char::is_uppercase));
    let package = parts.collect::<Vec<_>>().join(".");
    let own = [index.unit(scope.file).package.as_str()].into_iter().chain(index.wildcards(scope));
    let packages: Vec<_> = if package.is_empty() { own.collect() } else { vec![&package] };
    let file = &index.source(scope.file).name;
    let mut failure = None;
    for name in service_names(&qualified) {
        let found: Vec<_> =
            packages.iter().map(|package| (protos.find(&name, file, package), *package)).collect();
        let best = found.into_iter().min_by_key(|(found, package)| {
            (!found.as_ref().is_ok_and(|proto| proto.is_generated_into(package)), found.is_err())
        });
        match best {
            Some((Ok(proto), _)) => return Ok(proto),
            Some((Err(error), _)) => _ = failure.get_or_insert(error),
            None => {}
        }
    }
    Err(failure.unwrap_or_else(|| LookupError::Missing(name.to_owned())))
}

/// A name with the import that brings in its first part.
fn qualified(index: &Index<'_>, scope: TypeId, name: &str) -> String {
    let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
    format!("{}{rest}", index.single_import(scope, first).unwrap_or(first))
}

/// The names of the services that a generated class may belong to, the likeliest first.
fn service_names(class: &str) -> Vec<String> {
    let name = simple_name(class.strip_suffix(".AsyncService").unwrap_or(class));
    let endings = BASE_ENDINGS.iter().chain(&STUB_ENDINGS).chain(&OUTER_ENDINGS);
    let mut stems: Vec<_> = endings.filter_map(|ending| name.strip_suffix(ending)).collect();
    stems.sort_by_key(|stem| stem.len());
    stems.push(name);
    let names = stems
        .iter()
        .flat_map(|stem| PREFIXES.iter().filter_map(|prefix| stem.strip_prefix(prefix)));
    names.map(str::to_owned).collect()
}

pub(super) fn stub<'p>(
    index: &Index<'_>,
    protos: &'p ProtoIndex,
    scope: TypeId,
    name: &str,
) -> Option<&'p ProtoService> {
    let is_generated_name =
        STUB_ENDINGS[..1].iter().chain(&OUTER_ENDINGS).any(|ending| name.ends_with(ending));
    let is_interface =
        || protos.defines(simple_name(name)) && index.source(scope.file).text.contains(QUARKUS);
    (is_generated_name || is_interface()).then_some(())?;
    let is_own = index.resolve(scope, name).is_some_and(|id| !is_generated(index, id.file));
    find(index, protos, scope, name).ok().filter(|_| !is_own)
}

/// The files that may hold a stub, each with the names of the stub's methods.
pub(super) fn stub_files(index: &Index<'_>, protos: &ProtoIndex) -> Vec<(FileId, Vec<String>)> {
    let quarkus_clients = index.files_mentioning(&["io.quarkus.grpc.GrpcClient"]);
    let mut found = Vec::new();
    for proto in protos.services() {
        let classes = PREFIXES.iter().flat_map(|prefix| {
            let endings = STUB_ENDINGS.iter().chain(&OUTER_ENDINGS);
            endings.map(move |ending| format!("{prefix}{}{ending}", proto.name))
        });
        let classes: Vec<_> = classes.collect();
        let mut files =
            index.files_mentioning(&classes.iter().map(String::as_str).collect::<Vec<_>>());
        files.retain(|file| {
            index.source(*file).text.contains("Stub") && !is_generated(index, *file)
        });
        let methods: Vec<_> =
            proto.methods.iter().map(|method| method_name(&method.name)).collect();
        found.extend(
            files.into_iter().chain(quarkus_clients.clone()).map(|file| (file, methods.clone())),
        );
    }
    found
}

/// What Java's generator calls a method: `Reserve` is `reserve`, and `watch_levels` is `watchLevels`.
fn method_name(in_proto: &str) -> String {
    let words = in_proto.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    let mut name: String = words.collect();
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    name
}
