//! The text of paths that fit no endpoint, in bounded memory.

use std::collections::BTreeMap;

/// How many paths are kept for each traced service.
pub(crate) const LIMIT: usize = 1000;

/// The paths with the lowest hashes. That choice does not depend on the order of spans, and is
/// still the same after the samples of several threads are joined.
#[derive(Clone, Debug, Default)]
pub(crate) struct Samples(BTreeMap<u64, String>);

impl Samples {
    pub(crate) fn offer(&mut self, hash: u64, text: impl FnOnce() -> String) {
        if self.0.len() >= LIMIT && self.0.last_key_value().is_some_and(|(last, _)| hash > *last) {
            return;
        }
        self.0.entry(hash).or_insert_with(text);
        if self.0.len() > LIMIT {
            self.0.pop_last();
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        for (hash, text) in other.0 {
            self.offer(hash, || text);
        }
    }

    pub(crate) fn text(&self, hash: u64) -> Option<&str> {
        self.0.get(&hash).map(String::as_str)
    }
}
