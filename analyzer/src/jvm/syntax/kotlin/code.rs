//! Kotlin's statements and expressions.

use tree_sitter::Node;

use super::{Reader, dotted, members::value};
use crate::jvm::syntax::{
    Call, Code, Labels, New, TypeName, Variable,
    escapes::unescape,
    tree::{MAX_CODE_DEPTH, child, children, line, source},
};

impl Reader<'_> {
    /// A function's body, in braces or after `=`.
    pub(super) fn body(&self, node: Node<'_>) -> Code {
        self.body_at(node, 0)
    }

    fn body_at(&self, node: Node<'_>, depth: usize) -> Code {
        match value(node) {
            Some(value) => Code::Return(Some(Box::new(self.code(value, depth)))),
            None => self.block(node, depth),
        }
    }

    /// The statements that are directly inside `node`.
    pub(super) fn block(&self, node: Node<'_>, depth: usize) -> Code {
        Code::Block(self.all(child(node, "statements").map(children).unwrap_or_default(), depth))
    }

    /// What a property is set to, is delegated to, or gives from its getter.
    pub(super) fn initial_value(&self, property: Node<'_>, depth: usize) -> Option<Code> {
        let getter = || value(child(child(property, "getter")?, "function_body")?);
        if let Some(value) = value(property).or_else(getter) {
            return Some(self.code(value, depth));
        }
        Some(match self.code(children(child(property, "property_delegate")?).pop()?, depth) {
            Code::Call(mut lazy) if lazy.name == "lazy" => match lazy.arguments.pop()? {
                Code::Lambda(_, body) => *body,
                other => other,
            },
            other => Code::Other(vec![other]),
        })
    }

    pub(super) fn variable(&self, node: Node<'_>) -> Option<Variable> {
        Some(Variable { name: self.name(node)?, type_name: self.declared(node) })
    }

    pub(super) fn code(&self, node: Node<'_>, depth: usize) -> Code {
        if depth >= MAX_CODE_DEPTH {
            return Code::Other(Vec::new());
        }
        let known = self.expression(node, depth + 1).or_else(|| self.statement(node, depth + 1));
        known.unwrap_or_else(|| Code::Other(self.all(children(node), depth + 1)))
    }

    fn all(&self, mut nodes: Vec<Node<'_>>, depth: usize) -> Vec<Code> {
        nodes.retain(|node| {
            !node.kind().contains("type")
                && !matches!(node.kind(), "modifiers" | "annotation" | "label")
        });
        nodes.into_iter().map(|node| self.code(node, depth)).collect()
    }

    fn expression(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let (written, parts) = (source(node, self.text), children(node));
        let first = || Some(self.code(*parts.first()?, depth));
        Some(match node.kind() {
            "string_literal" => self.string(node, depth)?,
            "character_literal" => Code::Text(unescape(written.get(1..written.len() - 1)?)?),
            "boolean_literal" => Code::Text(written.to_owned()),
            "integer_literal" | "long_literal" => {
                Code::Integer(written.replace(['_', 'L'], "").parse().ok()?)
            }
            "simple_identifier" if written == "[]" => called(None, "arrayOf", Vec::new(), node),
            "collection_literal" => called(None, "arrayOf", self.all(parts, depth), node),
            "simple_identifier" => Code::Name(dotted(node, self.text)),
            "this_expression" => Code::Name("this".to_owned()),
            "super_expression" => Code::Name("super".to_owned()),
            "parenthesized_expression" | "spread_expression" => first()?,
            "postfix_expression" if written.ends_with("!!") => first()?,
            "as_expression" => Code::Cast(self.declared(node)?, Box::new(first()?)),
            "navigation_expression" => self.navigation(node, depth)?,
            "callable_reference" => {
                let owner = child(node, "type_identifier").map(|name| dotted(name, self.text));
                reference(owner.map(Code::Name), written.rsplit("::").next()?.trim(), node)
            }
            "call_expression" => self.call(node, depth)?,
            "infix_expression" => {
                let [left, name, right] = parts[..] else { return None };
                let (left, right) = (self.code(left, depth), self.code(right, depth));
                called(Some(left), &dotted(name, self.text), vec![right], name)
            }
            "additive_expression" if child(node, "+").is_some() => self.sum(node, depth)?,
            "conjunction_expression" => Code::And(self.all(parts, depth)),
            "disjunction_expression" => Code::Or(self.all(parts, depth)),
            "prefix_expression" if written.starts_with('!') => Code::Not(Box::new(first()?)),
            "elvis_expression" => Code::Choice(self.all(parts, depth)),
            "annotated_lambda" => self.code(child(node, "lambda_literal")?, depth),
            "lambda_literal" => {
                let declared = child(node, "lambda_parameters").map(children);
                let variables = declared.map_or_else(
                    || vec![Variable { name: "it".to_owned(), type_name: None }],
                    |list| list.into_iter().filter_map(|child| self.variable(child)).collect(),
                );
                Code::Lambda(variables, Box::new(self.block(node, depth)))
            }
            "anonymous_function" | "function_declaration" => {
                let list = children(child(node, "function_value_parameters")?).into_iter();
                let variables = list.filter_map(|child| self.variable(child)).collect();
                Code::Lambda(
                    variables,
                    Box::new(self.body_at(child(node, "function_body")?, depth)),
                )
            }
            _ => return None,
        })
    }

    fn statement(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let parts = children(node);
        let of_kind = |kind| {
            self.all(parts.iter().copied().filter(|part| part.kind() == kind).collect(), depth)
        };
        let last =
            || Some(Box::new(self.code(*parts.last().filter(|n| n.kind() != "label")?, depth)));
        let or_nothing = |mut branches: Vec<Code>, is_complete: bool| {
            branches.extend((!is_complete).then(|| Code::Block(Vec::new())));
            Code::Choice(branches)
        };
        Some(match node.kind() {
            "property_declaration" => Code::Declare(
                self.variable(child(node, "variable_declaration")?)?,
                self.initial_value(node, depth).map(Box::new),
            ),
            "assignment" => {
                let target = || Some(self.assigned(*parts.first()?, depth));
                let value = match (child(node, "="), child(node, "+="), target()?) {
                    (Some(_), ..) => last()?,
                    (_, Some(_), name @ Code::Name(_)) => Box::new(Code::Sum(vec![name, *last()?])),
                    _ => Box::new(Code::Other(vec![*last()?])),
                };
                Code::Assign(Box::new(target()?), value)
            }
            "jump_expression" if child(node, "throw").is_some() => Code::Throw(last()?),
            "jump_expression" if source(node, self.text).starts_with("return") => {
                Code::Return(last())
            }
            "control_structure_body" if child(node, "{").is_none() => *last()?,
            "control_structure_body" | "catch_block" | "finally_block" => self.block(node, depth),
            "if_expression" => {
                let condition = self.code(node.child_by_field_name("condition")?, depth);
                let branches = of_kind("control_structure_body");
                Code::Block(vec![condition, or_nothing(branches, child(node, "else").is_some())])
            }
            "when_expression" => {
                let has_else = parts.iter().any(|entry| child(*entry, "else").is_some());
                let subject = Code::Other(of_kind("when_subject"));
                Code::Block(vec![subject, or_nothing(of_kind("when_entry"), has_else)])
            }
            "when_entry" => Code::Block(self.all(parts, depth)),
            "try_expression" => {
                let mut outcomes = vec![self.block(node, depth)];
                outcomes.extend(of_kind("catch_block"));
                let mut steps = vec![Code::Choice(outcomes)];
                steps.extend(of_kind("finally_block"));
                Code::Block(steps)
            }
            "for_statement" | "while_statement" => {
                let [.., over, _] = parts[..] else { return None };
                let over = Code::Other(vec![self.code(over, depth)]);
                let head = match child(node, "variable_declaration") {
                    Some(item) => Code::Declare(self.variable(item)?, Some(Box::new(over))),
                    None => over,
                };
                Code::Block(vec![head, or_nothing(of_kind("control_structure_body"), false)])
            }
            _ => return None,
        })
    }

    /// The left side of an assignment, whose suffixes are siblings.
    fn assigned(&self, node: Node<'_>, depth: usize) -> Code {
        let name = dotted(node, self.text);
        if name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '.' | '_')) {
            return Code::Name(name);
        }
        self.code(node, depth)
    }

    fn navigation(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let [owner, suffix] = children(node)[..] else { return None };
        let owner = self.code(owner, depth);
        let name = self.name(suffix).unwrap_or_else(|| "class".to_owned());
        Some(match owner {
            _ if child(suffix, "::").is_some() => reference(Some(owner), &name, suffix),
            Code::Class(_) if name == "java" => owner,
            Code::Name(_) if name == "Companion" => owner,
            Code::Name(owner) => Code::Name(format!("{owner}.{name}")),
            _ => Code::Member(Box::new(owner), name),
        })
    }

    fn call(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let [callee, suffix] = children(node)[..] else { return None };
        let list = child(suffix, "value_arguments");
        let mut given: Vec<_> = list
            .into_iter()
            .flat_map(children)
            .filter_map(|argument| children(argument).pop())
            .collect();
        given.extend(child(suffix, "annotated_lambda"));
        let arguments = self.all(given, depth);
        let named = list.into_iter().flat_map(children).enumerate();
        let named = named.filter(|(_, argument)| child(*argument, "=").is_some());
        let labels =
            Labels(named.filter_map(|(at, argument)| Some((at, self.name(argument)?))).collect());
        let (receiver, name) = match self.code(callee, depth) {
            Code::Call(mut call) if list.is_none() && callee.kind() == "call_expression" => {
                call.arguments.extend(arguments);
                return Some(Code::Call(call));
            }
            Code::Name(name) if is_class(&name) => {
                let type_name = TypeName { text: name.clone(), name, ..TypeName::default() };
                return Some(Code::New(New {
                    type_name,
                    arguments,
                    labels,
                    members: Vec::new(),
                    line: line(node),
                }));
            }
            Code::Name(path) => match path.rsplit_once('.') {
                Some((owner, name)) => (Some(Code::Name(owner.to_owned())), name.to_owned()),
                None => (None, path),
            },
            Code::Member(owner, name) => (Some(*owner), name),
            other => (Some(other), "invoke".to_owned()),
        };
        let receiver = receiver.map(Box::new);
        Some(Code::Call(Call {
            receiver,
            name,
            arguments,
            labels,
            line: line(suffix),
            first_line: line(node),
        }))
    }

    fn sum(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        // A long sum is a tree as deep as it is long, so its left edge is walked in a loop.
        let (mut left, mut terms) = (node, Vec::new());
        while left.kind() == "additive_expression" && child(left, "+").is_some() {
            let [rest, right] = children(left)[..] else { return None };
            terms.push(self.code(right, depth));
            left = rest;
        }
        terms.push(self.code(left, depth));
        terms.reverse();
        Some(Code::Sum(terms))
    }
}

/// Only spelling tells a constructor from a function. `GET` and its kin are functions.
fn is_class(name: &str) -> bool {
    let name = crate::jvm::syntax::simple_name(name);
    matches!(name, "URI" | "URL")
        || name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

fn call_at(receiver: Option<Code>, name: &str, arguments: Vec<Code>, node: Node<'_>) -> Call {
    let (receiver, line) = (receiver.map(Box::new), line(node));
    Call {
        receiver,
        name: name.to_owned(),
        arguments,
        labels: Labels::default(),
        line,
        first_line: line,
    }
}

pub(super) fn called(
    receiver: Option<Code>,
    name: &str,
    arguments: Vec<Code>,
    node: Node<'_>,
) -> Code {
    Code::Call(call_at(receiver, name, arguments, node))
}

fn reference(owner: Option<Code>, name: &str, node: Node<'_>) -> Code {
    match owner {
        Some(Code::Name(class)) if name == "class" => Code::Class(class),
        _ => Code::Reference(call_at(owner, name, Vec::new(), node)),
    }
}
