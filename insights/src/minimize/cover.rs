//! Weighted set cover: tests have costs, and each need, which is a covered endpoint, is met by any
//! one of its tests.

use std::{
    cmp::{Ordering, Reverse},
    collections::BinaryHeap,
};

use model::Ratio;

pub(super) struct Cover {
    pub(super) costs: Vec<u64>,
    /// For each need, the tests that meet it.
    pub(super) needs: Vec<Vec<usize>>,
    /// For each test, the needs that it meets.
    meets: Vec<Vec<usize>>,
}

impl Cover {
    pub(super) fn new(costs: Vec<u64>, needs: Vec<Vec<usize>>) -> Self {
        let mut meets = vec![Vec::new(); costs.len()];
        for (need, tests) in needs.iter().enumerate() {
            for &test in tests {
                meets[test].push(need);
            }
        }
        Self { costs, needs, meets }
    }

    pub(super) fn cost(&self, tests: impl IntoIterator<Item = usize>) -> u64 {
        tests.into_iter().map(|test| self.costs[test]).fold(0, u64::saturating_add)
    }

    /// What is left to do once `taken` have run.
    pub(super) fn after(&self, taken: &[usize]) -> Self {
        let mut open = vec![true; self.needs.len()];
        taken.iter().flat_map(|&test| &self.meets[test]).for_each(|&need| open[need] = false);
        let needs = self.needs.iter().zip(open).filter(|(_, open)| *open);
        let mut needs: Vec<_> = needs.map(|(tests, _)| tests.clone()).collect();
        // The hardest first, which is what the bound wants.
        needs.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        needs.dedup();
        Self::new(self.costs.clone(), needs)
    }

    /// `tests`, each next one meeting the most open needs for its cost, with how many that is.
    pub(super) fn order(&self, tests: &[usize]) -> Vec<(usize, u64)> {
        let mut open = vec![true; self.needs.len()];
        let offer = |test: usize, open: &[bool]| {
            let adds = self.meets[test].iter().filter(|&&need| open[need]).count() as u64;
            (
                Gain(Ratio { covered: adds, total: self.costs[test] }),
                Reverse((self.costs[test], test)),
            )
        };
        let mut offers: BinaryHeap<_> = tests.iter().map(|&test| offer(test, &open)).collect();
        let mut order = Vec::new();
        // A gain only ever falls, so an offer that is still true is still the best.
        while let Some(stale @ (_, Reverse((_, test)))) = offers.pop() {
            let fresh = offer(test, &open);
            if fresh == stale {
                self.meets[test].iter().for_each(|&need| open[need] = false);
                order.push((test, fresh.0.0.covered));
            } else {
                offers.push(fresh);
            }
        }
        order
    }

    /// A good cover, found quickly, in which no test is spare.
    pub(super) fn greedy(&self) -> Vec<usize> {
        let useful: Vec<_> =
            (0..self.costs.len()).filter(|&test| !self.meets[test].is_empty()).collect();
        let order = self.order(&useful).into_iter();
        let mut chosen: Vec<_> =
            order.take_while(|&(_, adds)| adds > 0).map(|(test, _)| test).collect();
        let mut times_met = vec![0_u32; self.needs.len()];
        chosen.iter().flat_map(|&test| &self.meets[test]).for_each(|&need| times_met[need] += 1);
        chosen.sort_by_key(|&test| Reverse(self.costs[test]));
        chosen.retain(|&test| {
            let spare = self.meets[test].iter().all(|&need| times_met[need] > 1);
            if spare {
                self.meets[test].iter().for_each(|&need| times_met[need] -= 1);
            }
            !spare
        });
        chosen
    }

    /// No cover costs less. Give each need a price such that no test meets needs worth more than
    /// its cost: every cover then costs at least the sum of the prices.
    pub(super) fn bound(&self) -> f64 {
        let share = |&test: &usize| self.costs[test] as f64 / self.meets[test].len() as f64;
        let least =
            |values: &mut dyn Iterator<Item = f64>| values.fold(f64::INFINITY, f64::min).max(0.0);
        let even: Vec<_> =
            self.needs.iter().map(|tests| least(&mut tests.iter().map(share))).collect();
        let raised = |prices: Vec<f64>| {
            let worth = |needs: &Vec<usize>| needs.iter().map(|&need| prices[need]).sum::<f64>();
            let mut slack: Vec<_> = self
                .costs
                .iter()
                .zip(&self.meets)
                .map(|(&cost, needs)| cost as f64 - worth(needs))
                .collect();
            let mut sum: f64 = prices.iter().sum();
            for tests in &self.needs {
                let raise = least(&mut tests.iter().map(|&test| slack[test]));
                for &test in tests {
                    slack[test] -= raise;
                }
                sum += raise;
            }
            sum
        };
        raised(even).max(raised(vec![0.0; self.needs.len()]))
    }
}

/// Needs met for a cost, compared exactly.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Gain(Ratio);

impl Ord for Gain {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.compare(other.0).then(other.0.total.cmp(&self.0.total))
    }
}

impl PartialOrd for Gain {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
