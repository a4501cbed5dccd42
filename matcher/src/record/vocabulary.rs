//! One thread's way to the interned values.

use std::sync::Arc;

use model::{Action, Operation};

use super::{
    facts::SpanFacts,
    intern::{Fingerprinter, Id, Interner, Memo},
};
use crate::{
    resolve::without_ids,
    system::{System, names::NamedService},
};

/// The interned values that the threads of one measurement share.
#[derive(Default)]
pub(super) struct InternedValues {
    pub(super) names: Interner<String>,
    pub(super) facts: Interner<SpanFacts>,
    pub(super) tags: Interner<String>,
    /// Run ids, versions, hosts and other short texts.
    pub(super) words: Interner<String>,
    /// Without their service.
    pub(super) operations: Interner<Operation>,
}

/// Gives each value its id, and remembers it so that the thread seldom needs an interner's lock.
#[derive(Default)]
pub(super) struct Vocabulary {
    pub(super) shared: Arc<InternedValues>,
    names: Memo<String, (Id, Option<NamedService>)>,
    facts: Memo<[u8; 16], Id>,
    tags: Memo<String, Id>,
    words: Memo<String, Id>,
    actions: Memo<[u8; 16], Id>,
    fingerprinter: Fingerprinter,
}

impl Vocabulary {
    pub(super) fn new(shared: Arc<InternedValues>) -> Self {
        Self { shared, ..Self::default() }
    }

    /// The id of a traced name, and the service of `system` that it names.
    pub(super) fn name(&mut self, system: &System, traced: &str) -> (Id, Option<NamedService>) {
        self.names
            .get(traced, || (self.shared.names.id(traced.to_owned()), system.names.resolve(traced)))
    }

    pub(super) fn facts(&mut self, facts: &SpanFacts) -> Id {
        self.facts.get(&self.fingerprinter.of(facts), || self.shared.facts.id(facts.clone()))
    }

    pub(super) fn tag(&mut self, tag: &str) -> Id {
        self.tags.get(tag, || self.shared.tags.id(tag.to_owned()))
    }

    pub(super) fn word(&mut self, text: &str) -> Id {
        self.words.get(text, || self.shared.words.id(text.to_owned()))
    }

    pub(super) fn operation(&mut self, action: &Action<'_>) -> Id {
        let Action { system, verb, resource, group, subresource } = *action;
        let key = self.fingerprinter.of(&[system, verb, resource, group, subresource]);
        self.actions.get(&key, || {
            let operation = Operation::new("", action);
            let resource = without_ids(&operation.resource).into_owned();
            self.shared.operations.id(Operation { resource, ..operation })
        })
    }
}
