//! Routes of the interfaces that the build generates from an OpenAPI document.

use std::collections::BTreeMap;

use model::{Handler, Inventory};

use super::{
    annotations::{self, MAPPING},
    controllers,
    mapping::Mapping,
};
use crate::{
    contracts::{Operation, generator::is_same_name},
    jvm::{
        generator::Generated,
        index::{Hierarchy, Index},
        marks::Marks,
        provider::{self, Kind, Provider, Route},
    },
};

/// A class implements this in place of a controller, which is then generated too.
const DELEGATE: &str = "ApiDelegate";
/// A class implements this in place of a JAX-RS resource.
const SERVICE: &str = "ApiService";

/// Gives each controller and delegate the operations of the generated interfaces it implements.
pub(super) fn add(index: &Index<'_>, providers: &mut Vec<Provider>, inventory: &mut Inventory) {
    let declared = providers.len();
    add_delegates(index, providers, (DELEGATE, DELEGATE), Kind::Controller);
    add_delegates(index, providers, ("ws.rs", SERVICE), Kind::Resource);
    let mut documents = BTreeMap::new();
    for provider in providers
        .iter_mut()
        .filter(|provider| matches!(provider.kind, Kind::Controller | Kind::Resource))
    {
        let hierarchy = Hierarchy::of(index, provider.id);
        let modules = &index.project.modules;
        for (_, interface) in &hierarchy.missing {
            for &module in &modules[index.module_of(provider.id)].classpath {
                let found = documents
                    .entry(module)
                    .or_insert_with(|| Generated::find(&modules[module], &mut inventory.warnings));
                if let Some(document) = fitting(found, &interface.name, &hierarchy) {
                    implement(index, provider, &hierarchy, document, &interface.name);
                    inventory.unresolved.extend(document.spec.unresolved.iter().cloned());
                    break;
                }
            }
        }
    }
    let delegates = providers.split_off(declared);
    providers.extend(delegates.into_iter().filter(|delegate| !delegate.routes.is_empty()));
}

/// Adds the classes, in files that hold `sign`, with a supertype whose name has this `ending`.
fn add_delegates(
    index: &Index<'_>,
    providers: &mut Vec<Provider>,
    (sign, ending): (&str, &str),
    kind: Kind,
) {
    let sources = index.project.sources.iter();
    let texts = sources.filter(|source| source.text.contains(ending) && source.text.contains(sign));
    let words =
        texts.flat_map(|source| source.text.split(|letter: char| !letter.is_alphanumeric()));
    let names: Vec<_> = words.filter(|word| word.ends_with(ending)).collect();
    for id in if names.is_empty() { Vec::new() } else { index.types_mentioning(&names) } {
        let is_delegate =
            index.get(id).supertypes.iter().any(|supertype| supertype.name.ends_with(ending));
        if is_delegate && providers.iter().all(|provider| provider.id != id) {
            providers.push(Provider::new(id, kind));
        }
    }
}

/// Of the documents that have such an interface, the one of which the class implements the most.
fn fitting<'d>(
    documents: &'d [Generated],
    interface: &str,
    hierarchy: &Hierarchy<'_>,
) -> Option<&'d Generated> {
    let methods = hierarchy.methods();
    let is_implemented = |operation: &&Operation| {
        methods.iter().any(|method| is_same_name(operation.id(), &method[0].function.name))
    };
    let holders = documents.iter().filter(|document| !document.operations_of(interface).is_empty());
    holders.max_by_key(|document| {
        document.operations_of(interface).into_iter().filter(is_implemented).count()
    })
}

fn implement(
    index: &Index<'_>,
    provider: &mut Provider,
    hierarchy: &Hierarchy<'_>,
    document: &Generated,
    interface: &str,
) {
    let (id, methods) = (provider.id, hierarchy.methods());
    let class = hierarchy.types().find_map(|owner| annotations::on_type(index, owner, MAPPING));
    let class = class.map(|merged| Mapping::read(index, &merged));
    // A prefix that cannot be resolved leaves the interface listed as a gap.
    if class.iter().flat_map(|class| &class.paths).any(Result::is_err) {
        return;
    }
    provider.generated.push(interface.to_owned());
    let marks = Marks::of_class(index, id);
    for operation in document.operations_of(interface) {
        let method =
            methods.iter().find(|method| is_same_name(operation.id(), &method[0].function.name));
        let is_routed = |route: &Route| is_same_name(operation.id(), &route.handler.method);
        if method.is_some_and(|method| controllers::nearest_mapping(index, method).is_some())
            || (provider.kind == Kind::Resource && provider.routes.iter().any(is_routed))
        {
            continue;
        }
        // An operation that is not overridden is mapped all the same, and answers 501.
        let mut place = provider.place(index);
        let own = match method {
            Some(method) => {
                let implementation = hierarchy.implementation(method);
                (place.file, place.line) =
                    (implementation.owner.file, implementation.function.line);
                provider::handler(index, id, implementation)
            }
            None => Handler {
                class: index.get(id).qualified_name.clone(),
                method: operation.id().to_owned(),
                file: index.source(id.file).name.clone(),
                line: place.line,
                end_line: place.line,
                ..Handler::default()
            },
        };
        let endpoint = &operation.endpoint;
        let Some(declared) = endpoint.address.http() else { continue };
        let Handler { parameters, statuses, redirects, .. } = endpoint.handlers[0].clone();
        let mut marks = marks.with_method(index, method.map_or(&[], Vec::as_slice));
        marks.is_deprecated |= !endpoint.labels.is_empty();
        let handler = Handler { parameters, statuses, redirects, ..own };
        let mut route =
            Route::new(place, declared.method, declared.path.to_string(), handler, marks);
        if let Some(class) = &class {
            route.prefixes = class.paths.iter().flatten().cloned().collect();
        } else if document.maps_base || interface.ends_with(DELEGATE) {
            route.prefixes = vec![operation.base.clone()];
        }
        provider.routes.push(route);
    }
}
