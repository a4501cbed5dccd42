//! The result of one operation on a cluster, a database or a queue.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Traffic;
use crate::{Operation, is_default};

/// One operation's result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OperationCoverage {
    /// The operation.
    #[serde(flatten)]
    pub operation: Operation,
    /// Whether it counts as covered.
    #[serde(default)]
    pub covered: bool,
    /// Whether the user lists it as one that tests should reach.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: bool,
    /// How often the reference performs it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference_hits: u64,
    /// How often it was performed in tests.
    #[serde(flatten)]
    pub traffic: Traffic,
}

impl OperationCoverage {
    /// Whether it is in the denominator. That a test performs it would only prove itself.
    pub fn is_wanted(&self) -> bool {
        self.expected || self.reference_hits > 0
    }
}
