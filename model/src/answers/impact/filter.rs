//! What a test runner's filter is written from.

use std::collections::BTreeSet;

use crate::{Selector, TestCoverage};

/// Chosen tests, as their runners know them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestFilter {
    /// Whether every test is to run, even one that the coverage lacks.
    pub everything: bool,
    /// The selectors of the chosen tests, with [`Selector::Unknown`] for those that have none.
    pub chosen: BTreeSet<Selector>,
    /// One selector of each kind that the measured tests have. They show which runners take part.
    pub kinds: Vec<Selector>,
    /// The path of the script that lets some of Gradle's projects have no chosen test.
    pub gradle_script: Option<String>,
}

impl TestFilter {
    /// The filter for the `chosen` ones among the `measured` tests.
    pub fn new<'t>(
        measured: &[TestCoverage],
        chosen: impl IntoIterator<Item = &'t TestCoverage>,
    ) -> Self {
        let mut kinds = Vec::new();
        for selector in measured.iter().filter_map(|test| test.selector.as_ref()) {
            let kind = std::mem::discriminant(selector);
            if !kinds.iter().any(|known| std::mem::discriminant(known) == kind) {
                kinds.push(selector.clone());
            }
        }
        let selector = |test: &TestCoverage| test.selector.clone().unwrap_or(Selector::Unknown);
        Self { chosen: chosen.into_iter().map(selector).collect(), kinds, ..Self::default() }
    }
}
