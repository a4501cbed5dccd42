//! The evaluator, which runs a project's set-up code without its libraries.
//!
//! [`Eval`] is an interpreter over [`crate::code`] whose values may be partly or wholly unknown.
//! Three things set it apart from a real one:
//!
//! - A library is never run. Its values are [`Symbol`]s, which remember their dotted name and the
//!   arguments of the calls that led to them. A [`Host`] sees every call and gives it a meaning.
//! - Where a condition is unknown both branches run, and what they assign becomes
//!   [`Value::Either`]. A loop over an unknown collection runs once.
//! - Imports, hoisted declarations and declared types are [`Value::Deferred`] until they are used,
//!   so a file that cannot matter is never parsed.
//!
//! The files of this folder are parts of one recursive algorithm. `limits` bounds it.

mod budget;
mod calls;
mod classes;
mod collections;
mod expressions;
mod flow;
mod fragments;
mod heap;
mod limits;
mod linker;
mod members;
mod modules;
mod repeats;
mod standard;
mod strings;
#[cfg(test)]
mod tests;
mod text;
mod value;

use std::ops::Range;

use foldhash::HashMap;

use self::{budget::Budget, heap::Heap, repeats::Repeats};
pub(crate) use self::{
    heap::{ClassValue, Closure, Symbol},
    linker::{Import, Linker},
    standard::Standard,
    text::{Part, Text},
    value::{Applied, Arguments, ClassId, Invocation, ObjectId, Value},
};
use crate::code::{FileId, Site, Sources, Type};

/// The stack that a thread needs to lower and evaluate code that is nested to the limits.
pub(crate) const STACK_SIZE: usize = 64 << 20;

/// Gives libraries their meaning, and collects what the code declares.
///
/// A host may put a *tag* on an object, to know it again as one of its own, such as a router.
pub(crate) trait Host<'a>: Sized {
    /// Whether a call is skipped if it could only make the texts that an earlier one made.
    const SKIPS_REPEATED_CALLS: bool = false;

    /// Sees every call before it is made. A result takes the place of the call.
    fn call(_eval: &mut Eval<'a, Self>, _call: &Invocation<'_>) -> Option<Value> {
        None
    }

    /// Sees a call for which neither the project nor the standard library has code.
    fn unknown_call(_eval: &mut Eval<'a, Self>, _call: &Invocation<'_>) -> Option<Value> {
        None
    }

    /// Sees a call that is skipped, with the numbers of the effects that the equal call had.
    fn repeated(_eval: &mut Eval<'a, Self>, _effects: Range<usize>) {}

    /// Sees every read of a member of a forced value. A result takes the place of the member.
    fn member(_eval: &mut Eval<'a, Self>, _owner: &Value, _name: &str) -> Option<Value> {
        None
    }

    /// The value of something that is declared to have a library's type, where evaluation gave
    /// only `found`.
    fn typed(
        _eval: &mut Eval<'a, Self>,
        _library_type: &Value,
        _found: &Value,
        _site: Site,
    ) -> Option<Value> {
        None
    }

    /// Sees every sum. A result takes its place.
    fn add(_eval: &mut Eval<'a, Self>, _left: &Value, _right: &Value) -> Option<Value> {
        None
    }

    /// Sees the values between which branches leave it open. A result takes their place. For a
    /// variable, `choice` numbers the condition, and the values are in the order of its branches.
    fn either(
        _eval: &mut Eval<'a, Self>,
        _values: &[Value],
        _choice: Option<usize>,
    ) -> Option<Value> {
        None
    }

    /// Sees a value that is declared, assigned or cast; only a declaration gives a name. A result
    /// takes its place.
    fn stored(
        _eval: &mut Eval<'a, Self>,
        _name: &str,
        _declared: Option<&Type>,
        _value: &Value,
    ) -> Option<Value> {
        None
    }

    /// Whether a tagged object has a method of this name.
    fn has_method(&self, _tag: usize, _name: &str) -> bool {
        false
    }

    /// Whether a field of a tagged object stands for the object itself.
    fn is_alias(&self, _tag: usize, _field: &str) -> bool {
        false
    }

    /// Whether importing a file runs it at once, for what its top level declares.
    fn runs_on_import(&self, _file: FileId) -> bool {
        false
    }

    /// The value that the deployment gives to an environment variable.
    fn setting(&self, _name: &str) -> Option<String> {
        None
    }
}

/// The state of one project's evaluation.
pub(crate) struct Eval<'a, H> {
    pub(crate) host: H,
    pub(crate) sources: &'a Sources<'a>,
    linker: &'a dyn Linker,
    standard: &'a Standard,
    heap: Heap<'a>,
    budget: Budget,
    repeats: Repeats,
    /// The functions and files that are running, outermost first.
    frames: Vec<flow::Frame<'a>>,
    /// The top-level scope of each file that has started to run.
    file_scopes: HashMap<FileId, ObjectId>,
    /// For a name that a file uses and does not declare, the scope of the file that does.
    homes: HashMap<(FileId, String), Option<ObjectId>>,
    /// The symbol of each package, and of each name that nothing declares.
    packages: HashMap<(String, bool), ObjectId>,
    /// The functions that were handed to code that is not read, which may call them later.
    callbacks: Vec<Value>,
    /// For each function that a call made and returned, the arguments of that call.
    wrappers: HashMap<usize, Vec<Value>>,
    /// How many of the enclosing branches may not run.
    uncertain_branches: usize,
    /// How many unknown conditions have been met, which numbers them.
    choices: usize,
}

impl<'a, H: Host<'a>> Eval<'a, H> {
    pub(crate) fn new(host: H, linker: &'a dyn Linker, standard: &'a Standard) -> Self {
        Self {
            host,
            sources: linker.sources(),
            linker,
            standard,
            heap: Heap::default(),
            budget: Budget::default(),
            repeats: Repeats::default(),
            frames: Vec::new(),
            file_scopes: HashMap::default(),
            homes: HashMap::default(),
            packages: HashMap::default(),
            callbacks: Vec::new(),
            wrappers: HashMap::default(),
            uncertain_branches: 0,
            choices: 0,
        }
    }

    /// Whether the code that is running may not run in the real service.
    pub(crate) fn is_conditional(&self) -> bool {
        self.uncertain_branches > 0
    }

    /// Whether the running code is the top level of a file that no other code has imported.
    pub(crate) fn is_started_directly(&self) -> bool {
        self.frames.len() == 1
    }

    /// The functions that were handed to unread code since this was last asked.
    pub(crate) fn take_callbacks(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.callbacks)
    }

    /// The places of the calls that led to the running code, outermost first.
    pub(crate) fn call_sites(&self) -> impl Iterator<Item = Site> {
        self.frames.iter().filter(|frame| frame.function.is_some()).map(|frame| frame.site)
    }

    /// Notes that the running code declared something, so that it is never skipped as idle. The
    /// result is the number of this effect, counted from 0.
    pub(crate) fn note_effect(&mut self) -> usize {
        self.budget.note_effect()
    }

    /// Runs something with a limit of its own, and gives the number of steps that it took.
    pub(crate) fn within_steps(&mut self, steps: u64, run: impl FnOnce(&mut Self)) -> u64 {
        let start = self.budget.allow(steps);
        run(self);
        self.budget.allow(steps) - start
    }

    /// The places where a limit cut the evaluation short.
    pub(crate) fn cut_short(&self) -> impl Iterator<Item = Site> {
        self.budget.cuts.iter().copied()
    }
}
