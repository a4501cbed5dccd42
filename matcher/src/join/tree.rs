//! One trace, without duplicates and with its parents linked.

use std::cmp::Reverse;

use model::{SpanId, SpanKind};

use crate::{
    books::{Books, Node},
    outcome::{Outcome, Record},
};

/// Its buffers are used again for each trace.
pub(super) struct Tree<'b> {
    pub(super) books: &'b Books,
    /// Sorted by id.
    pub(super) spans: Vec<Linked<'b>>,
    /// The positions of the spans, each after those of its ancestors.
    pub(super) top_down: Vec<usize>,
    pending: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Linked<'b> {
    pub(super) record: Record,
    pub(super) outcome: &'b Outcome,
    pub(super) node: Node,
    /// Its nearest ancestor that is not an internal span of its own service.
    pub(super) anchor: Option<usize>,
    /// On a client span: whether a server span, or another client span of the call, lies under it.
    pub(super) answered: bool,
    pub(super) parent: Option<usize>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Unseen,
    Pending,
    Anchored,
}

impl<'b> Tree<'b> {
    pub(super) fn new(books: &'b Books) -> Self {
        Self { books, spans: Vec::new(), top_down: Vec::new(), pending: Vec::new() }
    }

    /// `records` are those of one trace, sorted by id.
    pub(super) fn rebuild(&mut self, records: &[Record]) {
        let books = self.books;
        self.spans.clear();
        self.top_down.clear();
        self.spans.extend(records.iter().map(|&record| {
            let outcome = &books.outcomes[record.outcome.index()];
            let (node, progress) = (books.node(outcome.source), Progress::Unseen);
            Linked { record, outcome, node, anchor: None, answered: false, parent: None, progress }
        }));
        self.drop_duplicates();
        for position in 0..self.spans.len() {
            self.spans[position].parent = self.find_parent(position);
        }
        for position in 0..self.spans.len() {
            self.anchor_from(position);
        }
        for position in 0..self.spans.len() {
            let span = self.spans[position];
            if let Some(anchor) = span.anchor
                && (span.outcome.kind == SpanKind::Server || span.outcome.callee.is_some())
            {
                self.spans[anchor].answered = true;
            }
        }
    }

    /// Zipkin lets a client and its server share a span id, so the id alone cannot reveal a
    /// duplicate. Of two copies the one that says more is kept: a span may be sent in parts.
    fn drop_duplicates(&mut self) {
        let books = self.books;
        for same_id in self.spans.chunk_by_mut(|a, b| a.record.id == b.record.id) {
            same_id.sort_unstable_by_key(|Linked { record, outcome, .. }| {
                let name = &books.sources[outcome.source.index()].name;
                let detail = (&outcome.verdict, Reverse(outcome.answer), Reverse(record.parent));
                (outcome.kind, name, detail, record.start, record.path)
            });
        }
        self.spans.dedup_by(|a, b| {
            let key = |span: &Linked<'_>| (span.record.id, span.outcome.kind, span.outcome.source);
            a.record.id != SpanId(0) && key(a) == key(b)
        });
    }

    fn find_parent(&self, position: usize) -> Option<usize> {
        let span = &self.spans[position];
        if span.outcome.kind == SpanKind::Server {
            let is_client = |&other: &usize| self.spans[other].outcome.kind == SpanKind::Client;
            if let Some(shared) = self.with_id(span.record.id).find(is_client) {
                return Some(shared);
            }
        }
        // Of the halves of a shared span, a child belongs to the one in its own service, and else
        // to the server, which sorts first.
        let parents = self.with_id(span.record.parent).filter(|&other| other != position);
        parents.min_by_key(|&other| self.spans[other].node != span.node)
    }

    fn with_id(&self, id: SpanId) -> impl Iterator<Item = usize> {
        /// No sound trace has more spans of one id; a broken one must not take quadratic time.
        const MOST: usize = 16;
        let first = self.spans.partition_point(|span| span.record.id < id);
        let same = move |&other: &usize| id != SpanId(0) && self.spans[other].record.id == id;
        (first..self.spans.len()).take_while(same).take(MOST)
    }

    /// Anchors the span and its ancestors, top down, and cuts the link that closes a cycle.
    fn anchor_from(&mut self, start: usize) {
        let mut next = Some(start);
        while let Some(position) = next.filter(|&at| self.spans[at].progress == Progress::Unseen) {
            self.spans[position].progress = Progress::Pending;
            self.pending.push(position);
            next = self.spans[position].parent;
        }
        while let Some(position) = self.pending.pop() {
            let span = self.spans[position];
            let parent = span.parent.filter(|&at| self.spans[at].progress == Progress::Anchored);
            self.spans[position].anchor = parent.and_then(|at| {
                let parent = &self.spans[at];
                let inner = parent.outcome.kind == SpanKind::Internal && parent.node == span.node;
                if inner { parent.anchor } else { Some(at) }
            });
            self.spans[position].progress = Progress::Anchored;
            self.top_down.push(position);
        }
    }
}
