//! The first skip all requests: which ids they carry, and where browsers went next.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use model::{Reason, SpanKind, TestRuns, Time, TimeRange, TraceId};

use super::{scope::Scope, test_lookup::TestLookup};
use crate::{
    join::{self, EnteringRequest, EnteringRequests, Marks, Tree},
    record::{Id, RecordedSpans, Traces},
    resolve::Resolution,
};

#[derive(Default)]
pub(super) struct Survey {
    /// The requests that carry an id, by their test's and their run's.
    pub(super) carried: BTreeMap<(Option<Id>, Option<Id>), Carried>,
    /// The traces whose ids a test recorded.
    pub(super) listed_traces: BTreeSet<TraceId>,
    pub(super) logins: LoginVisits,
}

/// The requests that carry one test id and one run id.
#[derive(Clone, Copy, Default)]
pub(super) struct Carried {
    /// When they began.
    pub(super) period: Option<TimeRange>,
    /// How many of them lie in the user's range, and within the margin of the reports' period.
    pub(super) in_time: u64,
    /// How many of those begin in a window of the test that they name.
    pub(super) in_window: u64,
}

/// The requests of each client in order, and whether each asked for a login page.
#[derive(Default)]
pub(crate) struct LoginVisits(Vec<(Client, Time, bool)>);

/// A client as far as spans tell: its test's tag and its user agent.
type Client = (Option<Id>, u16);

impl Survey {
    pub(super) fn take(
        scope: &Scope<'_>,
        reported: &TestLookup,
        recorded: &RecordedSpans,
        traces: &Traces,
    ) -> Self {
        let facts = || recorded.facts.iter();
        let has_ids = !recorded.tags.is_empty()
            || reported.has_traces()
            || facts().any(|facts| facts.run.is_some());
        let wants_ids = has_ids && !scope.anonymous;
        let wants_logins = facts().any(|facts| facts.is_login_page)
            && facts().any(|facts| facts.ending.is_redirect());
        if !wants_ids && !wants_logins {
            return Self::default();
        }
        let near = scope.tests.and_then(TestRuns::period).map(|all| all.widened(scope.margin));
        let shares = join::each_trace(recorded, traces, Self::default, |survey, tree, entering| {
            for request in
                entering.all.iter().filter(|request| scope.selects(request.marks.selected))
            {
                if wants_ids {
                    survey.note_ids(&request.marks, scope, near, reported);
                }
                if wants_logins {
                    survey.logins.note(tree, entering, request);
                }
            }
        });
        let mut whole = shares.into_iter().reduce(Self::merge).unwrap_or_default();
        whole.logins.0.sort_unstable();
        whole
    }

    fn note_ids(
        &mut self,
        marks: &Marks,
        scope: &Scope<'_>,
        near: Option<TimeRange>,
        reported: &TestLookup,
    ) {
        if !reported.with_trace(marks.trace).is_empty() {
            self.listed_traces.insert(marks.trace);
        }
        if marks.tag.is_none() && marks.run.is_none() {
            return;
        }
        let is_in = |range: TimeRange| marks.begins.is_none_or(|begins| range.overlaps(begins));
        let in_time = scope.admits(marks).is_ok() && near.is_none_or(is_in);
        let in_window = in_time && marks.tag.is_some_and(|tag| reported.windows_of(tag).any(is_in));
        let more =
            Carried { period: marks.begins, in_time: in_time.into(), in_window: in_window.into() };
        self.carried.entry((marks.tag, marks.run)).or_default().add(more);
    }

    fn merge(mut self, other: Self) -> Self {
        let Self { carried, listed_traces, logins } = other;
        for (ids, more) in carried {
            self.carried.entry(ids).or_default().add(more);
        }
        self.listed_traces.extend(listed_traces);
        self.logins.0.extend(logins.0);
        self
    }
}

impl Carried {
    pub(super) fn add(&mut self, other: Self) {
        let Self { period, in_time, in_window } = other;
        self.period = self.period.into_iter().chain(period).reduce(TimeRange::hull);
        self.in_time += in_time;
        self.in_window += in_window;
    }
}

impl LoginVisits {
    /// A browser follows a redirect at once; this leaves room for a slow handler and a slow machine.
    const PATIENCE: Duration = Duration::from_secs(30);

    fn note(&mut self, tree: &Tree<'_>, entering: &EnteringRequests, request: &EnteringRequest) {
        let spans = || entering.spans_of(request).iter().map(|&position| &tree.spans[position]);
        let is_login_page = spans().any(|span| span.facts.is_login_page);
        // A browser fetches icons and scripts in between, which say nothing of where it went.
        let top = &tree.spans[request.top];
        let is_asset = top.facts.resolved.resolution == Resolution::Miss(Reason::Infrastructure);
        if top.kind == SpanKind::Server && (is_login_page || !is_asset) {
            self.0.push((
                (request.marks.tag, top.record.user_agent),
                top.record.start,
                is_login_page,
            ));
        }
    }

    /// Whether the next request of the client that sent `request` was for a login page.
    pub(crate) fn follows(&self, tree: &Tree<'_>, request: &EnteringRequest) -> bool {
        let top = &tree.spans[request.top].record;
        let client = (request.marks.tag, top.user_agent);
        let next =
            self.0.partition_point(|&(other, start, _)| (other, start) <= (client, top.start));
        self.0.get(next).is_some_and(|&(other, start, is_login_page)| {
            other == client && is_login_page && start < top.start.plus(Self::PATIENCE)
        })
    }
}
