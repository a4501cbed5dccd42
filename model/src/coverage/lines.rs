//! Which lines of code ran.

mod set;

use std::collections::BTreeMap;

pub use self::set::LineSet;
use crate::{Address, Ratio};

/// The line coverage of the services that have a JaCoCo agent or report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    /// The lines that ran, out of all lines of the services whose figure is known.
    pub ratio: Ratio,
    /// Each of those services.
    pub services: Vec<ServiceLines>,
    /// Each test that was followed by a dump of its own, in the order in which they ran.
    pub tests: Vec<TestLines>,
    /// Whether counters were reset. If not, a test has only the lines that it reached first.
    pub reset: bool,
}

impl Lines {
    /// The figure of the whole, unless a service is missing from it.
    pub(crate) fn of_all(&self) -> Option<Ratio> {
        self.services.iter().all(|service| service.extent != Extent::Unknown).then_some(self.ratio)
    }
}

/// One service's lines, over all its instances.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ServiceLines {
    /// The service's name.
    pub name: String,
    /// The lines that had run after the tests, out of all, as JaCoCo counts them.
    pub ratio: Ratio,
    /// How much of the evidence there is.
    pub extent: Extent,
    /// How many lines had run before the tests, where that is known.
    pub before: Option<u64>,
    /// How many the tests added, where that is known.
    pub gained: Option<u64>,
    /// How many other services it calls, by its sources or by the traces.
    pub dependencies: u64,
    /// The lines that hold code.
    pub code: LineSet,
    /// Those that ran.
    pub ran: LineSet,
    /// Those that had not run before the tests.
    pub added: Option<LineSet>,
    /// Its endpoints whose handlers are in that code.
    pub endpoints: Vec<EndpointLines>,
}

impl ServiceLines {
    /// A service of whose lines nothing is known.
    pub fn unknown(name: impl Into<String>) -> Self {
        Self { name: name.into(), extent: Extent::Unknown, ..Self::default() }
    }
}

/// How much of the evidence for a figure there is, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// All of it.
    #[default]
    Whole,
    /// Some is missing, so more lines may have run.
    Partial,
    /// None, so there is no figure.
    Unknown,
}

/// How much of the code behind an endpoint ran, by any request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndpointLines {
    /// The endpoint's address.
    pub address: Address,
    /// Its handlers.
    pub handler: Stretch,
    /// The methods of its service that those call, directly or not. It needs the sources.
    pub callees: Option<Stretch>,
}

/// Some code, and how much of it ran.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    /// The lines that ran, out of all.
    pub ratio: Ratio,
    /// The lines that hold code.
    pub code: LineSet,
}

/// What ran between the end of the test before and the end of this one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestLines {
    /// The test's id.
    pub id: String,
    /// How many lines, for each service that has any.
    pub lines: BTreeMap<String, u64>,
}
