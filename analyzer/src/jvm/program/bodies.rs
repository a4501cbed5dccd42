//! Lowers the statements and expressions of Java and Kotlin to the evaluator's tree.
//!
//! The facts keep no comparisons, so every branch is taken to be possible unless a constant decides.
//! Their depth is bounded where they are parsed.

use crate::{
    code::{Argument, Body, Call, Code, Function, Loop, Operator, Parameter, Pattern, Type},
    jvm::syntax::{self, Code as Syntax, simple_name},
};

/// The most parts of a dotted name, and the deepest nesting of types, that are lowered.
pub(super) const MAX_PARTS: usize = 32;

/// A way to lower code. Its function gives the forms that are particular to one purpose, and none
/// for those that all purposes share.
#[derive(Clone, Copy)]
pub(in crate::jvm) struct Lowering(pub(in crate::jvm) fn(Self, &Syntax) -> Option<Code>);

/// The lowering of code that sets a service up, and that runs as a part of a whole program.
pub(super) const SET_UP: Lowering = Lowering(set_up);

impl Lowering {
    pub(in crate::jvm) fn code(self, from: &Syntax) -> Code {
        self.0(self, from).unwrap_or_else(|| match from {
            Syntax::Text(text) => Code::Text(text.clone()),
            Syntax::Integer(number) => Code::Integer(*number),
            Syntax::Name(dotted) | Syntax::Class(dotted) => name(dotted),
            Syntax::Member(owner, member) => self.code(owner).member(member),
            Syntax::Sum(terms) => Code::Sum(self.all(terms)),
            Syntax::Cast(declared, inner) => {
                Code::Cast(type_of(declared).into(), self.code(inner).into())
            }
            Syntax::Lambda(variables, body) => self.lambda(variables, body, 1),
            Syntax::Block(steps) => Code::Block(self.all(steps)),
            Syntax::Choice(branches) => self.choice(branches),
            Syntax::Declare(variable, value) => Code::Declare {
                pattern: Pattern::Name(variable.name.clone()),
                declared: variable.type_name.as_ref().map(type_of).map(Box::new),
                value: self.or_null(value.as_deref()).into(),
            },
            Syntax::Assign(target, value) => Code::assign(self.code(target), self.code(value)),
            Syntax::Return(value) => Code::Return(self.or_null(value.as_deref()).into()),
            Syntax::Throw(error) => Code::Sequence(vec![self.code(error), Code::Throw]),
            _ => Code::Other(self.all(from.parts())),
        })
    }

    pub(in crate::jvm) fn all<'c>(self, parts: impl IntoIterator<Item = &'c Syntax>) -> Vec<Code> {
        parts.into_iter().map(|part| self.code(part)).collect()
    }

    fn or_null(self, value: Option<&Syntax>) -> Code {
        value.map_or(Code::Null, |value| self.code(value))
    }

    /// One of some branches, as a tree that is no deeper than it must be.
    fn choice(self, branches: &[Syntax]) -> Code {
        if branches.len() < 2 {
            return self.or_null(branches.first());
        }
        let (first, second) = branches.split_at(branches.len() / 2);
        Code::branch(Code::unknown(), self.choice(first), self.choice(second))
    }

    pub(in crate::jvm) fn call(
        self,
        callee: Code,
        (arguments, labels): (&[Syntax], &syntax::Labels),
        line: u32,
        mut other: impl FnMut(&Syntax) -> Code,
    ) -> Code {
        let arguments = arguments.iter().enumerate().map(|(position, argument)| Argument {
            name: labels.of(position).map(str::to_owned),
            value: match argument {
                Syntax::Lambda(variables, body) => self.lambda(variables, body, line),
                _ => other(argument),
            },
        });
        let arguments = arguments.collect();
        Code::Call(Box::new(Call { callee, arguments, type_arguments: Vec::new(), line }))
    }

    /// A lambda that is an argument of a call on the line `call_line`, or else with 1 for that line.
    pub(in crate::jvm) fn lambda(
        self,
        variables: &[syntax::Variable],
        body: &Syntax,
        call_line: u32,
    ) -> Code {
        let (first, end_line) = lines_of([body].into_iter(), call_line);
        let parameters = variables.iter().map(|variable| {
            Parameter::new(&variable.name, variable.type_name.as_ref().map(type_of))
        });
        let lowered = Body::new(Code::Return(self.code(body).into()));
        Code::Function(Box::new(Function {
            parameters: parameters.collect(),
            body: Some(lowered.with_origin(std::ptr::from_ref(body).addr())),
            line: if call_line > 1 { call_line.min(first) } else { first },
            end_line,
            ..Function::default()
        }))
    }
}

