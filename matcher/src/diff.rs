//! What changed between two scans or measurements.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use model::{
    Coverage, Diff, Endpoint, Inventory, ListedEndpoint, Ratio, SCHEMA, ServiceChange, Warning,
};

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

    /// The slugs of what puts its endpoints or their coverage in doubt.
    fn doubts(self) -> BTreeSet<&'a str> {
        let (warnings, unresolved) = match self {
            Self::Inventory(inventory) => (&inventory.warnings, &inventory.unresolved),
            Self::Coverage(coverage) => (&coverage.warnings, &coverage.unresolved),
        };
        let unresolved = unresolved.first().map(|_| "unresolved-mappings");
        warnings.iter().map(|warning| warning.code.as_str()).chain(unresolved).collect()
    }
}

/// Compares endpoints by their identity, so a renamed variable is no change.
pub fn diff(old: Side<'_>, new: Side<'_>) -> Diff {
    let mut diff = Diff {
        schema: SCHEMA,
        old: old.coverage().map(|coverage| coverage.suite),
        new: new.coverage().map(|coverage| coverage.suite),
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
        diff.warnings.extend(crate::merge::mode_difference(old, new).map(|modes| {
            let message = format!("the two sides were counted in different modes: {modes}");
            Warning::new(
                "different-modes",
                message,
                "report both with the same --count and --tagged-only",
            )
        }));
    }
    for (name, side) in [("old", old), ("new", new)] {
        let doubts = Vec::from_iter(side.doubts());
        if !doubts.is_empty() {
            let message = format!("the {name} side has warnings: {}", doubts.join(", "));
            diff.warnings.push(Warning::new(
                "doubtful-input",
                message,
                "`spancov render FILE` shows them",
            ));
        }
    }
    diff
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
