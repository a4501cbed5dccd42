//! Lowers a body so that it can run on its own, apart from its class.
//!
//! The evaluator then knows only local variables, and leaves all other names and all calls to its
//! host. What the host must tell from a plain call is a call whose name starts with a word of its
//! own and a colon, such as `new:URI`.

use super::{clients, library};
use crate::{
    code::{Body, Code, Function},
    jvm::{
        program::{Lowering, members},
        syntax::{self, Code as Syntax},
    },
};

/// The variable whose members are the fields that the body has assigned.
pub(super) const FIELDS: &str = "<fields>";
/// The variable that holds a value for a moment.
const TEMPORARY: &str = "";

pub(super) const NEW: &str = "new";
/// A class literal.
pub(super) const CLASS: &str = "class";
/// A method reference.
pub(super) const REFERENCE: &str = "reference";
/// A call that only a fluent client answers: the `get()` of `get().uri(…)`.
pub(super) const FLUENT: &str = "fluent";
/// The question whether a method changes its receiver.
pub(super) const CHANGES: &str = "changes";
/// An item of the receiver.
pub(super) const ITEM: &str = "item";

pub(super) const ALONE: Lowering = Lowering(alone);

fn alone(lowering: Lowering, from: &Syntax) -> Option<Code> {
    let code = |from: &Syntax| lowering.code(from);
    Some(match from {
        Syntax::Name(name) if matches!(name.split('.').next(), Some("this" | "super")) => {
            Code::name(name)
        }
        Syntax::Name(name) => members(name),
        Syntax::Class(name) => callee(None, CLASS, name).call(Vec::new(), 0),
        Syntax::Sum(terms) => Code::Template(lowering.all(terms)),
        Syntax::Call(call) => changing(call, called(call, None)),
        Syntax::Reference(call) => {
            let receiver = call.receiver.as_deref().map_or_else(|| Code::name("this"), code);
            callee(Some(receiver), REFERENCE, &call.name).call(Vec::new(), call.line)
        }
        Syntax::New(new) => {
            let (class, given) = (callee(None, NEW, &new.type_name.name), &new.arguments[..]);
            let made = lowering.call(class, (given, &new.labels), new.line, argument);
            Code::Block(lowering.all(&new.members).into_iter().chain([made]).collect())
        }
        // The host runs a lambda when it is stored, since whoever gets it may call it.
        Syntax::Lambda(variables, body) => {
            Code::declare(TEMPORARY, lowering.lambda(variables, body, 1))
        }
        Syntax::Assign(to, value) => assigned(to, code(value)),
        // A `finally` runs although the step before it has returned.
        Syntax::Block(steps) if steps.iter().rev().skip(1).any(always_leaves) => {
            let perhaps = |step| Code::branch(Code::unknown(), code(step), Code::Null);
            let each = steps
                .iter()
                .map(|step| if always_leaves(step) { perhaps(step) } else { code(step) });
            Code::Block(each.collect())
        }
        Syntax::Other(parts) => match &parts[..] {
            [] => Code::Null,
            [items] => callee(Some(code(items)), ITEM, "").call(Vec::new(), 0),
            _ => return None,
        },
        _ => return None,
    })
}

fn callee(receiver: Option<Code>, form: &str, name: &str) -> Code {
    let name = format!("{form}:{name}");
    match receiver {
        Some(receiver) => receiver.member(name),
        None => Code::Name(name),
    }
}

/// A call, whose line is that on which its chain starts.
fn called(call: &syntax::Call, form: Option<&str>) -> Code {
    let lower_receiver = |receiver: &Syntax| match receiver {
        Syntax::Call(start) if call.name == "uri" && clients::starts_request(start) => {
            called(start, Some(FLUENT))
        }
        _ => ALONE.code(receiver),
    };
    let callee = match (call.receiver.as_deref(), form) {
        (None, _) => Code::name(&call.name),
        (Some(Syntax::Name(own)), _) if own == "this" || own == "super" => {
            callee(None, own, &call.name)
        }
        (Some(receiver), Some(form)) => callee(Some(lower_receiver(receiver)), form, &call.name),
        (Some(receiver), None) => lower_receiver(receiver).member(&call.name),
    };
    ALONE.call(callee, (&call.arguments, &call.labels), call.first_line, argument)
}

/// A method reference and an anonymous class are lambdas to the method that is given them.
fn argument(from: &Syntax) -> Code {
    let code = ALONE.code(from);
    if matches!(from, Syntax::Reference(_))
        || matches!(from, Syntax::New(new) if !new.members.is_empty())
    {
        let body = Some(Body::new(Code::Return(code.into())));
        return Code::Function(Box::new(Function { body, ..Function::default() }));
    }
    code
}

/// A call, after which the variable at the start of its chain holds the result if it is a builder.
fn changing(call: &syntax::Call, lowered: Code) -> Code {
    let mut start = call.receiver.as_deref().filter(|_| library::may_change_receiver(&call.name));
    while let Some(Syntax::Call(earlier)) = start {
        start = earlier.receiver.as_deref().filter(|_| library::returns_receiver(&earlier.name));
    }
    let Some(variable @ Syntax::Name(_)) = start else { return lowered };
    let changes = callee(Some(ALONE.code(variable)), CHANGES, &call.name).call(Vec::new(), 0);
    Code::Block(vec![
        Code::declare(TEMPORARY, lowered),
        Code::branch(changes, assigned(variable, Code::name(TEMPORARY)), Code::Null),
        Code::name(TEMPORARY),
    ])
}

/// An assignment to a variable or to a field of the object. Any other is not followed.
fn assigned(target: &Syntax, value: Code) -> Code {
    let Syntax::Name(name) = target else { return value };
    match name.split_once('.') {
        None => Code::assign(Code::name(name), value),
        Some(("this", field)) => Code::assign(Code::name(FIELDS).member(field), value),
        Some(_) => value,
    }
}

fn always_leaves(code: &Syntax) -> bool {
    match code {
        Syntax::Return(_) | Syntax::Throw(_) => true,
        Syntax::Choice(branches) => branches.iter().all(always_leaves),
        Syntax::Block(steps) | Syntax::Other(steps) => steps.iter().any(always_leaves),
        _ => false,
    }
}
