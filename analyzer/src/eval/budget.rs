//! Counts the work of an evaluation against its limits.

use std::{collections::BTreeSet, ops::Range};

use foldhash::HashMap;

use super::{
    Value,
    limits::{IDLE_STEPS, MAX_DEPTH, MAX_STEPS},
};
use crate::code::{Function, Site};

#[derive(Default)]
pub(super) struct Budget {
    steps: u64,
    /// The count at which the running code is cut short, if not [`MAX_STEPS`].
    limit: Option<u64>,
    has_noted_end: bool,
    pub(super) depth: usize,
    effects: usize,
    runs: HashMap<*const Function, Runs>,
    pub(super) cuts: BTreeSet<Site>,
}

/// What the earlier runs of a function came to.
#[derive(Default)]
struct Runs {
    /// How many were long and declared nothing.
    idle: u32,
    has_effects: bool,
    last_result: Value,
}

/// The counters at the start of a call.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    steps: u64,
    effects: usize,
}

impl Budget {
    /// Takes one step down, if the limits allow it. [`Self::leave`] must follow.
    pub(super) fn enter(&mut self) -> bool {
        self.steps += 1;
        let is_allowed = !self.is_spent() && self.depth < MAX_DEPTH;
        self.depth += usize::from(is_allowed);
        is_allowed
    }

    fn is_spent(&self) -> bool {
        self.steps > self.limit.unwrap_or(MAX_STEPS)
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Charges for work on a collection or a text of this length.
    pub(super) fn charge(&mut self, length: usize) {
        self.steps += length as u64 / 4;
    }

    /// Notes where a limit was met. Once the steps are spent, the first such place says it all.
    pub(super) fn cut(&mut self, site: Site) {
        let is_spent = self.is_spent();
        if !is_spent || !self.has_noted_end {
            self.cuts.insert(site);
        }
        self.has_noted_end |= is_spent;
    }

    /// Allows this many further steps, and gives the number taken so far.
    pub(super) fn allow(&mut self, steps: u64) -> u64 {
        (self.limit, self.has_noted_end) = (Some(self.steps + steps), false);
        self.steps
    }

    /// Counts an effect, and gives its number.
    pub(super) fn note_effect(&mut self) -> usize {
        self.effects += 1;
        self.effects - 1
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { steps: self.steps, effects: self.effects }
    }

    /// The steps that a call took, unless it used up all that were allowed.
    pub(super) fn steps_since(&self, start: Mark) -> Option<u64> {
        (!self.is_spent()).then(|| self.steps - start.steps)
    }

    pub(super) fn effects_since(&self, start: Mark) -> Range<usize> {
        start.effects..self.effects
    }

    pub(super) fn record_run(&mut self, function: &Function, start: Mark, result: &Value) {
        let runs = self.runs.entry(function).or_default();
        runs.has_effects |= self.effects > start.effects;
        runs.idle += u32::from(self.steps - start.steps > IDLE_STEPS);
        runs.last_result = result.clone();
    }

    pub(super) fn has_run(&self, function: &Function) -> bool {
        self.runs.contains_key(&std::ptr::from_ref(function))
    }

    /// The last result of a function that is not worth running again. Without this, the time would
    /// grow with the number of paths through the call graph, which is exponential.
    pub(super) fn idle_result(&self, function: &Function) -> Option<&Value> {
        let runs = self.runs.get(&std::ptr::from_ref(function))?;
        (runs.idle >= 2 && !runs.has_effects).then_some(&runs.last_result)
    }
}
