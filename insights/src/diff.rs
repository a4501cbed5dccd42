//! What changed between two scans or measurements.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use model::{
    ALL_TESTS_ID, Bias, Coverage, Diff, Endpoint, EndpointCoverage, EndpointIdentity, FormerTest,
    Inventory, ListedEndpoint, Ratio, SCHEMA, ServiceChange, SideSummary, TestStatus, Warning,
    counted,
};

use crate::mode::Mode;

/// One side of a comparison.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    /// Only its endpoints are known.
    Inventory(&'a Inventory),
    /// Its coverage is known too.
    Coverage(&'a Coverage),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Whether it is covered, if that is known.
    Counts(Option<bool>),
    Excluded,
}

impl<'a> Side<'a> {
    fn endpoints(self) -> Vec<(&'a Endpoint, State)> {
        match self {
            Self::Inventory(inventory) => {
                inventory.endpoints.iter().map(|one| (one, State::Counts(None))).collect()
            }
            Self::Coverage(coverage) => {
                let counted = coverage.endpoints.iter();
                let counted = counted.map(|one| (&one.endpoint, State::Counts(Some(one.covered))));
                counted
                    .chain(coverage.excluded.iter().map(|one| (&one.endpoint, State::Excluded)))
                    .collect()
            }
        }
    }

    fn coverage(self) -> Option<&'a Coverage> {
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
                Warning::new("unresolved-mappings", format!("the total lacks {items}"), help);
            warnings.push(warning.with_bias(Bias::High));
        }
        warnings
    }

    fn summary(self) -> SideSummary {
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

/// Compares endpoints by their identity, so a renamed variable is no change.
pub fn diff(old: Side<'_>, new: Side<'_>) -> Diff {
    let mut diff = Diff {
        schema: SCHEMA,
        old: old.coverage().map(|coverage| coverage.suite),
        new: new.coverage().map(|coverage| coverage.suite),
        old_summary: old.summary(),
        new_summary: new.summary(),
        ..Diff::default()
    };
    let earlier = old.endpoints();
    let mut unpaired: HashMap<_, _> =
        earlier.iter().map(|&(one, state)| (one.identity(), state)).collect();
    for (endpoint, state) in new.endpoints() {
        let (list, covered) = match (unpaired.remove(&endpoint.identity()), state) {
            (Some(State::Counts(Some(false))), State::Counts(now @ Some(true))) => {
                (&mut diff.newly_covered, now)
            }
            (Some(State::Counts(Some(true))), State::Counts(now @ Some(false))) => {
                (&mut diff.newly_uncovered, now)
            }
            // An inventory knows no exclusions, so against one they are no change.
            (None, State::Counts(now)) | (Some(State::Excluded), State::Counts(now @ Some(_))) => {
                (&mut diff.added, now)
            }
            (Some(State::Counts(Some(_))), State::Excluded) => (&mut diff.newly_excluded, None),
            _ => continue,
        };
        list.push(ListedEndpoint::new(endpoint, covered));
    }
    for (endpoint, state) in earlier {
        if let State::Counts(covered) = state
            && unpaired.contains_key(&endpoint.identity())
        {
            diff.removed.push(ListedEndpoint::new(endpoint, covered));
        }
    }
    if let Some((old, new)) = old.coverage().zip(new.coverage()) {
        diff.services = changed_services(old, new);
        diff.warnings.extend(different_modes(Mode::of(old), Mode::of(new)));
        describe_changes(&mut diff, old, new);
    }
    diff.warnings.extend(new.warnings());
    if let Some(bias) = diff.old_summary.doubt.bias {
        let codes: BTreeSet<_> = old.warnings().into_iter().map(|warning| warning.code).collect();
        let message = format!("the old side has warnings: {}", Vec::from_iter(codes).join(", "));
        let warning = Warning::new("doubtful-input", message, "`spancov render FILE` shows them");
        diff.warnings.push(warning.with_bias(bias));
    }
    diff
}

fn different_modes(old: Mode, new: Mode) -> Option<Warning> {
    let message =
        format!("the two sides were counted in different modes: {}", old.difference(new)?);
    let help = format!(
        "renew the base: measure its commit again with `{new}` and no gate on a base, and save \
         that with -o; or, to compare with the base as it is, measure with `{old}`"
    );
    Some(Warning::new("different-modes", message, help).with_bias(Bias::Either))
}

/// Adds to the listed endpoints what the two coverages know of them: how each fares now, and which
/// tests used to reach one that is lost.
fn describe_changes(diff: &mut Diff, old: &Coverage, new: &Coverage) {
    let (before, after) = (by_identity(old), by_identity(new));
    let now: HashMap<_, _> = new.tests.iter().map(|test| (test.identity(), test.status)).collect();
    for listed in &mut diff.newly_uncovered {
        let tests = before.get(&listed.identity()).map_or(&[][..], |was| &was.traffic.tests);
        let tests = tests.iter().map(|&test| &old.tests[test as usize]);
        let former = tests.filter(|test| test.id != ALL_TESTS_ID).map(|test| FormerTest {
            name: test.full_name(),
            status_now: now.get(&test.identity()).copied(),
        });
        listed.former_tests = former.collect();
    }
    for list in [&mut diff.newly_uncovered, &mut diff.newly_covered, &mut diff.added] {
        for listed in list {
            listed.flag = after.get(&listed.identity()).and_then(|endpoint| endpoint.flag);
        }
    }
}

fn by_identity(coverage: &Coverage) -> HashMap<EndpointIdentity, &EndpointCoverage> {
    coverage.endpoints.iter().map(|endpoint| (endpoint.endpoint.identity(), endpoint)).collect()
}

fn changed_services(old: &Coverage, new: &Coverage) -> Vec<ServiceChange> {
    let mut figures = BTreeMap::<&str, [Ratio; 2]>::new();
    for (side, coverage) in [old, new].into_iter().enumerate() {
        for service in &coverage.services {
            figures.entry(&service.service.name).or_default()[side] = service.ratio;
        }
    }
    let changed = figures.into_iter().filter(|(_, [old, new])| old != new);
    changed.map(|(name, [old, new])| ServiceChange { name: name.into(), old, new }).collect()
}
