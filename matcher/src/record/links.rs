//! The links of spans. Few spans have any, so they are kept apart from the records.

use model::{Link, SpanId, TraceId};

/// A span of any trace. Older tracers cut a trace's id to its lower half, so only that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SpanKey {
    pub(super) trace_low: u64,
    pub(super) span: SpanId,
}

impl SpanKey {
    pub(crate) fn new(trace: TraceId, span: SpanId) -> Self {
        Self { trace_low: trace.low(), span }
    }
}

impl From<Link> for SpanKey {
    fn from(link: Link) -> Self {
        Self::new(link.trace, link.span)
    }
}

/// One link, with the span that has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LinkEntry {
    pub(super) from: SpanKey,
    /// Its position among that span's links. Two messages of a batch can come from one span, and
    /// this keeps them apart when copies of a span are dropped.
    pub(super) position: u64,
    pub(super) link: Link,
}

/// The links of the spans of some traces.
pub(crate) struct Links(Vec<LinkEntry>);

impl Links {
    pub(super) fn new(mut entries: Vec<LinkEntry>) -> Self {
        entries.sort_unstable();
        entries.dedup_by_key(|entry| (entry.from, entry.position));
        Self(entries)
    }

    pub(crate) fn of(&self, span: SpanKey) -> impl Iterator<Item = Link> {
        let first = self.0.partition_point(|entry| entry.from < span);
        self.0[first..].iter().take_while(move |entry| entry.from == span).map(|entry| entry.link)
    }

    /// Every span that is linked to.
    pub(super) fn targets(&self) -> impl Iterator<Item = SpanKey> {
        self.0.iter().map(|entry| entry.link.into())
    }
}
