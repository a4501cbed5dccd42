//! Small numbers for values that repeat, shared by all worker threads.

use std::{
    borrow::Borrow,
    hash::{Hash, Hasher},
    num::NonZeroU32,
    sync::{Mutex, PoisonError},
};

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// Which value gets which id depends on the order of spans, so no result may depend on their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(NonZeroU32);

impl Id {
    /// Its position in [`Interner::take_values`].
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    #[inline]
    pub(super) fn pack(id: Option<Self>) -> [u8; 4] {
        id.map_or(0, |id| id.0.get()).to_le_bytes()
    }

    #[inline]
    pub(super) fn unpack(bytes: [u8; 4]) -> Option<Self> {
        NonZeroU32::new(u32::from_le_bytes(bytes)).map(Self)
    }
}

pub(crate) struct Interner<T>(Mutex<IndexSet<T, RandomState>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub(crate) fn id(&self, value: T) -> Id {
        let (index, _) = self.0.lock().unwrap_or_else(PoisonError::into_inner).insert_full(value);
        Id(NonZeroU32::MIN.saturating_add(index.try_into().unwrap_or(u32::MAX)))
    }

    pub(crate) fn take_values(&self) -> Vec<T> {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *values).into_iter().collect()
    }
}

/// Stands for a large value as the key of a [`Memo`]. At 128 bits, no two values will share one.
#[derive(Default)]
pub(crate) struct Fingerprinter(Vec<u8>);

impl Fingerprinter {
    pub(crate) fn of(&mut self, value: &impl Hash) -> [u8; 16] {
        self.0.clear();
        value.hash(self);
        xxh3_128(&self.0).to_le_bytes()
    }
}

impl Hasher for Fingerprinter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// This writes the variants of enums, and a byte for each keeps the bytes to hash few.
    #[inline]
    fn write_isize(&mut self, number: isize) {
        match u8::try_from(number) {
            Ok(byte) if byte < u8::MAX => self.0.push(byte),
            _ => self.0.extend([u8::MAX].into_iter().chain(number.to_le_bytes())),
        }
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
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
    #[inline]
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
