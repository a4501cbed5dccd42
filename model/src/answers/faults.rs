//! Calls that no test has seen fail.

use std::collections::BTreeMap;

use crate::{Address, Extent, LineSet, Ratio, Signature, Warning};

/// The calls between services whose failure is untested, and what came of making them fail.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// The version of this format.
    pub schema: u32,
    /// The calls that a test of the coverage saw fail, out of all.
    pub seen_failing: Ratio,
    /// The others.
    pub calls: Vec<UnfailedCall>,
    /// What the faults did to each service's line coverage.
    pub lines: Vec<LineGain>,
    /// What makes the result doubtful.
    pub warnings: Vec<Warning>,
    /// What was assumed or skipped.
    pub notices: Vec<Warning>,
}

impl Faults {
    /// Each trial, with its call.
    pub fn trials(&self) -> impl Iterator<Item = (&UnfailedCall, &Trial)> {
        self.calls.iter().flat_map(|call| call.trials.iter().map(move |trial| (call, trial)))
    }
}

/// A service's call of one endpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnfailedCall {
    /// The calling service.
    pub from: String,
    /// The called service.
    pub to: String,
    /// The endpoint's address.
    pub address: Address,
    /// How often the tests made it.
    pub hits: u64,
    /// The id of the quickest test that crosses it, if any does.
    pub test: Option<String>,
    /// How long that test takes.
    pub duration_ms: Option<u64>,
    /// That test's runs with the call failing.
    pub trials: Vec<Trial>,
}

impl std::fmt::Display for UnfailedCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} → {} {}", self.from, self.to, self.address)
    }
}

/// One fault, put to one test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    /// The fault, as `--fault` spells it.
    pub fault: String,
    /// What came of it.
    pub outcome: TrialOutcome,
    /// How many requests it struck.
    pub fired: u64,
    /// The answers that neither the coverage nor a run without a fault has. It needs traces.
    pub new_statuses: Option<Vec<Answer>>,
    /// For each service with an agent, the lines that ran for the first time.
    pub new_lines: BTreeMap<String, LineSet>,
}

/// What came of a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrialOutcome {
    /// The test passed without the fault, and failed with it.
    Noticed,
    /// The test passed although the call failed.
    Unnoticed,
    /// No request met the fault.
    NeverFired,
    /// The test failed without a fault, so it was not run with this one.
    FailsAnyway,
}

/// A status that an endpoint answered with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Answer {
    /// The endpoint.
    pub endpoint: Signature,
    /// The HTTP status.
    pub status: String,
}

/// One service's line coverage, without the faults and with them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineGain {
    /// The service's name.
    pub service: String,
    /// How much of the evidence there is.
    pub extent: Extent,
    /// The lines that ran without a fault, in the coverage or in the running system.
    pub before: Ratio,
    /// Those, and the lines that ran under a fault.
    pub after: Ratio,
}
