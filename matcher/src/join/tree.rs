//! One trace, without duplicates and with its parents linked.

use std::cmp::Reverse;

use model::{SpanId, SpanKind};

use crate::{
    record::{Id, Node, Protocol, Record, RecordedSpans, SpanFacts},
    resolve::Ending,
};

/// Its buffers are used again for each trace.
pub(crate) struct Tree<'r> {
    pub(crate) recorded: &'r RecordedSpans,
    /// Sorted by id.
    pub(crate) spans: Vec<Linked<'r>>,
    /// The positions of the spans, each after those of its ancestors.
    pub(crate) top_down: Vec<usize>,
    /// How many records were further copies or parts of a span.
    pub(crate) duplicates: usize,
    scratch: Vec<usize>,
}

/// A span in its trace. Its kind, ending and run are those of all its parts together.
#[derive(Clone, Copy)]
pub(crate) struct Linked<'r> {
    pub(crate) record: Record,
    pub(crate) facts: &'r SpanFacts,
    pub(crate) kind: SpanKind,
    pub(crate) ending: Ending,
    pub(crate) run: Option<Id>,
    pub(crate) node: Node,
    pub(crate) parent: Option<usize>,
    /// Its nearest ancestor that is not an internal span of its own service.
    pub(crate) anchor: Option<usize>,
    /// On a client or producer span: whether the other side's span, or another client span of the
    /// same call, lies under it.
    pub(crate) answered: bool,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Unseen,
    Pending,
    Anchored,
}

impl<'r> Tree<'r> {
    pub(super) fn new(recorded: &'r RecordedSpans) -> Self {
        let (spans, top_down, scratch) = Default::default();
        Self { recorded, spans, top_down, duplicates: 0, scratch }
    }

    /// `records` are those of one trace, sorted by id.
    pub(super) fn rebuild(&mut self, records: &[Record]) {
        self.spans.clear();
        self.top_down.clear();
        self.spans.extend(records.iter().map(|&record| Linked::new(record, self.recorded)));
        self.join_parts();
        self.duplicates = records.len() - self.spans.len();
        for position in 0..self.spans.len() {
            self.spans[position].parent = self.find_parent(position);
        }
        self.nest_siblings();
        for position in 0..self.spans.len() {
            self.anchor_from(position);
        }
        for position in 0..self.spans.len() {
            let span = &self.spans[position];
            let is_same_call = span.facts.is_call();
            if let Some(anchor) = span.anchor
                && (matches!(span.kind, SpanKind::Server | SpanKind::Consumer) || is_same_call)
            {
                self.spans[anchor].answered = true;
            }
        }
    }

    /// Whether the trace passes the user's filter: by any span, or by meeting no service that the
    /// filter could judge.
    pub(crate) fn is_selected(&self) -> bool {
        let source = |span: &Linked<'_>| &self.recorded.sources[span.facts.source.index()];
        self.spans.iter().any(|span| span.facts.selected)
            || self.spans.iter().all(|span| source(span).is_in_every_environment)
    }

    /// Makes one span of the records that share an id and a service. They are copies, or the parts
    /// in which Zipkin lets a span come, of which only one need name the kind. Zipkin also lets a
    /// client and its server share an id, so records of two named kinds stay apart.
    fn join_parts(&mut self) {
        let recorded = self.recorded;
        for same_id in self.spans.chunk_by_mut(|a, b| a.record.id == b.record.id) {
            // The part that says most about the endpoint comes first, and is the one that is kept.
            same_id.sort_unstable_by_key(|Linked { record, facts, .. }| {
                let name = &recorded.sources[facts.source.index()].name;
                let detail = (&facts.resolved, Reverse(facts.ending), Reverse(record.parent));
                let rest = (record.start, record.path, &facts.named_handlers, facts.method);
                (name, facts.kind, detail, rest, facts.callee)
            });
        }
        self.spans.dedup_by(|part, kept| {
            let is_same = part.record.id != SpanId(0)
                && (part.record.id, part.facts.source) == (kept.record.id, kept.facts.source)
                && (part.kind == kept.facts.kind || part.kind == SpanKind::Internal);
            if is_same {
                kept.add_part(part, recorded);
            }
            is_same
        });
    }

    fn find_parent(&self, position: usize) -> Option<usize> {
        let span = &self.spans[position];
        if span.kind == SpanKind::Server {
            let is_client = |&other: &usize| self.spans[other].kind == SpanKind::Client;
            if let Some(shared) = self.with_id(span.record.id).find(is_client) {
                return Some(shared);
            }
        }
        // Of the halves of a shared span, a child belongs to the one in its own service, and else
        // to the server.
        let parents = self.with_id(span.record.parent).filter(|&other| other != position);
        parents.min_by_key(|&other| (self.spans[other].node != span.node, self.spans[other].kind))
    }

    fn with_id(&self, id: SpanId) -> impl Iterator<Item = usize> {
        /// No sound trace has more spans of one id; a broken one must not take quadratic time.
        const MOST: usize = 16;
        let first = self.spans.partition_point(|span| span.record.id < id);
        let same = move |&other: &usize| id != SpanId(0) && self.spans[other].record.id == id;
        (first..self.spans.len()).take_while(same).take(MOST)
    }

