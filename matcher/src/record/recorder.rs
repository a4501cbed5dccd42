//! The sink that the spans of one thread go to.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use foldhash::HashMap;
use model::{Reason, Span, SpanKind, SpanSink, Time, TraceId};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    describe::Describer,
    facts::Record,
    intern::Id,
    links::{Links, SpanKey},
    partition::{self, PARTITIONS, Partition},
    vocabulary::{InternedValues, Vocabulary},
};
use crate::system::System;

/// The sink of one worker thread. It finds each span's endpoint as the span arrives.
pub struct SpanRecorder<'s> {
    pub(super) describer: Describer<'s>,
    /// By trace id, so that each trace is whole within one.
    pub(super) partitions: Vec<Partition>,
    pub(super) links: Links,
    pub(super) trace_labels: HashMap<TraceId, Box<str>>,
    pub(super) set_aside: BTreeMap<Reason, u64>,
    /// The traced names whose agents gave a sign of life other than a span.
    pub(super) heard_from: Vec<Id>,
}

impl System {
    /// A sink for each of `workers` threads.
    pub fn recorders(&self, workers: usize) -> Vec<SpanRecorder<'_>> {
        let interned = Arc::new(InternedValues::default());
        let recorder = |_| SpanRecorder {
            describer: Describer::new(self, Vocabulary::new(Arc::clone(&interned))),
            partitions: vec![Partition::default(); PARTITIONS],
            links: Links::default(),
            trace_labels: HashMap::default(),
            set_aside: BTreeMap::new(),
            heard_from: Vec::new(),
        };
        (0..workers).map(recorder).collect()
    }
}

impl SpanRecorder<'_> {
    fn record(&mut self, span: &Span<'_>, period: Option<Duration>) {
        let (facts, path) = self.describer.describe(span, period);
        if facts.has_links {
            self.links.add(SpanKey::new(span.trace, span.id), span.links);
        }
        if let Some(label) = span.trace_label
            && matches!(facts.kind, SpanKind::Server | SpanKind::Consumer)
        {
            self.trace_labels.entry(span.trace).or_insert_with(|| label.into());
        }
        let user_agent = span.http().and_then(|http| http.user_agent);
        let [low, high, ..] = user_agent.map_or(0, |agent| xxh3_64(agent.as_bytes())).to_le_bytes();
        let vocabulary = &mut self.describer.vocabulary;
        self.partitions[partition::of(span.trace)].push(Record {
            trace: span.trace,
            id: span.id,
            parent: span.parent.unwrap_or_default(),
            start: span.start.unwrap_or(Time::MAX),
            path,
            user_agent: u16::from_le_bytes([low, high]),
            facts: vocabulary.facts(&facts),
            tag: span.test.map(|tag| vocabulary.tag(tag)),
        });
    }
}

impl SpanSink for SpanRecorder<'_> {
    fn span(&mut self, span: &Span<'_>) {
        self.record(span, None);
    }

    fn tally(&mut self, request: &Span<'_>, period: Duration) {
        self.record(request, Some(period));
    }

    fn set_aside(&mut self, reason: Reason) {
        *self.set_aside.entry(reason).or_default() += 1;
    }

    fn heard_from(&mut self, service: &str) {
        let (source, _) = self.describer.vocabulary.name(self.describer.system, service);
        if !self.heard_from.contains(&source) {
            self.heard_from.push(source);
        }
    }
}
