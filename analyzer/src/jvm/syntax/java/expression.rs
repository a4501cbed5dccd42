//! Java's constant expressions.

use tree_sitter::Node;

use super::{MAX_DEPTH, children, dotted, literal, source};
use crate::jvm::syntax::{
    Annotation, Expression,
    tree::{excerpt, line},
};

pub(super) fn read(node: Node<'_>, text: &str) -> Expression {
    read_at(node, text, 0)
}

fn read_at(node: Node<'_>, text: &str, depth: usize) -> Expression {
    let known = (depth < MAX_DEPTH && !node.has_error()).then(|| constant(node, text, depth + 1));
    known.flatten().unwrap_or_else(|| Expression::Other(excerpt(node, text)))
}

fn constant(node: Node<'_>, text: &str, depth: usize) -> Option<Expression> {
    let written = source(node, text);
    let read = |part| read_at(part, text, depth);
    Some(match node.kind() {
        "string_literal" | "character_literal" => Expression::Text(literal::text(written)?),
        "true" | "false" => Expression::Text(written.to_owned()),
        "decimal_integer_literal" => {
            Expression::Integer(written.replace(['_', 'l', 'L'], "").parse().ok()?)
        }
        "identifier" | "field_access" if !written.contains('(') => {
            Expression::Name(dotted(node, text))
        }
        "class_literal" => Expression::Class(dotted(*children(node).first()?, text)),
        "parenthesized_expression" => read(*children(node).first()?),
        "cast_expression" if source(node.child_by_field_name("type")?, text) == "String" => {
            read(node.child_by_field_name("value")?)
        }
        "element_value_array_initializer" => {
            Expression::List(children(node).into_iter().map(read).collect())
        }
        "annotation" | "marker_annotation" => {
            let arguments = node.child_by_field_name("arguments").into_iter().flat_map(children);
            let arguments = arguments.map(|argument| {
                let key =
                    argument.child_by_field_name("key").map_or("value", |key| source(key, text));
                let value =
                    argument.child_by_field_name("key").and(argument.child_by_field_name("value"));
                (key.to_owned(), read(value.unwrap_or(argument)))
            });
            let name = dotted(node.child_by_field_name("name")?, text);
            Expression::Nested(Annotation {
                name,
                line: line(node),
                arguments: arguments.collect(),
            })
        }
        "binary_expression" if is_sum(node) => {
            // A long sum is a tree as deep as it is long, so its left edge is walked in a loop.
            let (mut left, mut terms) = (node, Vec::new());
            while is_sum(left) {
                terms.push(read(left.child_by_field_name("right")?));
                left = left.child_by_field_name("left")?;
            }
            terms.push(read(left));
            terms.reverse();
            Expression::Sum(terms)
        }
        _ => return None,
    })
}

pub(super) fn is_sum(node: Node<'_>) -> bool {
    node.kind() == "binary_expression"
        && node.child_by_field_name("operator").is_some_and(|sign| sign.kind() == "+")
}
