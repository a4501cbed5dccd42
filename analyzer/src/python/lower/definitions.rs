//! Lowers functions, classes and the types in their annotations.

use tree_sitter::Node;

use super::{Lowerer, lower_body};
use crate::code::{
    Body, Class, Code, Decorator, Field, Function, FunctionKind, Parameter, ParameterKind, Type,
    children,
};

/// The generic types that stand for their first argument.
const TYPE_WRAPPERS: [&str; 5] = ["Annotated", "Optional", "Final", "ClassVar", "Union"];

impl Lowerer<'_> {
    /// Declares a function or a class, with or without decorators.
    pub(super) fn definition(&self, node: Node<'_>) -> Code {
        let definition = node.child_by_field_name("definition").unwrap_or(node);
        let name = self.text.field_source(definition, "name");
        if definition.kind() != "class_definition" {
            return Code::declare(name, Code::Function(self.function(node, definition).into()));
        }
        // The evaluator looks bases up late. In `class View(View)`, the earlier meaning of the name
        // must therefore be kept under another.
        let (mut class, mut steps) = (self.class(node, definition), Vec::new());
        for base in &mut class.bases {
            if matches!(base, Code::Name(own) if own == name) {
                let earlier = format!("<{name} before line {}>", class.line);
                steps.push(Code::declare(&earlier, std::mem::replace(base, Code::name(&earlier))));
            }
        }
        steps.push(Code::declare(name, Code::Class(class.into())));
        Code::Sequence(steps)
    }

    pub(super) fn lambda(&self, node: Node<'_>) -> Code {
        Code::Function(Box::new(Function {
            parameters: self.parameters(node),
            body: Some(Body::new(Code::Return(self.field(node, "body").into()))),
            line: self.text.line(node),
            end_line: self.text.end_line(node),
            ..Function::default()
        }))
    }

    /// `whole` is the definition with its decorators.
    fn function(&self, whole: Node<'_>, node: Node<'_>) -> Function {
        let line_of = |row| u32::try_from(row).unwrap_or(u32::MAX).saturating_add(self.first_line);
        let (body, end_line) = match self.bodies.get(&node.start_position().row) {
            Some(cut) => {
                (Body::lazy(cut.text, line_of(cut.first_row), lower_body), line_of(cut.last_row))
            }
            None => (Body::new(self.field(node, "body")), self.text.end_line(node)),
        };
        Function {
            name: self.text.field_source(node, "name").into(),
            parameters: self.parameters(node),
            returns: self.declared_type(node, "return_type"),
            decorators: self.decorators(whole),
            body: Some(body),
            line: self.text.line(whole),
            end_line,
            ..Function::default()
        }
    }

    fn decorators(&self, whole: Node<'_>) -> Vec<Decorator> {
        let decorators = children(whole).into_iter().filter(|child| child.kind() == "decorator");
        let lower = |decorator: Node<'_>| {
            let code = self.code(decorator.named_child(0)?);
            Some(Decorator { code, line: self.text.line(decorator) })
        };
        decorators.filter_map(lower).collect()
    }

    fn parameters(&self, function: Node<'_>) -> Vec<Parameter> {
        let nodes = function.child_by_field_name("parameters").map(children).unwrap_or_default();
        nodes.into_iter().filter_map(|node| self.parameter(node)).collect()
    }

    fn parameter(&self, node: Node<'_>) -> Option<Parameter> {
        let target = match node.kind() {
            "typed_parameter" => node.named_child(0)?,
            _ => node.child_by_field_name("name").unwrap_or(node),
        };
        let kind = match target.kind() {
            "identifier" => ParameterKind::Plain,
            "list_splat_pattern" => ParameterKind::Rest,
            "dictionary_splat_pattern" => ParameterKind::NamedRest,
            _ => return None,
        };
        let name = self.text.source(target).trim_start_matches(['*', ' ']);
        let declared = self.declared_type(node, "type").filter(|_| kind == ParameterKind::Plain);
        let default = node.child_by_field_name("value").map(|value| self.code(value));
        Some(Parameter { kind, default, ..Parameter::new(name, declared) })
    }

    fn class(&self, whole: Node<'_>, node: Node<'_>) -> Class {
        let mut bases = node.child_by_field_name("superclasses").map(children).unwrap_or_default();
        bases.retain(|base| base.kind() != "keyword_argument");
        // A generic base, `Repository[User]`, is its class.
        let class_of =
            |base: Node<'_>| self.code(base.child_by_field_name("value").unwrap_or(base));
        let mut class = Class {
            name: self.text.field_source(node, "name").into(),
            bases: bases.into_iter().map(class_of).collect(),
            decorators: self.decorators(whole),
            line: self.text.line(whole),
            end_line: self.text.end_line(node),
            ..Class::default()
        };
        let mut pending: Vec<_> = node.child_by_field_name("body").into_iter().collect();
        while let Some(member) = pending.pop() {
            let definition = member.child_by_field_name("definition").unwrap_or(member);
            match definition.kind() {
                "function_definition" => class.methods.extend(self.method(member, definition)),
                "class_definition" => {
                    let inner = self
                        .text
                        .nested(member, || Code::Class(self.class(member, definition).into()));
                    class.fields.push(field(
                        self.text.field_source(definition, "name"),
                        None,
                        Some(inner),
                    ));
                }
                "assignment" => class.fields.extend(self.class_attribute(member)),
                "block"
                | "expression_statement"
                | "if_statement"
                | "elif_clause"
                | "else_clause"
                | "try_statement" => pending.extend(children(member).into_iter().rev()),
                _ => {}
            }
        }
        let last_method = class.methods.iter().map(|method| method.end_line).max();
        class.end_line = class.end_line.max(last_method.unwrap_or_default());
        class
    }

    fn class_attribute(&self, assignment: Node<'_>) -> Vec<Field> {
        let (mut names, mut value) = (Vec::new(), Some(assignment));
        // In `get = post = handle`, each name has the last value.
        while let Some(link) = value.filter(|node| node.kind() == "assignment") {
            names.push(self.text.field_source(link, "left"));
            value = link.child_by_field_name("right");
        }
        let declared = self.declared_type(assignment, "type");
        let value = value.map(|value| self.code(value));
        let alias = |name| field(name, None, Some(Code::name(names[0])));
        let first = field(names[0], declared, value);
        std::iter::once(first).chain(names[1..].iter().copied().map(alias)).collect()
    }

    /// A function in a class. A property's setter is left out, as it has the name of the getter.
    fn method(&self, whole: Node<'_>, node: Node<'_>) -> Option<Function> {
        let mut method = self.function(whole, node);
        let has = |names: &[&str]| {
            let mut applied =
                method.decorators.iter().filter_map(|decorator| decorator.code.last_name());
            applied.any(|name| names.contains(&name))
        };
        if has(&["setter", "deleter", "overload"]) {
            return None;
        }
        let has_receiver = !has(&["staticmethod"]);
        method.kind = if has(&["staticmethod", "classmethod"]) {
            FunctionKind::Static
        } else if has(&["property", "cached_property", "computed_field"]) {
            FunctionKind::Getter
        } else if method.name == "__init__" {
            FunctionKind::Constructor
        } else {
            FunctionKind::Plain
        };
        let first = method.parameters.first();
        if has_receiver && first.is_some_and(|parameter| parameter.kind == ParameterKind::Plain) {
            method.receiver = Some(method.parameters.remove(0));
        }
        Some(method)
    }

    /// The class that an annotation names, without `Optional`, `Annotated`, `| None` and quotes.
    pub(super) fn declared_type(&self, node: Node<'_>, field: &str) -> Option<Type> {
        let mut annotation = self.text.field_source(node, field);
        loop {
            annotation = annotation.trim_start_matches(['"', '\'', ' ', '\n', '(']);
            let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
            let length = annotation.find(|letter| !is_in_name(letter)).unwrap_or(annotation.len());
            let (name, rest) = annotation.split_at(length);
            let named = Type::named(name);
            match rest.strip_prefix('[') {
                Some(arguments) if TYPE_WRAPPERS.contains(&named.simple_name()) => {
                    annotation = arguments;
                }
                _ => return Some(named).filter(|_| !matches!(name, "" | "None" | "Any")),
            }
        }
    }
}

fn field(name: &str, declared: Option<Type>, value: Option<Code>) -> Field {
    Field { name: name.into(), declared, value, is_static: true, ..Field::default() }
}