    /// Two tracers in one service can each make a server span for a request, side by side under
    /// the caller's. The later one is put under the earlier, where it is folded like any nested
    /// span. A request that is really sent twice has two spans of the same tracer.
    fn nest_siblings(&mut self) {
        /// How many of the latest spans of a path are searched for one that has no twin yet.
        const REACH: usize = 8;
        let spans = &mut self.spans;
        let request = |span: &Linked<'_>| (span.record.parent, span.node, span.record.path);
        self.scratch.extend((0..spans.len()).filter(|&at| spans[at].kind == SpanKind::Server));
        self.scratch.sort_unstable_by_key(|&at| (request(&spans[at]), spans[at].record.start, at));
        let mut single: Vec<usize> = Vec::new();
        for pair in self.scratch.windows(2) {
            let (previous, position) = (pair[0], pair[1]);
            if request(&spans[previous]) != request(&spans[position]) {
                single.clear();
                continue;
            }
            if single.is_empty() && !spans[previous].is_under_twin(spans) {
                single.push(previous);
            }
            let mut latest = (0..single.len()).rev().take(REACH);
            match latest.find(|&at| spans[single[at]].is_twin_of(&spans[position], spans)) {
                Some(at) => spans[position].parent = Some(single.remove(at)),
                None => single.push(position),
            }
        }
        self.scratch.clear();
    }

    /// Anchors the span and its ancestors, top down, and cuts the link that closes a cycle.
    fn anchor_from(&mut self, start: usize) {
        let mut next = Some(start);
        while let Some(position) = next.filter(|&at| self.spans[at].progress == Progress::Unseen) {
            self.spans[position].progress = Progress::Pending;
            self.scratch.push(position);
            next = self.spans[position].parent;
        }
        while let Some(position) = self.scratch.pop() {
            let span = &self.spans[position];
            let parent = span.parent.filter(|&at| self.spans[at].progress == Progress::Anchored);
            let anchor = parent.and_then(|at| {
                let parent = &self.spans[at];
                let inner = parent.kind == SpanKind::Internal && parent.node == span.node;
                if inner { parent.anchor } else { Some(at) }
            });
            let span = &mut self.spans[position];
            (span.parent, span.anchor, span.progress) = (parent, anchor, Progress::Anchored);
            self.top_down.push(position);
        }
    }
}

impl<'r> Linked<'r> {
    fn new(record: Record, recorded: &'r RecordedSpans) -> Self {
        let facts = &recorded.facts[record.facts.index()];
        Self {
            record,
            facts,
            kind: facts.kind,
            ending: facts.ending,
            run: facts.run,
            node: recorded.node(facts.source),
            parent: None,
            anchor: None,
            answered: false,
            progress: Progress::Unseen,
        }
    }

    /// Whether it names a parent that is not in the trace.
    pub(crate) fn is_orphan(&self) -> bool {
        self.parent.is_none() && self.record.parent != SpanId(0)
    }

    fn add_part(&mut self, part: &Self, recorded: &RecordedSpans) {
        // A server span with no sign of HTTP is read as a consumer's, until a part brings the sign.
        let may_serve = self.kind == SpanKind::Server
            || self.kind == SpanKind::Consumer && self.facts.protocol == Protocol::Other;
        if may_serve && part.facts.resolved.resolution < self.facts.resolved.resolution {
            (self.kind, self.facts) = (SpanKind::Server, part.facts);
            self.record.path = part.record.path;
        }
        self.ending.complete_with(part.ending);
        self.record.start = self.record.start.min(part.record.start);
        if self.record.parent == SpanId(0) {
            self.record.parent = part.record.parent;
        }
        let tags = self.record.tag.into_iter().chain(part.record.tag);
        self.record.tag = tags.min_by_key(|&tag| recorded.tag(tag));
        self.run = self.run.into_iter().chain(part.run).min_by_key(|&run| recorded.word(run));
    }

    /// Whether two sibling server spans of one path are two tracers' views of one request.
    fn is_twin_of(&self, other: &Self, spans: &[Self]) -> bool {
        let view = |span: &Self| (span.facts.tracer, span.facts.resolved.route);
        let methods = self.facts.method.zip(other.facts.method);
        let statuses = self.ending.status.zip(other.ending.status);
        let micros_apart = self.record.start.micros().abs_diff(other.record.start.micros());
        // A client can retry within one span of its own, but not within a millisecond.
        let is_of_one_call = || {
            let caller = self.parent.map(|parent| &spans[parent]);
            caller.is_some_and(|span| span.facts.is_call())
        };
        let is_together = if view(self) == view(other) {
            micros_apart < 1_000 && is_of_one_call()
        } else {
            micros_apart < 1_000_000
        };
        is_together && methods.is_none_or(|(a, b)| a == b) && statuses.is_none_or(|(a, b)| a == b)
    }

    fn is_under_twin(&self, spans: &[Self]) -> bool {
        self.parent.is_some_and(|parent| {
            spans[parent].record.id != self.record.parent && spans[parent].kind == SpanKind::Server
        })
    }
}
