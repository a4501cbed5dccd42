//! Follows the code of a router bean through its variables, branches and helper methods.

use std::collections::{BTreeMap, BTreeSet};

use super::values::{Declared, Value};
use crate::jvm::{
    Place,
    index::{Hierarchy, Index, TypeId},
    spring::texts,
    syntax::{Call, Code, Function, TypeName},
};

/// Helpers may recur or fan out without end, and values may double at each step.
const MAX_DEPTH: usize = 400;
const MAX_STEPS: usize = 200_000;
const MAX_TEXT: usize = 4_096;
/// The name under which Kotlin's DSL gathers its routes.
pub(super) const DSL: &str = "<dsl>";

pub(super) struct Interpreter<'i> {
    pub(super) index: &'i Index<'i>,
    /// What may declare routes and could not be evaluated.
    pub(super) unknown: Vec<(Place, &'static str)>,
    /// The functions that were followed, by type and line.
    pub(super) visited: BTreeSet<(TypeId, u32)>,
    /// The same for those that are running.
    open: Vec<(TypeId, u32)>,
    depth: usize,
    pub(super) steps: usize,
    /// How many branches lie around the code being read.
    pub(super) branches: usize,
}

/// One run of a function.
pub(super) struct Frame<'i> {
    pub(super) scope: TypeId,
    pub(super) locals: BTreeMap<&'i str, Value<'i>>,
    returned: Vec<Value<'i>>,
}

impl<'i> Interpreter<'i> {
    pub(super) fn new(index: &'i Index<'i>) -> Self {
        Self {
            index,
            unknown: Vec::new(),
            visited: BTreeSet::new(),
            open: Vec::new(),
            depth: 0,
            steps: 0,
            branches: 0,
        }
    }

    /// The routes of a `@Bean` method, in order.
    pub(super) fn bean(&mut self, scope: TypeId, function: &'i Function) -> Vec<Declared<'i>> {
        self.steps = 0;
        match self.run(scope, function, Vec::new(), None).0 {
            Value::Routes(routes) if self.steps <= MAX_STEPS => routes,
            _ => {
                let place = Place { file: scope.file, line: function.line };
                self.unknown.push((place, "the router that it returns cannot be evaluated"));
                Vec::new()
            }
        }
    }

    /// Runs a function, and gives its result and its last state.
    fn run(
        &mut self,
        scope: TypeId,
        function: &'i Function,
        arguments: Vec<Value<'i>>,
        dsl: Option<Value<'i>>,
    ) -> (Value<'i>, Frame<'i>) {
        let mut frame = Frame {
            scope,
            locals: dsl.map(|routes| (DSL, routes)).into_iter().collect(),
            returned: Vec::new(),
        };
        let mut arguments = arguments.into_iter();
        for parameter in function.parameters.iter().flatten() {
            let given = arguments.next().filter(|value| !matches!(value, Value::Unknown));
            let injected =
                || texts::injected(self.index, scope, &parameter.annotations).map(Value::Text);
            let value = given
                .or_else(injected)
                .unwrap_or_else(|| self.instance(scope, &parameter.type_name));
            frame.locals.insert(&parameter.name, value);
        }
        let key = (scope, function.line);
        self.visited.insert(key);
        if let Some(body) = function.code().filter(|_| !self.open.contains(&key)) {
            self.open.push(key);
            self.statement(body, &mut frame);
            self.open.pop();
        }
        (merge(std::mem::take(&mut frame.returned)), frame)
    }

    /// Follows a call of one of the project's own functions, which may add to a builder that it is given.
    pub(super) fn helper(
        &mut self,
        call: &'i Call,
        receiver: &Value<'i>,
        arguments: Vec<Value<'i>>,
        frame: &mut Frame<'i>,
    ) -> Option<Value<'i>> {
        let (owner, function) = self.callee(call, receiver, frame.scope)?;
        let dsl = frame.locals.get(DSL).cloned();
        let parameters = function.parameters.as_deref().unwrap_or_default();
        let arguments = call.labels.order(arguments, parameters).into_iter();
        let arguments = arguments.map(|given| given.unwrap_or(Value::Unknown)).collect();
        let (result, mut last) = self.run(owner, function, arguments, dsl);
        frame.locals.extend(last.locals.remove_entry(DSL));
        for (argument, parameter) in
            call.labels.order(&call.arguments, parameters).iter().zip(parameters)
        {
            if let (Some(Code::Name(name)), Some(builder @ Value::Routes(_))) =
                (argument, last.locals.remove(parameter.name.as_str()))
            {
                frame.locals.insert(name, builder);
            }
        }
        Some(result)
    }

