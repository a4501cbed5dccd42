//! What all threads recorded, once the input has ended.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use model::{Operation, Reason, TraceId};

use super::{
    facts::SpanFacts, intern::Id, recorder::SpanRecorder, redundant, samples::Samples,
    traces::Traces,
};
use crate::{
    error::Error,
    system::{ServiceId, System, names::NamedService},
};

/// A node of the dependency graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Node {
    /// A service of the inventory.
    Listed(ServiceId),
    /// A traced service that the inventory lacks: a position in [`RecordedSpans::sources`].
    Unlisted(usize),
}

/// A name under which spans were sent.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) node: Node,
    pub(crate) samples: Samples,
    /// Whether its agent gave a sign of life other than a span.
    pub(crate) was_heard: bool,
    /// Whether `--where` cannot judge it: that chooses an environment, and its service names none.
    pub(crate) is_in_every_environment: bool,
}

/// The values to which the records of spans refer.
pub(crate) struct RecordedSpans {
    pub(crate) sources: Vec<Source>,
    pub(crate) facts: Vec<SpanFacts>,
    pub(crate) tags: Vec<String>,
    pub(crate) operations: Vec<Operation>,
    pub(crate) set_aside: BTreeMap<Reason, u64>,
    /// For each service, whether it is judged by its callers: it sent no span, or has no agent by
    /// the user's word.
    pub(crate) lacks_agent: Vec<bool>,
    /// The services and gateways of which an access log was read.
    logged: BTreeSet<Node>,
    words: Vec<String>,
    /// The labels of the traces that the coverage names. They are looked up after the count.
    pub(crate) trace_labels: HashMap<TraceId, String>,
}

impl RecordedSpans {
    pub(crate) fn gather(
        system: &System,
        recorders: Vec<SpanRecorder<'_>>,
    ) -> Result<(Self, Traces), Error> {
        let interned = recorders
            .first()
            .map(|recorder| recorder.describer.vocabulary.shared.clone())
            .unwrap_or_default();
        let mut recorded = Self {
            sources: sources(system, interned.names.take_values()),
            facts: interned.facts.take_values(),
            tags: interned.tags.take_values(),
            operations: interned.operations.take_values(),
            set_aside: BTreeMap::new(),
            lacks_agent: vec![true; system.services.len()],
            logged: BTreeSet::new(),
            words: interned.words.take_values(),
            trace_labels: HashMap::default(),
        };
        for facts in &recorded.facts {
            let node = recorded.sources[facts.source.index()].node;
            recorded.logged.extend(facts.logged.map(|_| node));
            if let Node::Listed(service) = node {
                recorded.lacks_agent[service] = !system.services[service].setup.traced;
            }
        }
        let mut traces = Vec::new();
        for recorder in recorders {
            traces.push(recorder.traces);
            for (source, samples) in recorder.describer.samples {
                recorded.sources[source.index()].samples.absorb(samples);
            }
            for (reason, count) in recorder.set_aside {
                *recorded.set_aside.entry(reason).or_default() += count;
            }
            for source in recorder.heard_from {
                recorded.sources[source.index()].was_heard = true;
            }
        }
        redundant::mark(&mut recorded.facts, |source| recorded.sources[source.index()].node);
        Ok((recorded, Traces::unite(traces)?))
    }

    pub(crate) fn node(&self, source: Id) -> Node {
        self.sources[source.index()].node
    }

    pub(crate) fn name<'a>(&'a self, node: Node, system: &'a System) -> &'a str {
        match node {
            Node::Listed(service) => &system.services[service].service.name,
            Node::Unlisted(source) => &self.sources[source].name,
        }
    }

    pub(crate) fn is_logged(&self, node: Node) -> bool {
        self.logged.contains(&node)
    }

    pub(crate) fn word(&self, id: Id) -> &str {
        &self.words[id.index()]
    }

    pub(crate) fn tag(&self, id: Id) -> &str {
        &self.tags[id.index()]
    }

    /// A version's text, which is empty for none.
    pub(crate) fn version(&self, version: Option<Id>) -> String {
        version.map(|id| self.word(id).to_owned()).unwrap_or_default()
    }

    /// A trace's id as its store spells it.
    pub(crate) fn trace_label(&self, trace: TraceId) -> String {
        self.trace_labels.get(&trace).cloned().unwrap_or_else(|| trace.to_string())
    }
}

fn sources(system: &System, traced_names: Vec<String>) -> Vec<Source> {
    let resolved: Vec<_> = traced_names.iter().map(|name| system.names.resolve(name)).collect();
    let mut named_for_certain = vec![false; system.services.len()];
    for named in resolved.iter().flatten().filter(|named| !named.guessed) {
        named_for_certain[named.service] = true;
    }
    let source = |(position, traced)| {
        let named: Option<NamedService> = resolved[position];
        let kept = named.filter(|named| !(named.guessed && named_for_certain[named.service]));
        let node = kept.map_or(Node::Unlisted(position), |named| Node::Listed(named.service));
        Source {
            name: traced,
            node,
            samples: Samples::default(),
            was_heard: false,
            is_in_every_environment: false,
        }
    };
    traced_names.into_iter().enumerate().map(source).collect()
}
