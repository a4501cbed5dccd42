//! The reports of Maven and Gradle for the modules in which our listener ran.
//!
//! They describe the listener's tests once more, with worse times and often under display names,
//! so they are not read as tests. Only they know which of Maven's plugins ran a class.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use model::{MavenPlugin, Selector, TestRun, TestRuns};

use crate::options::Tests;

/// Where each build tool writes, below its module.
const FOLDERS: [(&str, MavenPlugin); 4] = [
    ("target/surefire-reports", MavenPlugin::Surefire),
    ("target/failsafe-reports", MavenPlugin::Failsafe),
    ("build/test-results", MavenPlugin::Unknown),
    ("test-output", MavenPlugin::Unknown),
];

/// Whether `place` is, or lies in, a folder in which a build tool repeats what the listener wrote.
pub(super) fn repeats(place: &Path, listened: &TestRuns) -> bool {
    let Some((module, plugin)) = place.canonicalize().ok().and_then(|place| writer(&place)) else {
        return false;
    };
    let is_repeated = |test: &TestRun| {
        let own = test.selector.as_ref().and_then(Selector::class).map(|(_, own)| own);
        let plugins = [own.unwrap_or_default(), plugin];
        test.origin.module.as_ref() == Some(&module)
            && !matches!(test.selector, Some(Selector::Pytest { .. } | Selector::Playwright { .. }))
            && (plugins[0] == plugins[1] || plugins.contains(&MavenPlugin::Unknown))
    };
    listened.tests.iter().any(is_repeated)
}

/// The module whose build writes to `place`, and the plugin that does.
fn writer(place: &Path) -> Option<(PathBuf, MavenPlugin)> {
    place.ancestors().find_map(|above| {
        let (folder, plugin) = FOLDERS.iter().find(|(folder, _)| above.ends_with(folder))?;
        let module = above.ancestors().nth(folder.split('/').count())?;
        Some((Tests::module_name(module)?, *plugin))
    })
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
