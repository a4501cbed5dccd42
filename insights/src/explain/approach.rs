//! How a test could reach an uncovered endpoint.

use std::collections::{BTreeMap, VecDeque};

use matcher::CallGraph;
use model::{Approach, Coverage};

/// The way to the uncovered endpoint at `target`, and the tests that come closest to it.
pub(super) fn approach(coverage: &Coverage, target: usize) -> Approach {
    let graph = CallGraph::of(coverage);
    // The callers of the target, nearest first, each with the endpoint that it calls on the way.
    let (mut callers, mut leads_to) = (Vec::new(), BTreeMap::from([(target, None)]));
    let mut pending = VecDeque::from([target]);
    while let Some(callee) = pending.pop_front() {
        callers.push(callee);
        for &caller in &graph.callers[callee] {
            leads_to.entry(caller).or_insert_with(|| {
                pending.push_back(caller);
                Some(callee)
            });
        }
    }
    let nearest_that =
        |is_wanted: &dyn Fn(usize) -> bool| callers.iter().copied().find(|&at| is_wanted(at));
    let entry_point = nearest_that(&|at| graph.is_called_by_ui[at])
        .or_else(|| nearest_that(&|at| graph.is_entry_point(at)));
    let chain = std::iter::successors(entry_point.or(Some(target)), |at| leads_to[at]).collect();
    let nearest =
        nearest_that(&|at| coverage.endpoints[at].covered).or_else(|| sibling(coverage, target));
    let tests = nearest.map(|at| coverage.quickest_first(&coverage.endpoints[at].traffic.tests));
    Approach { chain, nearest, tests: tests.unwrap_or_default() }
}

/// The covered endpoint of the same service whose path begins most like the target's.
fn sibling(coverage: &Coverage, target: usize) -> Option<usize> {
    let target = &coverage.endpoints[target].endpoint;
    let results = coverage.endpoints.iter().enumerate().rev();
    let siblings =
        results.filter(|(_, result)| result.covered && result.endpoint.service == target.service);
    let closest = siblings.max_by_key(|(_, result)| {
        let parts = result.endpoint.address.path().split(['/', '.']);
        parts.zip(target.address.path().split(['/', '.'])).take_while(|(a, b)| a == b).count()
    });
    closest.map(|(position, _)| position)
}
