//! What the tests reached.

mod dependencies;
mod depth;
mod doubt;
mod endpoint;
mod lines;
mod metric;
mod operations;
mod service;
mod test;
mod test_set;
mod traffic;

pub use self::{
    dependencies::*, depth::*, doubt::Doubt, endpoint::*, lines::*, metric::Metric, operations::*,
    service::*, test::*, test_set::TestSet, traffic::*,
};
use crate::{
    Call, Endpoint, Kind, Language, OpenCall, Percent, Ratio, Signature, TimeRange, Unresolved,
    Warning,
};

/// The result of a measurement. Its lists are sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// The version of this format.
    pub schema: u32,
    /// The endpoints that any test reached, out of all.
    pub suite: Ratio,
    /// The endpoints that tagged requests reached, out of all, where any request was tagged.
    pub tagged: Option<Ratio>,
    /// The figures of each labelled suite.
    pub suites: Vec<SuiteCoverage>,
    /// The measures below "called once".
    pub depth: Depth,
    /// The suite against a reference, if one was given.
    pub reference: Option<Reference>,
    /// How coverage is spread over services and tests.
    pub statistics: Statistics,
    /// Which hits cover an endpoint.
    pub count: Counting,
    /// Whether only tagged requests count.
    pub tagged_only: bool,
    /// Whether untagged requests count even in the window of a test that tags its own.
    pub count_untagged: bool,
    /// The kinds of endpoint that the total was narrowed to. Empty if it holds all.
    pub kinds: Vec<Kind>,
    /// The languages that the total was narrowed to. Empty if it holds all.
    pub languages: Vec<Language>,
    /// The declared status codes that are left out of the metric `statuses`.
    pub ignored_statuses: Vec<u16>,
    /// Whether some hits come from per-minute counts, where a hit stands for one request or more.
    pub coarse: bool,
    /// The commit of the scanned sources.
    pub revision: Option<String>,
    /// The runs that went into it.
    pub runs: Vec<Run>,
    /// Every service of the inventory.
    pub services: Vec<ServiceCoverage>,
    /// Every test.
    pub tests: Vec<TestCoverage>,
    /// Every endpoint that counts.
    pub endpoints: Vec<EndpointCoverage>,
    /// The endpoints that do not count.
    pub excluded: Vec<Excluded>,
    /// The calls between services. An end may be a traced service that the inventory lacks.
    pub edges: Vec<Edge>,
    /// What services did to clusters, databases and queues, or should have.
    pub operations: Vec<OperationCoverage>,
    /// The calls that the sources declare.
    pub calls: Vec<Call>,
    /// The calls that match no endpoint of the service that they call.
    pub broken_calls: Vec<OpenCall>,
    /// The calls whose target cannot be worked out, or lies outside the system.
    pub unknown_calls: Vec<OpenCall>,
    /// The requests that a front end makes. Each one's `from` is the front end's name.
    pub ui_calls: Vec<Call>,
    /// The declared pairs of a calling service and a target endpoint that tests exercised.
    pub dependencies: Dependencies,
    /// The endpoints that no call, route or request reaches. Empty if no call or route is known.
    pub removal_candidates: Vec<Signature>,
    /// The uncovered entry points, at most 100. Those that a front end calls come first, and then
    /// those that lead to most other uncovered endpoints.
    pub test_next: Vec<Suggestion>,
    /// How many further uncovered entry points `test_next` has no room for.
    pub test_next_left_out: u64,
    /// The uncovered endpoints that a covered handler calls directly, the best first. At most 100.
    pub cheap_gains: Vec<CheapGain>,
    /// The requests of tests that fit no endpoint.
    pub unmatched: Vec<Unmatched>,
    /// The services that had more unmatched paths than are listed.
    pub unmatched_truncated: Vec<String>,
    /// The mappings that are missing from the total.
    pub unresolved: Vec<Unresolved>,
    /// The unresolved items that an exclusion accepts. They give no warning.
    pub excluded_unresolved: Vec<ExcludedUnresolved>,
    /// Which lines of code ran, where JaCoCo tells.
    pub lines: Option<Lines>,
    /// The gates that it failed when it was written.
    pub failed_gates: Vec<Warning>,
    /// What makes the numbers doubtful. A sound set-up has none.
    pub warnings: Vec<Warning>,
    /// What was assumed or skipped.
    pub notices: Vec<Warning>,
    /// What became of every span.
    pub spans: SpanAccount,
}

impl Coverage {
    /// Every endpoint, whether it counts or is excluded.
    pub fn all_endpoints(&self) -> impl Iterator<Item = &Endpoint> + Clone {
        let counted = self.endpoints.iter().map(|result| &result.endpoint);
        counted.chain(self.excluded.iter().map(|excluded| &excluded.endpoint))
    }

