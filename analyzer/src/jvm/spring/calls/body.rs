//! Runs a body once, with holes for its parameters, as a host of the evaluator.
//!
//! The evaluator follows scopes, branches and returns. Each value that the host gives it is a tag,
//! which stands for all the [`Values`] that an expression may have. A name that is no local
//! variable comes back as a symbol, and a field of a value as a method, and both are looked up
//! only when they are used.

use std::rc::Rc;

use super::{
    call::Call,
    frame::Frame,
    library,
    lower::{ALONE, CHANGES, CLASS, FIELDS, FLUENT, ITEM, NEW, REFERENCE},
    service::{Service, Summary},
    value::{self, Branch, Kind, Value, Values, combine, text, tidy, unknown},
};
use crate::{
    code::{self, Body, Code, Function, Site, Type},
    eval::{self, Arguments, Eval, Host, Invocation},
    jvm::{
        Place,
        index::{FunctionId, TypeId},
        syntax::{self, Parameter, TypeName, property_of},
    },
};

/// How deep code and calls are followed together, so that no source can exhaust the stack.
const MAX_DEPTH: usize = 400;

type Run<'a, 's, 'i> = Eval<'a, Frame<'s, 'i>>;

impl Service<'_> {
    /// What a function does in an object of the class `this`. A recursive call gives none.
    pub(super) fn summary(&mut self, this: TypeId, id: FunctionId) -> Option<Rc<Summary>> {
        if let Some(known) = self.summaries.get(&(this, id)) {
            return known.clone();
        }
        let body = self.index.function(id).code()?;
        self.summaries.insert((this, id), None);
        let parameters = self.parameters(id);
        let summary = Rc::new(Frame::new(self, this, id.owner).run(parameters, body));
        self.summaries.insert((this, id), Some(Rc::clone(&summary)));
        Some(summary)
    }
}

impl Frame<'_, '_> {
    pub(super) fn run(self, parameters: &[Parameter], body: &syntax::Code) -> Summary {
        let holes = parameters.iter().enumerate().map(|(position, parameter)| {
            let hole = text(value::parameter(position, &parameter.name));
            self.service.typed(self.scope, Some(&parameter.type_name), hole)
        });
        let holes = holes.collect();
        self.run_with(parameters, holes, ALONE.code(body))
    }

    pub(super) fn value(self, code: &syntax::Code) -> Values {
        self.run_with(&[], Vec::new(), Code::Return(ALONE.code(code).into())).returns
    }

    /// Runs lowered code with these values for its parameters.
    pub(super) fn run_with(
        self,
        parameters: &[Parameter],
        given: Vec<Values>,
        body: Code,
    ) -> Summary {
        if self.depth >= MAX_DEPTH {
            return Summary { returns: unknown(""), ..Summary::default() };
        }
        let names = [FIELDS, "this"].into_iter().chain(parameters.iter().map(|own| &*own.name));
        let function = Code::Function(Box::new(Function {
            parameters: names.map(|name| code::Parameter::new(name, None)).collect(),
            body: Some(Body::new(body)),
            ..Function::default()
        }));
        let this = vec![Value::new(Kind::Instance(self.this), "")];
        let mut run = Run::for_fragment(self);
        let (function, fields) = (run.run_fragment(&function), run.outer_variables());
        let given = [this].into_iter().chain(given).map(|values| run.tagged(values));
        let arguments = Arguments::of([fields.clone()].into_iter().chain(given));
        let result = run.call(&function, arguments, Site::default());
        let returns = if result == eval::Value::Unknown { Vec::new() } else { run.read(&result) };
        let assigned = run.entries(&fields).into_iter().flatten();
        let fields = assigned.map(|(name, value)| (name, run.read(&value))).collect();
        run.host.service.depth = run.host.depth;
        Summary { returns, fields, ..run.host.summary }
    }
}

impl<'a> Host<'a> for Frame<'_, '_> {
    fn call(run: &mut Eval<'a, Self>, call: &Invocation<'_>) -> Option<eval::Value> {
        run.note_depth();
        let receivers = call.receiver.as_ref().map(|receiver| run.read(receiver));
        let values = match call.name.split_once(':').unwrap_or(("", call.name)) {
            // The host's own calls of a body or a lambda have no name.
            ("", "") => return None,
            (CHANGES, method) => {
                let changes = |first| library::changes_receiver(first, method);
                return Some(eval::Value::Bool(receivers?.first().is_none_or(changes)));
            }
            (ITEM, _) => receivers
                .filter(|all| all.iter().any(|value| run.host.service.stands_for_items(value)))
                .unwrap_or_else(|| unknown("")),
            (CLASS, name) => vec![run.host.class(name)],
            (form, name) => run.make_call(form, name, receivers, call),
        };
        Some(run.tagged(values))
    }

    fn member(run: &mut Eval<'a, Self>, owner: &eval::Value, name: &str) -> Option<eval::Value> {
        let owner = matches!(owner, eval::Value::Method(..)).then(|| run.read(owner))?;
        let owner = run.tagged(owner);
        Some(run.member(&owner, name))
    }

    fn add(
        run: &mut Eval<'a, Self>,
        left: &eval::Value,
        right: &eval::Value,
    ) -> Option<eval::Value> {
        let sum = combine(&run.read(left), &run.read(right), |a, b| [a, b].concat());
        Some(run.tagged(sum))
    }

