//! Splits a trace into the requests that entered the system, each with all that it caused.
//!
//! Mostly a trace is one such request. But where the test runner is traced, one trace holds the
//! requests of a whole suite, under spans of the runner that are no part of the system. And a span
//! with links begins a request of its own, since it belongs to what it links to and not to its parent.

use std::{ops::Range, time::Duration};

use model::{Kind, Link, MessageStep, SpanId, SpanKind, Time, TimeRange, TraceId};

use super::tree::{Linked, Tree};
use crate::{
    error::Error,
    record::{Id, Links, Node, Record, RecordedSpans, SpanKey, Traces},
};

/// Lends each trace to `visit`, in parallel. Each thread has a state of its own, which `start`
/// makes; all of them are returned.
pub(crate) fn each_trace<'r, S: Send>(
    recorded: &'r RecordedSpans,
    traces: &Traces,
    start: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, &Tree<'r>, &EnteringRequests) + Sync,
) -> Result<Vec<S>, Error> {
    each_trace_with(recorded, traces, |_| true, start, visit)
}

/// The same for the traces of which some record `is_wanted`. The others are not even joined.
pub(crate) fn each_trace_with<'r, S: Send>(
    recorded: &'r RecordedSpans,
    traces: &Traces,
    is_wanted: impl Fn(&Record) -> bool + Sync,
    start: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, &Tree<'r>, &EnteringRequests) + Sync,
) -> Result<Vec<S>, Error> {
    traces.share_out(|share| {
        let (mut state, mut tree) = (start(), Tree::new(recorded));
        let mut entering = EnteringRequests::default();
        share.for_each(|records, links| {
            if records.iter().any(&is_wanted) {
                tree.rebuild(records);
                entering.rebuild(&tree, links);
                visit(&mut state, &tree, &entering);
            }
        })?;
        Ok(state)
    })
}

/// The entering requests of one trace. Its buffers are used again for each trace.
#[derive(Default)]
pub(crate) struct EnteringRequests {
    pub(crate) all: Vec<EnteringRequest>,
    /// For each span, its position in `all`. The runner's own spans have none.
    pub(super) of_span: Vec<Option<usize>>,
    /// The positions of the spans, request by request, and top down within each.
    members: Vec<usize>,
    /// For each span, its own tag or else its nearest ancestor's, and its topmost ancestor.
    inherited: Vec<(Option<Id>, usize)>,
}

/// A request, a message or a job with which work in the system begins.
pub(crate) struct EnteringRequest {
    /// The position of its first span, and of that span's topmost ancestor.
    pub(crate) top: usize,
    pub(crate) root: usize,
    pub(crate) marks: Marks,
    /// The spans that it links to. Its owners are those of the requests that hold them.
    pub(crate) links: Vec<Link>,
    /// How many messages of its batch came without a link.
    pub(crate) unlinked_messages: u32,
    members: Range<usize>,
}

/// What a request offers to tell its test by.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub(crate) trace: TraceId,
    /// The instant of its first span, or the bucket of a tally.
    pub(crate) begins: Option<TimeRange>,
    pub(crate) tag: Option<Id>,
    /// The one tag that all tagged spans of its trace have. A part of a request that a lost span
    /// has cut off can be told by it.
    pub(crate) trace_tag: Option<Id>,
    pub(crate) run: Option<Id>,
    /// Whether any span of its trace passes the user's filter.
    pub(crate) selected: bool,
    /// Whether a listed service began it by itself, with no request or message.
    pub(crate) is_job: bool,
    /// Whether it is from a log that would not show a tag.
    pub(crate) hides_tag: bool,
}

impl EnteringRequests {
    fn rebuild(&mut self, tree: &Tree<'_>, links: &Links) {
        self.inherit(tree);
        self.group(tree, links, |_| false);
        // A job or a batch that works for several tests is split where each test's tag begins.
        let is_split = |request: &EnteringRequest| {
            let mut tags =
                self.spans_of(request).iter().filter_map(|&at| tree.spans[at].record.tag);
            self.inherited[request.top].0.is_none()
                && tags.next().is_some_and(|first| tags.any(|other| other != first))
        };
        if self.all.iter().any(is_split) {
            let split: Vec<_> = self.all.iter().map(is_split).collect();
            let begins_tag = |position: usize| {
                let span = &tree.spans[position];
                span.record.tag.is_some()
                    && span.parent.is_none_or(|parent| self.inherited[parent].0.is_none())
                    && self.of_span[position].is_some_and(|request| split[request])
            };
            let cuts: Vec<_> = (0..tree.spans.len()).map(begins_tag).collect();
            self.group(tree, links, |position| cuts[position]);
        }
        self.gather_links(tree, links);
        self.mark(tree);
    }

    /// The positions of a request's spans, top down.
    pub(crate) fn spans_of(&self, request: &EnteringRequest) -> &[usize] {
        &self.members[request.members.clone()]
    }

    fn inherit(&mut self, tree: &Tree<'_>) {
        self.inherited.clear();
        self.inherited.resize(tree.spans.len(), (None, 0));
        for &position in &tree.top_down {
            let span = &tree.spans[position];
            let (tag, root) = span.parent.map_or((None, position), |at| self.inherited[at]);
            self.inherited[position] = (span.record.tag.or(tag), root);
        }
    }

