//! Lowers the facts of a Java or Kotlin file to the evaluator's tree.
//!
//! The facts keep no comparisons, so every branch is taken to be possible unless a constant decides.
//! Their depth is bounded where they are parsed.

use crate::{
    code::{
        Argument, Body, Call, Class, Code, Field, FileId, Function, FunctionKind, Loop, Module,
        Operator, Parameter, ParameterKind, Pattern, Type,
    },
    jvm::{
        annotations::injected,
        index::{Index, TypeId},
        syntax::{self, Language, TypeKind, simple_name},
    },
};

pub(super) fn module(index: &Index<'_>, file: FileId) -> Module {
    let unit = index.unit(file);
    let is_kotlin = index.source(file).language == Language::Kotlin;
    let mut module = Module::default();
    module.body.extend(unit.imports.iter().filter_map(import));
    module.damage.extend(unit.damage.iter().map(|damage| damage.line..=u32::MAX));
    for id in index.types_in(file) {
        let declared = index.get(id);
        if declared.kind != TypeKind::File {
            if declared.outer.is_none() {
                module
                    .body
                    .push(Code::Define(declared.name.clone(), class(index, id, is_kotlin).into()));
            }
            continue;
        }
        for property in &declared.members.fields {
            let value = property.value.as_ref().map_or_else(Code::unknown, code);
            module.body.push(Code::Define(property.variable.name.clone(), value.into()));
        }
        for lowered in declared.functions.iter().map(|own| function(index, id, own)) {
            match lowered.receiver {
                Some(_) => module.methods.push(lowered),
                None => module.body.push(Code::Define(
                    lowered.name.clone(),
                    Code::Function(lowered.into()).into(),
                )),
            }
        }
    }
    module
}

/// An import of a type, or of a member of one. Kotlin's top-level functions are found through
/// `Linker::declaring`, since an extension is no variable.
fn import(import: &syntax::Import) -> Option<Code> {
    let value = qualified(&import.path, 0)?;
    Some(match &import.name {
        Some(name) => Code::Define(name.clone(), value.into()),
        None => Code::Include { into: None, from: value.into() },
    })
}

/// A dotted name that has a type's name after at least `packages` parts in lower case.
fn qualified(name: &str, packages: usize) -> Option<Code> {
    let parts: Vec<_> = name.split('.').take(MAX_PARTS).collect();
    let first_type = parts
        .iter()
        .position(|part| part.starts_with(char::is_uppercase))
        .filter(|position| *position >= packages)?;
    let holder = Code::import(parts[..=first_type].join("."));
    Some(parts[first_type..].iter().fold(holder, |owner, part| owner.member(*part)))
}

/// The most parts of a dotted name, and the deepest nesting of types, that are lowered.
const MAX_PARTS: usize = 32;

fn name(dotted: &str) -> Code {
    qualified(dotted, 2).filter(|_| !dotted.starts_with("this.")).unwrap_or_else(|| {
        let mut parts = dotted.split('.').take(MAX_PARTS);
        let first = match parts.next().unwrap_or_default() {
            "super" => Code::Super,
            "null" => Code::Null,
            first => Code::name(first),
        };
        parts.fold(first, Code::member)
    })
}

fn class(index: &Index<'_>, id: TypeId, is_kotlin: bool) -> Code {
    let declared = index.get(id);
    let mut fields = Vec::new();
    for field in &declared.members.fields {
        let value = injected(index, id, &field.annotations)
            .map(Code::Text)
            .or_else(|| field.value.as_ref().map(code));
        fields.push(Field {
            name: field.variable.name.clone(),
            declared: field.variable.type_name.as_ref().map(type_of),
            value,
            ..Field::default()
        });
    }
    // The facts do not say which fields are static, so each that has a value is also the class's.
    let with_values = fields.iter().filter(|field| field.value.is_some());
    fields.extend(
        with_values.map(|field| Field { is_static: true, ..field.clone() }).collect::<Vec<_>>(),
    );
    fields.extend(enum_constants(index, id));
    if index.enclosing(id).count() < MAX_PARTS {
        for inner in
            index.types_in(id.file).filter(|inner| index.enclosing(*inner).nth(1) == Some(id))
        {
            let value = Some(class(index, inner, is_kotlin));
            fields.push(Field {
                name: index.get(inner).name.clone(),
                value,
                is_static: true,
                ..Field::default()
            });
        }
    }
    let methods = declared
        .functions
        .iter()
        .map(|own| function(index, id, own))
        .chain(constructors(index, id, is_kotlin));
    Code::Class(Box::new(Class {
        name: declared.name.clone(),
        bases: declared.supertypes.iter().rev().map(|base| name(&base.name)).collect(),
        fields,
        methods: methods.collect(),
        line: declared.line,
        end_line: declared.line,
        ..Class::default()
    }))
}

