//! The prefixes that `addPathPrefix` and `setPathPrefixes` give to controllers.
//!
//! The evaluator runs the configuration code of each application, and this host collects the
//! prefixes. The predicate of each is kept as a value, and is then asked about each controller.

mod predicates;
mod properties;

use std::collections::{BTreeMap, BTreeSet};

use model::{Slug, Unresolved};

use super::texts;
use crate::{
    code::Site,
    eval::{Arguments, Eval, Host, Invocation, ObjectId, Value},
    jvm::{
        Place,
        build::Config,
        index::{Index, TypeId},
        program::Program,
        syntax::{Function, property_of},
    },
    models::Models,
};

const ADD: &str = "addPathPrefix";
const SET: &str = "setPathPrefixes";
pub(super) const SIGNS: [&str; 2] = [ADD, SET];
/// How many steps a predicate may take to decide on one controller.
const PREDICATE_STEPS: u64 = 100_000;

/// The prefixes of one application.
pub(super) type Prefixes<'a> = Eval<'a, Configurer<'a>>;

pub(super) struct Configurer<'a> {
    index: &'a Index<'a>,
    program: &'a Program<'a>,
    config: &'a Config,
    prefixes: Vec<Prefix>,
    /// The entries of the maps that have been filled, which `setPathPrefixes` may be given.
    entries: Vec<Prefix>,
    /// The calls of [`SIGNS`] that have run.
    reached: BTreeSet<Site>,
    /// The key under which the configuration fills in each nested object of properties.
    keys: BTreeMap<ObjectId, String>,
    /// The controller about which a predicate is being asked.
    controller: Option<TypeId>,
}

/// A path, and the predicate that picks its controllers.
#[derive(Clone)]
struct Prefix {
    site: Site,
    path: Value,
    predicate: Value,
}

impl Prefix {
    fn unknown(site: Site) -> Self {
        Self { site, path: Value::Unknown, predicate: Value::Unknown }
    }
}

/// Those of `types` whose code sets a prefix.
pub(super) fn configurers(index: &Index<'_>, types: &[TypeId]) -> Vec<TypeId> {
    types.iter().copied().filter(|id| !texts::calls_in(index, *id, &SIGNS).is_empty()).collect()
}

impl<'a> Host<'a> for Configurer<'a> {
    fn call(eval: &mut Prefixes<'a>, call: &Invocation<'_>) -> Option<Value> {
        if eval.function(&call.callee).is_some() {
            return None;
        }
        match (call.name, &call.arguments.positional[..]) {
            (ADD, [path, predicate]) => {
                let (path, predicate) = (path.clone(), predicate.clone());
                eval.host.prefixes.push(Prefix { site: call.site, path, predicate });
            }
            (SET, [_]) if eval.host.entries.is_empty() => {
                eval.host.prefixes.push(Prefix::unknown(call.site));
            }
            (SET, [_]) => eval.host.prefixes.extend(eval.host.entries.clone()),
            _ => {
                eval.note_entries(call);
                return eval.test_controller(call);
            }
        }
        eval.note_effect();
        eval.host.reached.insert(call.site);
        Some(call.receiver.clone().unwrap_or_default())
    }

    /// A library may run a lambda that it is given. Lombok's getters and a record's have no code.
    fn unknown_call(eval: &mut Prefixes<'a>, call: &Invocation<'_>) -> Option<Value> {
        match (&call.receiver, call.arguments.positional.last()) {
            (Some(object @ Value::Object(_)), None) => {
                return Some(eval.member(object, &property_of(call.name)));
            }
            (_, Some(lambda @ Value::Function(_))) => {
                eval.call(lambda, Arguments::partial([]), call.site);
            }
            _ => {}
        }
        None
    }

    fn member(eval: &mut Prefixes<'a>, owner: &Value, name: &str) -> Option<Value> {
        eval.bind_properties(owner);
        eval.reflect(owner, name)
    }
}

