//! The sink that the spans of one thread go to.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use model::{Reason, Span, SpanKind, SpanSink, Time};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    describe::Describer,
    facts::Record,
    intern::Id,
    spill::Spill,
    traces::Traces,
    vocabulary::{InternedValues, Vocabulary},
};
use crate::system::System;

/// The sink of one worker thread. It finds each span's endpoint as the span arrives.
pub struct SpanRecorder<'s> {
    pub(super) describer: Describer<'s>,
    pub(super) traces: Traces,
    pub(super) set_aside: BTreeMap<Reason, u64>,
    /// The traced names whose agents gave a sign of life other than a span.
    pub(super) heard_from: Vec<Id>,
}

impl System {
    /// A sink for each of `workers` threads. Without a `spill`, all spans stay in memory.
    pub fn recorders(
        &self,
        workers: usize,
        spill: Option<&Arc<dyn Spill>>,
    ) -> Vec<SpanRecorder<'_>> {
        let interned = Arc::new(InternedValues::default());
        let recorder = |_| SpanRecorder {
            describer: Describer::new(self, Vocabulary::new(Arc::clone(&interned))),
            traces: Traces::new(spill.cloned(), workers),
            set_aside: BTreeMap::new(),
            heard_from: Vec::new(),
        };
        (0..workers).map(recorder).collect()
    }
}

impl SpanRecorder<'_> {
    fn record(&mut self, span: &Span<'_>, period: Option<Duration>) {
        let (facts, path) = self.describer.describe(span, period);
        let links = if facts.has_links { span.links } else { &[] };
        let is_served = matches!(facts.kind, SpanKind::Server | SpanKind::Consumer);
        let user_agent = span.http().and_then(|http| http.user_agent);
        let [low, high, ..] = user_agent.map_or(0, |agent| xxh3_64(agent.as_bytes())).to_le_bytes();
        let vocabulary = &mut self.describer.vocabulary;
        let record = Record {
            trace: span.trace,
            id: span.id,
            parent: span.parent.unwrap_or_default(),
            start: span.start.unwrap_or(Time::MAX),
            path,
            user_agent: u16::from_le_bytes([low, high]),
            facts: vocabulary.facts(&facts),
            tag: span.test.map(|tag| vocabulary.tag(tag)),
        };
        self.traces.add(&record, links, span.trace_label.filter(|_| is_served));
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
