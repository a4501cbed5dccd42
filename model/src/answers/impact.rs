//! What a change may break. These types are the stored form of `spancov impact -o json`.

mod filter;
mod location;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    filter::TestFilter,
    location::{Fit, jvm_source},
};
use crate::{Selector, Signature, TestIndex, Warning, is_default};

/// The tests to run for a change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    #[serde(skip)]
    pub filter: TestFilter,
}

/// A test to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChosenTest {
    /// Its id in the coverage.
    pub id: String,
    /// The label of its suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// How its runner knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<Selector>,
    /// Its position in the coverage.
    #[serde(skip)]
    pub position: usize,
    /// The first reason that was found to run it.
    pub reason: String,
}

/// A changed file, and how far it reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Its path in its repository.
    pub file: String,
    /// Whether it changed only between the coverage's commit and the base.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier: bool,
    /// The endpoints whose handlers are in it or use it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub endpoints: Vec<Signature>,
    /// The services of which it may affect any part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<String>,
    /// Whether it may affect anything.
    #[serde(default, skip_serializing_if = "is_default")]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AffectedEndpoint {
    /// The endpoint.
    #[serde(flatten)]
    pub endpoint: Signature,
    /// Why.
    pub reason: String,
}
