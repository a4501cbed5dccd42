//! Lowers the declarations of a Java or Kotlin file to the evaluator's tree.

use super::bodies::{MAX_PARTS, SET_UP, lines_of, name, qualified, type_of};
use crate::{
    code::{
        Body, Class, Code, Field, FileId, Function, FunctionKind, Module, Parameter, ParameterKind,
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
    let last_line = || u32::try_from(index.source(file).text.lines().count()).unwrap_or(u32::MAX);
    module
        .damage
        .extend(unit.damage.iter().map(|damage| damage.line..=last_line().max(damage.line)));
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
        let parameters = parts.iter().flat_map(|part| &part.parameters).map(|own| {
            let lowered = parameter(index, id, own);
            // The facts keep the default of Kotlin's parameter as the value of its property.
            let mut fields = declared.members.fields.iter().filter(|_| is_kotlin);
            let field = fields.find(|field| field.variable.name == own.name);
            let default = lowered.default.or_else(|| field?.value.as_ref().map(code));
            Parameter { kind, default, ..lowered }
        });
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

fn code(from: &syntax::Code) -> Code {
    SET_UP.code(from)
}