    /// Gives each span its request. `is_cut` says where a new one begins within another.
    fn group(&mut self, tree: &Tree<'_>, links: &Links, is_cut: impl Fn(usize) -> bool) {
        self.all.clear();
        self.of_span.clear();
        self.of_span.resize(tree.spans.len(), None);
        // If the trace begins in the system, every span without its parent is of that one request.
        let mut roots = (0..tree.spans.len()).filter(|&at| {
            tree.spans[at].record.parent == SpanId(0) && tree.spans[at].parent.is_none()
        });
        let root = roots.next().filter(|&at| roots.next().is_none() && enters(&tree.spans[at]));
        if let Some(root) = root {
            self.of_span[root] = Some(self.begin(root));
        }
        for &position in tree.top_down.iter().filter(|&&position| Some(position) != root) {
            let span = &tree.spans[position];
            let above = span.parent.or(root).and_then(|at| self.of_span[at]);
            self.of_span[position] = match above {
                Some(request) if !is_cut(position) && !follows_links(tree, links, span) => {
                    Some(request)
                }
                None if !enters(span) => None,
                _ => Some(self.begin(position)),
            };
        }
        self.members.clear();
        self.members.extend(tree.top_down.iter().filter(|&&at| self.of_span[at].is_some()));
        self.members.sort_by_key(|&at| self.of_span[at]);
        let mut start = 0;
        let of_one = self.members.chunk_by(|&a, &b| self.of_span[a] == self.of_span[b]);
        for (request, members) in self.all.iter_mut().zip(of_one) {
            request.members = start..start + members.len();
            start += members.len();
        }
    }

    fn begin(&mut self, top: usize) -> usize {
        let root = self.inherited[top].1;
        let (marks, links, unlinked_messages, members) = Default::default();
        self.all.push(EnteringRequest { top, root, marks, links, unlinked_messages, members });
        self.all.len() - 1
    }

    /// KafkaJS puts a batch listener's own work under the span of the poll, beside a linked span for
    /// each message. So a poll without links takes those of the spans under it.
    fn gather_links(&mut self, tree: &Tree<'_>, links: &Links) {
        for index in 0..self.all.len() {
            let top = &tree.spans[self.all[index].top];
            if !follows_links(tree, links, top) {
                continue;
            }
            let links: Vec<_> = links_of(links, top).collect();
            let poll = top.anchor.filter(|&anchor| {
                let facts = tree.spans[anchor].facts;
                !facts.has_links
                    && facts
                        .delivery()
                        .is_some_and(|delivery| delivery.step == MessageStep::Receive)
            });
            if let Some(outer) = poll
                .and_then(|poll| self.of_span[poll].filter(|&outer| self.all[outer].top == poll))
            {
                self.all[outer].links.extend(&links);
            }
            let linked = u32::try_from(links.len()).unwrap_or(u32::MAX);
            self.all[index].unlinked_messages = top.facts.messages().saturating_sub(linked);
            self.all[index].links = links;
        }
    }

    fn mark(&mut self, tree: &Tree<'_>) {
        let selected = tree.is_selected();
        let trace_tag = only(tree.spans.iter().filter_map(|span| span.record.tag));
        let trace_run = only(tree.spans.iter().filter_map(|span| span.run));
        for request in &mut self.all {
            let top = &tree.spans[request.top];
            let spans = || self.members[request.members.clone()].iter().map(|&at| &tree.spans[at]);
            // A message that the test runner sent began when it was sent, however late it is handled.
            let sender = top.anchor.map(|anchor| &tree.spans[anchor]);
            let sender = sender
                .filter(|sender| sender.kind == SpanKind::Producer && request.links.is_empty());
            let first = sender
                .into_iter()
                .chain([top])
                .chain(spans())
                .find(|span| span.record.start != Time::MAX);
            let begins = first.map(|Linked { record, facts, .. }| TimeRange {
                start: record.start,
                end: record.start.plus(facts.start_within().unwrap_or(Duration::from_micros(1))),
            });
            let agreed = || only(spans().filter_map(|span| span.record.tag));
            let is_linked = !request.links.is_empty();
            request.marks = Marks {
                trace: top.record.trace,
                begins,
                tag: if is_linked { top.record.tag } else { self.inherited[request.top].0 }
                    .or_else(agreed),
                trace_tag: trace_tag.filter(|_| !is_linked),
                run: top.run.or(trace_run).or_else(|| spans().find_map(|span| span.run)),
                selected,
                hides_tag: top.facts.logged.is_some_and(|logged| !logged.shows_tags),
                is_job: top.kind == SpanKind::Internal
                    && top.record.parent == SpanId(0)
                    && top.facts.protocol.kind() != Some(Kind::GraphQl),
            };
        }
    }
}

/// Whether work in the system begins with this span, unless it has begun above it. A service that
/// the inventory lacks may be the runner or the build, so of its spans only real requests do.
fn enters(span: &Linked<'_>) -> bool {
    match (span.node, span.kind) {
        (Node::Listed(_), _) | (_, SpanKind::Server) => true,
        (_, SpanKind::Consumer) => span.facts.messages() > 0,
        (_, SpanKind::Client | SpanKind::Producer) => !span.answered,
        (_, SpanKind::Internal) => span.facts.protocol.kind() == Some(Kind::GraphQl),
    }
}

/// Whether a span belongs to what it links to. The child of a producer's span that has one link does
/// not: some tracers link it to the poll that fetched its message.
fn follows_links(tree: &Tree<'_>, links: &Links, span: &Linked<'_>) -> bool {
    let is_under_sender =
        || span.anchor.is_some_and(|at| tree.spans[at].kind == SpanKind::Producer);
    span.facts.has_links && !(is_under_sender() && links_of(links, span).nth(1).is_none())
}

fn links_of(links: &Links, span: &Linked<'_>) -> impl Iterator<Item = Link> {
    links.of(SpanKey::new(span.record.trace, span.record.id))
}

/// The value that all of `ids` have, if there is one.
fn only(mut ids: impl Iterator<Item = Id>) -> Option<Id> {
    ids.next().filter(|&first| ids.all(|other| other == first))
}
