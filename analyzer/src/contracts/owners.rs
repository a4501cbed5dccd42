//! Finds the service that serves a gRPC service, a listener or a GraphQL schema of a document.

use std::collections::{BTreeMap, BTreeSet};

use model::{Address, Endpoint, Inventory, Kind};

use super::{Spec, graphql::Schema, protobuf::folded};

/// The services that have an endpoint at each address.
pub(super) struct Owners(BTreeMap<Address, BTreeSet<String>>);

impl Owners {
    pub(super) fn of(inventory: &Inventory) -> Self {
        let mut owners = BTreeMap::<_, BTreeSet<_>>::new();
        for Endpoint { address, service, .. } in &inventory.endpoints {
            owners.entry(address.clone()).or_default().insert(service.clone());
        }
        Self(owners)
    }

    /// Adds the endpoints that `service` does not have yet.
    pub(super) fn add(&mut self, service: &str, spec: &Spec, inventory: &mut Inventory) {
        let has = |address| self.0.get(address).is_some_and(|owners| owners.contains(service));
        let new = spec.endpoints.iter().filter(|endpoint| !has(&endpoint.address));
        (inventory.endpoints).extend(
            new.map(|endpoint| Endpoint { service: service.to_owned(), ..endpoint.clone() }),
        );
        for endpoint in &spec.endpoints {
            self.0.entry(endpoint.address.clone()).or_default().insert(service.to_owned());
        }
    }
}

/// Makes one document of the files of each GraphQL schema, since one may rename a root type that
/// another extends. Files belong together if they are given for one service, or lie in one folder.
pub(super) fn join_schemas(specs: Vec<Spec>) -> Vec<Spec> {
    let mut joined = Vec::new();
    let mut schemas = BTreeMap::<_, (Spec, Schema)>::new();
    for mut spec in specs {
        let Some(schema) = spec.schema.take() else {
            joined.push(spec);
            continue;
        };
        let folder = spec.source.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
        let owner = spec.service.clone().ok_or(folder);
        schemas.entry(owner).or_insert((spec, Schema::default())).1.merge(schema);
    }
    for (mut spec, schema) in schemas.into_values() {
        spec.endpoints.extend(schema.root_fields().into_iter().map(|field| Endpoint {
            file: Some(field.file.clone()),
            line: Some(field.line),
            labels: field.deprecated.then(|| "deprecated".to_owned()).into_iter().collect(),
            ..Endpoint::at("", field.address())
        }));
        joined.push(spec);
    }
    joined
}

/// Makes a document of each gRPC service of a `.proto` file, since one file often defines those of
/// a whole system. Where sources implement one, they alone say which of its methods are served.
pub(super) fn split_by_interface(mut spec: Spec, inventory: &Inventory) -> Vec<Spec> {
    let mut interfaces = BTreeMap::<_, Vec<_>>::new();
    for endpoint in spec.endpoints.extract_if(.., |endpoint| endpoint.address.kind() == Kind::Rpc) {
        let name = interface(&endpoint.address).unwrap_or_default().to_owned();
        interfaces.entry(name).or_default().push(endpoint);
    }
    if interfaces.is_empty() {
        return vec![spec];
    }
    let scanned = inventory.endpoints.iter().filter(|endpoint| endpoint.handler.is_some());
    let implemented: BTreeSet<_> =
        scanned.filter_map(|endpoint| interface(&endpoint.address)).collect();
    let parts = interfaces.into_iter().filter(|(name, _)| !implemented.contains(name.as_str()));
    let parts = parts.map(|(name, endpoints)| Spec {
        service: spec.service.clone(),
        source: spec.source.clone(),
        title: name.rsplit('.').next().map(str::to_owned),
        endpoints,
        ..Spec::default()
    });
    parts.collect()
}

/// The one known service that the evidence points to: it has the document's name, or an unresolved
/// item of the document's kind, or, unless they are listeners, some of the same endpoints.
pub(super) fn known_owner(
    spec: &Spec,
    own_name: &str,
    inventory: &Inventory,
    owners: &Owners,
) -> Option<String> {
    let kind = spec.endpoints.first()?.address.kind();
    let stem = |name: &str| folded(name).trim_end_matches("service").to_owned();
    let services = inventory.services.iter().map(|service| &service.name);
    let named = services.filter(|name| stem(name) == stem(own_name));
    let waiting = inventory.unresolved.iter().filter(|item| {
        let is_named = item.path.as_deref().is_some_and(|name| folded(name) == folded(own_name));
        item.hidden_kind() == kind && (is_named || kind == Kind::GraphQl)
    });
    let shared = spec.endpoints.iter().filter(|_| kind != Kind::Message);
    let sharing = shared.filter_map(|endpoint| owners.0.get(&endpoint.address)).flatten();
    let evidence: [BTreeSet<_>; 3] = [
        named.collect(),
        sharing.collect(),
        waiting.filter_map(|item| item.service.as_ref()).collect(),
    ];
    evidence.into_iter().find(|names| names.len() == 1)?.pop_first().cloned()
}

fn interface(address: &Address) -> Option<&str> {
    let Address::Rpc { name, .. } = address else { return None };
    name.rsplit_once('/').map(|(interface, _)| interface)
}
