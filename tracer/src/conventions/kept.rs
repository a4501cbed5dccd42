//! The best value so far of each field. Every span begins with a copy of its process's, so the few
//! values that are owned lie apart, and the rest is copied and dropped cheaply.

use std::borrow::Cow;

use super::keys::Field;

#[derive(Clone)]
pub(super) struct Kept<'a> {
    ranks: [Option<u8>; Field::COUNT],
    borrowed: [Option<&'a str>; Field::COUNT],
    /// Of several for one field, the last holds.
    owned: Vec<(Field, String)>,
}

impl Default for Kept<'_> {
    fn default() -> Self {
        Self { ranks: [None; Field::COUNT], borrowed: [None; Field::COUNT], owned: Vec::new() }
    }
}

impl<'a> Kept<'a> {
    /// Takes `value`, unless it is empty or the field has one of as low a rank.
    pub(super) fn keep(&mut self, field: Field, rank: u8, value: Cow<'a, str>) {
        if value.is_empty() || self.rank(field).is_some_and(|best| best <= rank) {
            return;
        }
        self.ranks[field as usize] = Some(rank);
        self.borrowed[field as usize] = match value {
            Cow::Borrowed(text) => Some(text),
            Cow::Owned(text) => {
                self.owned.push((field, text));
                None
            }
        };
    }

    pub(super) fn rank(&self, field: Field) -> Option<u8> {
        self.ranks[field as usize]
    }

    pub(super) fn get(&self, field: Field) -> Option<&str> {
        let owned = || self.owned.iter().rfind(|(own, _)| *own == field).map(|(_, text)| &**text);
        self.rank(field).and_then(|_| self.borrowed[field as usize].or_else(owned))
    }
}
