//! Turns the routes of an application's providers into its service's endpoints.

use model::{Endpoint, Handler, Inventory, PathTemplate, Routing, Slug, Warning};

use super::{
    applications::Application,
    data_rest,
    paths::{self, PathError, Pattern},
    prefixes::Prefixes,
    settings,
};
use crate::jvm::{
    build::Config,
    endpoints::Endpoints,
    index::{Index, TypeId},
    jax_rs,
    program::Program,
    provider::{Kind, Provider, Route},
    syntax::simple_name,
};

/// What all applications draw on.
pub(super) struct Shared<'i> {
    pub(super) index: &'i Index<'i>,
    pub(super) spring_types: &'i [TypeId],
    pub(super) jax_rs_types: &'i [TypeId],
    pub(super) repository_types: Vec<TypeId>,
    pub(super) program: Program<'i>,
    /// The types that set prefixes.
    pub(super) configurers: Vec<TypeId>,
}

/// An application with its configuration, which fills in placeholders and settles profiles.
pub(super) struct Serving<'s> {
    pub(super) shared: &'s Shared<'s>,
    pub(super) application: &'s Application<'s>,
    pub(super) service: &'s str,
    pub(super) config: &'s Config,
}

impl Serving<'_> {
    /// The service's endpoints, with what could not be resolved or was left out.
    pub(super) fn inventory(&self) -> Inventory {
        let Shared { index, repository_types, program, configurers, .. } = self.shared;
        let repositories =
            data_rest::repositories(index, repository_types, self.application.module, self.config);
        let mut inventory = Inventory::default();
        inventory
            .unresolved
            .extend(repositories.iter().flat_map(|repository| repository.unresolved.clone()));
        let configurers = configurers.iter().copied().filter(|id| self.is_own(*id));
        let mut prefixes = Prefixes::read((index, program, self.config), configurers);
        let mut routes = Vec::new();
        for provider in self.application.providers.iter().copied().chain(&repositories) {
            if let Some(base) = self.base(provider, &mut prefixes, &mut inventory) {
                let active = provider
                    .routes
                    .iter()
                    .filter(|route| self.is_active(provider, route, &mut inventory));
                routes.extend(active.map(|route| (provider.kind, base.clone(), route)));
            }
        }
        routes.sort_by_key(|(kind, _, route)| (*kind, route.precedence));

        let mut endpoints = Endpoints::default();
        for (order, (kind, base, route)) in (0..).zip(routes) {
            let name = format!("{}.{}", simple_name(&route.handler.class), route.handler.method);
            for pattern in paths::patterns(&base, &route.prefixes, &route.paths, self.config) {
                match pattern
                    .and_then(|pattern| Ok((pattern, self.routing(kind, order, &base, route)?)))
                {
                    Ok((pattern, routing)) => {
                        self.add(route, &name, &pattern, &routing, &mut endpoints);
                    }
                    Err(error) => {
                        let reason = format!("{name}: {error}");
                        inventory.unresolved.push(route.place.unresolved(
                            index,
                            error.code(),
                            reason,
                        ));
                    }
                }
            }
        }
        let mut endpoints = endpoints.into_vec();
        self.keep_error_handlers_at_error_path(&mut endpoints);
        Inventory { endpoints, ..inventory }
    }

    /// An `ErrorController` may have other mappings beside the one that errors are dispatched to.
    fn keep_error_handlers_at_error_path(&self, endpoints: &mut [Endpoint]) {
        let keys = ["spring.web.error.path", "server.error.path", "error.path"];
        let configured = keys.iter().find_map(|key| self.config.get(key)?.ok());
        let error_path = configured.unwrap_or_else(|| "/error".to_owned());
        let (at_error_path, others): (Vec<_>, Vec<_>) =
            endpoints.iter_mut().partition(|endpoint| endpoint.address.path() == error_path);
        // With none there, the application has registered error pages of its own.
        if at_error_path
            .iter()
            .flat_map(|endpoint| &endpoint.handlers)
            .any(|handler| handler.handles_errors)
        {
            for handler in others.into_iter().flat_map(|endpoint| &mut endpoint.handlers) {
                handler.handles_errors = false;
            }
        }
    }

    fn add(
        &self,
        route: &Route,
        name: &str,
        pattern: &Pattern,
        routing: &Routing,
        to: &mut Endpoints,
    ) {
        for method in &route.methods {
            let mut endpoint = Endpoint {
                file: Some(self.shared.index.source(route.place.file).name.clone()),
                line: Some(route.place.line),
                handler: Some(name.to_owned()),
                routing: routing.clone(),
                ..Endpoint::new(self.service, *method, pattern.template.clone())
            };
            route.marks.apply(&mut endpoint);
            to.add(
                &endpoint,
                Handler { trailing_slash: pattern.trailing_slash, ..route.handler.clone() },
            );
        }
    }

    fn is_own(&self, id: TypeId) -> bool {
        let index = self.shared.index;
        index.project.modules[self.application.module].classpath.contains(&index.module_of(id))
    }

    /// What the application puts before all paths of a provider.
    fn base(
        &self,
        provider: &Provider,
        prefixes: &mut Prefixes<'_>,
        inventory: &mut Inventory,
    ) -> Option<String> {
        let Shared { index, spring_types, jax_rs_types, .. } = self.shared;
        let module = self.application.module;
        let base = match provider.kind {
            Kind::Router | Kind::Micronaut | Kind::Component => Ok(String::new()),
            Kind::Servlet => settings::servlet_base(&index.project.modules[module], self.config),
            Kind::Controller => Ok(prefixes.prefix_of(provider.id, &mut inventory.unresolved)),
            Kind::RepositoryController | Kind::Repository => {
                let own: Vec<_> =
                    spring_types.iter().copied().filter(|id| self.is_own(*id)).collect();
                data_rest::base_path(index, &own)
            }
            Kind::Resource => {
                jax_rs::settings::application_path(index, jax_rs_types, module, self.config)
            }
        };
        let report = |error| {
            let reason =
                format!("the base path of {} is unknown: {error}", index.get(provider.id).name);
            inventory.unresolved.push(provider.place(index).unresolved(
                index,
                Slug::UnresolvedPrefix,
                reason,
            ));
        };
        base.map_err(report).ok()
    }

    fn is_active(&self, provider: &Provider, route: &Route, inventory: &mut Inventory) -> bool {
        let index = self.shared.index;
        let off = route.marks.profiles.iter().find(|expression| self.config.rules_out(expression));
        inventory.notices.extend(off.map(|expression| {
            let (place, class) = (provider.place(index).show(index), &index.get(provider.id).name);
            Warning::new(
                Slug::InactiveProfile,
                format!("{place}: the routes of {class} that need the profile `{expression}` are left out"),
                "if the tested system serves them, add the profile to --profile",
            )
        }));
        off.is_none()
    }

    fn routing(
        &self,
        kind: Kind,
        order: u32,
        base: &str,
        route: &Route,
    ) -> Result<Routing, PathError> {
        let template = |prefix| -> Result<PathTemplate, PathError> {
            Ok(paths::pattern(base, prefix, "", self.config)?.template)
        };
        Ok(match kind {
            Kind::Controller
            | Kind::RepositoryController
            | Kind::Micronaut
            | Kind::Component
            | Kind::Servlet => Routing::Annotated,
            Kind::Router => {
                let (project, module) = (self.shared.index.project, self.application.module);
                let is_old = project.modules[module].build.boot.is_some_and(|boot| boot < (3, 2));
                let after_controllers =
                    is_old && !settings::is_reactive(project, module, self.config);
                Routing::Functional { order, after_controllers }
            }
            Kind::Repository => Routing::DataRest { base: template("")? },
            Kind::Resource => Routing::JaxRs { resource: template(&route.prefixes[0])? },
        })
    }
}
