//! What the user says about the system.

use std::collections::BTreeMap;

use model::{Inventory, ServiceOverride};

use super::{exclusion::Exclusion, narrowing::Narrowing};

/// What the sources cannot tell about a system.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// By the service's name in the inventory.
    pub services: BTreeMap<String, ServiceSetup>,
    /// The first that matches an endpoint takes it out of the total.
    pub exclusions: Vec<Exclusion>,
    /// The kinds and the languages that count.
    pub narrowing: Narrowing,
}

/// What the sources cannot tell about one service.
#[derive(Clone, Debug)]
pub struct ServiceSetup {
    /// Its names in traces.
    pub aliases: Vec<String>,
    /// Replaces the base path that its sources give.
    pub base_path: Option<String>,
    /// If not, its endpoints are excluded.
    pub deployed: bool,
    /// If not, it is known to have no agent, and is judged by the spans of its callers.
    pub traced: bool,
    /// If not, it keeps every trace in the tests' environment, whatever its sources say.
    pub sampled: bool,
    /// Whether it is a gateway. A gateway needs no sources.
    pub gateway: Option<bool>,
}

impl Default for ServiceSetup {
    fn default() -> Self {
        Self {
            aliases: Vec::new(),
            base_path: None,
            deployed: true,
            traced: true,
            sampled: true,
            gateway: None,
        }
    }
}

impl Setup {
    /// Resolves an inventory's calls and routes again, knowing aliases and base paths.
    pub fn link_calls(&self, inventory: &mut Inventory) {
        let addresses = self.services.iter().map(|(name, service)| {
            let base_path = service.base_path.as_deref();
            (name.as_str(), ServiceOverride { aliases: &service.aliases, base_path })
        });
        inventory.link_calls(&addresses.collect());
    }
}
