//! The reports of Maven and Gradle for the modules in which our listener ran.
//!
//! They describe the listener's tests once more, with worse times and often under display names,
//! so they are not read as tests. Only they know which of Maven's plugins ran a class.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use model::{Selector, TestRuns};

use crate::options::Tests;

const FOLDERS: [&str; 4] =
    ["target/surefire-reports", "target/failsafe-reports", "build/test-results", "test-output"];

/// Those of `places` in which a build tool repeats what the listener wrote.
pub(super) fn repeating(places: &[PathBuf], listened: &TestRuns) -> Vec<PathBuf> {
    let on_jvm = listened.tests.iter().filter(|test| {
        !matches!(test.selector, Some(Selector::Pytest { .. } | Selector::Playwright { .. }))
    });
    let modules: BTreeSet<_> = on_jvm.filter_map(|test| test.origin.module.as_deref()).collect();
    let is_repeating = |place: &&PathBuf| {
        let module =
            place.canonicalize().ok().and_then(|place| Tests::module_name(module(&place)?));
        module.is_some_and(|name| modules.contains(&*name))
    };
    places.iter().filter(is_repeating).cloned().collect()
}

fn module(place: &Path) -> Option<&Path> {
    let folder = FOLDERS.iter().map(Path::new).find(|folder| place.ends_with(folder))?;
    place.ancestors().nth(folder.components().count())
}

/// Completes the selectors of the listener's tests from the build tool's account of them.
pub(super) fn complete_selectors(listened: &mut TestRuns, built: &TestRuns) {
    let (mut by_id, mut by_class) = (BTreeMap::new(), BTreeMap::new());
    for test in &built.tests {
        let Some(selector) = &test.selector else { continue };
        by_id.insert((&test.origin.module, &test.id), selector);
        by_class
            .extend(selector.class().map(|(class, _)| ((&test.origin.module, class), selector)));
    }
    for test in &mut listened.tests {
        let module = &test.origin.module;
        let twin = by_id.get(&(module, &test.id)).copied();
        let Some(own) = &mut test.selector else {
            test.selector = twin.cloned();
            continue;
        };
        let outer = own.class().and_then(|(class, _)| class.split('$').next());
        let neighbour = outer.and_then(|class| by_class.get(&(module, class)).copied());
        if let Some(other) = twin.or(neighbour) {
            own.complete_from(other);
        }
    }
}
