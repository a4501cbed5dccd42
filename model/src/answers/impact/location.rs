//! Which source file holds a test.

use crate::{Selector, TestCoverage};

/// How well a file's path fits a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The test is elsewhere.
    No,
    /// The file is named after the test's class, and lies in other folders than its package, as
    /// Kotlin allows.
    ByName,
    /// The path is the one that the test's runner knows.
    Exact,
}

impl TestCoverage {
    /// The names of files, each up to its first dot, among which is that of the test's own.
    pub fn file_stems(&self) -> impl Iterator<Item = &str> {
        let places = match &self.selector {
            Some(Selector::Jvm { class: place, .. } | Selector::Pytest { node: place }) => {
                [Some(place), None]
            }
            Some(Selector::Playwright { file, .. }) => [Some(file), None],
            Some(Selector::Cucumber { feature, class, .. }) => [feature.as_ref(), class.as_ref()],
            Some(Selector::Unknown) | None => [Some(&self.id), None],
        };
        places.into_iter().flatten().flat_map(|place| place.split(['.', '/', '$', '#', ':']))
    }

    /// Whether the file with this path holds the test. For a test that has no selector, this is a
    /// guess from its id.
    pub fn fit(&self, file: &str) -> Fit {
        let exact = |holds| if holds { Fit::Exact } else { Fit::No };
        match &self.selector {
            Some(Selector::Jvm { class, .. }) => class_fit(class, file),
            Some(Selector::Cucumber { feature, class, .. }) => {
                let path = feature.as_deref().and_then(|uri| uri.rsplit(':').next());
                let holds = path.is_some_and(|path| ends_with(file, path) || ends_with(path, file));
                exact(holds).max(class.as_ref().map_or(Fit::No, |class| class_fit(class, file)))
            }
            Some(Selector::Pytest { node }) => {
                exact(node.split("::").next().is_some_and(|own| ends_with(file, own)))
            }
            Some(Selector::Playwright { file: own, .. }) => exact(ends_with(file, own)),
            Some(Selector::Unknown) | None => {
                if let Some((own, _)) = self.id.split_once(" › ") {
                    return exact(ends_with(file, own));
                }
                let bare = self.id.split(['(', '[']).next().unwrap_or_default();
                let Some((holder, _)) = bare.rsplit_once(['.', '#']) else { return Fit::No };
                let module = holder.rsplit_once('.').map_or(holder, |(module, _)| module);
                let is_module = |name: &str| ends_with(file, &(name.replace('.', "/") + ".py"));
                exact(is_module(holder) || is_module(module)).max(class_fit(holder, file))
            }
        }
    }
}

/// The path without its ending, if it is that of a source file for the JVM.
pub fn jvm_source(file: &str) -> Option<&str> {
    let (path, ending) = file.rsplit_once('.')?;
    ["java", "kt", "groovy", "scala"].contains(&ending).then_some(path)
}

fn class_fit(class: &str, file: &str) -> Fit {
    let outer = class.split('$').next().unwrap_or(class);
    match jvm_source(file) {
        Some(path) if ends_with(path, &outer.replace('.', "/")) => Fit::Exact,
        Some(path) if ends_with(path, outer.rsplit('.').next().unwrap_or(outer)) => Fit::ByName,
        _ => Fit::No,
    }
}

/// Whether `end` is the last few parts of `path`.
fn ends_with(path: &str, end: &str) -> bool {
    let before = path.strip_suffix(end.trim_start_matches('/'));
    before.is_some_and(|before| before.is_empty() || before.ends_with('/'))
}
