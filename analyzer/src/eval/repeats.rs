//! Skips a call that would only repeat an earlier one.
//!
//! A search for requests runs every function, and each of those runs all that it calls, so its time
//! would grow with the number of paths through the call graph. But a URL is made of texts. A call
//! finds nothing new if its arguments look like those of an earlier one, and so do the texts and
//! flags in its receiver, in the variables that it sees, and in the changed objects that those
//! hold. A text with a slash may be a path, which counts for more: a call that is given one always
//! runs, and so does every call after a new one has been assigned anywhere.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    mem,
    ops::Range,
    ptr,
};

use foldhash::{
    HashMap, HashSet,
    quality::{FixedState, FoldHasher},
};

use super::{
    Arguments, Closure, Eval, Host, ObjectId, Part, Value,
    budget::Mark,
    heap::{Heap, Kind, Thunk},
};
use crate::code::Code;

/// How many values inside a call's arguments are looked at. A further object equals only itself.
const MAX_VALUES: usize = 48;
/// A run of fewer steps is repeated, which costs less than keeping its outcome.
const CHEAP_STEPS: u64 = 20;

/// What tells a call from those that may have another outcome.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CallKey(u64);

/// The calls that have been made.
#[derive(Default)]
pub(super) struct Repeats {
    /// The outcome of each, which is unknown while it runs.
    outcomes: HashMap<CallKey, Outcome>,
    /// Each assignment that has stored a path, with the hash of what it stored.
    assigned_paths: HashSet<(*const Code, u64)>,
    /// The number of the innermost [`Eval::afresh`] that is running, which is part of every key.
    fresh_start: usize,
    /// How many of those there have been.
    fresh_starts: usize,
}

#[derive(Clone, Default)]
struct Outcome {
    result: Value,
    /// The numbers of the effects that the call had.
    effects: Range<usize>,
    /// How many objects there were when the call started.
    older_objects: usize,
}

impl<'a, H: Host<'a>> Eval<'a, H> {
    /// The result of an equal call, if there was one. Otherwise this call counts as started.
    pub(super) fn start_or_repeat(&mut self, call: CallKey) -> Option<Value> {
        let Some(earlier) = self.repeats.outcomes.get(&call) else {
            let started = Outcome { older_objects: self.heap.object_count(), ..Outcome::default() };
            self.repeats.outcomes.insert(call, started);
            return None;
        };
        let Outcome { result, effects, .. } = earlier.clone();
        if !effects.is_empty() {
            H::repeated(self, effects);
        }
        Some(result)
    }

    /// Keeps the outcome of a call, unless the call was cheap or a limit cut it short. A factory
    /// runs again too, since each of its callers may set up its own object in another way.
    pub(super) fn finish_call(&mut self, call: CallKey, start: Mark, result: &Value) {
        let Some(started) = self.repeats.outcomes.remove(&call) else { return };
        let effects = self.budget.effects_since(start);
        let is_factory = effects.is_empty()
            && matches!(result, Value::Object(id) | Value::Library(id) if id.0 >= started.older_objects);
        if !is_factory && self.budget.steps_since(start).is_some_and(|steps| steps >= CHEAP_STEPS) {
            let outcome = Outcome { result: result.clone(), effects, ..started };
            self.repeats.outcomes.insert(call, outcome);
        }
    }

    /// Runs something whose calls are not taken for repeats of any before it.
    pub(crate) fn afresh<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.repeats.fresh_starts += 1;
        let outer = mem::replace(&mut self.repeats.fresh_start, self.repeats.fresh_starts);
        let result = run(self);
        self.repeats.fresh_start = outer;
        result
    }

    /// The key of a call, unless the call must run in any case.
    pub(super) fn call_key(&self, closure: &Closure<'a>, arguments: &Arguments) -> Option<CallKey> {
        if !H::SKIPS_REPEATED_CALLS {
            return None;
        }
        let mut shape = Shape::new(&self.heap);
        arguments.values().for_each(|value| shape.add(value));
        if shape.has_path {
            return None;
        }
        // A request is placed where its text is written, so each page needs a run of its own.
        let page = self.frames.first().filter(|_| shape.has_text).map(|frame| frame.site.file);
        let Repeats { assigned_paths, fresh_start, .. } = &self.repeats;
        (page, assigned_paths.len(), fresh_start, arguments.is_partial).hash(&mut shape.hasher);
        ptr::from_ref(closure.code).hash(&mut shape.hasher);
        match closure.this.as_ref().map(|this| self.heap.resolved(this)) {
            Some(Value::Object(receiver)) => shape.add_state(*receiver),
            other => shape.add(other.unwrap_or(&Value::Unknown)),
        }
        let scopes =
            std::iter::successors(Some(closure.scope), |scope| self.heap.parent_of(*scope));
        scopes.for_each(|scope| shape.add_state(scope));
        Some(CallKey(shape.hasher.finish()))
    }

    /// Notes the value that an assignment stores, since an earlier call may read it from there.
    pub(super) fn note_assignment(&mut self, target: &Code, value: &Value) {
        if !H::SKIPS_REPEATED_CALLS {
            return;
        }
        let value = self.force(value);
        let mut shape = Shape::new(&self.heap);
        shape.add(&value);
        if shape.has_path {
            self.repeats.assigned_paths.insert((target, shape.paths.finish()));
        }
    }
}

