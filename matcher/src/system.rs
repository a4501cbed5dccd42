//! An inventory with the user's set-up applied, and indexed so that requests can be matched.

mod conditions;
mod exclusion;
pub(crate) mod infrastructure;
pub(crate) mod names;
mod ports;
mod repositories;
pub(crate) mod route_shape;
mod routes;
mod setup;

use std::ops::Range;

pub(crate) use model::table_header;
use model::{Bias, Endpoint, Gateway, HttpRoute, Inventory, RequestPath, Service, Warning};

pub(crate) use self::{
    conditions::{Condition, HandlerConditions, Version},
    routes::{NamedHandlers, Routes},
};
pub use self::{
    exclusion::{Exclusion, Glob},
    setup::{ServiceSetup, Setup},
};
use self::{names::Names, ports::Ports};

/// A position in [`System::services`].
pub(crate) type ServiceId = usize;
/// A position in the inventory's endpoints.
pub(crate) type EndpointId = usize;

/// The system under test.
pub struct System {
    pub(crate) inventory: Inventory,
    pub(crate) services: Vec<IndexedService>,
    pub(crate) names: Names,
    pub(crate) ports: Ports,
    /// For each endpoint, the names of its query parameters.
    pub(crate) query_parameters: Vec<Vec<String>>,
    /// For each endpoint, what each of its handlers asks of a request. Empty if none asks anything.
    pub(crate) conditions: Vec<Vec<HandlerConditions>>,
    /// For each endpoint, what excludes it.
    pub(crate) exclusions: Vec<Option<Excluding>>,
    /// The user's exclusions, which can also take what is not in the inventory.
    pub(crate) rules: Vec<Exclusion>,
}

/// One service of a [`System`].
pub(crate) struct IndexedService {
    pub(crate) service: Service,
    pub(crate) setup: ServiceSetup,
    pub(crate) endpoints: Range<EndpointId>,
    pub(crate) routes: Routes,
    /// Its gateway routes, if it has any, and the services to which they lead.
    pub(crate) forwarding: Option<(Gateway, Vec<ServiceId>)>,
}

/// Why something is outside the total, as the report shows it.
pub(crate) struct Excluding {
    pub(crate) rule: String,
    pub(crate) reason: String,
}

impl System {
    /// Applies `setup`. A service that it names and the inventory lacks becomes a warning.
    pub fn new(inventory: Inventory, setup: &Setup) -> Self {
        let gateways = setup.services.iter().filter(|(_, service)| service.gateway == Some(true));
        let services = gateways.map(|(name, _)| Service::named(name)).collect();
        let mut inventory =
            Inventory::join([inventory, Inventory { services, ..Inventory::default() }]);
        setup.link_calls(&mut inventory);
        inventory.warnings.extend(unknown_services(&inventory, setup));

        let names: Vec<_> = inventory.services.iter().map(|service| &*service.name).collect();
        let services: Vec<_> = (inventory.services.iter())
            .map(|service| IndexedService::new(service, &names, &inventory.endpoints, setup))
            .collect();
        let endpoints = || inventory.endpoints.iter();
        let parameter_names =
            |endpoint: &Endpoint| endpoint.query_parameters().into_iter().map(Into::into).collect();
        Self {
            names: Names::new(&services),
            ports: Ports::new(&services, &inventory.endpoints),
            query_parameters: endpoints().map(parameter_names).collect(),
            conditions: endpoints().map(HandlerConditions::of).collect(),
            exclusions: endpoints().map(|endpoint| exclusion(endpoint, setup)).collect(),
            rules: setup.exclusions.clone(),
            inventory,
            services,
        }
    }

    /// What the system declares.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The name in the inventory of the service that a trace or a log calls `name`.
    pub fn service_named(&self, name: &str) -> Option<&str> {
        Some(&self.services[self.names.resolve(name)?.service].service.name)
    }

    pub(crate) fn endpoint(&self, id: EndpointId) -> &Endpoint {
        &self.inventory.endpoints[id]
    }

    /// The route of an endpoint that [`Routes`] gave, which only holds HTTP endpoints.
    pub(crate) fn route(&self, id: EndpointId) -> &HttpRoute {
        self.endpoint(id).address.http().expect("only HTTP endpoints are indexed as routes")
    }
}

impl IndexedService {
    /// `names` are those of all services, sorted, and `all` their endpoints.
    fn new(service: &Service, names: &[&str], all: &[Endpoint], setup: &Setup) -> Self {
        let setup = setup.services.get(&service.name).cloned().unwrap_or_default();
        let base_path = setup.base_path.as_ref().unwrap_or(&service.base_path);
        let service = Service {
            base_path: RequestPath::parse(base_path).to_string().trim_end_matches('/').to_owned(),
            gateway: setup.gateway.unwrap_or(service.gateway),
            ..service.clone()
        };
        let endpoints = all.partition_point(|endpoint| endpoint.service < service.name)
            ..all.partition_point(|endpoint| endpoint.service <= service.name);
        let forwarding = (!service.routes.is_empty()).then(|| {
            let gateway = Gateway::new(&service, names);
            let targets = gateway.targets().filter_map(|name| names.binary_search(&name).ok());
            let targets = targets.collect();
            (gateway, targets)
        });
        let routes = Routes::new(&service, all, endpoints.clone());
        Self { service, setup, endpoints, routes, forwarding }
    }
}

impl From<&Exclusion> for Excluding {
    fn from(rule: &Exclusion) -> Self {
        let reason = rule.reason.clone().unwrap_or_else(|| rule.to_string());
        Self { rule: rule.to_string(), reason }
    }
}

fn exclusion(endpoint: &Endpoint, setup: &Setup) -> Option<Excluding> {
    if setup.services.get(&endpoint.service).is_some_and(|service| !service.deployed) {
        return Some(Excluding { rule: "deployed = false".into(), reason: "not deployed".into() });
    }
    setup.exclusions.iter().find(|rule| rule.matches(endpoint)).map(Excluding::from)
}

fn unknown_services(inventory: &Inventory, setup: &Setup) -> Vec<Warning> {
    let declared = || inventory.services.iter().map(|service| service.name.as_str());
    let unknown = setup.services.keys().filter(|name| declared().all(|other| other != *name));
    let warn = |name: &String| {
        let help = match names::nearest(name, declared()) {
            Some(near) => format!("did you mean {}?", table_header(near)),
            None => "name it as `spancov scan` does, and put its traced name in `aliases`".into(),
        };
        let message = format!("the config names a service `{name}` that the inventory lacks");
        Warning::new("unknown-configured-service", message, help).with_bias(Bias::Either)
    };
    unknown.map(warn).collect()
}
