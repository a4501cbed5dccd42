//! What the user says about one run of the tests.

use std::{collections::BTreeSet, time::Duration};

use model::{Counting, LoggedOperation, Operation, Reason, TestRuns, TimeRange};

use super::baseline::{Baseline, RequestKind};
use crate::{
    error::Error,
    join::{self, Marks},
    record::{RecordedSpans, SpanRecorder},
    system::System,
};

/// Which requests count, and for whom.
#[derive(Clone, Debug, Default)]
pub struct Scope<'a> {
    /// The test reports, if there are any.
    pub tests: Option<&'a TestRuns>,
    /// Only requests that begin in this range count, and those that carry the id `run`.
    pub range: Option<TimeRange>,
    /// How far the services' clocks may be from the tests'. A tagged request that is further from
    /// the reports' period is of another run.
    pub margin: Duration,
    /// The keys and values of `--where`. If there are any, only traces with a selected span count.
    pub filters: &'a [(String, String)],
    /// This run's id. A request that carries another does not count.
    pub run: Option<&'a str>,
    /// Whether every request counts whatever ids it carries, as in a reference.
    pub anonymous: bool,
    /// Whether only tagged requests count.
    pub tagged_only: bool,
    /// Whether an untagged request counts even in the window of a test that tags its own, and even
    /// if a scheduled job made it.
    pub count_untagged: bool,
    /// An untagged request of a kind that it holds does not count.
    pub baseline: Baseline,
    /// Which hits cover an endpoint.
    pub count: Counting,
    /// The operations that logs show.
    pub logged: &'a [LoggedOperation],
    /// The operations that tests should reach.
    pub expected: &'a [Operation],
    /// The label of the suite.
    pub suite: Option<String>,
    /// The names of the trace sources, for messages.
    pub trace_sources: &'a [String],
    /// What the stores hold, where they had nothing in the range that was asked for.
    pub available: Option<TimeRange>,
}

impl Scope<'_> {
    /// Whether a request passes the user's filter and begins in the user's range.
    pub(crate) fn admits(&self, marks: &Marks) -> Result<(), Reason> {
        if !self.selects(marks.selected) {
            Err(Reason::Filtered)
        } else if self.range.is_some_and(|range| !marks.begins.is_some_and(|at| range.overlaps(at)))
        {
            Err(Reason::OutsideTests)
        } else {
            Ok(())
        }
    }

    pub(crate) fn selects(&self, has_selected_span: bool) -> bool {
        self.filters.is_empty() || has_selected_span
    }
}

impl Baseline {
    /// Adds the untagged requests in the recorders that lie within the scope's range and filter, and
    /// gives how many there were.
    pub fn learn(
        &mut self,
        system: &System,
        recorders: Vec<SpanRecorder<'_>>,
        scope: &Scope<'_>,
    ) -> Result<usize, Error> {
        let (recorded, traces) = RecordedSpans::gather(system, recorders)?;
        let start = || (BTreeSet::new(), 0);
        let shares =
            join::each_trace(&recorded, &traces, start, |(kinds, seen), tree, entering| {
                let served = join::served(system, tree, entering);
                for caused in join::caused(tree, entering, &served) {
                    let marks = &caused.request.marks;
                    if scope.admits(marks).is_ok() && marks.tag.is_none() && marks.run.is_none() {
                        kinds.insert(RequestKind::of(system, &caused));
                        *seen += 1;
                    }
                }
            })?;
        let mut total = 0;
        for (kinds, seen) in shares {
            self.0.extend(kinds);
            total += seen;
        }
        Ok(total)
    }
}
