//! What the user says about the system and about the run.

use std::collections::BTreeMap;

use model::{Counting, LoggedOperation, Operation, Reason, TestRuns, TimeRange};

use crate::{Baseline, Exclusion, traces::Marks};

/// What the sources cannot tell about a system.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// By the service's name in the inventory.
    pub services: BTreeMap<String, ServiceSetup>,
    /// The first that matches an endpoint takes it out of the denominator.
    pub exclusions: Vec<Exclusion>,
}

/// What the sources cannot tell about one service.
#[derive(Clone, Debug)]
pub struct ServiceSetup {
    /// Its names in traces.
    pub aliases: Vec<String>,
    /// Replaces the base path that its sources give.
    pub base_path: Option<String>,
    /// If not, its endpoints are excluded.
    pub deployed: bool,
    /// If not, it is judged by the spans of its callers.
    pub traced: bool,
    /// Whether it is a gateway. A gateway needs no sources.
    pub gateway: Option<bool>,
}

impl Default for ServiceSetup {
    fn default() -> Self {
        Self { aliases: Vec::new(), base_path: None, deployed: true, traced: true, gateway: None }
    }
}

/// Which requests count, and for whom.
#[derive(Clone, Debug, Default)]
pub struct Scope<'a> {
    /// The test reports, if there are any.
    pub tests: Option<&'a TestRuns>,
    /// Only traces that begin in this range count.
    pub range: Option<TimeRange>,
    /// Whether only traces with a selected span count.
    pub filtered: bool,
    /// A trace that carries another run's id does not count.
    pub run: Option<&'a str>,
    /// Whether test ids on the spans make no tests, as in a reference.
    pub anonymous: bool,
    /// Whether only tagged traces count.
    pub tagged_only: bool,
    /// An untagged trace of a kind that it holds does not count.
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
    /// Whether a trace is of this environment, this run and this time.
    pub(crate) fn admits(&self, marks: &Marks<'_>) -> Result<(), Reason> {
        if self.filtered && !marks.selected {
            Err(Reason::Filtered)
        } else if self.run.zip(marks.run).is_some_and(|(own, carried)| own != carried) {
            Err(Reason::OtherRun)
        } else if self.range.is_some_and(|range| !marks.begins.is_some_and(|at| range.overlaps(at)))
        {
            Err(Reason::OutsideTests)
        } else {
            Ok(())
        }
    }
}
