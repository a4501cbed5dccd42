//! The results of services, and of the edges between them.

use crate::{Kind, Ratio, Seen, Service, TestIndex, Traffic, VersionCoverage, VersionPair};

/// One service's result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ServiceCoverage {
    /// The service, with the base path that was used.
    pub service: Service,
    /// Its covered endpoints, out of its endpoints.
    pub ratio: Ratio,
    /// How many spans it sent, of any kind.
    pub spans: u64,
    /// What is known of its traffic.
    pub tracing: Tracing,
    /// Its names in the traces, where they differ from its own.
    pub traced_as: Vec<String>,
    /// The versions that it ran in during the tests, where its spans name any.
    pub versions: Vec<VersionCoverage>,
}

/// What is known of a service's traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tracing {
    /// Nothing was heard from it: nothing called it, or its agent does not report.
    NoTracesSeen,
    /// Its agent reports, and no test's request reached it.
    NotCalled,
    /// It has no agent, and is judged by the spans of its callers.
    Inferred,
    /// It is not deployed, and its endpoints are excluded.
    NotDeployed,
    /// Its spans show requests of the tests.
    #[default]
    Traced,
}

/// The requests that one service made to another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    /// The calling service.
    pub from: String,
    /// The called service.
    pub to: String,
    /// Whether a call in the sources, or a gateway's route, declares it.
    pub declared: bool,
    /// Whether a test saw one of its requests fail.
    pub failure_seen: Seen,
    /// The tests that certainly made one of its requests that failed.
    pub failed_in: Vec<TestIndex>,
    /// The kinds of endpoint that it leads to, sorted. With none, it is taken for a call.
    pub kinds: Vec<Kind>,
    /// Its requests for each pair of the versions that its ends ran in.
    pub versions: Vec<VersionPair>,
    /// The requests, whether or not they fit an endpoint.
    pub traffic: Traffic,
}

impl Edge {
    /// Whether only messages pass along it, so that its sender waits for no response.
    pub fn is_message(&self) -> bool {
        self.kinds == [Kind::Message]
    }
}
