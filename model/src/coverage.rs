//! What the tests reached. These types are the stored form of `spancov report -o json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Call, Dependencies, Depth, Endpoint, Lines, OpenCall, OperationCoverage, Percent, Ratio,
    Reference, Seen, Service, Signature, TestStatus, TimeRange, Unresolved, VersionCoverage,
    VersionPair, Warning, is_default,
};

/// A test's position in [`Coverage::tests`].
pub type TestIndex = u32;

/// The result of a measurement. Its lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// The version of this format.
    pub schema: u32,
    /// The endpoints that any test reached, out of all.
    pub suite: Ratio,
    /// The endpoints that tagged requests reached, out of all, where any request was tagged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tagged: Option<Ratio>,
    /// The figures of each labelled suite.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suites: Vec<SuiteCoverage>,
    /// The measures below "called once".
    #[serde(default)]
    pub depth: Depth,
    /// The suite against a reference, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    /// How coverage is spread over services and tests.
    #[serde(default)]
    pub statistics: Statistics,
    /// Which hits cover an endpoint.
    #[serde(default)]
    pub count: Counting,
    /// Whether only tagged requests count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tagged_only: bool,
    /// Whether some hits come from per-minute counts, where a hit stands for one request or more.
    #[serde(default)]
    pub coarse: bool,
    /// The commit of the scanned sources.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The runs that went into it.
    #[serde(default)]
    pub runs: Vec<Run>,
    /// Every service of the inventory.
    pub services: Vec<ServiceCoverage>,
    /// Every test.
    pub tests: Vec<TestCoverage>,
    /// Every endpoint that counts.
    pub endpoints: Vec<EndpointCoverage>,
    /// The endpoints that do not count.
    #[serde(default)]
    pub excluded: Vec<Excluded>,
    /// The calls between services. An end may be a traced service that the inventory lacks.
    #[serde(default)]
    pub edges: Vec<Edge>,
    /// What services did to clusters, databases and queues, or should have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<OperationCoverage>,
    /// The calls that the sources declare.
    #[serde(default)]
    pub calls: Vec<Call>,
    /// The calls that match no endpoint of the service that they call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken_calls: Vec<OpenCall>,
    /// The calls whose target cannot be worked out, or lies outside the system.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_calls: Vec<OpenCall>,
    /// The declared pairs of a calling service and a target endpoint that tests exercised.
    #[serde(default)]
    pub dependencies: Dependencies,
    /// The endpoints that no call, route or request reaches. Empty if no call or route is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removal_candidates: Vec<Signature>,
    /// The uncovered entry points that lead to most, the best first. At most 100.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub test_next: Vec<Suggestion>,
    /// The requests of tests that fit no endpoint.
    #[serde(default)]
    pub unmatched: Vec<Unmatched>,
    /// The services that had more unmatched paths than are listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmatched_truncated: Vec<String>,
    /// The mappings that are missing from the total.
    #[serde(default)]
    pub unresolved: Vec<Unresolved>,
    /// Which lines of code ran, where JaCoCo tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// The gates that it failed when it was written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_gates: Vec<Warning>,
    /// What makes the numbers doubtful. A sound set-up has none.
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// What was assumed or passed over.
    #[serde(default)]
    pub notices: Vec<Warning>,
    /// What became of every span.
    #[serde(default)]
    pub spans: SpanAccount,
}

impl Coverage {
    /// Every list of positions in `tests`.
    pub fn test_lists(&mut self) -> impl Iterator<Item = &mut Vec<TestIndex>> {
        let of_endpoints = self.endpoints.iter_mut().flat_map(|endpoint| {
            let callers = endpoint.callers.values_mut().map(|traffic| &mut traffic.tests);
            [&mut endpoint.traffic.tests, &mut endpoint.ambiguous_tests].into_iter().chain(callers)
        });
        let of_operations = self.operations.iter_mut().map(|one| &mut one.traffic.tests);
        of_endpoints
            .chain(of_operations)
            .chain(self.edges.iter_mut().map(|edge| &mut edge.traffic.tests))
    }
}

/// Which hits cover an endpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Counting {
    /// Every hit.
    #[default]
    Any,
    /// Only hits that were not answered with an error.
    Success,
}