/// The constants of an enum that have arguments, as an enum of paths does.
fn enum_constants(index: &Index<'_>, id: TypeId) -> Vec<Field> {
    let declared = index.get(id);
    let constants = declared.enum_constants.iter().zip(&declared.members.enum_arguments);
    let fields = constants.filter(|(_, given)| !given.is_empty()).map(|(name, given)| {
        let arguments = given.iter().map(|argument| {
            index.evaluate(id, argument).map_or_else(|_| Code::unknown(), Code::Text)
        });
        let value = Code::name(&declared.name).call(arguments.collect(), declared.line);
        Field { name: name.clone(), value: Some(value), is_static: true, ..Field::default() }
    });
    fields.collect()
}

/// Kotlin's primary constructor, its call of the superclass and its `init` blocks run as one.
fn constructors(index: &Index<'_>, id: TypeId, is_kotlin: bool) -> Vec<Function> {
    let declared = index.get(id);
    let constructor = |parts: &[&syntax::Constructor]| {
        let kind = if is_kotlin { ParameterKind::Field } else { ParameterKind::Plain };
        let parameters = parts
            .iter()
            .flat_map(|part| &part.parameters)
            .map(|own| Parameter { kind, ..parameter(index, id, own) });
        let body = Code::Block(parts.iter().map(|part| code(part.body.code())).collect());
        let (line, end_line) = lines_of(parts.iter().map(|part| part.body.code()), declared.line);
        Function {
            name: "<init>".to_owned(),
            kind: FunctionKind::Constructor,
            parameters: parameters.collect(),
            body: Some(Body::new(body)),
            line,
            end_line,
            ..Function::default()
        }
    };
    let all: Vec<_> = declared.members.constructors.iter().collect();
    if !is_kotlin {
        return all.chunks(1).map(constructor).collect();
    }
    let (blocks, with_parameters): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|own| own.parameters.is_empty());
    let primary: Vec<_> = with_parameters.first().copied().into_iter().chain(blocks).collect();
    primary.chunks(usize::MAX).chain(with_parameters.chunks(1).skip(1)).map(constructor).collect()
}

fn function(index: &Index<'_>, owner: TypeId, declared: &syntax::Function) -> Function {
    Function {
        name: declared.name.clone(),
        receiver: declared
            .receiver
            .as_ref()
            .map(|receiver| Parameter::new("this", Some(type_of(receiver)))),
        parameters: declared
            .parameters
            .iter()
            .flatten()
            .map(|own| parameter(index, owner, own))
            .collect(),
        returns: declared.returns.as_ref().map(type_of),
        body: declared.code().map(|body| Body::new(code(body))),
        line: declared.line,
        end_line: declared.end_line,
        ..Function::default()
    }
}

/// What `@Value` injects is a parameter's default, and stays a placeholder.
fn parameter(index: &Index<'_>, owner: TypeId, declared: &syntax::Parameter) -> Parameter {
    let is_optional =
        declared.annotations.iter().any(|annotation| simple_name(&annotation.name) == "Nullable");
    Parameter {
        kind: if declared.type_name.text.ends_with("...") {
            ParameterKind::Rest
        } else {
            ParameterKind::Plain
        },
        default: injected(index, owner, &declared.annotations)
            .map(Code::Text)
            .or_else(|| is_optional.then(Code::unknown)),
        ..Parameter::new(&declared.name, Some(type_of(&declared.type_name)))
    }
}

fn type_of(used: &syntax::TypeName) -> Type {
    Type::named(if used.dimensions == 0 { used.name.as_str() } else { "" })
}

/// The first and the last line with a call in some code.
fn lines_of<'c>(codes: impl Iterator<Item = &'c syntax::Code>, fallback: u32) -> (u32, u32) {
    let calls = codes.flat_map(syntax::Code::walk).filter_map(|step| match step {
        syntax::Code::Call(call) | syntax::Code::Reference(call) => {
            Some((call.first_line, call.line))
        }
        _ => None,
    });
    calls
        .reduce(|(first, last), (start, end)| (first.min(start), last.max(end)))
        .unwrap_or((fallback, fallback))
}

fn code(from: &syntax::Code) -> Code {
    use syntax::Code as From;
    let all = |parts: &[From]| parts.iter().map(code).collect::<Vec<_>>();
    match from {
        From::Text(text) => Code::Text(text.clone()),
        From::Integer(number) => Code::Integer(*number),
        From::Name(dotted) | From::Class(dotted) => name(dotted),
        From::Member(owner, member) => code(owner).member(member),
        From::Sum(terms) => Code::Sum(all(terms)),
        From::And(parts) | From::Or(parts) | From::Other(parts) => Code::Other(all(parts)),
        From::Not(inner) => Code::Other(vec![code(inner)]),
        From::Cast(declared, inner) => Code::Cast(type_of(declared), code(inner).into()),
        From::Call(call) if call.name == "to" && call.arguments.len() == 1 => {
            Code::List(from.parts().into_iter().map(code).collect())
        }
        From::Call(call) => called(callee(call), &call.arguments, &call.labels, call.line),
        From::Reference(call) => callee(call),
        From::New(new) => {
            let line = new.line;
            let made = called(name(&new.type_name.name), &new.arguments, &new.labels, line);
            // An anonymous class with one method is a lambda in an older form.
            if let [method @ From::Lambda(..)] = &new.methods[..] { code(method) } else { made }
        }
        From::Lambda(variables, body) => lambda(variables, body, 1),
        From::Block(steps) => (each_loop(steps).or_else(|| constant_branch(steps)))
            .unwrap_or_else(|| Code::Block(all(steps))),
        From::Choice(branches) => choice(branches),
        From::Declare(variable, value) => Code::Declare {
            pattern: Pattern::Name(variable.name.clone()),
            declared: variable.type_name.as_ref().map(type_of),
            value: value.as_deref().map_or(Code::Null, code).into(),
        },
        From::Assign(target, value) => Code::assign(code(target), code(value)),
        From::Return(value) => Code::Return(value.as_deref().map_or(Code::Null, code).into()),
        From::Throw(_) => Code::Throw,
    }
}

