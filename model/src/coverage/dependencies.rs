//! How many of the declared calls the tests exercise.

use super::Traffic;
use crate::{Address, Ratio};

/// Dependency coverage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependencies {
    /// The pairs that a test exercised, out of all.
    pub ratio: Ratio,
    /// Each declared pair of a calling service and a target endpoint.
    pub pairs: Vec<Dependency>,
}

/// A service, and an endpoint that its sources call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    /// The calling service.
    pub from: String,
    /// The called service.
    pub to: String,
    /// The target endpoint's address.
    pub address: Address,
    /// Whether a test exercised it.
    pub covered: bool,
    /// The requests that the caller made to the endpoint.
    pub traffic: Traffic,
}
