//! The best value so far of each field. Every span begins with a copy of its process's, so the
//! values lie apart from the table of all fields, which stays small enough to copy cheaply.

use std::borrow::Cow;

use super::keys::Field;

#[derive(Clone)]
pub(super) struct Kept<'a> {
    slots: [Slot; Field::COUNT],
    values: Vec<Cow<'a, str>>,
}

/// The rank of a field's value, and its position in [`Kept::values`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    rank: u8,
    position: u8,
}

/// Its rank loses to every other, and its position lies past all values.
const EMPTY: Slot = Slot { rank: u8::MAX, position: u8::MAX };

impl Default for Kept<'_> {
    fn default() -> Self {
        Self { slots: [EMPTY; Field::COUNT], values: Vec::with_capacity(16) }
    }
}

impl<'a> Kept<'a> {
    /// Becomes a copy of `other`, in the memory that it has.
    pub(super) fn reset_to(&mut self, other: &Self) {
        self.slots = other.slots;
        self.values.clone_from(&other.values);
    }

    /// Takes `value`, unless it is empty or the field has one of as low a rank.
    #[inline]
    pub(super) fn keep(&mut self, field: Field, rank: u8, value: Cow<'a, str>) {
        let slot = &mut self.slots[field as usize];
        if value.is_empty() || slot.rank <= rank {
            return;
        }
        slot.rank = rank;
        if let Some(worse) = self.values.get_mut(usize::from(slot.position)) {
            *worse = value;
        } else {
            slot.position = self.values.len().try_into().expect("each field has one value");
            self.values.push(value);
        }
    }

    #[inline]
    pub(super) fn rank(&self, field: Field) -> Option<u8> {
        Some(self.slots[field as usize]).filter(|&slot| slot != EMPTY).map(|slot| slot.rank)
    }

    #[inline]
    pub(super) fn get(&self, field: Field) -> Option<&str> {
        self.values.get(usize::from(self.slots[field as usize].position)).map(|value| &**value)
    }
}
