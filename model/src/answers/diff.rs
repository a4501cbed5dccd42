//! What changed between two scans or measurements.

use crate::{
    Address, Counting, Doubt, Endpoint, EndpointIdentity, Flag, Ratio, TestStatus, Warning,
};

/// The difference between two coverages or inventories. A renamed path variable is no change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// The version of this format.
    pub schema: u32,
    /// The suite's coverage before, unless that side is an inventory.
    pub old: Option<Ratio>,
    /// The suite's coverage after, unless that side is an inventory.
    pub new: Option<Ratio>,
    /// What a reader must know of the old side.
    pub old_summary: SideSummary,
    /// What a reader must know of the new side.
    pub new_summary: SideSummary,
    /// The services whose figures changed.
    pub services: Vec<ServiceChange>,
    /// Endpoints on both sides that only the new one covers.
    pub newly_covered: Vec<ListedEndpoint>,
    /// Endpoints on both sides that only the old one covers.
    pub newly_uncovered: Vec<ListedEndpoint>,
    /// Endpoints that count on the new side and did not on the old.
    pub added: Vec<ListedEndpoint>,
    /// Endpoints that are gone from the new side.
    pub removed: Vec<ListedEndpoint>,
    /// Endpoints that counted on the old side and are excluded on the new.
    pub newly_excluded: Vec<ListedEndpoint>,
    /// What makes the comparison doubtful, the new side's own warnings among it.
    pub warnings: Vec<Warning>,
    /// What was left out of the comparison.
    pub notices: Vec<Warning>,
}

/// The circumstances of one side's figure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SideSummary {
    /// Which hits cover an endpoint, unless the side is an inventory.
    pub count: Option<Counting>,
    /// How many tests it has.
    pub tests: u64,
    /// How many of them failed.
    pub failed_tests: u64,
    /// How its figure may be wrong.
    pub doubt: Doubt,
}

/// One service's figures on both sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServiceChange {
    /// The service.
    pub name: String,
    /// Before.
    pub old: Ratio,
    /// After.
    pub new: Ratio,
}

/// An endpoint in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedEndpoint {
    /// The service's name.
    pub service: String,
    /// The endpoint's address.
    pub address: Address,
    /// The file of its mapping.
    pub file: Option<String>,
    /// The line of its mapping.
    pub line: Option<u32>,
    /// Whether it is covered, on the later side that has it, if that side is a coverage.
    pub covered: Option<bool>,
    /// Why its requests on the new side prove less than they seem to.
    pub flag: Option<Flag>,
    /// If it is newly uncovered, the tests that covered it on the old side.
    pub former_tests: Vec<FormerTest>,
}

/// A test that used to reach an endpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormerTest {
    /// Its id, with its suite and its module where it has them.
    pub name: String,
    /// How it ended on the new side, or nothing if that side lacks it.
    pub status_now: Option<TestStatus>,
}

impl ListedEndpoint {
    /// Names `endpoint`.
    pub fn new(endpoint: &Endpoint, covered: Option<bool>) -> Self {
        let Endpoint { service, address, file, line, .. } = endpoint;
        Self {
            service: service.clone(),
            address: address.clone(),
            file: file.clone(),
            line: *line,
            covered,
            flag: None,
            former_tests: Vec::new(),
        }
    }

    /// What makes two endpoints the same.
    pub fn identity(&self) -> EndpointIdentity {
        self.address.identity_in(&self.service)
    }
}

impl std::fmt::Display for ListedEndpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.service, self.address)
    }
}