impl<'a> Prefixes<'a> {
    /// Runs the code of an application's `configurers`.
    pub(super) fn read(
        (index, program, config): (&'a Index<'a>, &'a Program<'a>, &'a Config),
        configurers: impl Iterator<Item = TypeId>,
    ) -> Self {
        let (prefixes, entries, reached, keys, controller) = Default::default();
        let host =
            Configurer { index, program, config, prefixes, entries, reached, keys, controller };
        let mut eval = Self::new(host, program, &Models::of("jvm").standard);
        for owner in configurers {
            for function in entry_points(index, owner) {
                let Some(value) = program.function(&mut eval, owner, function) else { continue };
                if let Some(class) = eval.function(&value).and_then(|closure| closure.class) {
                    let bean = eval.instance_of(&Value::Class(class));
                    eval.bind_properties(&bean);
                }
                let site = Site { file: owner.file, line: function.line };
                eval.call(&value, Arguments::partial([]), site);
            }
            let calls = texts::calls_in(index, owner, &SIGNS).into_iter();
            let sites = calls.map(|(_, call)| Site { file: owner.file, line: call.line });
            let missed = sites.filter(|site| !eval.host.reached.contains(site));
            eval.host.prefixes.extend(missed.map(Prefix::unknown));
            eval.host.entries.clear();
        }
        eval
    }

    /// The first prefix that accepts a controller. One that cannot be read is listed and skipped.
    pub(super) fn prefix_of(
        &mut self,
        controller: TypeId,
        unresolved: &mut Vec<Unresolved>,
    ) -> String {
        self.host.controller = Some(controller);
        for Prefix { site, path, predicate } in self.host.prefixes.clone() {
            let (mut accepts, mut text) = (None, None);
            self.within_steps(PREDICATE_STEPS, |eval| {
                (accepts, text) = (eval.accepts(&predicate, site), eval.known_text(&path));
            });
            let part = match (accepts, text) {
                (Some(false), _) => continue,
                (Some(true), Some(text)) => return text,
                (Some(true), None) => "text",
                (None, _) => "predicate",
            };
            let reason =
                format!("the {part} of this prefix cannot be evaluated, so paths may lack it");
            let place = Place { file: site.file, line: site.line };
            unresolved.push(place.unresolved(self.host.index, Slug::UnresolvedPrefix, reason));
        }
        String::new()
    }

    /// Notes the entries that a call puts into a map, unless their values can be no predicates.
    fn note_entries(&mut self, call: &Invocation<'_>) {
        let given = &call.arguments.positional;
        let is_of_map = self.symbol(&call.callee).is_some_and(|callee| callee.name.contains("Map"));
        let parts = match call.name {
            "put" | "entry" | "singletonMap" => given.clone(),
            "of" if is_of_map => given.clone(),
            name if name == "mapOf" || name.ends_with("MapOf") => {
                given.iter().filter_map(|pair| self.items(pair)).flatten().collect()
            }
            _ => return,
        };
        for pair in parts.chunks_exact(2) {
            let (path, predicate) = (pair[0].clone(), self.force(&pair[1]));
            if matches!(predicate, Value::Function(_) | Value::Library(_) | Value::Unknown) {
                self.host.entries.push(Prefix { site: call.site, path, predicate });
            }
        }
    }
}

/// The functions of a type that lead to a prefix, less the helpers that those call.
fn entry_points<'i>(index: &'i Index<'_>, owner: TypeId) -> Vec<&'i Function> {
    let (mut leading, mut entry_points) = (Vec::<&Function>::new(), Vec::new());
    let mut pending = texts::calls_in(index, owner, &SIGNS);
    while let Some((function, _)) = pending.pop() {
        if leading.iter().any(|known| std::ptr::eq(*known, function)) {
            continue;
        }
        leading.push(function);
        let mut callers = texts::calls_in(index, owner, &[&function.name]);
        callers.retain(|(caller, _)| caller.name != function.name);
        entry_points.extend(callers.is_empty().then_some(function));
        pending.extend(callers);
    }
    entry_points.sort_by_key(|function| function.line);
    entry_points
}
