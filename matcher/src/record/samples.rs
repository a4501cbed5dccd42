//! The text of paths that fit no endpoint, in bounded memory.

use std::collections::BTreeMap;

use crate::resolve::PathHash;

/// How many paths are kept for each traced service.
pub(crate) const LIMIT: usize = 1000;

/// The paths with the lowest hashes. That choice does not depend on the order of spans, and is
/// still the same after the samples of several threads are joined.
#[derive(Clone, Debug, Default)]
pub(crate) struct Samples(BTreeMap<PathHash, String>);

impl Samples {
    pub(crate) fn offer(&mut self, hash: PathHash, text: impl FnOnce() -> String) {
        if self.0.len() >= LIMIT && self.0.last_key_value().is_some_and(|(last, _)| hash > *last) {
            return;
        }
        // Of two spans of one path only one may have the route that shows what to mask.
        let masked = |text: &String| (text.matches(['x', 'X', '1']).count(), text.clone());
        let (offered, kept) = (text(), self.0.entry(hash).or_default());
        if *kept != offered && masked(&offered) > masked(kept) {
            *kept = offered;
        }
        if self.0.len() > LIMIT {
            self.0.pop_last();
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        for (hash, text) in other.0 {
            self.offer(hash, || text);
        }
    }

    pub(crate) fn text(&self, hash: PathHash) -> Option<&str> {
        self.0.get(&hash).map(String::as_str)
    }
}
