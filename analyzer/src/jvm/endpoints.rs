//! Gathers the handlers that share an endpoint.

use std::collections::BTreeMap;

use model::{Endpoint, EndpointIdentity, Handler, ParameterLocation, Routing};

#[derive(Default)]
pub(super) struct Endpoints(BTreeMap<EndpointIdentity, Endpoint>);

impl Endpoints {
    /// Adds a handler. The first of an endpoint gives it its place and the names of its variables.
    pub(super) fn add(&mut self, endpoint: &Endpoint, mut handler: Handler) {
        let shared = self.0.entry(endpoint.identity()).or_insert_with(|| endpoint.clone());
        // A controller takes the place of what Data REST would serve.
        if matches!(endpoint.routing, Routing::DataRest { .. })
            && shared.routing != endpoint.routing
        {
            return;
        }
        shared.labels.retain(|label| endpoint.labels.contains(label));
        shared.annotations.retain(|name| endpoint.annotations.contains(name));
        handler.parameters.retain_mut(|parameter| {
            if parameter.location != ParameterLocation::Path {
                return true;
            }
            // A handler with several paths may take a variable that this one lacks.
            let Some((own, first)) = endpoint.address.http().zip(shared.address.http()) else {
                return true;
            };
            let mut names = own.path.variables().zip(first.path.variables());
            let renamed = names.find(|(own, _)| *own == parameter.name);
            renamed.map(|(_, name)| name.clone_into(&mut parameter.name)).is_some()
        });
        if !shared.handlers.contains(&handler) {
            shared.handlers.push(handler);
        }
    }

    pub(super) fn into_vec(self) -> Vec<Endpoint> {
        self.0.into_values().collect()
    }
}
