//! What the methods of `RouterFunctions`, `RequestPredicates` and Kotlin's router DSL do, as a host
//! of the evaluator.

use std::collections::BTreeSet;

use model::Method;

use super::cases::{CONDITIONS, Case, both, condition, verb};
use crate::{
    code::Site,
    eval::{Arguments, Eval, Host, Invocation, Value},
    jvm::syntax::simple_name,
};

/// A router that is added to itself doubles, so the number of its routes is bounded.
const MAX_ROUTES: usize = 10_000;
/// The methods whose function is run for each request, and not to declare routes.
const FILTERS: [&str; 5] = ["filter", "before", "after", "onError", "context"];
const LOGGING: [&str; 4] = ["trace", "debug", "info", "println"];

pub(super) type Interpreter<'a> = Eval<'a, Builders>;

#[derive(Default)]
pub(super) struct Builders {
    /// What each tagged value is.
    items: Vec<Item>,
    /// The routers whose Kotlin block is running, innermost last.
    open_blocks: Vec<Value>,
    /// How many of the running lambdas a library may or may not call.
    uncertain_lambdas: usize,
    /// What may declare routes and could not be evaluated.
    pub(super) unknown: Vec<(Site, &'static str)>,
    /// The first line of each function that was called.
    pub(super) visited: BTreeSet<Site>,
    /// While a handler is probed: the name of the method that it calls, and what that turned out
    /// to be.
    probe: Option<(String, Option<Value>)>,
}

enum Item {
    Predicate(Vec<Case>),
    /// A builder or a router. Adding to a router changes it here, though Spring makes a new one,
    /// so that `router = router.and(…)` in many branches stays one value.
    Routes(Vec<Declared>),
}

/// A predicate with its handler.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) site: Site,
    pub(super) cases: Vec<Case>,
    pub(super) handler: Value,
    pub(super) is_conditional: bool,
}

impl<'a> Host<'a> for Builders {
    fn call(eval: &mut Interpreter<'a>, call: &Invocation<'_>) -> Option<Value> {
        if let Some((name, callee)) = &mut eval.host.probe {
            *callee = callee.take().or((name == call.name).then(|| call.callee.clone()));
            return (!call.name.is_empty()).then_some(Value::Unknown);
        }
        if let Some(closure) = eval.function(&call.callee) {
            let start = Site { file: closure.file, line: closure.code.line };
            eval.host.visited.insert(start);
            return None;
        }
        if let Some(extension) = eval.extension_for(call) {
            eval.host.visited.insert(Site { file: extension.file, line: extension.code.line });
            return None;
        }
        if let Some(builder) =
            call.receiver.as_ref().filter(|receiver| eval.routes(receiver).is_some())
        {
            eval.on_builder(builder, call);
            return Some(builder.clone());
        }
        eval.in_block(call).or_else(|| eval.plain(call))
    }

    /// A library's method may add to a builder that it is given, or run a lambda that does.
    fn unknown_call(eval: &mut Interpreter<'a>, call: &Invocation<'_>) -> Option<Value> {
        if eval.is_lent_a_builder(call) && !LOGGING.contains(&call.name) {
            eval.give_up(call, "the routes that this call may add cannot be evaluated");
        }
        let lambda = call.arguments.positional.last().filter(|_| !FILTERS.contains(&call.name))?;
        if eval.is_function(lambda) {
            eval.host.uncertain_lambdas += 1;
            eval.call(lambda, Arguments::partial([]), call.site);
            eval.host.uncertain_lambdas -= 1;
        }
        None
    }
}

