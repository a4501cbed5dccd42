//! Java's statements and expressions.

use tree_sitter::Node;

use super::{Reader, children, dotted, expression::is_sum, line, literal, source};
use crate::jvm::syntax::{Call, Code, Labels, New, TypeName, Variable, tree::MAX_CODE_DEPTH};

impl Reader<'_> {
    pub(super) fn code(&self, node: Node<'_>, depth: usize) -> Code {
        if depth >= MAX_CODE_DEPTH {
            return Code::Other(Vec::new());
        }
        let depth = depth + 1;
        let known = match node.kind() {
            "method_invocation" | "explicit_constructor_invocation" => self.call(node, depth),
            kind if kind.ends_with("statement") => self.statement(node, depth),
            _ => self.expression(node, depth),
        };
        known.unwrap_or_else(|| Code::Other(self.steps(children(node), depth)))
    }

    /// The variables of a field's or a local declaration, with their initial values.
    pub(super) fn declarators(
        &self,
        node: Node<'_>,
        depth: usize,
    ) -> Vec<(Variable, Option<Code>)> {
        let declarators = children(node).into_iter().filter_map(|child| {
            let name = self.name(child).filter(|_| child.kind() == "variable_declarator")?;
            let variable = Variable { name, type_name: self.declared(node) };
            Some((variable, self.part(child, "value", depth)))
        });
        declarators.collect()
    }

    fn steps(&self, nodes: Vec<Node<'_>>, depth: usize) -> Vec<Code> {
        let mut steps = Vec::new();
        for node in nodes {
            if node.kind() == "local_variable_declaration" {
                let declared = self.declarators(node, depth).into_iter();
                steps.extend(
                    declared.map(|(variable, value)| Code::Declare(variable, value.map(Box::new))),
                );
            } else if !node.kind().contains("type") && node.kind() != "modifiers" {
                steps.push(self.code(node, depth));
            }
        }
        steps
    }

    fn statement(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let part = |field| self.part(node, field, depth);
        let first = || children(node).first().map(|inner| self.code(*inner, depth));
        Some(match node.kind() {
            "expression_statement" | "yield_statement" => first()?,
            "return_statement" => Code::Return(first().map(Box::new)),
            "throw_statement" => Code::Throw(Box::new(first()?)),
            "if_statement" => self.conditional(node, depth)?,
            "enhanced_for_statement" => {
                let item = Code::Other(vec![part("value")?]);
                let variable = Code::Declare(self.variable(node)?, Some(Box::new(item)));
                Code::Block(vec![variable, perhaps(vec![part("body")?])])
            }
            "for_statement" | "while_statement" => {
                let mut steps = self.steps(children(node), depth);
                let body = steps.pop()?;
                steps.push(perhaps(vec![body]));
                Code::Block(steps)
            }
            "try_statement" | "try_with_resources_statement" => {
                let of_kind = |kind| children(node).into_iter().filter(move |n| n.kind() == kind);
                let resources = of_kind("resource_specification").flat_map(children);
                let mut steps = self.steps(resources.collect(), depth);
                let mut outcomes = vec![part("body")?];
                outcomes.extend(self.steps(of_kind("catch_clause").collect(), depth));
                steps.push(Code::Choice(outcomes));
                steps.extend(self.steps(of_kind("finally_clause").collect(), depth));
                Code::Block(steps)
            }
            _ => return None,
        })
    }

    fn expression(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let written = source(node, self.text);
        let part = |field| self.part(node, field, depth);
        Some(match node.kind() {
            "string_literal" | "character_literal" => Code::Text(literal::text(written)?),
            "true" | "false" => Code::Text(written.to_owned()),
            "decimal_integer_literal" => {
                Code::Integer(written.replace(['_', 'l', 'L'], "").parse().ok()?)
            }
            "identifier" | "this" | "super" | "type_identifier" | "scoped_type_identifier" => {
                Code::Name(dotted(node, self.text))
            }
            "field_access" => {
                let field = dotted(node.child_by_field_name("field")?, self.text);
                match part("object")? {
                    Code::Name(owner) => Code::Name(format!("{owner}.{field}")),
                    owner => Code::Member(Box::new(owner), field),
                }
            }
            "class_literal" => Code::Class(dotted(*children(node).first()?, self.text)),
            "parenthesized_expression" => self.code(*children(node).first()?, depth),
            "cast_expression" => Code::Cast(self.declared(node)?, Box::new(part("value")?)),
            "binary_expression" if is_sum(node) => self.sum(node, depth)?,
            "binary_expression" | "unary_expression" => {
                match node.child_by_field_name("operator")?.kind() {
                    "&&" => Code::And(self.steps(children(node), depth)),
                    "||" => Code::Or(self.steps(children(node), depth)),
                    "!" => Code::Not(Box::new(part("operand")?)),
                    _ => return None,
                }
            }
            "assignment_expression" => {
                let value = match node.child_by_field_name("operator")?.kind() {
                    "=" => part("right")?,
                    "+=" if node.child_by_field_name("left")?.kind() != "array_access" => {
                        Code::Sum(vec![self.plain_name(node, "left")?, part("right")?])
                    }
                    _ => Code::Other(vec![part("right")?]),
                };
                Code::Assign(Box::new(part("left")?), Box::new(value))
            }
            "ternary_expression" => self.conditional(node, depth)?,
            "switch_expression" => self.switch(node, depth)?,
            "block"
            | "constructor_body"
            | "catch_clause"
            | "switch_rule"
            | "switch_block_statement_group" => Code::Block(self.steps(children(node), depth)),
            "resource" | "catch_formal_parameter" => {
                Code::Declare(self.variable(node)?, part("value").map(Box::new))
            }
            "lambda_expression" => self.lambda(node, depth)?,
            "method_declaration" => {
                let variable = Variable { name: self.name(node)?, type_name: None };
                Code::Declare(variable, Some(Box::new(self.lambda(node, depth)?)))
            }
            "method_reference" => Code::Reference(Call {
                receiver: Some(Box::new(self.code(*children(node).first()?, depth))),
                name: written.rsplit("::").next()?.trim().to_owned(),
                arguments: Vec::new(),
                labels: Labels::default(),
                line: self.line(node),
                first_line: self.line(node),
            }),
            "object_creation_expression" => {
                let body = super::child(node, "class_body").map(children).unwrap_or_default();
                Code::New(New {
                    type_name: self.declared(node)?,
                    arguments: self.arguments(node, depth),
                    labels: Labels::default(),
                    members: self.steps(body, depth),
                    line: self.line(node),
                })
            }
            _ => return None,
        })
    }

    fn call(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let name = node.child_by_field_name("name").or(node.child_by_field_name("constructor"))?;
        Some(Code::Call(Call {
            receiver: self.part(node, "object", depth).map(Box::new),
            name: dotted(name, self.text),
            arguments: self.arguments(node, depth),
            labels: Labels::default(),
            line: self.line(name),
            first_line: self.line(node),
        }))
    }

    fn conditional(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let part = |field| self.part(node, field, depth);
        let otherwise = part("alternative").unwrap_or(Code::Block(Vec::new()));
        let choice = Code::Choice(vec![part("consequence")?, otherwise]);
        Some(Code::Block(vec![part("condition")?, choice]))
    }

    fn switch(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let cases = children(node.child_by_field_name("body")?);
        let is_default = |part: Node<'_>| {
            part.kind() == "switch_label" && source(part, self.text).contains("default")
        };
        let has_default = cases.iter().copied().flat_map(children).any(is_default);
        let cases = self.steps(cases, depth);
        let choice = if has_default { Code::Choice(cases) } else { perhaps(cases) };
        Some(Code::Block(vec![self.part(node, "condition", depth)?, choice]))
    }

    fn sum(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        // A long sum is a tree as deep as it is long, so its left edge is walked in a loop.
        let (mut left, mut terms) = (node, Vec::new());
        while is_sum(left) {
            terms.push(self.part(left, "right", depth)?);
            left = left.child_by_field_name("left")?;
        }
        terms.push(self.code(left, depth));
        terms.reverse();
        Some(Code::Sum(terms))
    }

    fn lambda(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let list = node.child_by_field_name("parameters")?;
        let parameters = if list.kind() == "identifier" { vec![list] } else { children(list) };
        let variables = parameters.into_iter().map(|parameter| {
            self.variable(parameter)
                .unwrap_or(Variable { name: dotted(parameter, self.text), type_name: None })
        });
        Some(Code::Lambda(variables.collect(), Box::new(self.part(node, "body", depth)?)))
    }

    fn line(&self, node: Node<'_>) -> u32 {
        line(node).saturating_add(self.lines_above)
    }

    fn arguments(&self, node: Node<'_>, depth: usize) -> Vec<Code> {
        let list = node.child_by_field_name("arguments").into_iter().flat_map(children);
        list.map(|argument| self.code(argument, depth)).collect()
    }

    fn part(&self, node: Node<'_>, field: &str, depth: usize) -> Option<Code> {
        node.child_by_field_name(field).map(|part| self.code(part, depth))
    }

    fn plain_name(&self, node: Node<'_>, field: &str) -> Option<Code> {
        Some(Code::Name(dotted(node.child_by_field_name(field)?, self.text)))
    }

    fn variable(&self, node: Node<'_>) -> Option<Variable> {
        Some(Variable { name: self.name(node)?, type_name: self.declared(node) })
    }

    fn declared(&self, node: Node<'_>) -> Option<TypeName> {
        let used = self.type_name(node.child_by_field_name("type")?, 0);
        // `val` is Lombok's.
        (!matches!(used.name.as_str(), "var" | "val")).then_some(used)
    }
}

/// One of `branches`, or none.
fn perhaps(mut branches: Vec<Code>) -> Code {
    branches.push(Code::Block(Vec::new()));
    Code::Choice(branches)
}
