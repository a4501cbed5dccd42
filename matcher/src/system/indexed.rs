//! The whole system under test.

use foldhash::HashMap;
use model::{Address, Bias, Endpoint, HttpRoute, Inventory, Service, Slug, Warning, table_header};

use super::{
    conditions::HandlerConditions,
    exclusion::{Excluding, Exclusion},
    ids::{EndpointId, ServiceId},
    names::{self, Names},
    narrowing::Narrowing,
    ports::Ports,
    service::IndexedService,
    setup::Setup,
};

/// The system under test.
pub struct System {
    pub(crate) inventory: Inventory,
    pub(crate) services: Vec<IndexedService>,
    pub(crate) names: Names,
    pub(crate) ports: Ports,
    /// The RPC methods of all services, by their own names in lower case.
    pub(crate) procedures: HashMap<String, Vec<EndpointId>>,
    /// For each endpoint, the names of its query parameters.
    pub(crate) query_parameters: Vec<Vec<String>>,
    /// For each endpoint, what each of its handlers asks of a request. Empty if none asks anything.
    pub(crate) conditions: Vec<Vec<HandlerConditions>>,
    /// For each endpoint, what excludes it.
    pub(crate) exclusions: Vec<Option<Excluding>>,
    /// The user's exclusions, which can also take what is not in the inventory.
    pub(crate) rules: Vec<Exclusion>,
    pub(crate) narrowing: Narrowing,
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
        let mut procedures = HashMap::<_, Vec<_>>::default();
        for (id, endpoint) in endpoints().enumerate() {
            if let Address::Rpc { name, .. } = &endpoint.address {
                let method = name.rsplit('/').next().unwrap_or(name);
                procedures.entry(method.to_lowercase()).or_default().push(id);
            }
        }
        let mut system = Self {
            procedures,
            narrowing: setup.narrowing.clone(),
            names: Names::new(&services),
            ports: Ports::new(&services, &inventory.endpoints),
            query_parameters: endpoints().map(parameter_names).collect(),
            conditions: endpoints().map(HandlerConditions::of).collect(),
            exclusions: endpoints().map(|endpoint| exclusion(endpoint, setup)).collect(),
            rules: setup.exclusions.clone(),
            inventory,
            services,
        };
        for id in 0..system.exclusions.len() {
            if system.is_left_out(id) {
                system.exclusions[id] =
                    Some(Excluding { rule: String::new(), reason: String::new() });
            }
        }
        system
    }

    /// What the system declares.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The name in the inventory of the service that a trace or a log calls `name`.
    pub fn service_named(&self, name: &str) -> Option<&str> {
        Some(&self.services[self.names.resolve(name)?.service].service.name)
    }

    #[inline]
    pub(crate) fn endpoint(&self, id: EndpointId) -> &Endpoint {
        &self.inventory.endpoints[id]
    }

    pub(crate) fn service_of(&self, endpoint: EndpointId) -> ServiceId {
        self.services.partition_point(|service| service.endpoints.end <= endpoint)
    }

    /// Whether `--kind` or `--language` leaves an endpoint out. Such an endpoint is still matched,
    /// so that its requests give no warning, and it is in no list of the coverage.
    pub(crate) fn is_left_out(&self, id: EndpointId) -> bool {
        let service = &self.services[self.service_of(id)].service;
        !self.narrowing.takes_endpoint(self.endpoint(id), Some(service))
    }

    /// The route of an endpoint that `Routes` gave, which only holds HTTP endpoints.
    #[inline]
    pub(crate) fn route(&self, id: EndpointId) -> &HttpRoute {
        self.endpoint(id).address.http().expect("only HTTP endpoints are indexed as routes")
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
        Warning::new(Slug::UnknownConfiguredService, message, help).with_bias(Bias::Either)
    };
    unknown.map(warn).collect()
}