impl Counting {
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    /// The same for the same tests and requests, and different for any others.
    pub digest: String,
    /// The suite's label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// From the first to the last request that counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<TimeRange>,
}

/// The result of the runs that share a label.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SuiteCoverage {
    /// The label.
    pub label: String,
    /// The endpoints that it covers, out of all.
    #[serde(flatten)]
    pub ratio: Ratio,
    /// How many of them no other suite covers.
    pub only: u64,
}

/// How coverage is spread.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Statistics {
    /// Over the services that have endpoints.
    pub services: Option<Spread>,
    /// Over the tests that ran and have a figure of their own.
    pub tests: Option<Spread>,
}

/// The statistics of a list of percentages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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

/// One service's result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ServiceCoverage {
    /// The service, with the base path that was used.
    #[serde(flatten)]
    pub service: Service,
    /// Its covered endpoints, out of its endpoints.
    #[serde(flatten)]
    pub ratio: Ratio,
    /// How many spans it sent, of any kind.
    #[serde(default)]
    pub spans: u64,
    /// What is known of its traffic.
    #[serde(default)]
    pub tracing: Tracing,
    /// Its names in the traces, where they differ from its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traced_as: Vec<String>,
    /// The versions that it ran in during the tests, where its spans name any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<VersionCoverage>,
}

/// What is known of a service's traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tracing {
    /// It sent no span at all: nothing called it, or its agent does not report.
    NoTracesSeen,
    /// It has no agent, and is judged by the spans of its callers.
    Inferred,
    /// It is not deployed, and its endpoints are excluded.
    NotDeployed,
    /// It sent spans.
    #[default]
    #[serde(other)]
    Traced,
}

/// One test's result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TestCoverage {
    /// Its id in its report, or `(all)` where nothing tells tests apart.
    pub id: String,
    /// The label of its suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// What tells it from another test of the same id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    /// The endpoints that it certainly covered, out of all endpoints of the system.
    #[serde(flatten)]
    pub ratio: Ratio,
    /// How many more it may have covered, by requests that another test may have made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ambiguous: u64,
    /// How it ended.
    #[serde(default)]
    pub status: TestStatus,
    /// How long it took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// How many spans are, or may be, its own.
    #[serde(default)]
    pub spans: u64,
    /// How requests were tied to it.
    #[serde(default)]
    pub attribution: Attribution,
    /// The id of its largest trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// How many spans that trace has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trace_spans: u64,
}

impl TestCoverage {
    /// What makes two tests the same, and their order in every file.
    pub fn identity(&self) -> (Option<String>, String, Option<String>) {
        (self.suite.clone(), self.id.clone(), self.module.clone())
    }

    /// Its id, with its suite and its module where it has them.
    pub fn full_name(&self) -> String {
        let places: Vec<_> = self.suite.iter().chain(&self.module).map(String::as_str).collect();
        if places.is_empty() {
            self.id.clone()
        } else {
            format!("{} ({})", self.id, places.join(", "))
        }
    }
}

/// How requests were tied to a test, from the least exact to the most.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Attribution {
    /// Not at all: it has no time and no tag, so its own coverage is unknown.
    None,
    /// By a window that was worked out from durations.
    InferredWindow,
    /// By its start and end.
    #[default]
    Window,
    /// By an id that travelled with its requests.
    Tag,
}