    /// Follows a reference to a method that returns routes, or adds them to a new builder.
    pub(super) fn supplier_or_consumer(
        &mut self,
        reference: &Call,
        receiver: &Value<'i>,
        frame: &Frame<'i>,
    ) -> Option<Value<'i>> {
        let (owner, function) = self.callee(reference, receiver, frame.scope)?;
        let (result, mut last) = self.run(owner, function, vec![Value::Routes(Vec::new())], None);
        let builder = function.parameters.iter().flatten().next();
        builder.map_or(Some(result), |builder| last.locals.remove(builder.name.as_str()))
    }

    fn callee(
        &self,
        call: &Call,
        receiver: &Value<'i>,
        scope: TypeId,
    ) -> Option<(TypeId, &'i Function)> {
        let index = self.index;
        let own = |owner: TypeId, name: &str| {
            let fits = |one: &&Function| one.name == name && one.body.is_some();
            let takes_others = |one: &&Function| {
                one.parameters.as_ref().map(Vec::len) != Some(call.arguments.len())
            };
            Some((owner, index.get(owner).functions.iter().filter(fits).min_by_key(takes_others)?))
        };
        let inherited =
            |class| Hierarchy::of(index, class).types().find_map(|owner| own(owner, &call.name));
        let imported = || {
            let (class, _) = index.single_import(scope, &call.name)?.rsplit_once('.')?;
            inherited(index.resolve(scope, class)?)
        };
        match receiver {
            Value::Object(class) => inherited(*class),
            _ if call.receiver.is_some() => None,
            _ => inherited(scope)
                .or_else(imported)
                .or_else(|| index.top_level(scope, &call.name, own)),
        }
    }

    /// Like [`Self::value`], but a chain of calls on a builder changes the variable that holds it.
    pub(super) fn statement(&mut self, code: &'i Code, frame: &mut Frame<'i>) -> Value<'i> {
        let value = self.value(code, frame);
        let mut root = code;
        while let Code::Call(Call { receiver: Some(inner), .. }) = root {
            root = inner;
        }
        if let (Code::Name(name), Value::Routes(_)) = (root, &value)
            && let Some(builder @ Value::Routes(_)) = frame.locals.get_mut(name.as_str())
        {
            *builder = value.clone();
        }
        value
    }

    pub(super) fn value(&mut self, code: &'i Code, frame: &mut Frame<'i>) -> Value<'i> {
        self.steps += 1;
        if self.depth >= MAX_DEPTH || self.steps > MAX_STEPS {
            self.steps = MAX_STEPS + 1;
            return Value::Unknown;
        }
        self.depth += 1;
        let value = self.evaluate(code, frame);
        self.depth -= 1;
        if let (Value::Routes(routes), Code::Name(_)) = (&value, code) {
            self.steps += routes.len();
        }
        value
    }

    fn evaluate(&mut self, code: &'i Code, frame: &mut Frame<'i>) -> Value<'i> {
        match code {
            Code::Text(text) => Value::Text(text.clone()),
            Code::Integer(number) => Value::Text(number.to_string()),
            Code::Name(name) => self.named(name, frame),
            Code::Sum(terms) => {
                let mut text = |term| {
                    if let Value::Text(text) = self.value(term, frame) { Some(text) } else { None }
                };
                let sum = terms.iter().map(&mut text).collect::<Option<String>>();
                sum.filter(|sum| sum.len() <= MAX_TEXT).map_or(Value::Unknown, Value::Text)
            }
            Code::Call(call) => self.call(call, frame),
            Code::New(new) => self.instance(frame.scope, &new.type_name),
            Code::Cast(_, inner) => self.value(inner, frame),
            Code::Block(steps) => {
                steps.iter().fold(Value::Unknown, |_, step| self.statement(step, frame))
            }
            Code::Choice(branches) => {
                self.branches += 1;
                let values = branches.iter().map(|branch| self.statement(branch, frame)).collect();
                self.branches -= 1;
                merge(values)
            }
            Code::Declare(variable, value) => {
                let value = match (
                    value.as_ref().map(|value| self.value(value, frame)),
                    &variable.type_name,
                ) {
                    (None | Some(Value::Unknown), Some(declared)) => {
                        self.instance(frame.scope, declared)
                    }
                    (value, _) => value.unwrap_or(Value::Unknown),
                };
                frame.locals.insert(&variable.name, value);
                Value::Unknown
            }
            Code::Assign(target, value) => {
                let value = self.value(value, frame);
                if let Code::Name(name) = &**target {
                    // A text that depends on a branch is no longer known.
                    let is_known = self.branches == 0 || matches!(value, Value::Routes(_));
                    frame.locals.insert(name, if is_known { value } else { Value::Unknown });
                }
                Value::Unknown
            }
            Code::Return(Some(value)) => {
                let value = self.statement(value, frame);
                frame.returned.push(value.clone());
                value
            }
            _ => Value::Unknown,
        }
    }

    fn named(&mut self, name: &'i str, frame: &Frame<'i>) -> Value<'i> {
        let (index, scope) = (self.index, frame.scope);
        if let Some(local) = frame.locals.get(name) {
            return local.clone();
        }
        if let Some(text) = texts::field(index, scope, name) {
            return Value::Text(text);
        }
        let mut fields = index.members(scope).fields.iter();
        let Some(field) =
            fields.find(|field| field.variable.name == name.trim_start_matches("this."))
        else {
            let class = if name == "this" { Some(scope) } else { index.resolve(scope, name) };
            return class.map_or(Value::Unknown, Value::Object);
        };
        let mut initializer = Frame { scope, locals: BTreeMap::new(), returned: Vec::new() };
        match (
            field.value.as_ref().map(|value| self.value(value, &mut initializer)),
            &field.variable.type_name,
        ) {
            (None | Some(Value::Unknown), Some(declared)) => self.instance(scope, declared),
            (value, _) => value.unwrap_or(Value::Unknown),
        }
    }

    /// Runs the body of a lambda, whose `return` is its own.
    pub(super) fn lambda_body(&mut self, body: &'i Code, frame: &mut Frame<'i>) -> Value<'i> {
        let outer = std::mem::take(&mut frame.returned);
        let last = self.statement(body, frame);
        let returned = std::mem::replace(&mut frame.returned, outer);
        if returned.is_empty() { last } else { merge(returned) }
    }

    fn instance(&self, scope: TypeId, class: &TypeName) -> Value<'i> {
        self.index.resolve(scope, &class.name).map_or(Value::Unknown, Value::Object)
    }
}

/// The value of one of several branches. Any of their routes may be served.
fn merge(mut values: Vec<Value<'_>>) -> Value<'_> {
    if values.len() == 1 {
        return values.remove(0);
    }
    let mut routers = values
        .into_iter()
        .filter_map(|value| if let Value::Routes(routes) = value { Some(routes) } else { None })
        .peekable();
    if routers.peek().is_none() {
        Value::Unknown
    } else {
        Value::Routes(routers.flatten().collect())
    }
}
