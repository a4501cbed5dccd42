//! Functions, classes and enums.

use oxc_ast::ast::{self, ClassElement, Expression, MethodDefinitionKind, PropertyKey};
use oxc_span::{GetSpan, Span};

use super::Script;
use crate::code::{
    Body, Class, Code, Decorator, Entry, Field, Function, FunctionKind, Parameter, ParameterKind,
};

impl Script<'_> {
    /// The declaration of a function, unless it is only the signature of an overload.
    pub(super) fn hoisted(&self, function: &ast::Function<'_>) -> Option<Code> {
        let name = function.name().filter(|_| function.body.is_some())?;
        let value = self.nested(function, || self.function_or_constructor(function));
        Some(Code::Define(name.into(), value.into()))
    }

    /// A function, or a class where the function is a constructor in the old style.
    pub(super) fn function_or_constructor(&self, written: &ast::Function<'_>) -> Code {
        let function = self.function(written);
        let is_constructor = function.name.starts_with(char::is_uppercase)
            && self.source(written.span).contains("this.");
        if !is_constructor {
            return Code::Function(function.into());
        }
        let Function { name, line, end_line, .. } = &function;
        let class =
            Class { name: name.clone(), line: *line, end_line: *end_line, ..Class::default() };
        let methods = vec![Function { kind: FunctionKind::Constructor, ..function }];
        Code::Class(Class { methods, ..class }.into())
    }

    fn function(&self, function: &ast::Function<'_>) -> Function {
        Function {
            name: function.name().map(String::from).unwrap_or_default(),
            body: function.body.as_ref().map(|body| {
                if function.generator { Body::new(self.block_of(body)) } else { self.body(body) }
            }),
            ..self.signature(function.span, &function.params, function.return_type.as_deref())
        }
    }

    pub(super) fn arrow(&self, arrow: &ast::ArrowFunctionExpression<'_>) -> Function {
        let body = match arrow.get_expression() {
            Some(result) => Body::new(Code::Return(self.expression(result).into())),
            None => self.body(&arrow.body),
        };
        Function {
            body: Some(body),
            ..self.signature(arrow.span, &arrow.params, arrow.return_type.as_deref())
        }
    }

    /// A body is lowered later if it is long enough to be worth that, and needs no file around it.
    fn body(&self, body: &ast::FunctionBody<'_>) -> Body {
        const SHORT_BODY: usize = 80;
        let source = self.source(body.span);
        let needs_file =
            || ["__dirname", "__filename", "import.meta"].iter().any(|own| source.contains(own));
        match self.lower_later.filter(|_| source.len() > SHORT_BODY && !needs_file()) {
            Some(lower) => Body::lazy(source, self.line(body.span), lower),
            None => Body::new(self.block_of(body)),
        }
    }

    pub(super) fn block_of(&self, body: &ast::FunctionBody<'_>) -> Code {
        self.nested(body, || Code::Block(self.statements(&body.statements)))
    }

    fn signature(
        &self,
        span: Span,
        parameters: &ast::FormalParameters<'_>,
        returns: Option<&ast::TSTypeAnnotation<'_>>,
    ) -> Function {
        let listed = parameters.items.iter().map(|parameter| Parameter {
            pattern: self.pattern(&parameter.pattern),
            kind: if parameter.has_modifier() {
                ParameterKind::Field
            } else {
                ParameterKind::Plain
            },
            declared: self.declared_type(parameter.type_annotation.as_deref()),
            default: parameter.initializer.as_ref().map(|value| self.expression(value)),
            decorators: self.decorators(&parameter.decorators),
        });
        let rest = parameters.rest.as_ref().map(|parameter| Parameter {
            pattern: self.pattern(&parameter.rest.argument),
            kind: ParameterKind::Rest,
            ..Parameter::new("", None)
        });
        Function {
            parameters: listed.chain(rest).collect(),
            returns: self.declared_type(returns),
            line: self.line(span),
            end_line: self.end_line(span),
            ..Function::default()
        }
    }

    pub(super) fn declared_class(&self, class: &ast::Class<'_>) -> Code {
        let name = class.name().map(String::from).unwrap_or_default();
        Code::declare(name, self.nested(class, || self.class(class)))
    }

    pub(super) fn class(&self, written: &ast::Class<'_>) -> Code {
        let decorators = self.decorators(&written.decorators);
        let mut class = Class {
            name: written.name().map(String::from).unwrap_or_default(),
            bases: written.super_class.iter().map(|base| self.expression(base)).collect(),
            // Decorators that stand before `export` lie outside the span of their class.
            line: decorators.first().map_or_else(|| self.line(written.span), |first| first.line),
            end_line: self.end_line(written.span),
            decorators,
            ..Class::default()
        };
        for member in &written.body.body {
            match member {
                ClassElement::MethodDefinition(method) => {
                    class.methods.extend(self.method(method, &class.name));
                }
                ClassElement::PropertyDefinition(field) => class.fields.push(Field {
                    declared: self.declared_type(field.type_annotation.as_deref()),
                    is_static: field.r#static,
                    ..self.field(&field.key, field.value.as_ref(), &field.decorators)
                }),
                ClassElement::AccessorProperty(field) => class.fields.push(Field {
                    declared: self.declared_type(field.type_annotation.as_deref()),
                    is_static: field.r#static,
                    ..self.field(&field.key, field.value.as_ref(), &field.decorators)
                }),
                ClassElement::StaticBlock(_) | ClassElement::TSIndexSignature(_) => {}
            }
        }
        Code::Class(class.into())
    }

    /// A method, unless it is a setter or has no body.
    fn method(&self, method: &ast::MethodDefinition<'_>, class: &str) -> Option<Function> {
        method.value.body.as_ref()?;
        let name = self.key(&method.key);
        let (kind, name) = match method.kind {
            MethodDefinitionKind::Set => return None,
            // A constructor is no member, and one with the name of its class is taken for none.
            MethodDefinitionKind::Constructor => (FunctionKind::Constructor, class),
            MethodDefinitionKind::Get => (FunctionKind::Getter, name),
            MethodDefinitionKind::Method if method.r#static => (FunctionKind::Static, name),
            MethodDefinitionKind::Method => (FunctionKind::Plain, name),
        };
        Some(Function {
            name: name.into(),
            kind,
            decorators: self.decorators(&method.decorators),
            line: self.line(method.span),
            ..self.function(&method.value)
        })
    }

    fn field(
        &self,
        key: &PropertyKey<'_>,
        value: Option<&Expression<'_>>,
        decorators: &[ast::Decorator<'_>],
    ) -> Field {
        let name = self.key(key);
        Field {
            name: name.into(),
            value: value.map(|value| self.named(name, value)),
            decorators: self.decorators(decorators),
            ..Field::default()
        }
    }

    /// Lowers the value that is kept under a name. A function that has no name takes that one,
    /// which makes it a method of its holder: so an arrow function that uses `this` does not.
    pub(super) fn named(&self, name: &str, value: &Expression<'_>) -> Code {
        let keeps_this = matches!(value, Expression::ArrowFunctionExpression(_))
            && self.source(value.span()).contains("this");
        match self.expression(value) {
            Code::Function(mut function) if function.name.is_empty() && !keeps_this => {
                name.clone_into(&mut function.name);
                Code::Function(function)
            }
            Code::Text(text) if text.is_empty() && self.is_filled_later(name) => Code::unknown(),
            value => value,
        }
    }

    /// An enum is an object. A constant with no value has its position.
    pub(super) fn enumeration(&self, constants: &ast::TSEnumDeclaration<'_>) -> Code {
        let entries = constants.body.members.iter().zip(0..).map(|(constant, position)| {
            let name = self.source(constant.id.span()).trim_matches(['"', '\'']);
            let value = constant.initializer.as_ref().map(|value| self.expression(value));
            Entry::Pair(Code::Text(name.into()), value.unwrap_or(Code::Integer(position)))
        });
        Code::Object(entries.collect())
    }

    fn decorators(&self, decorators: &[ast::Decorator<'_>]) -> Vec<Decorator> {
        let decorators = decorators.iter().map(|decorator| Decorator {
            code: self.expression(&decorator.expression),
            line: self.line(decorator.span),
        });
        decorators.collect()
    }
}
