//! Finds the tests that two formats describe, and keeps the account with the better times.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use model::{Selector, TestStatus};

use super::Test;
use crate::{formats::Format, name::Name, report::Timing};

/// How far two writers may disagree on when a test ran.
const LEEWAY: Duration = Duration::from_secs(1);

/// Tests that have names with equal keys are twins if `confirms` agrees.
struct Clue {
    key: fn(&Name) -> String,
    confirms: fn(&Test, &Test) -> bool,
}

/// From the surest to the weakest.
const CLUES: [Clue; 8] = [
    Clue {
        key: |name| name.id.clone(),
        confirms: |a, b| have_one_module(a, b) && a.origin.variant == b.origin.variant,
    },
    Clue { key: |name| name.id.clone(), confirms: |a, b| a.origin.variant == b.origin.variant },
    Clue { key: |name| name.id.clone(), confirms: |_, _| true },
    // Only some of Cucumber's formats have a scenario's rule, or an outline's own name.
    Clue { key: |name| Name::within(&name.group, &name.title).id, confirms: may_coincide },
    // Writers number and name the rows of a parameterised test in their own ways.
    Clue { key: |name| name.family().to_owned(), confirms: may_coincide },
    Clue {
        key: |name| name.title.clone(),
        confirms: |a, b| took_as_long(a, b) && (b.timing.is_none() || coincide(a, b)),
    },
    // Maven and Gradle file a scenario under its runner or its table, and number the rows.
    Clue {
        key: |name| {
            let row =
                name.title.split_once(": ").filter(|(number, _)| number.starts_with("Example #"));
            row.map_or(&*name.title, |(_, scenario)| scenario).to_owned()
        },
        confirms: |a, b| {
            let is_scenario =
                |test: &Test| matches!(test.run.selector, Some(Selector::Cucumber { .. }));
            let is_method = |test: &Test| {
                matches!(test.run.selector, Some(Selector::Jvm { method: Some(_), .. }))
            };
            is_scenario(a) && b.formats == [Format::Junit] && !is_method(b) && may_coincide(a, b)
        },
    },
    // Gradle writes a display name where others write the method's.
    Clue {
        key: |name| name.group.clone(),
        confirms: |a, b| {
            a.names.iter().chain(&b.names).any(Name::is_displayed) && may_coincide(a, b)
        },
    },
];

/// A test takes in at most one test of each other format.
pub(super) fn merge(mut tests: Vec<Test>) -> Vec<Test> {
    if tests.iter().all(|test| test.formats == tests[0].formats) {
        return tests;
    }
    tests.sort_by_key(|test| (test.timing.is_none(), test.timing, test.formats[0]));
    for clue in CLUES {
        let mut kept = Vec::<Test>::new();
        let mut by_key = BTreeMap::<String, Vec<usize>>::new();
        for test in tests {
            let keys = test.names.iter().map(clue.key).filter(|key| !key.is_empty());
            let keys: BTreeSet<_> = keys.collect();
            let candidates = keys.iter().filter_map(|key| by_key.get(key)).flatten();
            let twin = candidates.copied().find(|&position| {
                let better = &kept[position];
                !better.formats.iter().any(|format| test.formats.contains(format))
                    && (clue.confirms)(better, &test)
            });
            if let Some(position) = twin {
                absorb(&mut kept[position], test);
            } else {
                for key in keys {
                    by_key.entry(key).or_default().push(kept.len());
                }
                kept.push(test);
            }
        }
        tests = kept;
    }
    tests
}

fn absorb(better: &mut Test, twin: Test) {
    // Recorded times that lie elsewhere are those of another run of the test.
    if twin.timing == Some(Timing::Recorded) && !coincide(better, &twin) {
        better.run.windows.extend(twin.run.windows);
        better.run.windows.sort();
    }
    if better.run.status == TestStatus::Unknown {
        better.run.status = twin.run.status;
    }
    match (&mut better.run.selector, twin.run.selector) {
        (Some(own), Some(other)) => own.complete_from(&other),
        (own @ None, other) => *own = other,
        (Some(_), None) => {}
    }
    better.run.traces.extend(twin.run.traces);
    better.names.extend(twin.names);
    better.formats.extend(twin.formats);
}

/// A listener names a module by its path in the repository, and a report by its whole path.
fn have_one_module(a: &Test, b: &Test) -> bool {
    match (&a.origin.module, &b.origin.module) {
        (Some(a), Some(b)) => a.ends_with(b) || b.ends_with(a),
        (a, b) => a == b,
    }
}

fn coincide(a: &Test, b: &Test) -> bool {
    let mut widened = a.run.windows.iter().map(|window| window.widened(LEEWAY));
    widened.any(|own| b.run.windows.iter().any(|other| own.overlaps(other.widened(LEEWAY))))
}

/// An inferred window proves nothing, since it often rests on an assumed zone.
fn may_coincide(better: &Test, other: &Test) -> bool {
    (better.run.status == TestStatus::Skipped) == (other.run.status == TestStatus::Skipped)
        && (other.timing != Some(Timing::Recorded) || coincide(better, other))
}

fn took_as_long(a: &Test, b: &Test) -> bool {
    match (a.run.duration, b.run.duration) {
        (Some(a), Some(b)) => a.abs_diff(b) <= a.max(b) / 10 + Duration::from_millis(20),
        (None, None) => a.run.status == b.run.status,
        _ => false,
    }
}
