//! Dubbo providers. Each method of an exported interface is an endpoint, and overloads are one,
//! since a span names a method without its parameters.

use std::collections::BTreeSet;

use model::{Address, Kind, RpcSystem};

use super::{
    instances,
    service::{Implementation, Location, Service},
    xml::{self, BeanFile},
};
use crate::contracts::protobuf::ProtoIndex;
use crate::jvm::{
    Place,
    annotations::{self, Family, Merged},
    index::{Hierarchy, Index, TypeId},
    syntax::{Annotation, Call, Code, Expression, Function, TypeKind, simple_name},
};

const SERVICE: Family = &[
    "org.apache.dubbo.config.annotation.DubboService",
    "org.apache.dubbo.config.annotation.Service",
    "com.alibaba.dubbo.config.annotation.Service",
];
const REFERENCE: [&str; 2] = ["DubboReference", "Reference"];
/// The methods by which code names the interface of a `ServiceConfig`, or of its builder.
const NAMING: [&str; 3] = ["setInterface", "interfaceClass", "interfaceName"];
/// Supertypes that add no remote method.
const MARKERS: [&str; 4] = ["Serializable", "Remote", "AutoCloseable", "Cloneable"];

/// A place in the code that exports an interface.
pub(super) struct Export {
    /// The class that holds the annotation or the call.
    pub(super) owner: TypeId,
    line: u32,
    /// The interface as it is written, and the scope of that name.
    interface: Option<(TypeId, String)>,
    class: Option<TypeId>,
}

pub(super) fn exports(index: &Index<'_>) -> Vec<Export> {
    let is_composed = |id| {
        index.get(id).kind == TypeKind::Annotation
            && annotation(index, id, &index.get(id).annotations).is_some()
    };
    let mut exports = Vec::new();
    for id in index.types_in_rounds(vec!["dubbo", "DubboService"], is_composed) {
        let declared = index.get(id);
        // A class that is generated from a `.proto` file is read with gRPC's.
        let has_idl = declared.supertypes.iter().any(|used| {
            used.name.ends_with("ImplBase") && index.source(id.file).text.contains("Triple")
        });
        if let Some(merged) = annotation(index, id, &declared.annotations)
            && declared.kind == TypeKind::Class
            && !has_idl
        {
            exports.push(annotated(index, id, &merged, Some(id)));
        }
        for function in &declared.functions {
            if let Some(merged) = annotation(index, id, &function.annotations) {
                let mut export = annotated(index, id, &merged, made_class(index, id, function));
                let returned = function.returns.as_ref().map(|used| (id, used.name.clone()));
                let is_class = |(scope, name): &(TypeId, String)| {
                    index.resolve(*scope, name).is_some_and(|id| !is_interface(index, id))
                };
                if merged.items(&["interfaceClass", "interfaceName"]).is_empty() {
                    export.interface = returned.filter(|used| !is_class(used)).or(export.interface);
                }
                exports.push(export);
            } else {
                exports.extend(configured(id, function));
            }
        }
    }
    exports
}

/// Dubbo's `@Service` has the same simple name as Spring's, so the file must import from Dubbo.
fn annotation<'i>(index: &'i Index<'i>, scope: TypeId, on: &'i [Annotation]) -> Option<Merged<'i>> {
    let merged = annotations::find(index, scope, on, SERVICE)?;
    let is_plain =
        merged.name == "Service" && on.iter().any(|annotation| annotation.name == "Service");
    let is_imported = || {
        let is_dubbos = |path: &str| path.contains("dubbo.config.annotation");
        index
            .single_import(scope, "Service")
            .map_or_else(|| index.wildcards(scope).any(is_dubbos), is_dubbos)
    };
    let is_qualified = || {
        on.iter().any(|annotation| {
            SERVICE.contains(&annotation.name.as_str()) || annotation.name == "DubboService"
        })
    };
    let is_direct = on.iter().any(|annotation| simple_name(&annotation.name) == merged.name);
    let is_springs =
        merged.name == "Service" && (!is_direct || is_plain && !is_imported() && !is_qualified());
    (!is_springs).then_some(merged)
}

fn annotated(
    index: &Index<'_>,
    owner: TypeId,
    merged: &Merged<'_>,
    class: Option<TypeId>,
) -> Export {
    let named =
        merged.items(&["interfaceClass", "interfaceName"]).into_iter().find_map(|(scope, item)| {
            match item {
                Expression::Class(name) => (name != "void").then(|| (scope, name.clone())),
                _ => Some((scope, index.evaluate(scope, item).ok()?)),
            }
        });
    Export {
        owner,
        line: merged.line,
        interface: named.or_else(|| first_interface(index, class?)),
        class,
    }
}

