//! The reports of Maven and Gradle for the modules in which our listener ran.
//!
//! They describe the listener's tests once more, with worse times and often under display names,
//! so they are not read as tests. Only they know which of Maven's plugins ran a class.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use model::{MavenPlugin, Selector, TestRun, TestRuns};

use crate::args::Tests;

/// Where each build tool writes, below its module.
const FOLDERS: [(&str, MavenPlugin); 4] = [
    ("target/surefire-reports", MavenPlugin::Surefire),
    ("target/failsafe-reports", MavenPlugin::Failsafe),
    ("build/test-results", MavenPlugin::Unknown),
    ("test-output", MavenPlugin::Unknown),
];

/// The build that writes to a folder of reports.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Build {
    module: PathBuf,
    plugin: MavenPlugin,
}

impl Build {
    /// The build whose folder `place` is, or lies in.
    pub(super) fn writing_to(place: &Path) -> Option<Self> {
        place.canonicalize().ok()?.ancestors().find_map(|above| {
            let (folder, plugin) = FOLDERS.iter().find(|(folder, _)| above.ends_with(folder))?;
            let module = Tests::module_name(above.ancestors().nth(folder.split('/').count())?)?;
            Some(Self { module, plugin: *plugin })
        })
    }

    /// Whether it ran a test that the listener wrote of.
    pub(super) fn ran(&self, test: &TestRun) -> bool {
        let class = test.selector.as_ref().and_then(Selector::class);
        let plugin = class.map(|(_, plugin)| plugin).unwrap_or_default();
        test.origin.module.as_ref() == Some(&self.module)
            && !matches!(test.selector, Some(Selector::Pytest { .. } | Selector::Playwright { .. }))
            && (plugin == self.plugin || [plugin, self.plugin].contains(&MavenPlugin::Unknown))
    }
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
