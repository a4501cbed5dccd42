//! The first pass over all requests: which ids they carry, and where browsers went next.

use std::collections::{BTreeMap, BTreeSet};

use model::{TestRuns, TimeRange, TraceId};

use super::{logins::LoginVisits, scope::Scope, test_lookup::TestLookup};
use crate::{
    error::Error,
    join::{self, Marks},
    record::{Id, Record, RecordedSpans, Traces},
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

impl Survey {
    pub(super) fn take(
        scope: &Scope<'_>,
        reported: &TestLookup,
        recorded: &RecordedSpans,
        traces: &Traces,
    ) -> Result<Self, Error> {
        let has_ids = !recorded.tags.is_empty()
            || reported.has_traces()
            || recorded.facts.iter().any(|facts| facts.run.is_some());
        let wants_ids = has_ids && !scope.anonymous;
        let logins = LoginVisits::find(scope, recorded, traces)?;
        if !wants_ids && logins.is_empty() {
            return Ok(Self::default());
        }
        let is_wanted = |record: &Record| {
            !logins.is_empty()
                || record.tag.is_some()
                || recorded.facts[record.facts.index()].run.is_some()
                || !reported.with_trace(record.trace).is_empty()
        };
        let near = scope.tests.and_then(TestRuns::period).map(|all| all.widened(scope.margin));
        let start = Self::default;
        let shares =
            join::each_trace_with(recorded, traces, is_wanted, start, |survey, tree, entering| {
                let marks = entering.all.iter().map(|request| &request.marks);
                for marks in marks.filter(|marks| wants_ids && scope.selects(marks.selected)) {
                    survey.note_ids(marks, scope, near, reported);
                }
                if !logins.is_empty() {
                    logins.note_others(scope, tree, entering);
                }
            })?;
        Ok(Self { logins, ..shares.into_iter().reduce(Self::merge).unwrap_or_default() })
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
        let Self { carried, listed_traces, .. } = other;
        for (ids, more) in carried {
            self.carried.entry(ids).or_default().add(more);
        }
        self.listed_traces.extend(listed_traces);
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
