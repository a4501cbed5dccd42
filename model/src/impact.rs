//! What a change may break. These types are the stored form of `spancov impact -o json`.

mod selector;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::selector::{MavenPlugin, Selector, is_java_name};
use crate::{Signature, Warning, is_default};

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
}

/// A test to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChosenTest {
    /// Its id in the coverage.
    pub id: String,
    /// The label of its suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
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

/// An endpoint that may behave differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AffectedEndpoint {
    /// The endpoint.
    #[serde(flatten)]
    pub endpoint: Signature,
    /// Why.
    pub reason: String,
}

/// The part of a test's id that says where it is written, as far as runners can filter by it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestName<'a> {
    /// `package.Class.method[n]`, or pytest's `folder.module.Class.function[n]`.
    Dotted {
        /// The parts before the first class, or before the function where there is no class.
        path: Vec<&'a str>,
        /// The class and those nested in it.
        classes: Vec<&'a str>,
        /// None where the id ends in a display name.
        function: Option<&'a str>,
    },
    /// Playwright's `file › describe › title`.
    Titled {
        /// The file, relative to the folder of the tests.
        file: &'a str,
        /// The last title.
        title: &'a str,
    },
    /// Free text.
    Free,
}

impl<'a> TestName<'a> {
    /// Takes an id apart.
    pub fn parse(id: &'a str) -> Self {
        if let Some(((file, _), (_, title))) = id.split_once(" › ").zip(id.rsplit_once(" › ")) {
            return Self::Titled { file, title };
        }
        let is_name = |part: &&str| {
            !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
        };
        let bare = id.split(['(', '[']).next().unwrap_or(id);
        let parts: Vec<_> = bare.split(['.', '#']).collect();
        let mut path: Vec<_> = parts.iter().copied().take_while(is_name).collect();
        let function = (path.len() == parts.len() && path.len() > 1).then(|| path.pop()).flatten();
        let first_class = path.iter().position(|part| part.starts_with(char::is_uppercase));
        let classes = path.split_off(first_class.unwrap_or(path.len()));
        if classes.is_empty() && function.is_none() {
            return Self::Free;
        }
        Self::Dotted { path, classes, function }
    }

    /// Whether the file with this path holds the test.
    pub fn is_in(&self, file: &str) -> bool {
        let ends = |whole: &str, end: &str| format!("/{whole}").ends_with(&format!("/{end}"));
        match (self, file.rsplit_once('.')) {
            (Self::Titled { file: own, .. }, _) => ends(file, own),
            (Self::Dotted { path, .. }, Some((stem, "py"))) => ends(stem, &path.join("/")),
            (Self::Dotted { classes, .. }, Some((stem, "java" | "kt" | "groovy" | "scala"))) => {
                let outer = classes.first().and_then(|class| class.split('$').next());
                outer.is_some_and(|outer| ends(stem, outer))
            }
            _ => false,
        }
    }
}