    fn either(
        run: &mut Eval<'a, Self>,
        outcomes: &[eval::Value],
        choice: Option<usize>,
    ) -> Option<eval::Value> {
        let mut merged = Vec::new();
        for (side, outcome) in outcomes.iter().enumerate() {
            let branch = choice.map(|choice| Branch { choice: (run.host.number, choice), side });
            merged.extend(run.read(outcome).into_iter().map(|mut value| {
                value.branches.extend(branch);
                value
            }));
        }
        Some(run.tagged(tidy(merged)))
    }

    fn stored(
        run: &mut Eval<'a, Self>,
        name: &str,
        declared: Option<&Type>,
        value: &eval::Value,
    ) -> Option<eval::Value> {
        let mut values = run.read(value);
        // The name of a variable hints at what is unknown in it, as `stockUrl` does at a service.
        for value in values.iter_mut().filter(|value| value.is_unknown() && !name.is_empty()) {
            if !value::has_parameter(&value.text) {
                value.text = value::hole(&format!("{} {name}", value::hint(&value.text)));
            }
        }
        let declared = declared.map(type_name);
        let values = run.host.service.typed(run.host.scope, declared.as_ref(), values);
        Some(run.tagged(values))
    }
}

impl Run<'_, '_, '_> {
    /// Tells the service how deep the code is, before the host may run another body.
    fn note_depth(&mut self) {
        self.host.service.depth = self.host.depth + self.depth() + 1;
    }

    fn tagged(&mut self, values: Values) -> eval::Value {
        self.host.tagged.push(values);
        self.new_tagged(self.host.tagged.len() - 1)
    }

    /// All that a value of the evaluator may be.
    fn read(&mut self, value: &eval::Value) -> Values {
        self.note_depth();
        match value {
            eval::Value::Null => Vec::new(),
            eval::Value::Text(_) | eval::Value::Integer(_) => text(self.text(value).to_string()),
            eval::Value::Function(_) => self.run_lambda(value, &[]),
            eval::Value::Method(owner, field) => {
                let owners = self.read(&eval::Value::Object(*owner));
                self.host.member(&owners, field)
            }
            _ => match (self.tag(value), self.symbol(value).map(|symbol| symbol.name.clone())) {
                (Some(tag), _) => self.host.tagged[tag].clone(),
                (_, Some(name)) => self.read_name(&name),
                _ => unknown(""),
            },
        }
    }

    /// What a dotted name means that starts with no local variable.
    fn read_name(&mut self, name: &str) -> Values {
        let mut parts = name.trim_start_matches("this.").split('.');
        let fields = self.outer_variables();
        match parts.next().and_then(|first| self.find_member(&fields, first)) {
            Some(field) => {
                parts.fold(self.read(&field), |owner, part| self.host.member(&owner, part))
            }
            None => self.host.name(name),
        }
    }

    /// What a lambda returns when its first parameter is `given`. Nothing says when it runs, so
    /// what it assigns is not kept.
    fn run_lambda(&mut self, lambda: &eval::Value, given: &[Value]) -> Values {
        let parameters = self.function(lambda).map_or(&[][..], |closure| &closure.code.parameters);
        let arguments = parameters.iter().enumerate().filter_map(|(position, parameter)| {
            if position == 0 && !given.is_empty() {
                return Some(self.tagged(given.to_vec()));
            }
            Frame::stored(
                self,
                parameter.name()?,
                parameter.declared.as_ref(),
                &eval::Value::Unknown,
            )
        });
        let arguments = Arguments::of(arguments);
        let outer = std::mem::replace(&mut self.host.lent, given.to_vec());
        let result = self.without_assignments(|run| run.call(lambda, arguments, Site::default()));
        self.host.lent = outer;
        self.read(&result)
    }

    fn make_call(
        &mut self,
        form: &str,
        name: &str,
        mut receivers: Option<Values>,
        invocation: &Invocation<'_>,
    ) -> Values {
        if form == FLUENT {
            let vague = receivers.iter_mut().flatten().filter(|receiver| receiver.is_unknown());
            vague.for_each(|receiver| receiver.kind = Kind::Fluent);
        }
        let lent = self.host.lent_to_lambda(receivers.as_deref().unwrap_or_default(), name);
        let given = &invocation.arguments;
        let arguments = given.values().map(|argument| match argument {
            eval::Value::Function(_) => self.run_lambda(argument, &lent),
            _ => self.read(argument),
        });
        let call = &Call {
            name,
            arguments: arguments.collect(),
            labels: &given.named.iter().map(|(label, _)| label.as_str()).collect::<Vec<_>>(),
            ends_with_lambda: matches!(given.positional.last(), Some(eval::Value::Function(_))),
            place: Place { file: self.host.scope.file, line: invocation.site.line },
        };
        let frame = &mut self.host;
        match (form, receivers) {
            (NEW, _) => frame.construct(call),
            (REFERENCE, Some(receivers)) => frame.reference(&receivers, call),
            (_, Some(receivers)) => frame.call_on(&receivers, call),
            ("this" | "super", None) => {
                frame.own(frame.this, call, form == "super").unwrap_or_else(|| unknown(""))
            }
            (_, None) => frame.unqualified(call).unwrap_or_else(|| match &invocation.callee {
                // The variable holds what its lambda returns.
                local @ eval::Value::Object(_) => self.read(local),
                _ => self.read_name(&property_of(name)),
            }),
        }
    }
}

fn type_name(declared: &Type) -> TypeName {
    let arguments = declared.arguments.iter().map(type_name).collect();
    TypeName { name: declared.name.clone(), arguments, ..TypeName::default() }
}
