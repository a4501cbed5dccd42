//! Spring Boot applications and their annotated controllers, in MVC and WebFlux.

mod annotations;
mod applications;
mod controllers;
mod gaps;
mod mapping;
mod parameters;
mod paths;
mod settings;

use std::collections::BTreeSet;

use model::{Endpoint, Handler, Inventory, Unresolved};
use rayon::prelude::*;

use self::{controllers::Controller, paths::Pattern};
use super::{endpoints::Endpoints, naming};
use crate::{
    ScanOptions,
    index::{Hierarchy, Index, TypeId},
    lang::{TypeKind, simple_name},
    project::Config,
};

pub(super) fn read(index: &Index<'_>, options: &ScanOptions) -> Inventory {
    let types = relevant_types(index);
    let registered = controllers::registered_beans(index, &types);
    let controllers: Vec<_> =
        types.par_iter().filter_map(|id| Controller::read(index, *id, &registered)).collect();

    let mut inventory = Inventory::default();
    gaps::report(index, &types, &controllers, &mut inventory);
    let applications = applications::find(index, &types, &controllers, &mut inventory.notices);
    let mut configs = Vec::new();
    for application in &applications {
        let sources = &application.property_sources;
        let config = Config::load(
            index.project,
            application.module,
            &options.profiles,
            sources,
            &mut inventory.warnings,
        );
        let service = settings::service(index.project, application, &config, &mut inventory);
        inventory.services.push(service);
        configs.push(config);
    }
    let modules: Vec<_> =
        applications.iter().map(|application| &index.project.modules[application.module]).collect();
    inventory.warnings.extend(naming::make_unique(&mut inventory.services, &modules));

    let mut endpoints = Endpoints::default();
    for ((application, config), service) in
        applications.iter().zip(&configs).zip(&inventory.services)
    {
        for controller in &application.controllers {
            inventory.unresolved.extend(serve(
                index,
                controller,
                &service.name,
                config,
                &mut endpoints,
            ));
        }
    }
    inventory.endpoints = endpoints.into_vec();
    inventory
}

/// Parses in rounds: the files that name one of Spring's annotations, then those that name a
/// composed annotation or a controller's supertype found so far, until nothing new turns up.
fn relevant_types(index: &Index<'_>) -> Vec<TypeId> {
    let mut types = BTreeSet::new();
    let mut words = annotations::telling_names();
    while !words.is_empty() {
        let mut found = index.types_mentioning(&words);
        found.retain(|id| types.insert(*id));
        let passes_on = |id: &TypeId| match index.get(*id).kind {
            TypeKind::Annotation => annotations::is_telling(index, *id),
            _ => controllers::has_web_annotation(index, &Hierarchy::of(index, *id)),
        };
        words =
            found.into_par_iter().filter(passes_on).map(|id| index.get(id).name.as_str()).collect();
    }
    types.into_iter().collect()
}

/// Adds a controller's endpoints to a service, whose configuration fills in their placeholders.
fn serve(
    index: &Index<'_>,
    controller: &Controller,
    service: &str,
    config: &Config,
    endpoints: &mut Endpoints,
) -> Vec<Unresolved> {
    let mut unresolved = Vec::new();
    for route in &controller.routes {
        let name = format!("{}.{}", simple_name(&route.handler.class), route.handler.method);
        for pattern in paths::patterns(&route.prefixes, &route.paths, config) {
            match pattern {
                Ok(Pattern { template, trailing_slash }) => {
                    for method in &route.methods {
                        let endpoint = Endpoint {
                            file: Some(index.source(route.place.file).name.clone()),
                            line: Some(route.place.line),
                            handler: Some(name.clone()),
                            ..Endpoint::new(service, *method, template.clone())
                        };
                        endpoints
                            .add(endpoint, Handler { trailing_slash, ..route.handler.clone() });
                    }
                }
                Err(error) => unresolved.push(route.place.unresolved(
                    index,
                    error.code(),
                    format!("{name}: {error}"),
                )),
            }
        }
    }
    unresolved
}
