//! Follows a call into the scanned sources, or hands it to what is known of libraries.

use super::{
    clients,
    flow::Frame,
    library,
    value::{self, Kind, Value, Values, bind, text, tidy, unknown},
};
use crate::jvm::{
    Place,
    index::{FunctionId, TypeId},
    protocols::clients::CONSTRUCTOR,
    syntax::{Call, Code, Labels, New, Parameter, decapitalised, simple_name},
};

/// A call whose arguments have been evaluated.
pub(super) struct Invocation<'c> {
    pub(super) name: &'c str,
    pub(super) arguments: Vec<Values>,
    labels: &'c Labels,
    pub(super) ends_with_lambda: bool,
    pub(super) place: Place,
}

impl Invocation<'_> {
    /// The alternatives for an argument; none if it is absent.
    pub(super) fn argument(&self, position: usize) -> &[Value] {
        self.arguments.get(position).map_or(&[], Vec::as_slice)
    }
}

impl Frame<'_, '_> {
    pub(super) fn call(&mut self, call: &Call) -> Values {
        self.call_on(call, None)
    }

    /// `assumed` is the kind of a receiver of which nothing is known.
    fn call_on(&mut self, call: &Call, assumed: Option<Kind>) -> Values {
        let retyped = |receiver: Value| match assumed {
            Some(kind) if receiver.is_unknown() => Value { kind, ..receiver },
            _ => receiver,
        };
        let receivers = call.receiver.as_deref().map(|receiver| match receiver {
            // Only a fluent client answers `get().uri(…)`, whatever is known of its type.
            Code::Call(start) if call.name == "uri" && clients::starts_request(start) => {
                self.call_on(start, Some(Kind::Fluent))
            }
            _ => self.value(receiver),
        });
        let receivers = receivers.map(|all| all.into_iter().map(retyped).collect::<Values>());
        let given = self.lent_to_lambda(receivers.as_deref().unwrap_or_default(), &call.name);
        let arguments = call.arguments.iter().map(|argument| match argument {
            Code::Lambda(parameters, body) => self.lambda(parameters, body, &given),
            Code::Reference(getter) if !given.is_empty() => self.member(&given, &getter.name),
            _ => self.value(argument),
        });
        let arguments = arguments.collect();
        let place = Place { file: self.scope.file, line: call.first_line };
        let ends_with_lambda = call.arguments.last().is_some_and(is_function);
        let invocation = Invocation {
            name: &call.name,
            arguments,
            labels: &call.labels,
            ends_with_lambda,
            place,
        };
        let (Some(code), Some(mut receivers)) = (call.receiver.as_deref(), receivers) else {
            return self.unqualified(&invocation);
        };
        if let Code::Name(name) = code
            && matches!(name.as_str(), "this" | "super")
        {
            return self
                .own(self.this, &invocation, name == "super")
                .unwrap_or_else(|| unknown(""));
        }
        if receivers.is_empty() {
            receivers = unknown("");
        }
        let values =
            tidy(receivers.iter().flat_map(|receiver| self.apply(receiver, &invocation)).collect());
        if library::changes_receiver(&receivers[0], &call.name)
            && let Some(variable) = builder_variable(code)
        {
            self.assign(variable, values.clone());
        }
        values
    }

    /// Whoever gets a method reference may call it, with anything.
    pub(super) fn reference(&mut self, call: &Call) -> Values {
        let receivers = call.receiver.as_deref().map(|receiver| self.value(receiver));
        let place = Place { file: self.scope.file, line: call.line };
        let invocation = Invocation {
            name: &call.name,
            arguments: Vec::new(),
            labels: &call.labels,
            ends_with_lambda: false,
            place,
        };
        for receiver in receivers.unwrap_or_else(|| self.name("this")) {
            if receiver.is_client() {
                self.apply(&receiver, &Invocation { arguments: vec![Vec::new()], ..invocation });
            } else if let Kind::Instance(id) | Kind::Class(id) = receiver.kind {
                let named = self.evaluator.functions_named(id, &call.name);
                let counts = named.iter().map(|id| self.evaluator.parameters(*id).len());
                for count in counts.collect::<std::collections::BTreeSet<_>>() {
                    let arguments = vec![Vec::new(); count];
                    self.apply(&receiver, &Invocation { arguments, ..invocation });
                }
            }
        }
        unknown("")
    }

    pub(super) fn construct(&mut self, new: &New) -> Values {
        let arguments: Vec<_> = new.arguments.iter().map(|argument| self.value(argument)).collect();
        for method in &new.methods {
            self.value(method);
        }
        let place = Place { file: self.scope.file, line: new.line };
        let call = Invocation {
            name: CONSTRUCTOR,
            arguments,
            labels: &new.labels,
            ends_with_lambda: false,
            place,
        };
        let class = &new.type_name.name;
        self.construct_remote(class, &call)
            .unwrap_or_else(|| self.instantiate(class, call.arguments, &new.labels))
    }

    fn instantiate(&mut self, name: &str, mut arguments: Vec<Values>, labels: &Labels) -> Values {
        let Kind::Class(id) = self.class(name).kind else {
            return library::construct(simple_name(name), &arguments);
        };
        if let Some(primary) = self.evaluator.index.members(id).constructors.first() {
            arguments = in_order(arguments, labels, &primary.parameters);
        }
        self.summary.constructs.push((id, arguments));
        vec![Value::new(Kind::Instance(id), "")]
    }

