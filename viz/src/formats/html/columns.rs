//! The compact forms of the page's data. It is no stored format, so it is shaped for size: long
//! lists go a field at a time, and files and lists of tests are stored once and named by position.

use std::{cell::RefCell, collections::HashMap, hash::Hash};

use model::TestIndex;
use serde_json::Value;

/// An object with a list for each field: `columns!(for row in rows => { "name": row.name })`.
macro_rules! columns {
    (for $row:pat in $rows:expr => { $($name:literal: $value:expr),* $(,)? }) => {
        $crate::formats::html::columns::object([
            $(($name, $rows.iter().map(|$row| serde_json::json!($value)).collect())),*
        ])
    };
}

pub(super) use columns;

/// An object of these fields. Unlike `json!`, it does not copy their values.
pub(super) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().collect()
}

/// Distinct values, numbered in the order in which they were first asked for.
pub(super) struct Pool<'a, T: ?Sized>(RefCell<HashMap<&'a T, usize>>);

impl<'a, T: Eq + Hash + ?Sized> Pool<'a, T> {
    pub(super) fn new() -> Self {
        Self(RefCell::default())
    }

    pub(super) fn position(&self, value: &'a T) -> usize {
        let mut positions = self.0.borrow_mut();
        let next = positions.len();
        *positions.entry(value).or_insert(next)
    }

    pub(super) fn values(&self) -> Vec<&'a T> {
        let mut entries: Vec<_> = self.0.take().into_iter().collect();
        entries.sort_unstable_by_key(|&(_, position)| position);
        entries.into_iter().map(|(value, _)| value).collect()
    }
}

/// Ascending positions as the gaps between them, in base 32 with the low digit first. A digit is
/// the character 63 + its value, + 32 if more of the gap follow. Most gaps take one or two.
pub(super) fn pack(positions: &[TestIndex]) -> String {
    let mut packed = String::new();
    let mut previous = 0;
    for &position in positions {
        let mut gap = position.saturating_sub(previous);
        while gap >= 32 {
            packed.extend(char::from_u32(63 + 32 + gap % 32));
            gap /= 32;
        }
        packed.extend(char::from_u32(63 + gap));
        previous = position;
    }
    packed
}
