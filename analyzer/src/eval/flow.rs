//! Blocks, branches and loops.

use std::mem;

use super::{
    Eval, Host, ObjectId, Value,
    budget::Mark,
    heap::{Kind, Thunk, Writes},
};
use crate::code::{Code, Function, Loop, Site};

/// The value of some code, or why it ended early.
pub(super) type Flow = Result<Value, Exit>;

pub(super) enum Exit {
    Return(Value),
    Throw,
    Break,
    Continue,
    /// A limit of the budget was met.
    Halt,
}

/// A function, or a file's top level, that is running.
pub(super) struct Frame<'a> {
    pub(super) function: Option<&'a Function>,
    /// Where it was called.
    pub(super) site: Site,
    /// What the branches that may not have run returned.
    pub(super) results: Vec<Value>,
    /// Whether a likely branch has returned, so that later results do not count.
    pub(super) is_settled: bool,
    /// The budget's counters when it started.
    pub(super) start: Mark,
    /// How many branches that may not run were open when it started.
    pub(super) uncertain_branches: usize,
}

impl<'a, H: Host<'a>> Eval<'a, H> {
    pub(super) fn push_frame(&mut self, function: Option<&'a Function>, site: Site) {
        self.frames.push(Frame {
            function,
            site,
            results: Vec::new(),
            is_settled: false,
            start: self.budget.mark(),
            uncertain_branches: self.uncertain_branches,
        });
    }

    /// Binds the names that a block declares before any of its steps runs.
    pub(super) fn hoist(&mut self, steps: &'a [Code], scope: ObjectId) {
        for step in steps {
            match step {
                Code::Define(name, value) => self.define(name, value, scope),
                Code::Sequence(inner) => self.hoist(inner, scope),
                _ => {}
            }
        }
    }

    pub(super) fn define(&mut self, name: &str, value: &'a Code, scope: ObjectId) {
        let value = self.heap.defer(Thunk::Code(value, scope));
        self.heap.set(scope, name, value);
    }

    pub(super) fn run_block(&mut self, steps: &'a [Code], scope: ObjectId) -> Flow {
        self.hoist(steps, scope);
        self.run_all(steps, scope)
    }

    pub(super) fn run_all(&mut self, steps: &'a [Code], scope: ObjectId) -> Flow {
        steps.iter().try_fold(Value::Null, |_, step| self.run(step, scope))
    }

    /// A value as a condition: `Bool`, `Likely` or `Unknown`.
    pub(crate) fn truth(&mut self, value: &Value) -> Value {
        match self.force(value) {
            truth @ (Value::Bool(_) | Value::Likely(_)) => truth,
            Value::Null => Value::Bool(false),
            Value::Integer(number) => Value::Bool(number != 0),
            Value::Unset { .. } => Value::Likely(false),
            Value::Text(text) => match text.known() {
                Some(known) if text.is_setting => Value::Likely(!known.is_empty()),
                Some(known) => Value::Bool(!known.is_empty()),
                None if text.start().is_empty() && text.end().is_empty() => Value::Unknown,
                None => Value::Bool(true),
            },
            // Languages differ on whether an empty collection is true.
            Value::List(list) if self.heap.lists[list].is_empty() => Value::Unknown,
            Value::List(_)
            | Value::Object(_)
            | Value::Function(_)
            | Value::Class(_)
            | Value::Module(_) => Value::Bool(true),
            _ => Value::Unknown,
        }
    }

    pub(super) fn run_if(
        &mut self,
        condition: &'a Code,
        branches: [&'a Code; 2],
        scope: ObjectId,
    ) -> Flow {
        let condition = self.run(condition, scope)?;
        match self.truth(&condition) {
            // A set-up that surely throws would never start, so the condition was misjudged.
            Value::Bool(truth) => match self.run(branches[usize::from(!truth)], scope) {
                Err(Exit::Throw) => Ok(Value::Unknown),
                flow => flow,
            },
            Value::Likely(truth) => {
                let [then, otherwise] = branches.map(|branch| self.tentatively(branch, scope));
                let (likely, unlikely) = if truth { (then, otherwise) } else { (otherwise, then) };
                self.prefer(likely, unlikely)
            }
            _ => {
                let [then, otherwise] = branches.map(|branch| self.tentatively(branch, scope));
                self.merge(then, otherwise)
            }
        }
    }

    /// Runs a branch that may not run in the real service, and takes back what it wrote.
    pub(super) fn tentatively(&mut self, branch: &'a Code, scope: ObjectId) -> (Flow, Writes) {
        let start = self.heap.begin_branch();
        self.uncertain_branches += 1;
        let flow = self.run(branch, scope);
        self.uncertain_branches -= 1;
        (flow, self.heap.end_branch(start))
    }

    /// Goes on with the values of the likely branch. Where that branch leaves the function and the
    /// other does not, the rest of the function still runs, for the routes that it may declare.
    fn prefer(&mut self, likely: (Flow, Writes), unlikely: (Flow, Writes)) -> Flow {
        let (flow, writes) = match (likely, unlikely) {
            ((Err(Exit::Throw), _), unlikely)
            | ((Err(Exit::Break | Exit::Continue), _), unlikely @ (Ok(_), _)) => unlikely,
            ((Err(Exit::Return(result)), writes), (Ok(value), _)) => {
                self.note_result(result);
                if let Some(frame) = self.frames.last_mut() {
                    frame.is_settled = true;
                }
                (Ok(value), writes)
            }
            ((flow, mut writes), (Ok(_), unlikely_writes)) => {
                // What the other branch would change is itself only a default from here on.
                for slot in unlikely_writes.into_keys() {
                    let before = || self.heap[slot.0].fields.get(&slot.1);
                    if let Some(value @ (Value::Text(_) | Value::Bool(_))) =
                        writes.get(&slot).or_else(before).cloned()
                    {
                        writes.insert(slot, value.into_setting());
                    }
                }
                (flow, writes)
            }
            (likely, _) => likely,
        };
        for ((object, name), value) in writes {
            self.heap.set(object, &name, value);
        }
        flow
    }

    /// Goes on with the values of both branches. A branch that throws leaves nothing behind, and
    /// one that returns leaves no local variables.
    fn merge(
        &mut self,
        (first, first_writes): (Flow, Writes),
        (second, second_writes): (Flow, Writes),
    ) -> Flow {
        self.choices += 1;
        for slot in first_writes
            .keys()
            .chain(second_writes.keys().filter(|slot| !first_writes.contains_key(*slot)))
        {
            let (object, name) = slot;
            let is_variable = matches!(self.heap[*object].kind, Kind::Scope { .. });
            let before = self.heap[*object].fields.get(name).cloned().unwrap_or_default();
            let sides = [(&first, &first_writes), (&second, &second_writes)];
            let left: Vec<_> = (sides.into_iter())
                .filter(|(flow, _)| match flow {
                    Err(Exit::Throw) => false,
                    Err(Exit::Return(_)) => !is_variable,
                    _ => true,
                })
                .map(|(_, writes)| writes.get(slot).unwrap_or(&before).clone())
                .collect();
            if !left.is_empty() {
                let value = H::either(self, &left, Some(self.choices));
                self.heap.set(*object, name, value.unwrap_or_else(|| Value::either(left)));
            }
        }
        match (first, second) {
            (Err(Exit::Halt), _) | (_, Err(Exit::Halt)) => Err(Exit::Halt),
            (Ok(first), Ok(second)) => {
                let values = [first, second];
                Ok(H::either(self, &values, None).unwrap_or_else(|| Value::either(values)))
            }
            (Err(Exit::Return(result)), other) | (other, Err(Exit::Return(result))) => {
                self.note_result(result);
                other
            }
            (Ok(value), Err(_)) | (Err(_), Ok(value)) => Ok(value),
            (Err(Exit::Throw), other) | (other, Err(Exit::Throw)) => other,
            _ => Err(Exit::Continue),
        }
    }

    pub(super) fn note_result(&mut self, result: Value) {
        if let Some(frame) = self.frames.last_mut().filter(|frame| !frame.is_settled) {
            frame.results.push(result);
        }
    }

    pub(super) fn run_loop(&mut self, each: &'a Loop, scope: ObjectId) -> Flow {
        let over = self.run(&each.over, scope)?;
        let over = self.force(&over);
        let Some(rounds) = self.rounds(&over, each.key.is_some()) else {
            let inner = self.start_round(each, (Value::Unknown, Value::Unknown), scope);
            let round = self.tentatively(&each.body, inner);
            return self.merge(round, (Ok(Value::Null), Writes::default()));
        };
        for round in rounds {
            let inner = self.start_round(each, round, scope);
            match self.run(&each.body, inner) {
                Ok(_) | Err(Exit::Continue) => {}
                Err(Exit::Break) => break,
                exit => return exit,
            }
        }
        Ok(Value::Null)
    }

    /// The key and the item of each round of a loop over a known collection.
    fn rounds(&mut self, over: &Value, has_key: bool) -> Option<Vec<(Value, Value)>> {
        if let Some(items) = self.items(over) {
            return Some((0..).map(Value::Integer).zip(items).collect());
        }
        if *over == Value::Null {
            return Some(Vec::new());
        }
        let entries = self.entries(over)?.into_iter().map(|(key, value)| {
            let key = Value::from(key.as_str());
            if has_key { (key, value) } else { (key.clone(), key) }
        });
        let is_open = matches!(over, Value::Object(object) if self.heap[*object].is_open);
        Some(entries.chain(is_open.then(Default::default)).collect())
    }

    fn start_round(
        &mut self,
        each: &'a Loop,
        (key, item): (Value, Value),
        scope: ObjectId,
    ) -> ObjectId {
        let inner = if each.shares_scope { scope } else { self.heap.scope_in(scope) };
        for (pattern, value) in [(&each.key, key), (&each.item, item)] {
            if let Some(pattern) = pattern {
                self.bind(pattern, value, inner);
            }
        }
        inner
    }

    /// Runs code that does not belong to the running function or its branches, such as a file that
    /// it imports.
    pub(super) fn apart<T>(&mut self, site: Site, run: impl FnOnce(&mut Self) -> T) -> T {
        let uncertain_branches = mem::take(&mut self.uncertain_branches);
        self.push_frame(None, site);
        let result = run(self);
        self.frames.pop();
        self.uncertain_branches = uncertain_branches;
        result
    }
}
