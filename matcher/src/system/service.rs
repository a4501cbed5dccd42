//! One service, with its endpoints indexed by protocol.

use std::ops::Range;

use foldhash::HashMap;
use model::{Address, Endpoint, Gateway, RequestPath, Service};

use super::{
    ids::{EndpointId, ServiceId},
    listeners::Listener,
    routes::Routes,
    setup::{ServiceSetup, Setup},
};

pub(crate) struct IndexedService {
    pub(crate) service: Service,
    pub(crate) setup: ServiceSetup,
    pub(crate) endpoints: Range<EndpointId>,
    pub(crate) routes: Routes,
    pub(crate) listeners: Vec<Listener>,
    /// Its GraphQL root fields, by their names without `Query.` or `Mutation.`.
    pub(crate) root_fields: HashMap<String, Vec<EndpointId>>,
    /// Its gateway routes, if it has any, and the services to which they lead.
    pub(crate) forwarding: Option<(Gateway, Vec<ServiceId>)>,
}

impl IndexedService {
    /// `names` are those of all services, sorted, and `all` their endpoints.
    pub(super) fn new(service: &Service, names: &[&str], all: &[Endpoint], setup: &Setup) -> Self {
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
        let listeners = endpoints.clone().filter_map(|id| Listener::of(&all[id], id)).collect();
        let mut root_fields = HashMap::<_, Vec<_>>::default();
        for id in endpoints.clone() {
            if let Address::GraphQl { field } = &all[id].address {
                let name = field.split_once('.').map_or(&**field, |(_, name)| name);
                root_fields.entry(name.to_owned()).or_default().push(id);
            }
        }
        Self { service, setup, endpoints, routes, listeners, root_fields, forwarding }
    }
}