/// The interface that Dubbo exports when none is named: the class's first, or else its superclass's.
fn first_interface(index: &Index<'_>, class: TypeId) -> Option<(TypeId, String)> {
    index.lineage(class).into_iter().find_map(|owner| {
        let first = index.get(owner).supertypes.first()?;
        let is_class = index.resolve(owner, &first.name).is_some_and(|id| !is_interface(index, id));
        (!is_class).then(|| (owner, first.name.clone()))
    })
}

/// The exports of a function that fills in a `ServiceConfig`.
fn configured(owner: TypeId, function: &Function) -> Vec<Export> {
    let Some(body) =
        function.body.as_ref().filter(|body| NAMING.iter().any(|name| body.mentions(name)))
    else {
        return Vec::new();
    };
    let is_config = |name: &str| {
        ["ServiceConfig", "ServiceBean", "ServiceBuilder"].contains(&simple_name(name))
    };
    let configs = body.code().walk().filter_map(|code| match code {
        Code::Declare(variable, value) => {
            let is_made =
                matches!(value.as_deref(), Some(Code::New(new)) if is_config(&new.type_name.name));
            (is_made || variable.type_name.as_ref().is_some_and(|used| is_config(&used.name)))
                .then_some(&variable.name)
        }
        _ => None,
    });
    let configs: Vec<_> = configs.collect();
    let is_on_config = |call: &Call| {
        let mut parts = call.receiver.iter().flat_map(|receiver| receiver.walk());
        parts.any(
            |code| matches!(code, Code::Name(name) if configs.contains(&name) || is_config(name)),
        )
    };
    let exports = body.code().walk().filter_map(|code| match code {
        Code::Call(call) if NAMING.contains(&call.name.as_str()) && is_on_config(call) => {
            let interface =
                call.arguments.iter().flat_map(Code::walk).find_map(|part| match part {
                    Code::Class(name) | Code::Text(name) => Some((owner, name.clone())),
                    _ => None,
                });
            Some(Export { owner, line: call.line, interface, class: None })
        }
        _ => None,
    });
    exports.collect()
}

/// The scanned class that a function creates.
fn made_class(index: &Index<'_>, scope: TypeId, function: &Function) -> Option<TypeId> {
    function.code()?.walk().find_map(|code| match code {
        Code::New(new) => index.resolve(scope, &new.type_name.name),
        _ => None,
    })
}

fn is_interface(index: &Index<'_>, id: TypeId) -> bool {
    index.get(id).kind == TypeKind::Interface
}

/// The scanned interfaces that are exported or referred to anywhere.
pub(super) fn interfaces(
    index: &Index<'_>,
    exports: &[Export],
    files: &[BeanFile],
) -> BTreeSet<TypeId> {
    let exported = exports.iter().filter_map(|export| {
        let (scope, name) = export.interface.as_ref()?;
        index.resolve(*scope, name)
    });
    let mut interfaces: BTreeSet<_> = exported.collect();
    for file in files {
        let elements = file.elements().iter().filter(|element| element.name.starts_with("dubbo:"));
        interfaces.extend(
            elements.filter_map(|element| {
                xml::type_named(index, file.module, element.get("interface")?)
            }),
        );
    }
    for id in index.files_mentioning(&["dubbo"]).into_iter().flat_map(|file| index.types_in(file)) {
        let references = index.members(id).fields.iter().filter(|field| {
            field
                .annotations
                .iter()
                .any(|annotation| REFERENCE.contains(&simple_name(&annotation.name)))
        });
        interfaces.extend(
            references
                .filter_map(|field| index.resolve(id, &field.variable.type_name.as_ref()?.name)),
        );
    }
    interfaces.retain(|id| is_interface(index, *id));
    interfaces
}