    /// The covered endpoints of one kind, out of all of that kind, if there are any.
    pub fn of_kind(&self, kind: Kind) -> Option<Ratio> {
        self.among(|endpoint| endpoint.address.kind() == kind)
    }

    /// The covered endpoints that a front end can reach, out of all that it can, if there are any.
    pub fn of_ui(&self) -> Option<Ratio> {
        self.among(|endpoint| endpoint.from_ui)
    }

    fn among(&self, is_wanted: impl Fn(&Endpoint) -> bool) -> Option<Ratio> {
        let wanted = self.endpoints.iter().filter(|result| is_wanted(&result.endpoint));
        Some(Ratio::count(wanted.map(|result| result.covered))).filter(|ratio| ratio.total > 0)
    }

    /// `tests` in the order in which to reuse them: those that passed first, the quickest of them
    /// first. The stand-in for a run without named tests is left out.
    pub fn quickest_first(&self, tests: &[TestIndex]) -> Vec<TestIndex> {
        let test = |position: &TestIndex| &self.tests[*position as usize];
        let named = tests.iter().filter(|position| test(position).id != crate::ALL_TESTS_ID);
        let mut named: Vec<_> = named.copied().collect();
        named.sort_by_key(|position| {
            let TestCoverage { status, duration_ms, .. } = test(position);
            (*status == crate::TestStatus::Failed, duration_ms.unwrap_or(u64::MAX))
        });
        named
    }

    /// Every set of positions in `tests`.
    pub fn test_sets(&mut self) -> impl Iterator<Item = &mut TestSet> {
        self.endpoints.iter_mut().flat_map(|endpoint| {
            let turned_away = endpoint.turned_away.iter_mut().map(|requests| &mut requests.tests);
            turned_away.chain([&mut endpoint.ambiguous_tests])
        })
    }

    /// Every list of positions in `tests`, apart from the [sets](Self::test_sets).
    pub fn test_lists(&mut self) -> impl Iterator<Item = &mut Vec<TestIndex>> {
        let of_endpoints = self.endpoints.iter_mut().flat_map(|endpoint| {
            let callers = endpoint.callers.values_mut().map(|traffic| &mut traffic.tests);
            callers.chain([&mut endpoint.traffic.tests])
        });
        let of_operations = self.operations.iter_mut().map(|result| &mut result.traffic.tests);
        let of_edges =
            self.edges.iter_mut().flat_map(|edge| [&mut edge.traffic.tests, &mut edge.failed_in]);
        of_endpoints.chain(of_operations).chain(of_edges)
    }
}

/// Which hits cover an endpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Counting {
    /// Every request that fits the endpoint, even one that was turned away before its handler. A
    /// stored coverage that names no mode was counted this way.
    #[default]
    Any,
    /// Every request that reached its handler.
    Handled,
    /// Only requests that reached their handler and were not answered with an error.
    Success,
}

impl Counting {
    /// The mode as `--count` spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Handled => "handled",
            Self::Success => "success",
        }
    }

    /// Whether one of these requests covers their endpoint.
    pub fn covers(self, traffic: &Traffic) -> bool {
        self.counted(traffic) > 0
    }

    /// How many of them do.
    pub fn counted(self, traffic: &Traffic) -> u64 {
        traffic.hits.saturating_sub(if self == Self::Success { traffic.errors } else { 0 })
    }
}

/// One measurement of one suite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The same for the same tests and requests, and different for any others.
    pub digest: String,
    /// The suite's label.
    pub suite: Option<String>,
    /// From the first to the last request that counted.
    pub period: Option<TimeRange>,
    /// The commit of the sources that it was measured against, where runs of several were merged.
    pub revision: Option<String>,
    /// The lowest hashes of its requests, sorted. Two runs that share one counted the same request.
    pub sample: Vec<u64>,
}

/// The result of the runs that share a label.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SuiteCoverage {
    /// The label.
    pub label: String,
    /// The endpoints that it covers, out of all.
    pub ratio: Ratio,
    /// How many of them no other suite covers.
    pub only: u64,
}

/// How coverage is spread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    /// Over the services that have endpoints.
    pub services: Option<Spread>,
    /// Over the tests that ran and have a figure of their own.
    pub tests: Option<Spread>,
}

/// The statistics of a list of percentages.
#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    /// The lowest.
    pub min: Percent,
    /// The arithmetic mean.
    pub mean: Percent,
    /// The middle one, or the mean of the middle two.
    pub median: Percent,
    /// The highest.
    pub max: Percent,
    /// The most frequent; the lowest of them where several are.
    pub mode: Percent,
}
