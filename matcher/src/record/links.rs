//! The links of spans. Few spans have any, so they are kept apart from the records.

use model::{Link, SpanId, TraceId};

/// A span of any trace. Older tracers cut a trace's id to its lower half, so only that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SpanKey(u64, SpanId);

impl SpanKey {
    pub(crate) fn new(trace: TraceId, span: SpanId) -> Self {
        Self(trace.low(), span)
    }
}

impl From<Link> for SpanKey {
    fn from(link: Link) -> Self {
        Self::new(link.trace, link.span)
    }
}

/// Each link after the span that has it and its position there. Two messages of a batch can come
/// from one span, and the position keeps them apart when copies of a span are dropped.
#[derive(Default)]
pub(crate) struct Links(Vec<(SpanKey, u32, Link)>);

impl Links {
    pub(super) fn add(&mut self, from: SpanKey, links: &[Link]) {
        self.0.extend((0..).zip(links).map(|(position, &link)| (from, position, link)));
    }

    /// Joins the links of all threads, and makes them ready to be looked up.
    pub(super) fn unite(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<_> = parts.into_iter().flat_map(|part| part.0).collect();
        all.sort_unstable();
        all.dedup_by_key(|(from, position, _)| (*from, *position));
        Self(all)
    }

    pub(crate) fn of(&self, span: SpanKey) -> impl Iterator<Item = Link> {
        let first = self.0.partition_point(|(from, ..)| *from < span);
        self.0[first..].iter().take_while(move |(from, ..)| *from == span).map(|&(.., link)| link)
    }

    /// Every span that is linked to.
    pub(crate) fn targets(&self) -> impl Iterator<Item = SpanKey> {
        self.0.iter().map(|&(.., link)| link.into())
    }
}
