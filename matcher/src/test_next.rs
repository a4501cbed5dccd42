//! What to test next: the uncovered entry points, by what their declared calls lead to.

use std::collections::BTreeMap;

use model::{Coverage, Suggestion};

const KEPT: usize = 100;

/// An entry point is an endpoint that no other service's sources call. Calls are followed through
/// covered endpoints too, since another way in may take another branch.
pub(crate) fn rank(coverage: &Coverage) -> Vec<Suggestion> {
    let endpoints = &coverage.endpoints;
    let positions: BTreeMap<_, _> =
        endpoints.iter().enumerate().map(|(at, one)| (one.endpoint.sort_key(), at)).collect();
    let mut callees = vec![Vec::new(); endpoints.len()];
    let mut is_called = vec![false; endpoints.len()];
    for call in &coverage.calls {
        let Some(&target) = positions.get(&call.target()) else { continue };
        is_called[target] |= call.from != call.to;
        for &source in call.site.reached_from.iter().filter_map(|e| positions.get(&e.sort_key())) {
            callees[source].push(target);
        }
    }

    let mut walk = Walk { callees, last_start: vec![None; endpoints.len()] };
    let entries = (0..endpoints.len()).filter(|&at| !endpoints[at].covered && !is_called[at]);
    let mut best = Vec::<Suggestion>::new();
    for endpoint in entries {
        let mut reaches = walk.beyond(endpoint);
        reaches.retain(|&at| !endpoints[at].covered);
        // Equals stay in the order of the endpoints.
        let place = best.partition_point(|other| other.reaches.len() >= reaches.len());
        best.insert(place, Suggestion { endpoint, reaches });
        best.truncate(KEPT);
    }
    for suggestion in &mut best {
        suggestion.reaches.sort_unstable();
    }
    best
}

struct Walk {
    callees: Vec<Vec<usize>>,
    /// For each endpoint, the start of the last walk that came by, so that none needs a new set.
    last_start: Vec<Option<usize>>,
}

impl Walk {
    /// Every other endpoint that calls lead to from `start`.
    fn beyond(&mut self, start: usize) -> Vec<usize> {
        self.last_start[start] = Some(start);
        let (mut found, mut pending) = (Vec::new(), vec![start]);
        while let Some(caller) = pending.pop() {
            for &callee in &self.callees[caller] {
                if self.last_start[callee].replace(start) != Some(start) {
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

    /// Each letter is a service with one endpoint, which is covered if the letter is a capital.
    fn ranked(services: &str, calls: &[&str]) -> Vec<String> {
        let endpoint =
            |name: &str| Endpoint::new(name, Method::Get, PathTemplate::parse("/").unwrap());
        let endpoints = services.chars().map(|name| EndpointCoverage {
            covered: name.is_uppercase(),
            ..endpoint(&name.to_string()).into()
        });
        let calls = calls.iter().map(|call| {
            let (from, to) = call.split_at(1);
            let site = CallSite {
                reached_from: vec![Signature::from(&endpoint(from))],
                ..CallSite::default()
            };
            Call {
                from: from.into(),
                to: to.into(),
                address: endpoint(to).address,
                via: None,
                site,
            }
        });
        let coverage = Coverage {
            endpoints: endpoints.collect(),
            calls: calls.collect(),
            ..Coverage::default()
        };
        let name = |at: &usize| services[*at..=*at].to_owned();
        let line = |one: Suggestion| {
            format!("{}:{}", name(&one.endpoint), one.reaches.iter().map(name).collect::<String>())
        };
        rank(&coverage).into_iter().map(line).collect()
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
    }
}
