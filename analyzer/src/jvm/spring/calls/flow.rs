//! Runs a body once, with holes for its parameters, down every branch.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    request::Request,
    service::Evaluator,
    value::{self, Value, Values, combine, text, tidy, unknown},
};
use crate::jvm::{
    index::TypeId,
    syntax::{Code, Parameter, Variable},
};

/// How deep code and calls are followed together, so that no source can exhaust the stack.
const MAX_DEPTH: usize = 200;

/// What a function does, in terms of its parameters.
#[derive(Default)]
pub(super) struct Summary {
    pub(super) returns: Values,
    /// Its own and those of the functions that it calls.
    pub(super) requests: BTreeSet<Request>,
    /// What it leaves in the fields of its object.
    pub(super) fields: BTreeMap<String, Values>,
    /// The arguments of each constructor that it calls, with that constructor's type.
    pub(super) constructs: Vec<(TypeId, Vec<Values>)>,
}

/// One run of a body.
pub(super) struct Frame<'e, 'i> {
    pub(super) evaluator: &'e mut Evaluator<'i>,
    /// The class of the object, which may be below `scope`.
    pub(super) this: TypeId,
    /// The type that holds the code.
    pub(super) scope: TypeId,
    pub(super) summary: Summary,
    /// Local variables, and under `this.NAME` the fields that were assigned.
    pub(super) variables: BTreeMap<String, Values>,
    /// Whether the current branch has returned or thrown.
    has_left: bool,
}

impl<'e, 'i> Frame<'e, 'i> {
    pub(super) fn new(evaluator: &'e mut Evaluator<'i>, this: TypeId, scope: TypeId) -> Self {
        let (summary, variables) = Default::default();
        Self { evaluator, this, scope, summary, variables, has_left: false }
    }

    pub(super) fn run(mut self, parameters: &[Parameter], body: &Code) -> Summary {
        for (position, Parameter { name, type_name, .. }) in parameters.iter().enumerate() {
            let hole = text(value::parameter(position, name));
            let typed = self.evaluator.typed(self.scope, Some(type_name), hole);
            self.variables.insert(name.clone(), typed);
        }
        self.value(body);
        let assigned = self.variables.into_iter();
        let fields =
            assigned.filter_map(|(name, all)| Some((name.strip_prefix("this.")?.into(), all)));
        Summary { fields: fields.collect(), returns: tidy(self.summary.returns), ..self.summary }
    }

    pub(super) fn value(&mut self, code: &Code) -> Values {
        if self.evaluator.depth >= MAX_DEPTH {
            return unknown("");
        }
        self.evaluator.depth += 1;
        let values = match code {
            Code::Text(literal) => text(literal),
            Code::Integer(number) => text(number.to_string()),
            Code::Name(name) => self.name(name),
            Code::Class(name) => vec![self.class(name)],
            Code::Call(call) => self.call(call),
            Code::Reference(call) => self.reference(call),
            Code::New(new) => self.construct(new),
            Code::Lambda(parameters, body) => self.lambda(parameters, body, &[]),
            Code::Choice(branches) => self.choice(branches),
            _ => self.compound(code),
        };
        self.evaluator.depth -= 1;
        values
    }

    fn compound(&mut self, code: &Code) -> Values {
        let mut parts: Vec<_> = match code {
            Code::Assign(_, value) => vec![self.value(value)],
            _ => code.parts().into_iter().map(|part| self.value(part)).collect(),
        };
        if let Code::Sum(_) = code {
            let add = |sum: Values, term: &Values| combine(&sum, term, |a, b| [a, b].concat());
            return parts.iter().fold(text(""), add);
        }
        let is_leaf = parts.is_empty();
        let last = parts.pop().unwrap_or_default();
        match code {
            Code::Block(_) => return last,
            Code::Member(_, name) => return self.member(&last, name),
            Code::Cast(type_name, _) => {
                return self.evaluator.typed(self.scope, Some(type_name), last);
            }
            Code::Declare(variable, _) => self.declare(variable, last),
            Code::Assign(target, _) => self.assign(target, last),
            Code::Return(_) => {
                self.summary.returns.extend(last);
                self.has_left = true;
            }
            Code::Throw(_) => self.has_left = true,
            // An item of what discovery gave, or of a list of clients, is as good as the whole.
            _ if !is_leaf && last.iter().any(|value| self.evaluator.stands_for_items(value)) => {
                return last;
            }
            _ if !is_leaf => return unknown(""),
            _ => {}
        }
        Vec::new()
    }

    fn declare(&mut self, variable: &Variable, mut values: Values) {
        for value in values.iter_mut().filter(|value| value.is_unknown()) {
            if !value::has_parameter(&value.text) {
                value.text =
                    value::hole(&format!("{} {}", value::hint(&value.text), variable.name));
            }
        }
        let typed = self.evaluator.typed(self.scope, variable.type_name.as_ref(), values);
        self.variables.insert(variable.name.clone(), typed);
    }

    pub(super) fn assign(&mut self, target: &Code, values: Values) {
        let Code::Name(name) = target else { return };
        if self.variables.contains_key(name) {
            self.variables.insert(name.clone(), values);
        } else if !name.trim_start_matches("this.").contains('.') {
            self.variables.insert(format!("this.{}", name.trim_start_matches("this.")), values);
        }
    }

    /// What a lambda returns when its first parameter is `given`.
    pub(super) fn lambda(
        &mut self,
        parameters: &[Variable],
        body: &Code,
        given: &[Value],
    ) -> Values {
        let outer =
            (self.variables.clone(), std::mem::take(&mut self.summary.returns), self.has_left);
        for variable in parameters {
            self.declare(variable, unknown(""));
        }
        if !given.is_empty() {
            let name = parameters.first().map_or("it", |variable| &variable.name);
            self.variables.insert(name.to_owned(), given.to_vec());
        }
        let mut values = self.value(body);
        values.append(&mut self.summary.returns);
        (self.variables, self.summary.returns, self.has_left) = outer;
        tidy(values)
    }

    fn choice(&mut self, branches: &[Code]) -> Values {
        self.evaluator.choices += 1;
        let choice = self.evaluator.choices;
        let (before, had_left) = (self.variables.clone(), self.has_left);
        let (mut values, mut outcomes) = (Vec::new(), Vec::new());
        for (branch, code) in branches.iter().enumerate() {
            (self.variables, self.has_left) = (before.clone(), false);
            values.extend(self.value(code));
            if !self.has_left {
                outcomes.push((branch, std::mem::take(&mut self.variables)));
            }
        }
        (self.variables, self.has_left) = (before, had_left || outcomes.is_empty());
        let changed: BTreeSet<_> = (outcomes.iter().flat_map(|(_, variables)| variables))
            .filter(|(name, values)| self.variables.get(*name) != Some(values))
            .map(|(name, _)| name)
            .filter(|name| self.variables.contains_key(*name) || name.starts_with("this."))
            .collect();
        for name in changed {
            let mut merged = Vec::new();
            for (branch, variables) in &outcomes {
                merged.extend(variables.get(name).into_iter().flatten().cloned().map(
                    |mut value| {
                        value.branches.push((choice, *branch));
                        value
                    },
                ));
            }
            self.variables.insert(name.clone(), tidy(merged));
        }
        tidy(values)
    }
}
