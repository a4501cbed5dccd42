//! A scan or a measurement, as one side of a comparison.

use model::{Bias, Coverage, Endpoint, Inventory, SideSummary, Slug, TestStatus, Warning, counted};

/// One side of a comparison.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    /// Only its endpoints are known.
    Inventory(&'a Inventory),
    /// Its coverage is known too.
    Coverage(&'a Coverage),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Whether it is covered, if that is known.
    Counts(Option<bool>),
    Excluded,
}

impl<'a> Side<'a> {
    pub(super) fn endpoints(self) -> Vec<(&'a Endpoint, State)> {
        match self {
            Self::Inventory(inventory) => {
                inventory.endpoints.iter().map(|endpoint| (endpoint, State::Counts(None))).collect()
            }
            Self::Coverage(coverage) => {
                let counted = coverage.endpoints.iter();
                let counted =
                    counted.map(|result| (&result.endpoint, State::Counts(Some(result.covered))));
                counted
                    .chain(
                        coverage
                            .excluded
                            .iter()
                            .map(|excluded| (&excluded.endpoint, State::Excluded)),
                    )
                    .collect()
            }
        }
    }

    pub(super) fn coverage(self) -> Option<&'a Coverage> {
        match self {
            Self::Inventory(_) => None,
            Self::Coverage(coverage) => Some(coverage),
        }
    }

    /// Its warnings. A scan lists its unresolved items and no warning about them, so one is added.
    pub fn warnings(self) -> Vec<Warning> {
        let Inventory { warnings, unresolved, .. } = match self {
            Self::Inventory(inventory) => inventory,
            Self::Coverage(coverage) => return coverage.warnings.clone(),
        };
        let mut warnings = warnings.clone();
        if !unresolved.is_empty() {
            let items = counted(unresolved.len(), "unresolved item");
            let help = "give their endpoints with --inventory, or exclude their files";
            let warning =
                Warning::new(Slug::UnresolvedMappings, format!("the total lacks {items}"), help);
            warnings.push(warning.with_bias(Bias::High));
        }
        warnings
    }

    pub(super) fn summary(self) -> SideSummary {
        let tests = self.coverage().map_or(&[][..], |coverage| &coverage.tests);
        let failed = tests.iter().filter(|test| test.status == TestStatus::Failed);
        SideSummary {
            count: self.coverage().map(|coverage| coverage.count),
            tests: tests.len() as u64,
            failed_tests: failed.count() as u64,
            doubt: match self {
                Self::Inventory(inventory) => inventory.into(),
                Self::Coverage(coverage) => coverage.into(),
            },
        }
    }
}