/// One endpoint's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EndpointCoverage {
    /// The endpoint.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// Whether it counts as covered.
    #[serde(default)]
    pub covered: bool,
    /// Whether a tagged request covers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tagged: bool,
    /// The labels of the suites that cover it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suites: Vec<String>,
    /// Why its hits prove less than they seem to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flag: Option<Flag>,
    /// Its requests.
    #[serde(flatten)]
    pub traffic: Traffic,
    /// The tests that may have covered it: their windows share a request to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ambiguous_tests: Vec<TestIndex>,
    /// How many of its hits could belong to more than one test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ambiguous_hits: u64,
    /// How many of its hits count for the suite and for no test, as those of a class's set-up do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared_hits: u64,
    /// How many of its hits were inferred from the spans of callers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inferred_hits: u64,
    /// How many requests reached it outside every test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outside_tests: u64,
    /// How many of its requests were somebody else's, by the slug of the reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub set_aside: BTreeMap<String, u64>,
    /// Its hits by HTTP status, where the spans had one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub statuses: BTreeMap<String, u64>,
    /// The classes of those statuses, such as `2xx`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub status_classes: Vec<String>,
    /// Whether a test saw each status code that it declares.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub declared_statuses: BTreeMap<String, Seen>,
    /// Whether a test used each query parameter that it declares.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub query_parameters: BTreeMap<String, Seen>,
    /// If it declares any, on how many of its hits the query was not recorded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hits_without_query: u64,
    /// The versions of its service on which it is covered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
    /// How many requests of the reference count for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference_hits: u64,
    /// The part of its traffic that came from each other service.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub callers: BTreeMap<String, Traffic>,
    /// The ids of a few traces that hit it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<String>,
}

impl From<Endpoint> for EndpointCoverage {
    /// An endpoint that no request has reached.
    fn from(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            covered: false,
            tagged: false,
            suites: Vec::new(),
            flag: None,
            traffic: Traffic::default(),
            ambiguous_tests: Vec::new(),
            ambiguous_hits: 0,
            shared_hits: 0,
            inferred_hits: 0,
            outside_tests: 0,
            set_aside: BTreeMap::new(),
            statuses: BTreeMap::new(),
            status_classes: Vec::new(),
            declared_statuses: BTreeMap::new(),
            query_parameters: BTreeMap::new(),
            hits_without_query: 0,
            versions: Vec::new(),
            reference_hits: 0,
            callers: BTreeMap::new(),
            traces: Vec::new(),
        }
    }
}

/// Some requests, and the tests that made them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Traffic {
    /// How many requests there were.
    pub hits: u64,
    /// How many of them failed: a status of 400 or more or, without a status, the tracer's mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub errors: u64,
    /// How many of them have neither a status nor that mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub without_status: u64,
    /// The tests that certainly made one that counts.
    #[serde(default)]
    pub tests: Vec<TestIndex>,
}

/// Why the hits of an endpoint prove less than they seem to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Flag {
    /// Every answer was 401 or 403, so its handler may never have run.
    DeniedOnly,
    /// Every answer was an error.
    ErrorOnly,
}

/// An uncovered endpoint that no other service calls, and what a test of it could add.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suggestion {
    /// Its position in `endpoints`.
    pub endpoint: usize,
    /// The positions of the other uncovered endpoints that its declared calls lead to.
    pub reaches: Vec<usize>,
}

/// An endpoint that is in no denominator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Excluded {
    /// The endpoint.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// The reason that its rule gives, else the rule itself.
    pub reason: String,
    /// The rule that excludes it.
    #[serde(default)]
    pub rule: String,
}

/// The requests that one service made to another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Edge {
    /// The calling service.
    pub from: String,
    /// The called service.
    pub to: String,
    /// Whether a call in the sources, or a gateway's route, declares it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub declared: bool,
    /// Whether a test saw one of its requests fail.
    #[serde(default)]
    pub failure_seen: Seen,
    /// Its requests for each pair of the versions that its ends ran in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<VersionPair>,
    /// The requests, whether or not they fit an endpoint.
    #[serde(flatten)]
    pub traffic: Traffic,
}

/// Requests to one path that fit no endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Unmatched {
    /// The service that served them.
    pub service: String,
    /// Their method, or `?`.
    pub method: String,
    /// Their path, else their route, else `(unknown)`.
    pub path: String,
    /// The slug of the reason.
    pub reason: String,
    /// How many there were.
    pub hits: u64,
}

impl Unmatched {
    /// Their order in every file.
    pub fn sort_key(&self) -> [&str; 4] {
        [&self.service, &self.path, &self.method, &self.reason].map(String::as_str)
    }
}

/// What became of every span: `read` = `hits` + all of `set_aside`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SpanAccount {
    /// How many spans the sources held.
    pub read: u64,
    /// How many were hits.
    pub hits: u64,
    /// How many were not, by the slug of the reason.
    pub set_aside: BTreeMap<String, u64>,
}
