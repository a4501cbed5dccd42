//! The result of one endpoint.

use std::collections::BTreeMap;

use crate::{Endpoint, Seen, TestIndex, TestSet, Traffic, Unresolved};

/// How many ids of traces an endpoint's result keeps.
pub const EXAMPLE_TRACES: usize = 3;

/// One endpoint's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndpointCoverage {
    /// The endpoint.
    pub endpoint: Endpoint,
    /// Whether it counts as covered.
    pub covered: bool,
    /// Whether a tagged request covers it.
    pub tagged: bool,
    /// The labels of the suites that cover it.
    pub suites: Vec<String>,
    /// Why its requests prove less than they seem to.
    pub flag: Option<Flag>,
    /// Its requests.
    pub traffic: Traffic,
    /// The tests' requests that were turned away before its handler. They are not among its hits.
    pub turned_away: Option<TurnedAway>,
    /// Whether its service's agent makes no span for it, so that tests may have reached it unseen.
    pub untraceable: bool,
    /// Where it has several handlers, whether each one ran, in the order of `handlers`.
    pub handlers_ran: Vec<Seen>,
    /// The tests that may have covered it: their windows or a batch share a request to it.
    pub ambiguous_tests: TestSet,
    /// How many of its hits could belong to more than one test.
    pub ambiguous_hits: u64,
    /// How many of its hits count for the suite and for no test, as those of a class's set-up do.
    pub shared_hits: u64,
    /// How many of its hits were inferred from the spans of callers.
    pub inferred_hits: u64,
    /// How many requests reached it outside every test.
    pub outside_tests: u64,
    /// How many of its requests were somebody else's, by the slug of the reason.
    pub set_aside: BTreeMap<String, u64>,
    /// Its hits by HTTP or gRPC status, where the spans had one.
    pub statuses: BTreeMap<String, u64>,
    /// The classes of those statuses, such as `2xx`.
    pub status_classes: Vec<String>,
    /// Whether a test saw each status code that it declares.
    pub declared_statuses: BTreeMap<String, Seen>,
    /// Whether a test used each query parameter that it declares.
    pub query_parameters: BTreeMap<String, Seen>,
    /// If it declares any, on how many of its hits the query was not recorded.
    pub hits_without_query: u64,
    /// The versions of its service on which it is covered.
    pub versions: Vec<String>,
    /// How many requests of the reference count for it.
    pub reference_hits: u64,
    /// The part of its traffic that came from each other service.
    pub callers: BTreeMap<String, Traffic>,
    /// The ids of a few traces that hit it.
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
            turned_away: None,
            untraceable: false,
            handlers_ran: Vec::new(),
            ambiguous_tests: TestSet::default(),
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

/// Requests that a login, a filter or the router answered before the endpoint's handler could run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TurnedAway {
    /// How many there were.
    pub requests: u64,
    /// Their number by HTTP or gRPC status.
    pub statuses: BTreeMap<String, u64>,
    /// The tests that made them, or may have.
    pub tests: TestSet,
}

/// Why the requests to an endpoint prove less than they seem to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Every request was turned away before its handler, so it is not covered.
    TurnedAway,
    /// Every answer was 401 or 403, and `--count any` takes them as hits.
    DeniedOnly,
    /// Every answer was an error.
    ErrorOnly,
}

/// An uncovered endpoint that a front end calls or that no other service does, and what a test of it could add.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// Its position in `endpoints`.
    pub endpoint: usize,
    /// The positions of the other uncovered endpoints that its declared calls lead to.
    pub reaches: Vec<usize>,
}

/// An uncovered endpoint that a covered handler calls on a branch that no test has taken. Repeating
/// a test of that handler on other data may cover it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheapGain {
    /// The uncovered endpoint's position in `endpoints`.
    pub endpoint: usize,
    /// The position of the covered endpoint whose handler calls it.
    pub behind: usize,
    /// The test to repeat: the quickest one that passes and covers that handler, if any is known.
    pub test: Option<TestIndex>,
}

/// An endpoint that counts in no total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excluded {
    /// The endpoint.
    pub endpoint: Endpoint,
    /// The reason that its rule gives, else the rule itself.
    pub reason: String,
    /// The rule that excludes it.
    pub rule: String,
}

/// An unresolved item that the user has accepted as lying outside the total.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ExcludedUnresolved {
    /// The item.
    pub item: Unresolved,
    /// The reason that its rule gives, else the rule itself.
    pub reason: String,
    /// The rule that excludes it.
    pub rule: String,
}
