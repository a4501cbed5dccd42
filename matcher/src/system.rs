//! An inventory with the user's set-up applied, ready to match requests.

use std::{ops::Range, sync::Arc};

use model::{Endpoint, Inventory, RequestPath, Service, Warning};

use crate::{
    Ledger, ServiceSetup, Setup,
    books::Tables,
    forwarding::Forwarding,
    names::{self, Names},
    routes::Routes,
};

/// A position in [`System::services`].
pub(crate) type ServiceId = usize;
/// A position in the inventory's endpoints.
pub(crate) type EndpointId = usize;

/// The system under test.
pub struct System {
    pub(crate) inventory: Inventory,
    pub(crate) services: Vec<Member>,
    pub(crate) names: Names,
    pub(crate) forwarding: Forwarding,
    /// For each endpoint, the names of its query parameters.
    pub(crate) query_parameters: Vec<Vec<String>>,
    /// For each endpoint, what excludes it.
    pub(crate) exclusions: Vec<Option<Exclusion>>,
}

/// One service of a [`System`].
pub(crate) struct Member {
    pub(crate) service: Service,
    pub(crate) setup: ServiceSetup,
    pub(crate) endpoints: Range<EndpointId>,
    pub(crate) routes: Routes,
}

pub(crate) struct Exclusion {
    pub(crate) rule: String,
    pub(crate) reason: String,
}

impl System {
    /// Applies `setup`. What it names in vain becomes a warning of the coverage.
    pub fn new(inventory: Inventory, setup: &Setup) -> Self {
        let gateways = setup.services.iter().filter(|(_, service)| service.gateway == Some(true));
        let services = gateways.map(|(name, _)| Service::named(name)).collect();
        let mut inventory =
            Inventory::join([inventory, Inventory { services, ..Inventory::default() }]);
        setup.link_calls(&mut inventory);
        inventory.warnings.extend(unknown_services(&inventory, setup));
        inventory.notices.extend(unused_exclusions(&inventory, setup));

        let services: Vec<_> = (inventory.services.iter())
            .map(|service| Member::new(service, &inventory.endpoints, setup))
            .collect();
        let exclusions = inventory.endpoints.iter().map(|one| exclusion(one, setup)).collect();
        let forwarding = Forwarding::new(&services);
        let names = |one: &Endpoint| one.query_parameters().into_iter().map(Into::into).collect();
        let query_parameters = inventory.endpoints.iter().map(names).collect();
        Self {
            names: Names::new(&services),
            query_parameters,
            forwarding,
            inventory,
            services,
            exclusions,
        }
    }

    /// What the system declares.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// A sink for each of `workers` threads.
    pub fn ledgers(&self, workers: usize) -> Vec<Ledger<'_>> {
        let tables = Arc::new(Tables::default());
        (0..workers).map(|_| Ledger::new(self, Arc::clone(&tables))).collect()
    }

    /// The name in the inventory of the service that a trace or a log calls `name`.
    pub fn service_named(&self, name: &str) -> Option<&str> {
        Some(&self.services[self.names.resolve(name)?.service].service.name)
    }

    pub(crate) fn endpoint(&self, id: EndpointId) -> &Endpoint {
        &self.inventory.endpoints[id]
    }
}

impl Member {
    fn new(service: &Service, all: &[Endpoint], setup: &Setup) -> Self {
        let setup = setup.services.get(&service.name).cloned().unwrap_or_default();
        let base_path = setup.base_path.as_ref().unwrap_or(&service.base_path);
        let service = Service {
            base_path: RequestPath::parse(base_path).to_string().trim_end_matches('/').to_owned(),
            gateway: setup.gateway.unwrap_or(service.gateway),
            ..service.clone()
        };
        let endpoints = all.partition_point(|endpoint| endpoint.service < service.name)
            ..all.partition_point(|endpoint| endpoint.service <= service.name);
        Self { routes: Routes::new(&service, all, endpoints.clone()), service, setup, endpoints }
    }
}

fn exclusion(endpoint: &Endpoint, setup: &Setup) -> Option<Exclusion> {
    if setup.services.get(&endpoint.service).is_some_and(|service| !service.deployed) {
        return Some(Exclusion { rule: "deployed = false".into(), reason: "not deployed".into() });
    }
    let rule = setup.exclusions.iter().find(|rule| rule.matches(endpoint))?;
    let reason = rule.reason.clone().unwrap_or_else(|| rule.to_string());
    Some(Exclusion { rule: rule.to_string(), reason })
}

fn unknown_services(inventory: &Inventory, setup: &Setup) -> Vec<Warning> {
    let declared = || inventory.services.iter().map(|service| service.name.as_str());
    let unknown = setup.services.keys().filter(|name| declared().all(|other| other != *name));
    let warn = |name: &String| {
        let help = match names::nearest(name, declared()) {
            Some(near) => format!("did you mean {}?", crate::advice::table_header(near)),
            None => "name it as `spancov scan` does, and put its traced name in `aliases`".into(),
        };
        let message = format!("the config names a service `{name}` that the inventory lacks");
        Warning::new("unknown-configured-service", message, help)
    };
    unknown.map(warn).collect()
}

fn unused_exclusions(inventory: &Inventory, setup: &Setup) -> Vec<Warning> {
    let rules = setup.exclusions.iter();
    let unused = rules.filter(|rule| !inventory.endpoints.iter().any(|one| rule.matches(one)));
    let help = "a rule's path is matched against the paths that `spancov scan` lists, without the \
                base path";
    let notice = |rule| format!("no endpoint matches the exclusion {rule}");
    unused.map(|rule| Warning::new("unused-exclusion", notice(rule), help)).collect()
}