/// One of some branches, as a tree that is no deeper than it must be.
fn choice(branches: &[syntax::Code]) -> Code {
    match branches {
        [] => Code::Null,
        [only] => code(only),
        // Kotlin's `?:` gives a setting its default.
        [
            value @ (syntax::Code::Call(_) | syntax::Code::Name(_)),
            default @ syntax::Code::Text(_),
        ] => Code::Binary(Operator::Coalesce, code(value).into(), code(default).into()),
        _ => {
            let (first, second) = branches.split_at(branches.len() / 2);
            Code::branch(Code::unknown(), choice(first), choice(second))
        }
    }
}

/// An `if` on a constant, such as a feature's flag. The facts hold `true` and `false` as texts.
fn constant_branch(steps: &[syntax::Code]) -> Option<Code> {
    use syntax::Code as From;
    let [condition, From::Choice(branches)] = steps else { return None };
    let (flag, if_true, if_false) = match (condition, &branches[..]) {
        (From::Not(flag), [then, otherwise]) => (&**flag, otherwise, then),
        (flag, [then, otherwise]) => (flag, then, otherwise),
        _ => return None,
    };
    let is_constant = match flag {
        From::Name(dotted) => !simple_name(dotted).contains(char::is_lowercase),
        other => matches!(other, From::Text(_)),
    };
    let is = |text: &str| {
        Code::Binary(Operator::Equal, code(flag).into(), Code::Text(text.into()).into())
    };
    is_constant.then(|| {
        let if_not_false = Code::branch(is("true"), Code::Bool(true), Code::unknown());
        let truth = Code::branch(is("false"), Code::Bool(false), if_not_false);
        Code::branch(truth, code(if_true), code(if_false))
    })
}

/// The facts give `for (item : items) body` as a variable that is taken from `items`, and a body
/// that may run.
fn each_loop(steps: &[syntax::Code]) -> Option<Code> {
    use syntax::Code as From;
    let [From::Declare(item, Some(taken)), From::Choice(branches)] = steps else { return None };
    let (From::Other(over), [body, From::Block(nothing)]) = (&**taken, &branches[..]) else {
        return None;
    };
    let ([over], []) = (&over[..], &nothing[..]) else { return None };
    let item = Some(Pattern::Name(item.name.clone()));
    Some(Code::Loop(Box::new(Loop {
        key: None,
        item,
        over: code(over),
        body: code(body),
        shares_scope: false,
    })))
}

fn callee(call: &syntax::Call) -> Code {
    match (call.receiver.as_deref(), call.name.as_str()) {
        (Some(owner), "new") => code(owner),
        (Some(owner), member) => code(owner).member(member),
        (None, "this") => Code::name("<init>"),
        (None, function) => name(function),
    }
}

fn called(callee: Code, arguments: &[syntax::Code], labels: &syntax::Labels, line: u32) -> Code {
    let arguments = arguments.iter().enumerate().map(|(position, argument)| Argument {
        name: labels.of(position).map(str::to_owned),
        value: match argument {
            syntax::Code::Lambda(variables, body) => lambda(variables, body, line),
            _ => code(argument),
        },
    });
    Code::Call(Box::new(Call {
        callee,
        arguments: arguments.collect(),
        type_arguments: Vec::new(),
        line,
    }))
}

/// A lambda that is an argument of a call on the line `call_line`, or else with 1 for that line.
fn lambda(variables: &[syntax::Variable], body: &syntax::Code, call_line: u32) -> Code {
    let (first, end_line) = lines_of([body].into_iter(), call_line);
    let parameters = variables
        .iter()
        .map(|variable| Parameter::new(&variable.name, variable.type_name.as_ref().map(type_of)));
    Code::Function(Box::new(Function {
        parameters: parameters.collect(),
        body: Some(
            Body::new(Code::Return(code(body).into())).with_origin(std::ptr::from_ref(body).addr()),
        ),
        line: if call_line > 1 { call_line.min(first) } else { first },
        end_line,
        ..Function::default()
    }))
}
