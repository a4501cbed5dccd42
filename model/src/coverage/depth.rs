//! What lies below "called once": responses, parameters, failures, versions and a reference.

use crate::{Ratio, Signature};

/// The finer measures of a whole system.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Depth {
    /// The services with a covered endpoint, out of those that have endpoints.
    pub services: Ratio,
    /// The handlers that are shown to have run, out of those of all endpoints that count.
    pub handlers: Ratio,
    /// The declared status codes that a test saw.
    pub statuses: Tally,
    /// The declared query parameters that a test used.
    pub parameters: Tally,
    /// The edges of the graph that a test saw fail.
    pub failures: Tally,
    /// On edges where several versions ran, the pairs of versions that a test crossed.
    pub version_pairs: Ratio,
    /// The endpoints covered before an upgrade that were covered after it too.
    pub upgrade: Option<Ratio>,
    /// Those that were not.
    pub unchecked_after_upgrade: Vec<Signature>,
}

/// A count of things that may be seen, not seen, or beyond what the traces record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those seen, out of those that the traces can tell of. Absent where that would be a guess.
    pub known: Option<Ratio>,
    /// How many the traces cannot tell of.
    pub unknown: u64,
}

impl Tally {
    /// With nothing seen and something unknown, 0 % would say more than the traces do.
    pub fn of(states: impl IntoIterator<Item = Seen>) -> Self {
        let (mut known, mut unknown) = (Ratio::default(), 0);
        for state in states {
            known.covered += u64::from(state == Seen::Yes);
            known.total += u64::from(state != Seen::Unknown);
            unknown += u64::from(state == Seen::Unknown);
        }
        Self { known: (known.covered > 0 || unknown == 0).then_some(known), unknown }
    }
}

/// Whether a test saw something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seen {
    /// It did.
    Yes,
    /// None did.
    No,
    /// The traces do not record it.
    #[default]
    Unknown,
}

impl Seen {
    /// `lacks_evidence` says that the spans of some request cannot tell.
    pub fn from_evidence(seen: bool, lacks_evidence: bool) -> Self {
        match (seen, lacks_evidence) {
            (true, _) => Self::Yes,
            (false, true) => Self::Unknown,
            (false, false) => Self::No,
        }
    }
}

/// How far the tests reached one version of a service.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionCoverage {
    /// Its `service.version`.
    pub version: String,
    /// The endpoints covered on it, out of the service's endpoints in the inventory.
    pub ratio: Ratio,
}

/// The requests from one version of a caller to one version of its callee.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionPair {
    /// The caller's version, or empty if it named none.
    pub from: String,
    /// The callee's version, or empty if it named none.
    pub to: String,
    /// How many there were.
    pub hits: u64,
}

/// The suite, compared with what production or a random driver reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference {
    /// The endpoints that the reference reached, out of all: the upper bound.
    pub bound: Ratio,
    /// The covered endpoints, out of those that it reached.
    pub reached: Ratio,
    /// Its requests to covered endpoints, out of all its requests.
    pub traffic: Ratio,
    /// The endpoints that it reached and no test covers, busiest first.
    pub gaps: Vec<ReferenceGap>,
    /// How the bound grew with each of its runs.
    pub runs: Vec<ReferenceRun>,
}

/// An endpoint that only the reference reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReferenceGap {
    /// The endpoint.
    pub endpoint: Signature,
    /// The reference's requests to it.
    pub hits: u64,
}

/// One run of the reference.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReferenceRun {
    /// Its file or store.
    pub name: String,
    /// The endpoints that it reached.
    pub reached: u64,
    /// The endpoints that it and the runs before it reached.
    pub so_far: u64,
    /// Its requests to them.
    pub hits: u64,
}
