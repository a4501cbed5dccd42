//! What to test next, from the declared calls between endpoints.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use model::{CheapGain, Coverage, Suggestion, Tracing};

/// The most entries that each list holds.
const KEPT: usize = 100;

/// The declared calls between the endpoints of a coverage. Each endpoint is its position there.
pub struct CallGraph {
    /// For each endpoint, the endpoints that its handlers call.
    callees: Vec<Vec<usize>>,
    /// For each endpoint, the endpoints whose handlers call it.
    pub callers: Vec<Vec<usize>>,
    /// For each endpoint, whether a front end calls it directly.
    pub is_called_by_ui: Vec<bool>,
    /// For each endpoint, whether another service calls it, even from outside a handler.
    is_called_by_service: Vec<bool>,
}

impl CallGraph {
    /// Links the endpoints that count in `coverage`.
    pub fn of(coverage: &Coverage) -> Self {
        let keys = coverage.endpoints.iter().map(|result| result.endpoint.sort_key());
        let positions: BTreeMap<_, _> = keys.zip(0..).collect();
        let count = coverage.endpoints.len();
        let mut graph = Self {
            callees: vec![Vec::new(); count],
            callers: vec![Vec::new(); count],
            is_called_by_ui: vec![false; count],
            is_called_by_service: vec![false; count],
        };
        for call in &coverage.calls {
            let Some(&target) = positions.get(&call.target()) else { continue };
            graph.is_called_by_service[target] |= call.from != call.to;
            let sources = call.site.reached_from.iter();
            for &source in sources.filter_map(|source| positions.get(&source.sort_key())) {
                graph.callees[source].push(target);
                graph.callers[target].push(source);
            }
        }
        for &target in coverage.ui_calls.iter().filter_map(|call| positions.get(&call.target())) {
            graph.is_called_by_ui[target] = true;
        }
        graph
    }

    /// Whether a test would start at this endpoint: a front end calls it, or no other service does.
    pub fn is_entry_point(&self, endpoint: usize) -> bool {
        self.is_called_by_ui[endpoint] || !self.is_called_by_service[endpoint]
    }
}

/// Works out `test_next` and `cheap_gains` anew.
///
/// Both lists put first what a browser test can reach, and then what leads to most other uncovered
/// endpoints. Calls are followed through covered endpoints too, since another way in may take
/// another branch there. A route that an earlier one shadows can never be covered, and is left out.
/// No gain is cheap in a service that sent no span, since it may not even be running.
pub(crate) fn derive(coverage: &mut Coverage) {
    let (graph, results) = (CallGraph::of(coverage), &coverage.endpoints);
    let is_gap = |at: &usize| !results[*at].covered && results[*at].endpoint.shadowed_by.is_none();
    let mut walk = Walk { graph: &graph, last_visit: vec![0; results.len()], walks: 0 };
    let mut best_of = |mut gaps: Vec<usize>| {
        gaps.sort_by_cached_key(|&at| {
            let gain = walk.beyond(at).into_iter().filter(is_gap).count();
            Reverse((results[at].endpoint.from_ui, gain))
        });
        let left_out = gaps.len().saturating_sub(KEPT);
        gaps.truncate(KEPT);
        (gaps, left_out as u64)
    };

    let gaps = || (0..results.len()).filter(is_gap);
    let covered_caller =
        |at: usize| graph.callers[at].iter().copied().find(|&at| results[at].covered);
    let silent = coverage.services.iter().filter(|result| result.tracing == Tracing::NoTracesSeen);
    let silent: BTreeSet<_> = silent.map(|result| &result.service.name).collect();
    let is_silent = |at: usize| silent.contains(&results[at].endpoint.service);
    let (entry_points, left_out) = best_of(gaps().filter(|&at| graph.is_entry_point(at)).collect());
    let (near_gaps, _) =
        best_of(gaps().filter(|&at| covered_caller(at).is_some() && !is_silent(at)).collect());

    let suggestions = entry_points.into_iter().map(|endpoint| {
        let mut reaches: Vec<_> = walk.beyond(endpoint).into_iter().filter(is_gap).collect();
        reaches.sort_unstable();
        Suggestion { endpoint, reaches }
    });
    let gains = near_gaps.into_iter().filter_map(|endpoint| {
        let behind = covered_caller(endpoint)?;
        let test = coverage.quickest_first(&results[behind].traffic.tests).first().copied();
        Some(CheapGain { endpoint, behind, test })
    });
    (coverage.test_next, coverage.cheap_gains) = (suggestions.collect(), gains.collect());
    coverage.test_next_left_out = left_out;
}

