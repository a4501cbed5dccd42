//! The result of one operation on a cluster, a database or a queue.

use super::Traffic;
use crate::Operation;

/// One operation's result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OperationCoverage {
    /// The operation.
    pub operation: Operation,
    /// Whether it counts as covered.
    pub covered: bool,
    /// Whether the user lists it as one that tests should reach.
    pub expected: bool,
    /// How often the reference performs it.
    pub reference_hits: u64,
    /// How often it was performed in tests.
    pub traffic: Traffic,
}

impl OperationCoverage {
    /// Whether it is in the denominator. That a test performs it would only prove itself.
    pub fn is_wanted(&self) -> bool {
        self.expected || self.reference_hits > 0
    }
}
