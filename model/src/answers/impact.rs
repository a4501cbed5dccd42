//! What a change may break.

mod filter;
mod location;

use std::collections::BTreeSet;

pub use self::{
    filter::TestFilter,
    location::{Fit, jvm_source},
};
use crate::{Selector, Signature, TestIndex, Warning};

/// The tests to run for a change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Impact {
    /// The version of this format.
    pub schema: u32,
    /// The commit with which the working tree was compared.
    pub base: String,
    /// Whether no filter is safe, so that even tests that the coverage lacks must run.
    pub everything: bool,
    /// The tests to run.
    pub tests: Vec<ChosenTest>,
    /// How many tests the coverage has.
    pub total_tests: usize,
    /// The test files that changed or are new. Each is to run whole.
    pub test_files: Vec<String>,
    /// Each changed file, and what follows from it.
    pub changes: Vec<Change>,
    /// The endpoints whose code changed, and those that call them.
    pub endpoints: Vec<AffectedEndpoint>,
    /// The test gap: the endpoints whose code changed, and that no test reaches.
    pub gap: Vec<Signature>,
    /// What makes the choice doubtful.
    pub warnings: Vec<Warning>,
    /// What was assumed.
    pub notices: Vec<Warning>,
    /// What a runner's arguments are written from.
    pub filter: TestFilter,
}

/// A test to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChosenTest {
    /// Its id in the coverage.
    pub id: String,
    /// The label of its suite.
    pub suite: Option<String>,
    /// How its runner knows it.
    pub selector: Option<Selector>,
    /// Its position in the coverage.
    pub position: usize,
    /// The first reason that was found to run it.
    pub reason: String,
}

/// A changed file, and how far it reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// Its path in its repository.
    pub file: String,
    /// Whether it changed only between the coverage's commit and the base.
    pub earlier: bool,
    /// The endpoints whose handlers are in it or use it.
    pub endpoints: Vec<Signature>,
    /// The services of which it may affect any part.
    pub services: Vec<String>,
    /// Whether it may affect anything.
    pub everything: bool,
    /// Why it reaches that far.
    pub reason: String,
}

/// A changed file that holds tests, or held them.
#[derive(Clone, Debug)]
pub struct ChangedTests {
    /// Its path in its repository.
    pub path: String,
    /// Whether it is still there.
    pub exists: bool,
    /// The measured tests in it.
    pub tests: Vec<TestIndex>,
    /// What runs all the tests that it holds now.
    pub selectors: BTreeSet<Selector>,
}

/// An endpoint that may behave differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AffectedEndpoint {
    /// The endpoint.
    pub endpoint: Signature,
    /// Why.
    pub reason: String,
}
