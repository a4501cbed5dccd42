//! The probes that were hit.

use std::collections::BTreeMap;

/// What ran in one or more JVMs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Executions(pub(super) BTreeMap<Class, Vec<u8>>);

/// One build of one class. Its probes are bits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    /// In Java's modified UTF-8.
    pub(super) name: Vec<u8>,
    /// A checksum of its class file.
    pub(super) id: u64,
    pub(super) probes: u32,
}

impl Executions {
    /// Adds what ran in `other`.
    pub fn unite(&mut self, other: &Self) {
        for (class, hit) in &other.0 {
            self.add(class.clone(), hit);
        }
    }

    pub(super) fn add(&mut self, class: Class, hit: &[u8]) {
        let own = self.0.entry(class).or_insert_with(|| vec![0; hit.len()]);
        own.iter_mut().zip(hit).for_each(|(own, hit)| *own |= hit);
    }

    /// Only what ran in the classes that `analysis` is of. Libraries make up most of a dump.
    #[must_use]
    pub fn of_classes_in(&self, analysis: &super::Analysis) -> Self {
        let is_own =
            |class: &Class| analysis.classes.contains(&*String::from_utf8_lossy(&class.name));
        let own = self.0.iter().filter(|(class, _)| is_own(class));
        Self(own.map(|(class, hit)| (class.clone(), hit.clone())).collect())
    }

    /// The classes that ran in more than one build.
    pub(super) fn in_several_builds(&self) -> impl Iterator<Item = String> {
        let pairs = self.0.keys().zip(self.0.keys().skip(1));
        pairs
            .filter(|(a, b)| a.name == b.name)
            .map(|(a, _)| String::from_utf8_lossy(&a.name).into())
    }
}
