//! The classes and methods that Maven and Gradle are to run.

use std::collections::{BTreeMap, BTreeSet};

use model::{Selector, is_java_name};

use super::Grain;

/// What is to run of one class.
#[derive(Default)]
pub(super) struct Class<'s> {
    /// Whether all of it runs, with the classes that are nested in it.
    pub(super) is_whole: bool,
    /// Each method, and whether the runner knows its tests as `method[row]`.
    pub(super) methods: BTreeSet<(&'s str, bool)>,
}

/// The classes by name. `None` if a selector has no class that a filter can hold.
pub(super) fn classes<'s>(
    selectors: impl IntoIterator<Item = &'s Selector>,
    grain: Grain,
) -> Option<BTreeMap<&'s str, Class<'s>>> {
    let mut classes = BTreeMap::<_, Class<'_>>::new();
    for selector in selectors {
        let (name, _) = selector.class().filter(|(name, _)| name.split('.').all(is_java_name))?;
        let class = classes.entry(name).or_default();
        match selector {
            Selector::Jvm { method: Some(method), rows, .. }
                if grain == Grain::Tests && is_java_name(method) =>
            {
                class.methods.insert((method, *rows));
            }
            _ => class.is_whole = true,
        }
    }
    Some(classes)
}