/// A hash of all in some values that may decide what code does with them.
struct Shape<'h, 'a> {
    heap: &'h Heap<'a>,
    hasher: FoldHasher<'static>,
    /// A hash of the paths alone.
    paths: FoldHasher<'static>,
    /// How many more values may be looked at.
    room: usize,
    has_text: bool,
    has_path: bool,
}

impl<'h, 'a> Shape<'h, 'a> {
    fn new(heap: &'h Heap<'a>) -> Self {
        let [hasher, paths] = [(); 2].map(|()| FixedState::default().build_hasher());
        Self { heap, hasher, paths, room: MAX_VALUES, has_text: false, has_path: false }
    }

    /// Adds a receiver or a scope: which one it is, and what it and its changed objects hold now.
    fn add_state(&mut self, owner: ObjectId) {
        let heap = self.heap;
        self.add_plain_fields(owner);
        for field in heap[owner].fields.values() {
            if let Value::Object(object) = heap.resolved(field)
                && heap[*object].is_overwritten
            {
                self.add_plain_fields(*object);
            }
        }
    }

    fn add_plain_fields(&mut self, object: ObjectId) {
        object.hash(&mut self.hasher);
        for (position, field) in self.heap[object].fields.values().enumerate() {
            if matches!(field.alternatives(), [Value::Text(_), ..] | [Value::Bool(_)]) {
                position.hash(&mut self.hasher);
                self.add(field);
            }
        }
    }

    fn add(&mut self, value: &Value) {
        let (heap, hasher, room) = (self.heap, &mut self.hasher, self.room);
        self.room = room.saturating_sub(1);
        mem::discriminant(value).hash(hasher);
        match value {
            Value::Unknown | Value::Null => {}
            Value::Text(text) => text.parts().iter().for_each(|part| self.add_part(part)),
            Value::Bool(truth) | Value::Likely(truth) => truth.hash(hasher),
            Value::Integer(number) => number.hash(hasher),
            Value::Unset { name, .. } => name.hash(hasher),
            Value::Either(values) => values.iter().for_each(|value| self.add(value)),
            Value::List(list) if heap.lists[*list].len() < room => {
                heap.lists[*list].iter().for_each(|item| self.add(item));
            }
            Value::Object(id) if heap[*id].fields.len() < room => {
                (heap[*id].class(), heap[*id].is_open).hash(hasher);
                for (name, field) in &heap[*id].fields {
                    name.hash(&mut self.hasher);
                    self.add(field);
                }
            }
            // A library's value is known by its name, and a result also by what made it.
            Value::Library(id) if room > 0 => {
                if let Kind::Library(symbol) = &heap[*id].kind {
                    symbol.name.hash(hasher);
                    symbol.arguments.iter().flat_map(Arguments::values).for_each(|given| {
                        if matches!(given, Value::Text(_) | Value::Object(_)) {
                            self.add(given);
                        }
                    });
                }
            }
            Value::Deferred(id) => match &heap.thunks[*id] {
                Thunk::Done(inner) | Thunk::Instance(inner) => self.add(inner),
                Thunk::Typed(declared, _, found, _) => {
                    declared.name.hash(hasher);
                    self.add(found);
                }
                _ => id.hash(hasher),
            },
            Value::List(id) | Value::Module(id) | Value::Function(id) => id.hash(hasher),
            Value::Object(id) | Value::Library(id) | Value::Method(id, _) => id.hash(hasher),
            Value::Class(id) => id.hash(hasher),
        }
    }

    fn add_part(&mut self, part: &Part) {
        mem::discriminant(part).hash(&mut self.hasher);
        let Part::Known(text) = part else { return };
        text.hash(&mut self.hasher);
        self.has_text = true;
        if text.contains('/') {
            text.hash(&mut self.paths);
            self.has_path = true;
        }
    }
}
