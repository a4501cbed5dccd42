//! Tests chosen for their coverage.

use crate::{Selector, TestFilter, Warning};

/// Some or all of a suite's tests, in the order that reaches coverage soonest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The version of this format.
    pub schema: u32,
    /// What a test costs.
    pub by: Cost,
    /// The tests.
    pub tests: Vec<SelectedTest>,
    /// How many tests ran in the whole suite.
    pub out_of: u64,
    /// What the tests cost together: their number, or their milliseconds.
    pub cost: u64,
    /// What the whole suite costs.
    pub suite_cost: u64,
    /// No set of tests with the same coverage costs less. Equal to `cost` where the set is proved
    /// best, and absent for an order of all tests.
    pub lower_bound: Option<u64>,
    /// How many endpoints the tests cover.
    pub covered: u64,
    /// How many tests failed or gave up, and so were credited only with what no other test covers.
    pub unsound: u64,
    /// What the selection cannot vouch for.
    pub warnings: Vec<Warning>,
    /// What a runner's arguments are written from.
    pub filter: TestFilter,
}

/// What a test costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// Each costs the same.
    Count,
    /// Its duration.
    Time,
}

/// One test of a [`Selection`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelectedTest {
    /// Its id.
    pub id: String,
    /// The label of its suite.
    pub suite: Option<String>,
    /// What tells it from another test of the same id.
    pub module: Option<String>,
    /// How its runner knows it.
    pub selector: Option<Selector>,
    /// Its position in the coverage.
    pub position: usize,
    /// How long it took.
    pub duration_ms: Option<u64>,
    /// How many endpoints it covers that no test before it does.
    pub adds: u64,
}
