//! All ledgers together, once the input has ended.

use std::collections::BTreeMap;

use foldhash::HashMap;
use model::{Operation, Reason, TraceId};

use crate::{
    Ledger, System,
    intern::{Id, Interner},
    ledger::PARTITIONS,
    outcome::Outcome,
    partition::Partition,
    samples::Samples,
    system::ServiceId,
};

/// The interned values that the ledgers of one measurement share.
#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) names: Interner<String>,
    pub(crate) outcomes: Interner<Outcome>,
    pub(crate) tags: Interner<String>,
    /// Run ids and versions.
    pub(crate) words: Interner<String>,
    /// Without their service.
    pub(crate) operations: Interner<Operation>,
}

/// A node of the dependency graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Node {
    Declared(ServiceId),
    /// A traced service that the inventory lacks: a position in [`Books::sources`].
    Stranger(usize),
}

/// A name under which spans were sent.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) node: Node,
    pub(crate) samples: Samples,
}

pub(crate) struct Books {
    pub(crate) sources: Vec<Source>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) tags: Vec<String>,
    pub(crate) words: Vec<String>,
    pub(crate) operations: Vec<Operation>,
    pub(crate) set_aside: BTreeMap<Reason, u64>,
    trace_labels: Vec<HashMap<TraceId, Box<str>>>,
}

impl Books {
    pub(crate) fn close(system: &System, ledgers: Vec<Ledger<'_>>) -> (Self, Vec<Partition>) {
        let tables = ledgers.first().map(|ledger| ledger.tables.clone()).unwrap_or_default();
        let mut books = Self {
            sources: sources(system, tables.names.values()),
            outcomes: tables.outcomes.values(),
            tags: tables.tags.values(),
            words: tables.words.values(),
            operations: tables.operations.values(),
            set_aside: BTreeMap::new(),
            trace_labels: Vec::new(),
        };
        let mut partitions = vec![Partition::default(); PARTITIONS];
        for Ledger { pages, .. } in ledgers {
            for (partition, records) in partitions.iter_mut().zip(pages.partitions) {
                partition.absorb(records);
            }
            for (source, samples) in pages.samples {
                books.sources[source.index()].samples.absorb(samples);
            }
            for (reason, count) in pages.set_aside {
                *books.set_aside.entry(reason).or_default() += count;
            }
            books.trace_labels.push(pages.trace_labels);
        }
        (books, partitions)
    }

    pub(crate) fn node(&self, source: Id) -> Node {
        self.sources[source.index()].node
    }

    pub(crate) fn name<'a>(&'a self, node: Node, system: &'a System) -> &'a str {
        match node {
            Node::Declared(service) => &system.services[service].service.name,
            Node::Stranger(source) => &self.sources[source].name,
        }
    }

    /// A version's text, which is empty for none.
    pub(crate) fn version(&self, version: Option<Id>) -> String {
        version.map(|id| self.words[id.index()].clone()).unwrap_or_default()
    }

    /// A trace's id as its store spells it.
    pub(crate) fn trace_label(&self, trace: TraceId) -> String {
        let label = self.trace_labels.iter().find_map(|labels| labels.get(&trace));
        label.map_or_else(|| trace.to_string(), ToString::to_string)
    }
}

fn sources(system: &System, names: Vec<String>) -> Vec<Source> {
    let resolved: Vec<_> = names.iter().map(|name| system.names.resolve(name)).collect();
    let mut named_for_certain = vec![false; system.services.len()];
    for one in resolved.iter().flatten().filter(|one| !one.guessed) {
        named_for_certain[one.service] = true;
    }
    let source = |(position, name)| {
        let resolved: Option<crate::names::Resolved> = resolved[position];
        let kept = resolved.filter(|one| !(one.guessed && named_for_certain[one.service]));
        let node = kept.map_or(Node::Stranger(position), |one| Node::Declared(one.service));
        Source { name, node, samples: Samples::default() }
    };
    names.into_iter().enumerate().map(source).collect()
}
