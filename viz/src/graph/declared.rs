//! The graph of services that the sources declare, before any test has run.

use std::collections::BTreeMap;

use model::{Gateway, Inventory, Kind};

use crate::wording::counted;

/// What leads from one service to another.
#[derive(Default)]
pub(crate) struct DeclaredEdge {
    calls: usize,
    messages: usize,
    routes: usize,
}

impl DeclaredEdge {
    /// `2 calls, 1 route`.
    pub(crate) fn label(&self) -> String {
        let counts = [(self.calls, "call"), (self.messages, "message"), (self.routes, "route")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        counts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
    }

    /// Whether only messages pass along it.
    pub(crate) fn is_message(&self) -> bool {
        self.calls + self.routes == 0
    }
}

/// The edges by the names of their two services.
pub(crate) fn declared_edges(inventory: &Inventory) -> BTreeMap<(String, String), DeclaredEdge> {
    let mut edges = BTreeMap::<_, DeclaredEdge>::new();
    for call in &inventory.calls {
        let to = call.via.as_ref().unwrap_or(&call.to);
        let edge = edges.entry((call.from.clone(), to.clone())).or_default();
        match call.address.kind() {
            Kind::Message => edge.messages += 1,
            _ => edge.calls += 1,
        }
    }
    let mut serving: Vec<_> =
        inventory.endpoints.iter().map(|endpoint| endpoint.service.as_str()).collect();
    serving.dedup();
    for service in &inventory.services {
        for to in Gateway::new(service, &serving).targets() {
            edges.entry((service.name.clone(), to.to_owned())).or_default().routes += 1;
        }
    }
    edges
}
