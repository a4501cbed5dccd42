//! Annotations, parameters and types.

use tree_sitter::Node;

use super::{Reader, dotted};
use crate::jvm::syntax::{
    Annotation, Code, Expression, Parameter, TypeName, TypeVariable,
    tree::{MAX_DEPTH, child, children, excerpt, line, source},
};

const TYPES: [&str; 5] =
    ["user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type"];

impl Reader<'_> {
    pub(super) fn annotations(&mut self, modifiers: Option<Node<'_>>) -> Vec<Annotation> {
        let mut annotations = Vec::new();
        for node in modifiers.into_iter().flat_map(children) {
            if source(node, self.text) == "override" {
                annotations.push(implied("Override", node));
            // A half-read annotation would give a wrong path, so it counts as stray.
            } else if node.kind() == "annotation" && !node.has_error() {
                self.attached.insert(node.start_byte());
                annotations
                    .extend(children(node).into_iter().filter_map(|child| self.annotation(child)));
            }
        }
        annotations
    }

    fn annotation(&self, node: Node<'_>) -> Option<Annotation> {
        let name = if node.kind() == "user_type" { node } else { child(node, "user_type")? };
        let (mut arguments, mut unnamed) = (Vec::new(), Vec::new());
        for argument in child(node, "value_arguments").into_iter().flat_map(children) {
            let value = self.constant_in(*children(argument).last()?, true);
            match child(argument, "=").and(self.name(argument)) {
                Some(name) => arguments.push((name, value)),
                None => unnamed.push(value),
            }
        }
        // An array called `value` is given as any number of arguments.
        let value = if unnamed.len() > 1 { Some(Expression::List(unnamed)) } else { unnamed.pop() };
        arguments.extend(value.map(|value| ("value".to_owned(), value)));
        Some(Annotation { name: dotted(name, self.text), line: line(node), arguments })
    }

    pub(super) fn constant(&self, node: Node<'_>) -> Expression {
        self.constant_in(node, false)
    }

    fn constant_in(&self, node: Node<'_>, is_in_annotation: bool) -> Expression {
        let known =
            (!node.has_error()).then(|| constant(self.code(node, 0), is_in_annotation)).flatten();
        known.unwrap_or_else(|| Expression::Other(excerpt(node, self.text)))
    }

    /// A parameter list, in which modifiers and defaults are siblings of their parameter.
    pub(super) fn parameters(&mut self, list: Node<'_>) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut modifiers = None;
        for node in children(list) {
            match (node.kind(), parameters.last_mut()) {
                ("parameter_modifiers", _) => modifiers = Some(node),
                ("parameter", _) => parameters.extend(self.parameter(node, modifiers.take())),
                (_, Some(defaulted)) => defaulted.annotations.push(implied("Nullable", node)),
                (_, None) => {}
            }
        }
        parameters
    }

    pub(super) fn parameter(
        &mut self,
        node: Node<'_>,
        modifiers: Option<Node<'_>>,
    ) -> Option<Parameter> {
        let type_name = self.declared(node)?;
        let mut annotations = self.annotations(modifiers);
        if type_name.text.ends_with('?') {
            annotations.push(implied("Nullable", node));
        }
        Some(Parameter { name: self.name(node)?, type_name, annotations })
    }

    /// Its interfaces, then its superclass, which is the one whose constructor is called.
    pub(super) fn supertypes(&self, declaration: Node<'_>) -> Vec<TypeName> {
        let mut entries = children(declaration);
        entries.retain(|node| node.kind() == "delegation_specifier");
        entries.sort_by_key(|entry| child(*entry, "constructor_invocation").is_some());
        let named =
            |entry| self.declared(entry).or_else(|| self.declared(*children(entry).first()?));
        entries.into_iter().filter_map(named).collect()
    }

    pub(super) fn variables(&self, declaration: Node<'_>) -> Vec<TypeVariable> {
        let list = child(declaration, "type_parameters").into_iter().flat_map(children);
        list.filter_map(|child| {
            Some(TypeVariable { name: self.name(child)?, bound: self.declared(child) })
        })
        .collect()
    }

    /// The type among the children of `node`.
    pub(super) fn declared(&self, node: Node<'_>) -> Option<TypeName> {
        self.declared_at(node, 0)
    }

    fn declared_at(&self, node: Node<'_>, depth: usize) -> Option<TypeName> {
        let used = children(node).into_iter().find(|part| TYPES.contains(&part.kind()))?;
        let text = source(used, self.text).split_whitespace().collect::<Vec<_>>().join(" ");
        if depth >= MAX_DEPTH || used.kind() == "function_type" {
            return Some(TypeName { name: text.clone(), text, ..TypeName::default() });
        }
        if used.kind() != "user_type" {
            return Some(TypeName { text, ..self.declared_at(used, depth + 1)? });
        }
        let names = children(used).into_iter().filter(|part| part.kind() == "type_identifier");
        let name = names.map(|part| dotted(part, self.text)).collect::<Vec<_>>().join(".");
        let arguments = child(used, "type_arguments").into_iter().flat_map(children);
        let mut arguments: Vec<_> = arguments
            .map(|argument| self.declared_at(argument, depth + 1).unwrap_or_default())
            .collect();
        Some(match arguments.pop_if(|_| name == "Array") {
            Some(element) => TypeName { text, dimensions: element.dimensions + 1, ..element },
            None => TypeName { text, name, arguments, dimensions: 0 },
        })
    }
}

/// The annotation that says in Java what Kotlin says with a keyword or a sign.
fn implied(name: &str, node: Node<'_>) -> Annotation {
    Annotation { name: name.to_owned(), line: line(node), arguments: Vec::new() }
}

/// An annotation inside another is written like the call of a constructor.
fn constant(code: Code, is_in_annotation: bool) -> Option<Expression> {
    let all = |parts: Vec<Code>| {
        parts.into_iter().map(|part| constant(part, is_in_annotation)).collect::<Option<Vec<_>>>()
    };
    Some(match code {
        Code::Text(text) => Expression::Text(text),
        Code::Integer(number) => Expression::Integer(number),
        Code::Name(name) => Expression::Name(name),
        Code::Class(name) => Expression::Class(name),
        Code::Sum(terms) => Expression::Sum(all(terms)?),
        Code::Call(call) if matches!(call.name.as_str(), "arrayOf" | "emptyArray") => {
            Expression::List(all(call.arguments)?)
        }
        Code::New(new) if is_in_annotation => {
            let arguments = new.arguments.into_iter().enumerate().map(|(position, argument)| {
                let label = new.labels.0.iter().find(|(own, _)| *own == position);
                let value =
                    constant(argument, true).unwrap_or_else(|| Expression::Other("…".to_owned()));
                (label.map_or("value", |(_, label)| label).to_owned(), value)
            });
            Expression::Nested(Annotation {
                name: new.type_name.name,
                line: new.line,
                arguments: arguments.collect(),
            })
        }
        _ => return None,
    })
}
