//! Spring Boot applications in MVC and WebFlux, and everything that they serve.

mod applications;
mod calls;
mod component_scan;
mod controllers;
mod data_rest;
mod dispatch;
mod functional;
mod gaps;
mod gateway;
mod generated;
mod login;
mod mapping;
mod packages;
mod parameters;
mod paths;
mod prefixes;
mod sampling;
mod serving;
mod settings;
mod setup;
mod stack;
mod texts;

use model::{Bias, Inventory};
use rayon::prelude::*;

use self::{
    serving::{Serving, Shared},
    setup::Setup,
};
use super::{
    Homes, annotations, jax_rs, micronaut, naming,
    protocols::{Explained, Protocols},
    servlets, unread,
};
use crate::{
    ScanOptions,
    jvm::{
        build::ModuleId,
        index::{Hierarchy, Index, TypeId},
        program::Program,
        syntax::TypeKind,
    },
};

/// `unread_mains` are the modules whose main class is in a language that is not parsed.
pub(super) fn read(
    index: &Index<'_>,
    options: &ScanOptions,
    unread_mains: &[ModuleId],
) -> (Inventory, Homes, Vec<Explained>) {
    let types = relevant_types(index);
    let registered = controllers::registered_beans(index, &types);
    let mut providers: Vec<_> =
        types.par_iter().filter_map(|id| controllers::read(index, *id, &registered)).collect();
    let jax_rs_types = jax_rs::relevant_types(index);
    providers.extend(functional::routers(index, &types));
    providers.extend(jax_rs::resources(index, &jax_rs_types));
    providers.extend(micronaut::controllers(index));
    providers.extend(servlets::find(index));

    let mut inventory = Inventory::default();
    generated::add(index, &mut providers, &mut inventory);
    gaps::report(index, &types, &providers, &mut inventory);
    let protocols = Protocols::find(index);
    providers.extend(protocols.providers());
    let standalone = [
        &jax_rs::settings::applications(index, &jax_rs_types),
        &micronaut::applications(index),
        &protocols.xml_modules(),
        unread_mains,
    ]
    .concat();
    let (applications, configs) =
        applications::find(index, &types, &providers, &standalone, options, &mut inventory);
    for (application, config) in applications.iter().zip(&configs) {
        let setup = Setup { index, module: application.module, config };
        let service = settings::service(&setup, application, &mut inventory);
        inventory.services.push(service);
    }
    let modules: Vec<_> =
        applications.iter().map(|application| &index.project.modules[application.module]).collect();
    let renamed = naming::make_unique(&mut inventory.services, &modules);

    let shared = &Shared {
        index,
        spring_types: &types,
        jax_rs_types: &jax_rs_types,
        repository_types: data_rest::relevant_types(index),
        program: Program::new(index),
        configurers: prefixes::configurers(index, &types),
    };
    let served = applications.iter().zip(&configs).zip(&inventory.services).map(
        |((application, config), service)| {
            Serving { shared, application, service: &service.name, config }.inventory()
        },
    );
    let served: Vec<_> = served.collect();
    let declared = calls::read(index, &protocols, &applications, &configs, &served, &mut inventory);
    let (others, explained): (Vec<_>, Vec<_>) =
        declared.into_iter().map(|declared| (declared.inventory, declared.explained)).unzip();
    for (twins, message) in renamed {
        // The name of a service that neither serves nor forwards bears on no number.
        let matters = |twin: &usize| {
            inventory.services[*twin].gateway
                || [&served, &others].iter().any(|all| !all[*twin].endpoints.is_empty())
        };
        if twins.iter().any(matters) {
            inventory.warnings.push(message.with_bias(Bias::Either));
        } else {
            inventory.notices.push(message);
        }
    }
    let names = inventory.services.iter().map(|service| service.name.clone());
    let homes: Homes =
        names.zip(applications.iter().map(|application| application.module)).collect();
    let mut whole = Inventory::join([inventory].into_iter().chain(served).chain(others));
    let mut unknown_targets = Vec::new();
    for (application, config) in applications.iter().zip(&configs) {
        let module = application.module;
        let gateways = whole.services.iter().filter(|service| service.gateway);
        for gateway in gateways.filter(|gateway| homes[&gateway.name] == module) {
            let items = unread::routes_to_nowhere(index, &whole, gateway, (module, config));
            unknown_targets.extend(items);
        }
    }
    whole.unresolved.extend(unknown_targets);
    (whole, homes, explained.into_iter().flatten().collect())
}

/// The types in files that name one of Spring's annotations or a sign of routes in code, and those
/// that use a composed annotation or extend a controller's supertype.
fn relevant_types(index: &Index<'_>) -> Vec<TypeId> {
    let mut words = annotations::telling_names();
    words.extend(functional::SIGNS.into_iter().chain(prefixes::SIGNS).chain([data_rest::SIGN]));
    index.types_in_rounds(words, |id| match index.get(id).kind {
        TypeKind::Annotation => annotations::is_telling(index, id),
        _ => controllers::has_web_annotation(index, &Hierarchy::of(index, id)),
    })
}
