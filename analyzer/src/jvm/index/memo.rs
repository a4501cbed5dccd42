//! Answers about a type that are asked for again and again.

use std::{
    borrow::Borrow,
    hash::Hash,
    sync::{PoisonError, RwLock},
};

use foldhash::HashMap;

use super::TypeId;

pub(super) struct Memo<K, V>(RwLock<HashMap<TypeId, HashMap<K, V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// `compute` runs with no lock held, so it may ask again; two threads may both run it.
    pub(super) fn get<Q>(&self, id: TypeId, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        let known = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&id)
            .and_then(|own| own.get(key).cloned());
        known.unwrap_or_else(|| {
            let value = compute();
            let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
            all.entry(id).or_default().insert(key.to_owned(), value.clone());
            value
        })
    }
}
