//! What the methods of `RouterFunctions`, `RequestPredicates` and Kotlin's router DSL do.

use model::Method;

use super::{
    interpreter::{DSL, Frame, Interpreter},
    values::{Case, Declared, Value, both},
};
use crate::jvm::{
    Place,
    syntax::{Call, Code, simple_name},
};

/// The predicates on what is neither path nor method, with the name of their condition.
const CONDITIONS: [(&str, &str); 7] = [
    ("accept", "produces"),
    ("contentType", "consumes"),
    ("headers", "headers"),
    ("param", "params"),
    ("queryParam", "params"),
    ("pathExtension", "extension"),
    ("version", "version"),
];

impl<'i> Interpreter<'i> {
    pub(super) fn call(&mut self, call: &'i Call, frame: &mut Frame<'i>) -> Value<'i> {
        let receiver =
            call.receiver.as_deref().map_or(Value::Unknown, |code| self.value(code, frame));
        let in_dsl = frame.locals.contains_key(DSL);
        match receiver {
            Value::Routes(mut routes) => {
                let added = self.on_builder(call, frame);
                routes.extend(added);
                Value::Routes(routes)
            }
            _ if in_dsl && let Some(added) = self.in_dsl(call, &receiver, frame) => {
                if let Some(Value::Routes(routes)) = frame.locals.get_mut(DSL) {
                    routes.extend(added);
                }
                Value::Unknown
            }
            _ => self.plain(call, receiver, frame),
        }
    }

    /// The routes that a call on a builder or a router adds.
    fn on_builder(&mut self, call: &'i Call, frame: &mut Frame<'i>) -> Vec<Declared<'i>> {
        match (call.name.as_str(), &call.arguments[..]) {
            (_, arguments) if verb(call).is_some() && !arguments.is_empty() => {
                // Springdoc's builder takes a description after the handler.
                let position =
                    arguments.iter().position(is_function).unwrap_or(arguments.len() - 1);
                let cases = self.verb_cases(call, &arguments[..position], frame);
                self.route(call, cases, &arguments[position], frame)
            }
            ("route" | "andRoute", [predicate, handler, ..]) => {
                let cases = self.predicate(predicate, frame);
                self.route(call, cases, handler, frame)
            }
            ("nest" | "andNest" | "path", [predicate, inner, ..]) => {
                let (cases, inner) =
                    (self.predicate(predicate, frame), self.router(call, inner, frame));
                self.nest(call, cases, inner, frame)
            }
            ("add" | "and" | "andOther", [other]) => self.router(call, other, frame),
            ("apply", [Code::Lambda(_, body)]) => self.dsl(body, frame),
            ("also", [block]) => self.router(call, block, frame),
            _ => Vec::new(),
        }
    }

    /// The routes that a call inside Kotlin's DSL declares, if it is one that does.
    fn in_dsl(
        &mut self,
        call: &'i Call,
        receiver: &Value<'i>,
        frame: &mut Frame<'i>,
    ) -> Option<Vec<Declared<'i>>> {
        let (last, before) = call.arguments.split_last()?;
        let is_bare = call.receiver.is_none();
        let cases = match (call.name.as_str(), last) {
            ("nest", Code::Lambda(_, body)) if !is_bare => {
                let inner = self.dsl(body, frame);
                return Some(self.nest(call, receiver.clone().into_cases(), inner, frame));
            }
            ("add", _) if is_bare => return Some(self.router(call, last, frame)),
            ("invoke", _) if !is_bare => receiver.clone().into_cases(),
            _ if is_bare && verb(call).is_some() && (is_function(last) || before.len() > 1) => {
                self.verb_cases(call, before, frame)
            }
            (name, _)
                if is_bare
                    && is_function(last)
                    && !before.is_empty()
                    && name != "queryParam"
                    && name != "param" =>
            {
                Some(self.simple_predicate(call, before, frame)?.into_cases()).flatten()
            }
            _ => return None,
        };
        Some(self.route(call, cases, last, frame))
    }

    /// A call that is on no builder.
    fn plain(&mut self, call: &'i Call, receiver: Value<'i>, frame: &mut Frame<'i>) -> Value<'i> {
        let predicate = |cases: Option<_>| cases.map_or(Value::Unknown, Value::Predicate);
        match (call.name.as_str(), &call.arguments[..], receiver) {
            ("and", [other], left @ (Value::Predicate(_) | Value::Text(_))) => {
                let pair = left.into_cases().zip(self.predicate(other, frame));
                predicate(pair.and_then(|(left, right)| both(&left, &right)))
            }
            ("or", [other], left @ (Value::Predicate(_) | Value::Text(_))) => {
                let pair = left.into_cases().zip(self.predicate(other, frame));
                predicate(
                    pair.and_then(|(left, right)| {
                        both(&[left, right].concat(), &[Case::default()])
                    }),
                )
            }
            ("negate" | "not", [], Value::Predicate(_)) => Value::condition("predicate"),
            (name, arguments, receiver) => {
                let is_library = !matches!(receiver, Value::Object(_));
                match (name, arguments) {
                    ("router" | "coRouter", [Code::Lambda(_, body)]) => {
                        return Value::Routes(self.dsl(body, frame));
                    }
                    ("route" | "resources", []) | ("resources" | "resource", [_, _])
                        if is_library =>
                    {
                        return Value::Routes(Vec::new());
                    }
                    ("route" | "nest", [_, _, ..]) if is_library => {
                        return Value::Routes(self.on_builder(call, frame));
                    }
                    _ => {}
                }
                if is_library
                    && !lends_builder(call, frame)
                    && let Some(predicate) = self.simple_predicate(call, arguments, frame)
                {
                    return predicate;
                }
                self.other(call, &receiver, frame)
            }
        }
    }

    /// A helper of the project, or a library's method that may run a lambda, such as `forEach`.
    fn other(&mut self, call: &'i Call, receiver: &Value<'i>, frame: &mut Frame<'i>) -> Value<'i> {
        let arguments = call.arguments.iter().map(|argument| self.value(argument, frame)).collect();
        if let Some(result) = self.helper(call, receiver, arguments, frame) {
            return result;
        }
        if lends_builder(call, frame)
            && !matches!(call.name.as_str(), "trace" | "debug" | "info" | "println")
        {
            self.give_up(call, frame, "the routes that this call may add cannot be evaluated");
        }
        let is_filter =
            matches!(call.name.as_str(), "filter" | "before" | "after" | "onError" | "context");
        if let Some(Code::Lambda(variables, body)) = call.arguments.last().filter(|_| !is_filter) {
            frame.locals.extend(variables.iter().map(|one| (one.name.as_str(), Value::Unknown)));
            self.branches += 1;
            self.lambda_body(body, frame);
            self.branches -= 1;
        }
        Value::Unknown
    }

    /// One of `RequestPredicates`, if the call is one.
    fn simple_predicate(
        &mut self,
        call: &'i Call,
        arguments: &'i [Code],
        frame: &mut Frame<'i>,
    ) -> Option<Value<'i>> {
        let cases = match (call.name.as_str(), arguments) {
            _ if verb(call).is_some() => self.verb_cases(call, arguments, frame),
            ("path", [path]) => self.predicate(path, frame),
            ("all", []) => Some(vec![Case::default()]),
            ("method" | "methods", methods) => {
                let case = |code: &Code| {
                    let Code::Name(name) = code else { return None };
                    Some(Case {
                        method: Some(Method::parse(simple_name(name))?),
                        ..Case::default()
                    })
                };
                methods.iter().map(case).collect()
            }
            (name, _) => {
                let (_, condition) = CONDITIONS.iter().find(|(own, _)| *own == name)?;
                let version = arguments.first().filter(|_| name == "version");
                if let Some(Value::Text(version)) = version.map(|code| self.value(code, frame)) {
                    return Some(Value::condition(format!("version={version}")));
                }
                let value = match arguments.first() {
                    Some(Code::Text(text) | Code::Name(text)) => text,
                    _ => "…",
                };
                return Some(Value::condition(format!("{condition}={value}")));
            }
        };
        Some(cases.map_or(Value::Unknown, Value::Predicate))
    }

    fn verb_cases(
        &mut self,
        call: &Call,
        predicates: &'i [Code],
        frame: &mut Frame<'i>,
    ) -> Option<Vec<Case>> {
        let start = vec![Case { method: verb(call), ..Case::default() }];
        predicates.iter().try_fold(start, |cases, next| both(&cases, &self.predicate(next, frame)?))
    }

    fn predicate(&mut self, code: &'i Code, frame: &mut Frame<'i>) -> Option<Vec<Case>> {
        if is_function(code) { Value::condition("predicate") } else { self.value(code, frame) }
            .into_cases()
    }

    fn route(
        &mut self,
        call: &Call,
        cases: Option<Vec<Case>>,
        handler: &'i Code,
        frame: &mut Frame<'i>,
    ) -> Vec<Declared<'i>> {
        let Some(cases) = cases else {
            return self.give_up(
                call,
                frame,
                "the path or predicate of this route cannot be evaluated",
            );
        };
        let (scope, is_conditional) = (frame.scope, self.branches > 0);
        let place = Place { file: scope.file, line: call.line };
        let target = delegate(handler).and_then(|call| {
            match call
                .receiver
                .as_deref()
                .map_or(Value::Object(scope), |code| self.value(code, frame))
            {
                Value::Object(class) => Some((class, call)),
                _ => None,
            }
        });
        vec![Declared { place, cases, handler, scope, target, is_conditional }]
    }

    fn nest(
        &mut self,
        call: &Call,
        outer: Option<Vec<Case>>,
        inner: Vec<Declared<'i>>,
        frame: &Frame<'i>,
    ) -> Vec<Declared<'i>> {
        let under = |outer: Vec<Case>| {
            inner
                .into_iter()
                .map(|one| Some(Declared { cases: both(&outer, &one.cases)?, ..one }))
                .collect()
        };
        outer.and_then(under).unwrap_or_else(|| {
            self.give_up(call, frame, "the prefix of these routes cannot be evaluated")
        })
    }

    /// The routes of a router, of a supplier of one, or of a consumer of a new builder.
    fn router(&mut self, call: &Call, code: &'i Code, frame: &mut Frame<'i>) -> Vec<Declared<'i>> {
        let value = match code {
            Code::Lambda(variables, body) => match variables.first() {
                Some(builder) => {
                    let outer = frame.locals.insert(&builder.name, Value::Routes(Vec::new()));
                    self.lambda_body(body, frame);
                    frame.locals.insert(&builder.name, outer.unwrap_or(Value::Unknown))
                }
                None => Some(self.lambda_body(body, frame)),
            },
            Code::Reference(reference) => {
                let receiver = reference
                    .receiver
                    .as_deref()
                    .map_or(Value::Unknown, |code| self.value(code, frame));
                self.supplier_or_consumer(reference, &receiver, frame)
            }
            _ => Some(self.value(code, frame)),
        };
        match value {
            Some(Value::Routes(routes)) => routes,
            _ => self.give_up(call, frame, "the routes that are added here cannot be evaluated"),
        }
    }

    fn dsl(&mut self, body: &'i Code, frame: &mut Frame<'i>) -> Vec<Declared<'i>> {
        let outer = frame.locals.insert(DSL, Value::Routes(Vec::new()));
        self.lambda_body(body, frame);
        let gathered = frame.locals.remove(DSL);
        frame.locals.extend(outer.map(|outer| (DSL, outer)));
        if let Some(Value::Routes(routes)) = gathered { routes } else { Vec::new() }
    }

    fn give_up(
        &mut self,
        call: &Call,
        frame: &Frame<'i>,
        reason: &'static str,
    ) -> Vec<Declared<'i>> {
        self.unknown.push((Place { file: frame.scope.file, line: call.line }, reason));
        Vec::new()
    }
}

pub(super) fn verb(call: &Call) -> Option<Method> {
    Method::parse(&call.name)
        .filter(|method| method.as_str() == call.name && *method != Method::Any)
}

fn lends_builder(call: &Call, frame: &Frame<'_>) -> bool {
    call.arguments.iter().any(|argument| {
        matches!(argument, Code::Name(name) if matches!(frame.locals.get(&**name), Some(Value::Routes(_))))
    })
}

fn is_function(code: &Code) -> bool {
    matches!(code, Code::Lambda(..) | Code::Reference(_))
}

/// The method that a handler refers to, or the only one that it calls.
fn delegate(handler: &Code) -> Option<&Call> {
    match handler {
        Code::Reference(call) | Code::Call(call) => Some(call),
        Code::Lambda(_, inner) | Code::Return(Some(inner)) => delegate(inner),
        Code::Block(steps) if steps.len() == 1 => delegate(&steps[0]),
        _ => None,
    }
}