struct Walk<'a> {
    graph: &'a CallGraph,
    /// For each endpoint, the number of the last walk that came by, so that no walk needs a new set.
    last_visit: Vec<usize>,
    walks: usize,
}

impl Walk<'_> {
    /// Every other endpoint that calls lead to from `start`.
    fn beyond(&mut self, start: usize) -> Vec<usize> {
        self.walks += 1;
        self.last_visit[start] = self.walks;
        let (mut found, mut pending) = (Vec::new(), vec![start]);
        while let Some(caller) = pending.pop() {
            for &callee in &self.graph.callees[caller] {
                if std::mem::replace(&mut self.last_visit[callee], self.walks) != self.walks {
                    found.push(callee);
                    pending.push(callee);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use model::{Call, CallSite, Endpoint, EndpointCoverage, Method, PathTemplate, Signature};

    use super::*;

    /// Each letter is a service with one endpoint, which is covered if the letter is a capital. A
    /// call is two letters. The caller `_` is a front end.
    fn derived(services: &str, calls: &[&str]) -> Coverage {
        let endpoint =
            |name: &str| Endpoint::new(name, Method::Get, PathTemplate::parse("/").unwrap());
        let endpoints = services.chars().map(|name| {
            let from_ui = calls.contains(&format!("_{name}").as_str());
            let endpoint = Endpoint { from_ui, ..endpoint(&name.to_string()) };
            EndpointCoverage { covered: name.is_uppercase(), ..endpoint.into() }
        });
        let all = calls.iter().map(|call| {
            let (from, to) = call.split_at(1);
            let reached_from = vec![Signature::from(&endpoint(from))];
            let site = CallSite { reached_from, ..CallSite::default() };
            Call {
                from: from.into(),
                to: to.into(),
                address: endpoint(to).address,
                via: None,
                site,
            }
        });
        let (ui_calls, calls) = all.partition(|call| call.from == "_");
        let mut coverage =
            Coverage { endpoints: endpoints.collect(), calls, ui_calls, ..Coverage::default() };
        derive(&mut coverage);
        coverage
    }

    fn ranked(services: &str, calls: &[&str]) -> Vec<String> {
        let name = |at: &usize| services[*at..=*at].to_owned();
        let line = |Suggestion { endpoint, reaches }| {
            format!("{}:{}", name(&endpoint), reaches.iter().map(name).collect::<String>())
        };
        derived(services, calls).test_next.into_iter().map(line).collect()
    }

    #[test]
    fn what_the_front_end_calls_comes_first_even_if_a_service_calls_it_too() {
        assert_eq!(ranked("abcd", &["ab", "ac", "_c"]), ["c:", "a:bc", "d:"]);
    }

    #[test]
    fn a_gap_directly_behind_a_covered_handler_is_a_cheap_gain() {
        let gains = derived("Abcde", &["Ab", "Ac", "cd", "ed"]).cheap_gains;
        let gains: Vec<_> = gains.iter().map(|gain| (gain.endpoint, gain.behind)).collect();
        assert_eq!(gains, [(2, 0), (1, 0)]);
    }

    #[test]
    fn the_entry_point_that_leads_to_most_comes_first() {
        assert_eq!(ranked("abcdef", &["ae", "bc", "cd", "ce"]), ["b:cde", "a:e", "f:"]);
    }

    #[test]
    fn covered_endpoints_are_passed_through_and_add_nothing() {
        assert_eq!(ranked("aBcDe", &["aB", "Bc", "De"]), ["a:c"]);
    }

    #[test]
    fn an_endpoint_counts_once_on_a_cycle_or_two_ways() {
        assert_eq!(ranked("abcd", &["aa", "ab", "ac", "bd", "cd", "db"]), ["a:bcd"]);
    }

    #[test]
    fn the_best_is_kept_however_late_it_comes() {
        let names = format!("{}yz", "a".repeat(2 * KEPT));
        let ranking = ranked(&names, &["yz"]);
        assert_eq!((ranking.len(), ranking[0].as_str()), (KEPT, "y:z"));
        assert_eq!(derived(&names, &["yz"]).test_next_left_out, KEPT as u64 + 1);
    }
}
