//! What changed between two scans or measurements.

mod common_ground;
mod side;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use model::{
    ALL_TESTS_ID, Bias, Coverage, Diff, Endpoint, EndpointCoverage, EndpointIdentity, FormerTest,
    ListedEndpoint, Ratio, SCHEMA, ServiceChange, Slug, Warning,
};

pub use self::side::Side;
use self::{common_ground::CommonGround, side::State};
use crate::mode::Mode;

/// Compares endpoints by their identity, so a renamed variable is no change. Endpoints that one
/// side was not able or not asked to see are left out of the comparison and of both its figures.
pub fn diff(old: Side<'_>, new: Side<'_>) -> Diff {
    let (ground, mut earlier, mut later) =
        (CommonGround::of(old, new), old.endpoints(), new.endpoints());
    let count_before = earlier.len() + later.len();
    earlier.retain(|(endpoint, _)| ground.new_sees(endpoint));
    later.retain(|(endpoint, _)| ground.old_sees(endpoint));
    let left_out = count_before - earlier.len() - later.len();
    let mut diff = Diff {
        schema: SCHEMA,
        old: old.coverage().map(|_| ratio(&earlier)),
        new: new.coverage().map(|_| ratio(&later)),
        notices: Vec::from_iter(common_ground::notice(left_out)),
        old_summary: old.summary(),
        new_summary: new.summary(),
        ..Diff::default()
    };
    let mut unpaired: HashMap<_, _> =
        earlier.iter().map(|&(endpoint, state)| (endpoint.identity(), state)).collect();
    for (endpoint, state) in later.iter().copied() {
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
    for (endpoint, state) in earlier.iter().copied() {
        if let State::Counts(covered) = state
            && unpaired.contains_key(&endpoint.identity())
        {
            diff.removed.push(ListedEndpoint::new(endpoint, covered));
        }
    }
    if let Some((old, new)) = old.coverage().zip(new.coverage()) {
        diff.services = changed_services([&earlier, &later]);
        diff.warnings.extend(different_modes(Mode::of(old), Mode::of(new)));
        describe_changes(&mut diff, old, new);
    }
    diff.warnings.extend(new.warnings());
    if let Some(bias) = diff.old_summary.doubt.bias {
        let codes: BTreeSet<_> = old.warnings().into_iter().map(|warning| warning.code).collect();
        let message = format!("the old side has warnings: {}", Vec::from_iter(codes).join(", "));
        let warning =
            Warning::new(Slug::DoubtfulInput, message, "`spancov render FILE` shows them");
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
    Some(Warning::new(Slug::DifferentModes, message, help).with_bias(Bias::Either))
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

/// The covered endpoints, out of those that count.
fn ratio(endpoints: &[(&Endpoint, State)]) -> Ratio {
    Ratio::count(endpoints.iter().filter_map(|(_, state)| match state {
        State::Counts(covered) => *covered,
        State::Excluded => None,
    }))
}

fn changed_services(sides: [&[(&Endpoint, State)]; 2]) -> Vec<ServiceChange> {
    let mut figures = BTreeMap::<&str, [Ratio; 2]>::new();
    for (side, endpoints) in sides.into_iter().enumerate() {
        for of_service in endpoints.chunk_by(|a, b| a.0.service == b.0.service) {
            let (figure, more) = (
                &mut figures.entry(&of_service[0].0.service).or_default()[side],
                ratio(of_service),
            );
            figure.covered += more.covered;
            figure.total += more.total;
        }
    }
    let changed = figures.into_iter().filter(|(_, [old, new])| old != new);
    changed.map(|(name, [old, new])| ServiceChange { name: name.into(), old, new }).collect()
}
