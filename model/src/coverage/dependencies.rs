//! How many of the declared calls the tests exercise.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Traffic;
use crate::{Address, Ratio, is_default};

/// Dependency coverage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Dependencies {
    /// The pairs that a test exercised, out of all.
    #[serde(flatten)]
    pub ratio: Ratio,
    /// Each declared pair of a calling service and a target endpoint.
    #[serde(default)]
    pub pairs: Vec<Dependency>,
}

/// A service, and an endpoint that its sources call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Dependency {
    /// The calling service.
    pub from: String,
    /// The called service.
    pub to: String,
    /// The target endpoint's address.
    #[serde(flatten)]
    pub address: Address,
    /// Whether a test exercised it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub covered: bool,
    /// The requests that the caller made to the endpoint.
    #[serde(flatten)]
    pub traffic: Traffic,
}