pub(super) fn read(
    service: &mut Service<'_>,
    protos: &ProtoIndex,
    exports: &[Export],
    files: &[&BeanFile],
) {
    let index = service.index;
    for export in exports {
        if !service.runs(export.owner) {
            continue;
        }
        service.explain_file(Kind::Rpc, export.owner.file);
        let location = service.location(Place { file: export.owner.file, line: export.line });
        let Some((scope, written)) = &export.interface else {
            let reason = format!(
                "the interface of this Dubbo service is known only at run time; list its methods with --inventory, as `{} DUBBO INTERFACE/METHOD`",
                service.name
            );
            service.report(Kind::Rpc, location, None, reason);
            continue;
        };
        // An interface that is generated from a `.proto` file is read with gRPC's services.
        if index.resolve(*scope, written).is_none()
            && export.class.is_none()
            && protos.defines(simple_name(written))
        {
            continue;
        }
        let imported = index.single_import(*scope, written).unwrap_or(written);
        // With no import that could supply it, an interface lies in the package of its user.
        let package = &index.unit(scope.file).package;
        let is_neighbour = !imported.contains('.') && index.wildcards(*scope).next().is_none();
        let name = if is_neighbour { format!("{package}.{imported}") } else { imported.to_owned() };
        add(service, (&name, index.resolve(*scope, written)), export.class, &location);
    }
    for file in files {
        if let Err(cause) = &file.elements {
            let reason = format!(
                "this bean file cannot be parsed, so its services and listeners are unknown: {cause}"
            );
            service.report(Kind::Rpc, (file.name.clone(), 1), None, reason);
        }
        for element in file.elements().iter().filter(|element| element.name == "dubbo:service") {
            let written = element.get("interface").unwrap_or_default();
            let name = service.config.fill(written).unwrap_or_else(|_| written.to_owned());
            let bean = element.get("ref").and_then(|id| xml::bean(files, id)).unwrap_or(element);
            let class =
                bean.get("class").and_then(|name| xml::type_named(index, file.module, name));
            let interface = xml::type_named(index, file.module, &name);
            add(service, (&name, interface), class, &(file.name.clone(), element.line));
        }
    }
}

/// Adds the methods of an interface, which has a qualified name and perhaps a source.
fn add(
    service: &mut Service<'_>,
    (name, interface): (&str, Option<TypeId>),
    class: Option<TypeId>,
    export: &Location,
) {
    let index = service.index;
    let class = class.or_else(|| implementation(service, interface?));
    let name = interface.map_or_else(|| name.to_owned(), |id| index.binary_name(id));
    let hierarchy = class.map(|class| Hierarchy::of(index, class));
    let declarations = hierarchy.iter().flat_map(|hierarchy| {
        hierarchy.methods().into_iter().map(|method| (hierarchy.implementation(&method), method))
    });
    let declarations: Vec<_> = declarations.collect();

    let mut handled: Vec<(&str, Option<Implementation<'_>>)> = Vec::new();
    let mut unseen = Vec::new();
    if let Some(interface) = interface {
        let above = Hierarchy::of(index, interface);
        for owner in above.types() {
            let functions = index.get(owner).functions.iter();
            for function in
                functions.filter(|function| instances::is_public_method(index, owner, function))
            {
                let own = declarations.iter().find(|(_, all)| {
                    all.iter().any(|declaration| std::ptr::eq(declaration.function, function))
                });
                let code =
                    class.zip(own).map(|(class, (own, _))| Implementation::of(index, class, own));
                handled.push((&function.name, code));
            }
        }
        let missing = above.missing.iter().map(|(_, used)| used.name.as_str());
        unseen.extend(missing.filter(|name| !MARKERS.contains(&simple_name(name))));
    } else if let Some(class) =
        class.filter(|class| index.get(*class).supertypes.len() == 1 && name.contains('.'))
    {
        // The interface is in a jar. It is the only supertype, so what the class overrides is its.
        let is_override = |function: &&Function| {
            function.annotations.iter().any(|annotation| annotation.name == "Override")
                && !matches!(function.name.as_str(), "toString" | "equals" | "hashCode")
        };
        let overrides = index.get(class).functions.iter().filter(is_override);
        handled.extend(overrides.map(|function| {
            (function.name.as_str(), Some(Implementation::new(class, class, function)))
        }));
    }
    if interface.is_none() && handled.is_empty() {
        unseen.push(&name);
    }
    for (method, code) in handled {
        let location =
            code.map_or_else(|| export.clone(), |code| service.location(code.place(index)));
        service.add(Address::rpc(RpcSystem::Dubbo, &name, method), location, code, |_| {});
    }
    if !unseen.is_empty() {
        let reason = format!(
            "the Dubbo service `{name}` has methods from `{}`, whose source was not scanned; scan it too, or list them with --inventory, as `{} DUBBO {name}/METHOD`",
            unseen.join("`, `"),
            service.name
        );
        service.report(Kind::Rpc, export.clone(), Some(simple_name(&name)), reason);
    }
}

/// The class of the application that implements an interface. A stub or a mock for callers often
/// lies beside the interface, so the application's own module comes first.
fn implementation(service: &Service<'_>, interface: TypeId) -> Option<TypeId> {
    let index = service.index;
    let classes =
        index.subtypes(interface).into_iter().filter(|id| index.get(*id).kind == TypeKind::Class);
    let distance =
        |id: TypeId| service.classpath().iter().position(|module| *module == index.module_of(id));
    classes.filter_map(|id| Some((distance(id)?, id))).min().map(|(_, id)| id)
}
