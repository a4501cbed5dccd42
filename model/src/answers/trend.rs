//! Coverage over a series of runs.

use crate::{ListedEndpoint, Ratio, Time, Warning};

/// Coverage over a series of runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trend {
    /// The version of this format.
    pub schema: u32,
    /// The runs, oldest first.
    pub runs: Vec<TrendPoint>,
    /// Endpoints that some runs of a revision cover and others do not.
    pub flickering_endpoints: Vec<FlickeringEndpoint>,
    /// Tests that cover different endpoints in runs of one revision.
    pub flickering_tests: Vec<FlickeringTest>,
    /// What makes the series doubtful.
    pub warnings: Vec<Warning>,
}

/// One saved coverage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrendPoint {
    /// Its file.
    pub name: String,
    /// When its first request was made.
    pub time: Option<Time>,
    /// The commit of its sources.
    pub revision: Option<String>,
    /// The suite's coverage.
    pub ratio: Ratio,
}

/// An endpoint whose coverage comes and goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlickeringEndpoint {
    /// The endpoint.
    pub endpoint: ListedEndpoint,
    /// The runs that cover it, out of those of the revisions in which it flickers.
    pub runs: Ratio,
}

/// A test whose coverage comes and goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlickeringTest {
    /// Its id, with its suite and module where it has them.
    pub test: String,
    /// The endpoints that it covers in some runs and not in others.
    pub endpoints: Vec<String>,
}