fn set_up(lowering: Lowering, from: &Syntax) -> Option<Code> {
    let code = |from: &Syntax| lowering.code(from);
    // The facts give `false` as a text, and so does a setting. Neither may pass for true.
    let test =
        |from: &Syntax| Code::Binary(Operator::Equal, code(from).into(), Code::Bool(true).into());
    let tests = |operator, tests: &[Syntax]| {
        tests
            .iter()
            .map(test)
            .reduce(|left, right| Code::Binary(operator, left.into(), right.into()))
    };
    Some(match from {
        Syntax::And(parts) => tests(Operator::And, parts)?,
        Syntax::Or(parts) => tests(Operator::Or, parts)?,
        Syntax::Not(inner) => Code::Not(test(inner).into()),
        Syntax::Call(call) if call.name == "to" && call.arguments.len() == 1 => {
            Code::List(lowering.all(from.parts()))
        }
        Syntax::Call(call) => {
            lowering.call(callee(call), (&call.arguments, &call.labels), call.line, code)
        }
        Syntax::Reference(call) => callee(call),
        Syntax::New(new) => new_object(new),
        Syntax::Block(steps) => each_loop(steps).or_else(|| constant_branch(steps))?,
        Syntax::Choice(branches) => match &branches[..] {
            // Kotlin's `?:` gives a setting its default.
            [value @ (Syntax::Call(_) | Syntax::Name(_)), default @ Syntax::Text(_)] => {
                Code::Binary(Operator::Coalesce, code(value).into(), code(default).into())
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// An anonymous class with one method is a lambda in an older form. Of one with more, the methods
/// that it does not call itself are there for a library to call.
fn new_object(new: &syntax::New) -> Code {
    let methods = new.members.iter().filter_map(|member| match member {
        Syntax::Declare(variable, Some(method)) => Some((&variable.name, method)),
        _ => None,
    });
    let methods: Vec<_> = methods.collect();
    if let ([_], [(_, method)]) = (&new.members[..], &methods[..]) {
        return SET_UP.code(method);
    }
    let (class, arguments) = (name(&new.type_name.name), (&new.arguments[..], &new.labels));
    let made = SET_UP.call(class, arguments, new.line, |argument| SET_UP.code(argument));
    if new.members.is_empty() {
        return made;
    }
    let called = new.members.iter().flat_map(Syntax::walk).filter_map(|step| match step {
        Syntax::Call(call) if call.receiver.is_none() => Some(&call.name),
        _ => None,
    });
    let called: foldhash::HashSet<_> = called.collect();
    let offered = methods.iter().filter(|(name, _)| !called.contains(name));
    let offers = offered.map(|(name, _)| Code::unknown().call(vec![Code::name(*name)], new.line));
    Code::Block(SET_UP.all(&new.members).into_iter().chain(offers).chain([made]).collect())
}

/// An `if` on a constant, such as a feature's flag. The facts hold `true` and `false` as texts.
fn constant_branch(steps: &[Syntax]) -> Option<Code> {
    let [condition, Syntax::Choice(branches)] = steps else { return None };
    let (flag, if_true, if_false) = match (condition, &branches[..]) {
        (Syntax::Not(flag), [then, otherwise]) => (&**flag, otherwise, then),
        (flag, [then, otherwise]) => (flag, then, otherwise),
        _ => return None,
    };
    let is_constant = match flag {
        Syntax::Name(dotted) => !simple_name(dotted).contains(char::is_lowercase),
        other => matches!(other, Syntax::Text(_)),
    };
    let is = |text: &str| {
        Code::Binary(Operator::Equal, SET_UP.code(flag).into(), Code::Text(text.into()).into())
    };
    is_constant.then(|| {
        let if_not_false = Code::branch(is("true"), Code::Bool(true), Code::unknown());
        let truth = Code::branch(is("false"), Code::Bool(false), if_not_false);
        Code::branch(truth, SET_UP.code(if_true), SET_UP.code(if_false))
    })
}

/// The facts give `for (item : items) body` as a variable that is taken from `items`, and a body
/// that may run.
fn each_loop(steps: &[Syntax]) -> Option<Code> {
    let [Syntax::Declare(item, Some(taken)), Syntax::Choice(branches)] = steps else { return None };
    let (Syntax::Other(over), [body, Syntax::Block(nothing)]) = (&**taken, &branches[..]) else {
        return None;
    };
    let ([over], []) = (&over[..], &nothing[..]) else { return None };
    Some(Code::Loop(Box::new(Loop {
        key: None,
        item: Some(Pattern::Name(item.name.clone())),
        over: SET_UP.code(over),
        body: SET_UP.code(body),
        shares_scope: false,
    })))
}

fn callee(call: &syntax::Call) -> Code {
    match (call.receiver.as_deref(), call.name.as_str()) {
        (Some(owner), "new") => SET_UP.code(owner),
        (Some(owner), member) => SET_UP.code(owner).member(member),
        (None, "this") => Code::name("<init>"),
        (None, function) => name(function),
    }
}

/// A dotted name that has a type's name after at least `packages` parts in lower case.
pub(super) fn qualified(name: &str, packages: usize) -> Option<Code> {
    let parts: Vec<_> = name.split('.').take(MAX_PARTS).collect();
    let first_type = parts
        .iter()
        .position(|part| part.starts_with(char::is_uppercase))
        .filter(|position| *position >= packages)?;
    let holder = Code::import(parts[..=first_type].join("."));
    Some(parts[first_type..].iter().fold(holder, |owner, part| owner.member(*part)))
}

pub(super) fn name(dotted: &str) -> Code {
    qualified(dotted, 2).filter(|_| !dotted.starts_with("this.")).unwrap_or_else(|| members(dotted))
}

/// A dotted name as a variable and its members.
pub(in crate::jvm) fn members(dotted: &str) -> Code {
    let mut parts = dotted.split('.').take(MAX_PARTS);
    let first = match parts.next().unwrap_or_default() {
        "super" => Code::Super,
        "null" => Code::Null,
        first => Code::name(first),
    };
    parts.fold(first, Code::member)
}

pub(super) fn type_of(used: &syntax::TypeName) -> Type {
    let name = if used.dimensions == 0 { used.name.clone() } else { String::new() };
    Type { name, arguments: used.arguments.iter().map(type_of).collect() }
}

/// The first and the last line with a call in some code.
pub(super) fn lines_of<'c>(codes: impl Iterator<Item = &'c Syntax>, fallback: u32) -> (u32, u32) {
    let calls = codes.flat_map(Syntax::walk).filter_map(|step| match step {
        Syntax::Call(call) | Syntax::Reference(call) => Some((call.first_line, call.line)),
        _ => None,
    });
    calls
        .reduce(|(first, last), (start, end)| (first.min(start), last.max(end)))
        .unwrap_or((fallback, fallback))
}
