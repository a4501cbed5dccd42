//! The best cover, by integer programming, as far as time allows.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use super::cover::Cover;

/// With more pairs of a test and a need for each second of the time limit, the solver would use up its
/// time before its first step.
const PAIRS_A_SECOND: f64 = 200_000.0;

/// A cover that holds `kept`, and a cost that no such cover is below.
pub(super) fn solve(whole: &Cover, kept: &[usize], time_limit: Duration) -> (Vec<usize>, u64) {
    let only_ones = whole.needs.iter().filter(|tests| tests.len() == 1).map(|tests| tests[0]);
    let mut certain: Vec<_> = only_ones.chain(kept.iter().copied()).collect();
    certain.sort_unstable();
    certain.dedup();

    let rest = whole.after(&certain);
    let mut chosen = rest.greedy();
    let mut bound = rounded_up(rest.bound());
    let pairs: usize = rest.needs.iter().map(Vec::len).sum();
    if bound < rest.cost(chosen.iter().copied())
        && pairs as f64 <= PAIRS_A_SECOND * time_limit.as_secs_f64()
    {
        bound = bound.max(improve(&rest, &mut chosen, time_limit));
    }
    let bound = bound.min(rest.cost(chosen.iter().copied())) + whole.cost(certain.iter().copied());
    chosen.extend(certain);
    (chosen, bound)
}

/// Replaces `chosen` if the solver finds a cheaper cover, and gives the solver's bound.
fn improve(cover: &Cover, chosen: &mut Vec<usize>, time_limit: Duration) -> u64 {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let taken: Vec<_> =
        cover.costs.iter().map(|&cost| problem.add_binary_var(cost as f64)).collect();
    for tests in &cover.needs {
        let any: Vec<_> = tests.iter().map(|&test| (taken[test], 1.0)).collect();
        problem.add_constraint(&any[..], ComparisonOp::Ge, 1.0);
    }
    let mut start: Vec<_> = taken.iter().map(|&variable| (variable, 0.0)).collect();
    for &test in &*chosen {
        start[test].1 = 1.0;
    }
    let mut options = SolveOptions::default();
    (options.time_limit, options.warm_start) = (Some(time_limit), Some(start));

    // If the solver gives up, the greedy cover and its own bound still stand.
    let Ok(outcome) = problem.solve_with(options) else { return 0 };
    if let Some(solution) = outcome.solution() {
        let found = || (0..taken.len()).filter(|&test| solution.var_value(taken[test]) > 0.5);
        if cover.cost(found()) < cover.cost(chosen.iter().copied()) {
            *chosen = found().collect();
        }
    }
    if outcome.is_optimal() {
        cover.cost(chosen.iter().copied())
    } else {
        outcome.stats().best_bound.map_or(0, rounded_up)
    }
}

/// Costs are whole, so a bound rounds up, once what rounding errors may have added is taken off.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
fn rounded_up(bound: f64) -> u64 {
    (bound * (1.0 - 1e-9) - 1e-6).ceil() as u64
}
