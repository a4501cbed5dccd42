//! Follows a request through a gateway's routes to a service that has no agent.

use std::collections::BTreeMap;

use model::{Address, Gateway, Inventory, RequestPath, Span};

use crate::{
    Setup, System,
    outcome::{Outcome, Verdict},
    routes::Request,
    system::{EndpointId, Member, ServiceId},
};

/// The gateways that lead to a service with no agent. No other's requests need following.
pub(crate) struct Forwarding(BTreeMap<ServiceId, Gateway>);

impl Forwarding {
    pub(crate) fn new(services: &[Member]) -> Self {
        let names: Vec<_> = services.iter().map(|member| member.service.name.as_str()).collect();
        let is_untraced =
            |name| services.iter().any(|one| one.service.name == name && !one.setup.traced);
        let is_needed = |gateway: &Gateway| gateway.targets().any(|to| is_untraced(to.to_owned()));
        let gateways = services.iter().map(|member| Gateway::new(&member.service, &names));
        Self(gateways.enumerate().filter(|(_, gateway)| is_needed(gateway)).collect())
    }
}

impl System {
    /// The endpoint with no agent to which `gateway` sent the request of its server span.
    pub(crate) fn routed(
        &self,
        gateway: ServiceId,
        span: &Span<'_>,
        outcome: &Outcome,
    ) -> Option<(ServiceId, EndpointId)> {
        let gateway = self.forwarding.0.get(&gateway)?;
        let path = RequestPath::parse(span.target?).to_string();
        let (name, path) = gateway.forward(outcome.method, &path)?;
        let service = (self.services.iter())
            .position(|member| member.service.name == name && !member.setup.traced)?;
        let forwarded = Span { target: Some(&path), ..Span::default() };
        match self.judge(service, &Request::new(&forwarded, outcome.method, outcome.answer)) {
            Verdict::Endpoint(endpoint) => Some((service, endpoint)),
            Verdict::Candidates(only) if only.len() == 1 => Some((service, only[0])),
            _ => None,
        }
    }
}

impl Setup {
    /// Resolves an inventory's calls and routes again, knowing aliases and base paths.
    pub fn link_calls(&self, inventory: &mut Inventory) {
        let addresses = self.services.iter().map(|(name, service)| {
            let base_path = service.base_path.as_deref();
            (name.as_str(), Address { aliases: &service.aliases, base_path })
        });
        inventory.link_calls(&addresses.collect());
    }
}