    /// A call with no receiver: of the class, an outer one, an import, or Kotlin's constructor.
    fn unqualified(&mut self, call: &Invocation<'_>) -> Values {
        let index = self.evaluator.index;
        if call.name == "super" {
            let above = index.lineage(self.scope).into_iter().skip(1);
            self.summary.constructs.extend(above.map(|id| (id, call.arguments.clone())));
            return Vec::new();
        }
        let imported = index.single_import(self.scope, call.name).and_then(|p| p.rsplit_once('.'));
        let imported = imported.map(|(owner, _)| owner);
        let others = imported.into_iter().chain(index.wildcards(self.scope));
        let declares =
            |id, name: &str| self.evaluator.functions_named(id, name).first().map(|_| id);
        let owners: Vec<_> = (index.enclosing(self.scope).skip(1))
            .chain(others.filter_map(|owner| index.resolve(self.scope, owner)))
            .chain(index.top_level(self.scope, call.name, declares))
            .collect();
        let own = [self.this].into_iter().chain(owners).find_map(|id| self.own(id, call, false));
        own.unwrap_or_else(|| match imported {
            _ if call.name.starts_with(char::is_uppercase) => {
                self.instantiate(call.name, call.arguments.clone(), call.labels)
            }
            Some(owner) => self.apply(&Value::new(Kind::Library, simple_name(owner)), call),
            // Kotlin's scope functions, and subclasses, call a `RestTemplate` without naming it.
            None => self
                .template(&Value::new(Kind::Text, ""), call)
                .or_else(|| self.without_receiver(call))
                .unwrap_or_else(|| self.name(&property(call.name))),
        })
    }

    fn apply(&mut self, receiver: &Value, call: &Invocation<'_>) -> Values {
        if let Some(values) = self.remote(receiver, call) {
            return values;
        }
        let (Kind::Instance(id) | Kind::Class(id)) = receiver.kind else {
            return self.library(receiver, call);
        };
        if self.evaluator.is_declared_client(receiver)
            && self.evaluator.functions_named(id, call.name).is_empty()
        {
            // The method is one of the `Optional`, the provider or the list that holds the client.
            return vec![receiver.clone()];
        }
        let declared = self.evaluator.declared_requests(id, &receiver.text, call);
        let is_remote = !declared.is_empty();
        self.summary.requests.extend(declared);
        let classes = match receiver.kind {
            Kind::Instance(_)
                if !is_remote
                    && !self.evaluator.is_concrete(id)
                    && self.evaluator.depends_on_class(id, call.name) =>
            {
                self.evaluator.implementations(id)
            }
            _ => vec![id],
        };
        let is_getter = call.arguments.is_empty()
            && self.evaluator.opaque_field(id, &property(call.name)).is_some();
        if is_getter && !self.evaluator.is_bean(id) {
            return self.member(std::slice::from_ref(receiver), &property(call.name));
        }
        let values = classes.into_iter().filter_map(|class| self.own(class, call, false));
        let values: Vec<_> = values.flatten().collect();
        if values.is_empty() {
            // Lombok's getters and a record's are not written out.
            return self.member(std::slice::from_ref(receiver), &property(call.name));
        }
        values
    }

    /// Calls a function of the class `this`, if it has one that fits.
    fn own(&mut self, this: TypeId, call: &Invocation<'_>, is_super: bool) -> Option<Values> {
        let mut named = self.evaluator.functions_named(this, call.name);
        if is_super {
            let above = self.evaluator.index.lineage(self.scope);
            named.retain(|id| above[1..].contains(&id.owner));
        }
        let chosen = self.evaluator.overloads(named, &call.arguments);
        let values: Vec<_> = chosen.iter().flat_map(|id| self.follow(this, *id, call)).collect();
        (!chosen.is_empty()).then_some(values)
    }

    fn follow(&mut self, this: TypeId, id: FunctionId, call: &Invocation<'_>) -> Values {
        let returns = self.evaluator.index.function(id).returns.as_ref();
        let mut values = Vec::new();
        if let Some(summary) = self.evaluator.callee(this, id) {
            let parameters = self.evaluator.parameters(id);
            let arguments = in_order(call.arguments.clone(), call.labels, parameters);
            let call = &Invocation { arguments, ..*call };
            let requests = summary.requests.iter();
            self.summary.requests.extend(requests.flat_map(|request| request.bind(call)));
            values.extend(
                summary.returns.iter().flat_map(|returned| bind(returned, &call.arguments)),
            );
        }
        if values.is_empty() {
            values = text(value::hole(call.name));
        }
        self.evaluator.typed(id.owner, returns, values)
    }
}

/// Whether an argument is a lambda, a method reference or an anonymous class.
fn is_function(argument: &Code) -> bool {
    matches!(argument, Code::Lambda(..) | Code::Reference(_))
        || matches!(argument, Code::New(new) if !new.methods.is_empty())
}

fn in_order(arguments: Vec<Values>, labels: &Labels, parameters: &[Parameter]) -> Vec<Values> {
    if labels.is_empty() {
        return arguments;
    }
    labels.order(arguments, parameters).into_iter().map(Option::unwrap_or_default).collect()
}

/// The field that a getter of this name reads.
pub(super) fn property(getter: &str) -> String {
    let bare = getter.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase));
    decapitalised(bare.unwrap_or(getter))
}

/// The variable at the start of a chain of calls that each change it.
fn builder_variable(mut code: &Code) -> Option<&Code> {
    while let Code::Call(call) = code {
        code = call.receiver.as_deref().filter(|_| library::returns_receiver(&call.name))?;
    }
    matches!(code, Code::Name(_)).then_some(code)
}
