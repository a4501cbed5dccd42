//! Functions, classes, enums, patterns and types.

use std::mem::take;

use tree_sitter::Node;

use super::{Script, has_keyword};
use crate::code::{
    Body, Class, Code, Decorator, Entry, Field, Function, FunctionKind, Parameter, ParameterKind,
    Pattern, Type, children,
};

impl Script<'_> {
    /// A function, or a class where the function is a constructor in the old style.
    pub(super) fn function_or_constructor(&self, node: Node<'_>) -> Code {
        let function = self.function(node);
        let is_constructor = node.kind() != "arrow_function"
            && function.name.starts_with(char::is_uppercase)
            && self.field_source(node, "body").contains("this.");
        if !is_constructor {
            return Code::Function(function.into());
        }
        let Function { name, line, end_line, .. } = &function;
        let class =
            Class { name: name.clone(), line: *line, end_line: *end_line, ..Class::default() };
        let methods = vec![Function { kind: FunctionKind::Constructor, ..function }];
        Code::Class(Class { methods, ..class }.into())
    }

    pub(super) fn function(&self, node: Node<'_>) -> Function {
        let name = node.child_by_field_name("name").map(|name| self.key(name)).unwrap_or_default();
        let kind = match node.kind() {
            "method_definition" if name == "constructor" => FunctionKind::Constructor,
            "method_definition" if has_keyword(node, "get") => FunctionKind::Getter,
            "method_definition" if has_keyword(node, "static") => FunctionKind::Static,
            _ => FunctionKind::Plain,
        };
        let listed = node.child_by_field_name("parameters").map(children).unwrap_or_default();
        let listed = listed.into_iter().filter_map(|parameter| self.parameter(parameter));
        let only = node.child_by_field_name("parameter");
        let only = only.map(|name| Parameter::new(self.source(name), None));
        let body = node.child_by_field_name("body").map(|body| match body.kind() {
            "statement_block" => self.nested(body, || Code::Block(self.statements(body))),
            _ => Code::Return(self.code(body).into()),
        });
        Function {
            name,
            kind,
            receiver: None,
            parameters: listed.chain(only).collect(),
            returns: self.declared_type(node, "return_type"),
            decorators: Vec::new(),
            body: body.map(Body::new),
            line: self.line(node),
            end_line: self.end_line(node),
        }
    }

    fn parameter(&self, node: Node<'_>) -> Option<Parameter> {
        let written = node.child_by_field_name("pattern").filter(|name| name.kind() != "this")?;
        let is_field = has_keyword(node, "readonly")
            || children(node).iter().any(|child| child.kind().ends_with("_modifier"));
        let (pattern, kind) = match self.pattern(written) {
            Pattern::Rest(name) => (Pattern::Name(name), ParameterKind::Rest),
            pattern if is_field => (pattern, ParameterKind::Field),
            pattern => (pattern, ParameterKind::Plain),
        };
        Some(Parameter {
            pattern,
            kind,
            declared: self.declared_type(node, "type"),
            default: node.child_by_field_name("value").map(|value| self.code(value)),
            decorators: self.decorators(node),
        })
    }

    pub(super) fn class(&self, node: Node<'_>) -> Code {
        let heritage = children(node).into_iter().filter(|child| child.kind() == "class_heritage");
        let bases =
            heritage.flat_map(children).filter_map(|base| base.child_by_field_name("value"));
        let mut class = Class {
            name: self.field_source(node, "name").to_owned(),
            bases: bases.map(|base| self.code(base)).collect(),
            decorators: self.decorators(node),
            line: self.line(node),
            end_line: self.end_line(node),
            ..Class::default()
        };
        // The grammar puts a method's decorators before it, and a field's inside it.
        let mut decorators = Vec::new();
        for member in node.child_by_field_name("body").map(children).unwrap_or_default() {
            match member.kind() {
                "decorator" => decorators.push(self.decorator(member)),
                "method_definition" if !has_keyword(member, "set") => {
                    let (method, decorators) = (self.function(member), take(&mut decorators));
                    // A constructor is no member, and one with the name of its class is taken for none.
                    let name = if method.kind == FunctionKind::Constructor {
                        class.name.clone()
                    } else {
                        method.name
                    };
                    let line = decorators.first().map_or(method.line, |first| first.line);
                    class.methods.push(Function { name, decorators, line, ..method });
                }
                "public_field_definition" => class.fields.push(self.class_field(member)),
                _ => decorators.clear(),
            }
        }
        Code::Class(class.into())
    }

    fn class_field(&self, node: Node<'_>) -> Field {
        let name = node.child_by_field_name("name").map(|name| self.key(name)).unwrap_or_default();
        Field {
            value: node.child_by_field_name("value").map(|value| self.named(&name, value)),
            name,
            declared: self.declared_type(node, "type"),
            is_static: has_keyword(node, "static"),
            is_embedded: false,
            decorators: self.decorators(node),
        }
    }

    /// Lowers the value that is kept under a name. A function that has no name takes that one,
    /// which makes it a method of its holder: so an arrow function that uses `this` does not.
    pub(super) fn named(&self, name: &str, node: Node<'_>) -> Code {
        let keeps_this = node.kind() == "arrow_function" && self.source(node).contains("this");
        match self.code(node) {
            Code::Function(mut function) if function.name.is_empty() && !keeps_this => {
                name.clone_into(&mut function.name);
                Code::Function(function)
            }
            Code::Text(text) if text.is_empty() && self.is_filled_later(name) => Code::unknown(),
            value => value,
        }
    }

    /// An enum is an object. A constant with no value has its position.
    pub(super) fn enumeration(&self, node: Node<'_>) -> Code {
        let constants = node.child_by_field_name("body").map(children).unwrap_or_default();
        let entries = constants.into_iter().zip(0..).map(|(constant, position)| {
            let name = constant.child_by_field_name("name").unwrap_or(constant);
            let value = constant.child_by_field_name("value").map(|value| self.code(value));
            Entry::Pair(Code::Text(self.key(name)), value.unwrap_or(Code::Integer(position)))
        });
        Code::Object(entries.collect())
    }

    pub(super) fn decorators(&self, node: Node<'_>) -> Vec<Decorator> {
        let mut cursor = node.walk();
        let decorators = node.children_by_field_name("decorator", &mut cursor);
        decorators.map(|decorator| self.decorator(decorator)).collect()
    }

    fn decorator(&self, node: Node<'_>) -> Decorator {
        Decorator { code: self.first_child(node), line: self.line(node) }
    }

    pub(super) fn pattern(&self, node: Node<'_>) -> Pattern {
        let part = |name| node.child_by_field_name(name).unwrap_or(node);
        let pattern = self.within_depth(|| match node.kind() {
            "array_pattern" => {
                Pattern::Items(children(node).into_iter().map(|item| self.pattern(item)).collect())
            }
            "object_pattern" => {
                let fields = children(node).into_iter().map(|field| {
                    let key =
                        field.child_by_field_name("key").or(field.child_by_field_name("left"));
                    let pattern = self.pattern(field.child_by_field_name("value").unwrap_or(field));
                    (self.key(key.unwrap_or(field)), pattern)
                });
                Pattern::Fields(fields.collect())
            }
            "assignment_pattern" | "object_assignment_pattern" => Pattern::Default(
                self.pattern(part("left")).into(),
                self.field(node, "right").into(),
            ),
            "rest_pattern" => Pattern::Rest(self.source(node).trim_start_matches('.').to_owned()),
            _ => Pattern::Name(self.source(node).to_owned()),
        });
        pattern.unwrap_or(Pattern::Items(Vec::new()))
    }

    /// The type in a node's field, if it has a name.
    pub(super) fn declared_type(&self, node: Node<'_>, field: &str) -> Option<Type> {
        self.named_type(node.child_by_field_name(field)?)
    }

    pub(super) fn named_type(&self, node: Node<'_>) -> Option<Type> {
        self.within_depth(|| match node.kind() {
            "type_identifier" | "nested_type_identifier" => Some(Type::named(self.source(node))),
            "generic_type" => {
                let name = self.field_source(node, "name").to_owned();
                let arguments = self.type_arguments(node);
                // `await` is transparent, and so are the types that only wrap another.
                if matches!(name.as_str(), "Promise" | "Readonly" | "Partial") {
                    return arguments.into_iter().next();
                }
                Some(Type { name, arguments })
            }
            "type_annotation" | "union_type" | "intersection_type" | "parenthesized_type" => {
                children(node).into_iter().find_map(|part| self.named_type(part))
            }
            _ => None,
        })?
    }

    pub(super) fn type_arguments(&self, node: Node<'_>) -> Vec<Type> {
        let arguments =
            node.child_by_field_name("type_arguments").map(children).unwrap_or_default();
        arguments
            .into_iter()
            .map(|argument| self.named_type(argument).unwrap_or_default())
            .collect()
    }
}
