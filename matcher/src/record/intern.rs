//! Small numbers for values that repeat, shared by all worker threads.

use std::{
    borrow::Borrow,
    hash::Hash,
    num::NonZeroU32,
    sync::{Mutex, PoisonError},
};

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexSet;

/// Which value gets which id depends on the order of spans, so no result may depend on their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(NonZeroU32);

impl Id {
    /// Its position in [`Interner::values`].
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

pub(crate) struct Interner<T>(Mutex<IndexSet<T, RandomState>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub(crate) fn id(&self, value: T) -> Id {
        let (index, _) = self.0.lock().unwrap_or_else(PoisonError::into_inner).insert_full(value);
        Id(NonZeroU32::MIN.saturating_add(index.try_into().unwrap_or(u32::MAX)))
    }

    pub(crate) fn values(&self) -> Vec<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}

/// One thread's memory of answers, which keeps it off an interner's lock.
pub(crate) struct Memo<K, V>(HashMap<K, V>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Eq + Hash, V: Copy> Memo<K, V> {
    pub(crate) fn get<Q>(&mut self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        if let Some(known) = self.0.get(key) {
            return *known;
        }
        *self.0.entry(key.to_owned()).or_insert(compute())
    }
}