impl Interpreter<'_> {
    /// The routes of a router, or of all the routers that a value may be.
    pub(super) fn routes(&mut self, value: &Value) -> Option<Vec<Declared>> {
        let each = self
            .force(value)
            .alternatives()
            .iter()
            .map(|value| match self.tag(value).map(|tag| &self.host.items[tag]) {
                Some(Item::Routes(routes)) => Some(routes.clone()),
                _ => None,
            })
            .collect::<Vec<_>>();
        each.into_iter().flatten().reduce(|all, more| [all, more].concat())
    }

    /// The method to which a lambda hands its request by a call of this name.
    pub(super) fn delegate(&mut self, lambda: &Value, name: &str, site: Site) -> Option<Value> {
        self.host.probe = Some((name.to_owned(), None));
        self.call(lambda, Arguments::partial([]), site);
        self.host.probe.take()?.1
    }

    fn new_item(&mut self, item: Item) -> Value {
        self.host.items.push(item);
        self.new_tagged(self.host.items.len() - 1)
    }

    fn extend_router(&mut self, builder: &Value, added: Vec<Declared>, call: &Invocation<'_>) {
        self.note_effect();
        match self.tag(builder).map(|tag| &mut self.host.items[tag]) {
            Some(Item::Routes(routes)) if routes.len() + added.len() <= MAX_ROUTES => {
                routes.extend(added);
            }
            _ => _ = self.give_up(call, "the routes that are added here are too many to evaluate"),
        }
    }

    fn on_builder(&mut self, builder: &Value, call: &Invocation<'_>) {
        let added = match (call.name, &call.arguments.positional[..]) {
            (name, arguments @ [.., last]) if verb(name).is_some() => {
                // Springdoc's builder takes a description after the handler.
                let position = arguments.iter().position(|value| self.is_function(value));
                let (predicates, handler) = position
                    .map_or((&arguments[..arguments.len() - 1], last), |at| {
                        (&arguments[..at], &arguments[at])
                    });
                let cases = self.verb_cases(name, predicates);
                self.route(call, cases, handler)
            }
            ("route" | "andRoute", [predicate, handler, ..]) => {
                let cases = self.cases(predicate);
                self.route(call, cases, handler)
            }
            ("nest" | "andNest" | "path", [predicate, inner, ..]) => {
                let (cases, inner) = (self.cases(predicate), self.router(call, inner));
                self.nest(call, cases, inner)
            }
            ("add" | "and" | "andOther" | "also", [other]) => self.router(call, other),
            ("apply", [block]) => self.block(block, call.site),
            _ => Vec::new(),
        };
        self.extend_router(builder, added, call);
    }

    /// Handles a call inside a block of Kotlin's DSL, if it is one that declares routes.
    fn in_block(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let builder = self.host.open_blocks.last()?.clone();
        let (last, before) = call.arguments.positional.split_last()?;
        let added = match (call.name, &call.receiver) {
            ("nest", Some(predicate)) => {
                let (cases, inner) = (self.cases(predicate), self.block(last, call.site));
                self.nest(call, cases, inner)
            }
            ("add", None) => self.router(call, last),
            ("invoke", Some(predicate)) => {
                let cases = self.cases(predicate);
                self.route(call, cases, last)
            }
            (name, None)
                if verb(name).is_some()
                    && (self.is_function(last)
                        || !before.is_empty() && self.cases(last).is_none()) =>
            {
                let cases = self.verb_cases(name, before);
                self.route(call, cases, last)
            }
            (name, None)
                if self.is_function(last)
                    && !before.is_empty()
                    && !matches!(name, "queryParam" | "param") =>
            {
                let predicate = self.predicate(name, before)?;
                let cases = self.cases(&predicate);
                self.route(call, cases, last)
            }
            _ => return None,
        };
        self.extend_router(&builder, added, call);
        Some(Value::Unknown)
    }

    /// Handles a call that is on no builder, if it makes a router or a predicate.
    fn plain(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let left = call
            .receiver
            .as_ref()
            .filter(|receiver| !self.is_function(receiver))
            .and_then(|receiver| self.cases(receiver));
        let is_static = matches!(call.receiver, None | Some(Value::Library(_)))
            && !matches!(call.callee, Value::Class(_));
        let cases = match (call.name, &call.arguments.positional[..], left) {
            ("and", [other], Some(left)) => self.cases(other).and_then(|right| both(&left, &right)),
            ("or", [other], Some(left)) => self
                .cases(other)
                .and_then(|right| both(&[left, right].concat(), &[Case::default()])),
            ("negate" | "not", [], Some(_)) => Some(condition("predicate")),
            _ if !is_static => return None,
            ("router" | "coRouter", [block], _) => {
                let routes = self.block(block, call.site);
                return Some(self.new_item(Item::Routes(routes)));
            }
            ("route" | "resources", [], _)
            | ("resources" | "resource", [_, _], _)
            | ("route" | "nest", [_, _, ..], _) => {
                let router = self.new_item(Item::Routes(Vec::new()));
                self.on_builder(&router, call);
                return Some(router);
            }
            _ if self.is_lent_a_builder(call) => return None,
            (name, arguments, _) => return self.predicate(name, arguments),
        };
        Some(cases.map_or(Value::Unknown, |cases| self.new_item(Item::Predicate(cases))))
    }

    /// The result of one of `RequestPredicates`, if `name` is one.
    fn predicate(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let cases = match (name, arguments) {
            _ if verb(name).is_some() => self.verb_cases(name, arguments),
            ("path", [path]) => self.cases(path),
            ("all", []) => Some(vec![Case::default()]),
            ("method" | "methods", methods) => {
                let case = |method| {
                    Some(Case {
                        method: Some(Method::parse(simple_name(&self.symbol(method)?.name))?),
                        ..Case::default()
                    })
                };
                methods.iter().map(case).collect()
            }
            _ => {
                let (_, key) = CONDITIONS.iter().find(|(own, _)| *own == name)?;
                let value = arguments.first().and_then(|value| {
                    let constant = self.symbol(value).filter(|symbol| symbol.arguments.is_none());
                    let constant = constant.and_then(|symbol| {
                        Some(symbol.name[symbol.name.find(char::is_uppercase)?..].to_owned())
                    });
                    constant.or_else(|| self.known_text(value))
                });
                Some(condition(format!("{key}={}", value.as_deref().unwrap_or("…"))))
            }
        };
        Some(cases.map_or(Value::Unknown, |cases| self.new_item(Item::Predicate(cases))))
    }

    /// The predicate that a value is. A text stands for a path, and a function for any condition.
    fn cases(&mut self, value: &Value) -> Option<Vec<Case>> {
        match self.force(value) {
            Value::Text(path) => Some(vec![Case { path: Some(path.known()?), ..Case::default() }]),
            Value::Function(_) => Some(condition("predicate")),
            other => match self.tag(&other).map(|tag| &self.host.items[tag])? {
                Item::Predicate(cases) => Some(cases.clone()),
                Item::Routes(_) => None,
            },
        }
    }

    fn verb_cases(&mut self, name: &str, predicates: &[Value]) -> Option<Vec<Case>> {
        let start = vec![Case { method: verb(name), ..Case::default() }];
        predicates.iter().try_fold(start, |cases, next| both(&cases, &self.cases(next)?))
    }

    fn route(
        &mut self,
        call: &Invocation<'_>,
        cases: Option<Vec<Case>>,
        handler: &Value,
    ) -> Vec<Declared> {
        let Some(cases) = cases else {
            return self.give_up(call, "the path or predicate of this route cannot be evaluated");
        };
        let is_conditional = self.is_conditional() || self.host.uncertain_lambdas > 0;
        vec![Declared { site: call.site, cases, handler: handler.clone(), is_conditional }]
    }

    fn nest(
        &mut self,
        call: &Invocation<'_>,
        outer: Option<Vec<Case>>,
        inner: Vec<Declared>,
    ) -> Vec<Declared> {
        let under = |outer: Vec<Case>| {
            inner
                .into_iter()
                .map(|route| Some(Declared { cases: both(&outer, &route.cases)?, ..route }))
                .collect()
        };
        outer
            .and_then(under)
            .unwrap_or_else(|| self.give_up(call, "the prefix of these routes cannot be evaluated"))
    }

    /// The routes of a router, of a supplier of one, or of a consumer of a new builder.
    fn router(&mut self, call: &Invocation<'_>, value: &Value) -> Vec<Declared> {
        let builder = self.new_item(Item::Routes(Vec::new()));
        let router = match self.function(value).map(|closure| closure.code.parameters.first()) {
            Some(parameter) => {
                let supplied = self.call(value, Arguments::of([builder.clone()]), call.site);
                // A lambda of Kotlin's has the parameter `it` even where it is a supplier.
                let is_supplier = parameter
                    .is_none_or(|own| own.name() == Some("it") && self.routes(&supplied).is_some());
                if is_supplier { supplied } else { builder }
            }
            None => value.clone(),
        };
        self.routes(&router).unwrap_or_else(|| {
            self.give_up(call, "the routes that are added here cannot be evaluated")
        })
    }

    /// The routes that a block of Kotlin's DSL declares.
    fn block(&mut self, block: &Value, site: Site) -> Vec<Declared> {
        let builder = self.new_item(Item::Routes(Vec::new()));
        self.host.open_blocks.push(builder.clone());
        self.call_on(block, &builder, Arguments::default(), site);
        self.host.open_blocks.pop();
        self.routes(&builder).unwrap_or_default()
    }

    /// A field or a top-level name is known to be a function only once it is forced.
    fn is_function(&mut self, value: &Value) -> bool {
        self.function(value).is_some()
    }

    fn is_lent_a_builder(&mut self, call: &Invocation<'_>) -> bool {
        call.arguments
            .values()
            .any(|value| matches!(value, Value::Object(_)) && self.routes(value).is_some())
    }

    fn give_up(&mut self, call: &Invocation<'_>, reason: &'static str) -> Vec<Declared> {
        self.host.unknown.push((call.site, reason));
        Vec::new()
    }
}
