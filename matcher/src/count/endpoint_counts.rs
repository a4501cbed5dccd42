//! What one thread has counted for one endpoint.

use std::collections::{BTreeMap, BTreeSet};

use model::{EXAMPLE_TRACES, Reason, TestSet, TraceId};

use super::{
    calls::{Call, Calls},
    traffic::{TrafficCounts, add_up, keep_lowest},
};
use crate::{join::Served, record::Id, resolve::Ending};

#[derive(Clone, Default)]
pub(crate) struct EndpointCounts {
    pub(crate) traffic: TrafficCounts,
    pub(crate) ambiguous_hits: u64,
    pub(crate) ambiguous_tests: TestSet,
    pub(crate) turned_away_tests: TestSet,
    pub(crate) turned_away_statuses: BTreeMap<Ending, u64>,
    /// How many of its hits are redirects that a login may have made.
    pub(crate) doubtful_redirects: u64,
    /// A bit for each of its handlers that is shown to have run, and for each that may have.
    pub(crate) handlers_ran: u64,
    pub(crate) handlers_possible: u64,
    pub(crate) inferred: u64,
    pub(crate) shared: u64,
    pub(crate) tagged: bool,
    /// Its requests that are not the tests'.
    pub(crate) set_aside: BTreeMap<Reason, u64>,
    pub(crate) statuses: BTreeMap<Ending, u64>,
    /// A bit for each of its query parameters that was used.
    pub(crate) parameters: u64,
    pub(crate) without_query: u64,
    pub(crate) versions: BTreeSet<Id>,
    pub(crate) callers: Calls,
    /// Those with the lowest ids.
    pub(crate) examples: BTreeSet<TraceId>,
}

impl EndpointCounts {
    /// `is_asked_for` is false where the request was dispatched here from another endpoint, whose
    /// query parameters are then the ones that its span tells of.
    pub(super) fn add(&mut self, served: &Served<'_>, is_asked_for: bool, call: Call) {
        let resolved = &served.span.facts.resolved;
        let is_as_resolved = is_asked_for && served.endpoint.ok() == resolved.only_endpoint();
        let parameters = resolved.parameters.filter(|_| is_as_resolved);
        self.traffic.add(served.count, call.outcome, call.credited_test());
        self.inferred += u64::from(served.inferred);
        self.parameters |= parameters.unwrap_or(0);
        self.without_query += u64::from(parameters.is_none());
        *self.statuses.entry(served.ending).or_default() += served.count;
        if let Some(caller) = served.caller.filter(|_| is_asked_for) {
            self.callers.add(caller, call, served.count);
        }
        // The id of a tally names a row, and leads to no trace.
        let trace = served.span.record.trace;
        if served.span.facts.period.is_none() && trace != TraceId::NONE {
            keep_lowest(&mut self.examples, trace, EXAMPLE_TRACES);
        }
    }

    pub(super) fn add_turned_away(&mut self, ending: Ending, tests: &TestSet) {
        self.turned_away_tests.unite(tests);
        *self.turned_away_statuses.entry(ending).or_default() += 1;
    }

    /// How many requests were turned away.
    pub(crate) fn turned_away(&self) -> u64 {
        self.turned_away_statuses.values().sum()
    }

    /// `possible` has a bit for each handler that may have served a hit. One alone is certain.
    pub(super) fn add_handlers(&mut self, possible: u64) {
        self.handlers_possible |= possible;
        if possible.is_power_of_two() {
            self.handlers_ran |= possible;
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        let Self {
            traffic,
            ambiguous_hits,
            ambiguous_tests,
            turned_away_tests,
            turned_away_statuses,
            doubtful_redirects,
            handlers_ran,
            handlers_possible,
            inferred,
            shared,
            tagged,
            set_aside,
            statuses,
            parameters,
            without_query,
            versions,
            callers,
            examples,
        } = other;
        self.traffic.merge(traffic);
        self.ambiguous_hits += ambiguous_hits;
        self.ambiguous_tests.unite(&ambiguous_tests);
        self.turned_away_tests.unite(&turned_away_tests);
        add_up(&mut self.turned_away_statuses, turned_away_statuses);
        self.doubtful_redirects += doubtful_redirects;
        self.handlers_ran |= handlers_ran;
        self.handlers_possible |= handlers_possible;
        self.tagged |= tagged;
        self.inferred += inferred;
        self.shared += shared;
        add_up(&mut self.set_aside, set_aside);
        self.parameters |= parameters;
        self.without_query += without_query;
        self.versions.extend(versions);
        add_up(&mut self.statuses, statuses);
        self.callers.merge(callers);
        for trace in examples {
            keep_lowest(&mut self.examples, trace, EXAMPLE_TRACES);
        }
    }
}
