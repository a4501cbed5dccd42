//! Statements.

use tree_sitter::Node;

use super::{Lowerer, child_of_kind};
use crate::code::{Code, Loop, Operator, Pattern, children};

/// The most arms of a `switch` that are told apart. Each nests the tree one level deeper.
const MAX_ARMS: usize = 100;
/// The variable that holds the value of a `switch`.
const SUBJECT: &str = "<subject>";

impl Lowerer<'_> {
    pub(super) fn statement(&self, node: Node<'_>) -> Option<Code> {
        Some(match node.kind() {
            "block" | "using_statement" | "lock_statement" | "checked_statement" => {
                Code::Block(self.all(node))
            }
            "global_statement"
            | "expression_statement"
            | "local_declaration_statement"
            | "try_statement"
            | "finally_clause" => Code::Sequence(self.all(node)),
            "modifier" => Code::Null,
            "variable_declaration" => {
                let declarations =
                    self.variables(node).into_iter().map(|(name, value)| Code::Declare {
                        pattern: Pattern::Name(name),
                        declared: self.declared(node, "type").map(Box::new),
                        value: value.unwrap_or_else(Code::unknown).into(),
                    });
                Code::Sequence(declarations.collect())
            }
            "local_function_statement" => Code::Define(
                self.field_name(node),
                Code::Function(self.function(node).into()).into(),
            ),
            "if_statement" | "conditional_expression" => Code::branch(
                self.field(node, "condition"),
                self.field(node, "consequence"),
                self.field(node, "alternative"),
            ),
            "foreach_statement" => self.for_each(node),
            "for_statement" | "while_statement" | "do_statement" => {
                // The counter of a loop that runs once stands for all of its values.
                let counters = node
                    .child_by_field_name("initializer")
                    .into_iter()
                    .flat_map(|start| self.variables(start));
                let mut steps: Vec<_> =
                    counters.map(|(name, _)| Code::declare(name, Code::unknown())).collect();
                steps.push(self.field(node, "body"));
                let body = Code::Block(steps);
                Code::Loop(
                    Loop {
                        key: None,
                        item: None,
                        over: Code::unknown(),
                        body,
                        shares_scope: false,
                    }
                    .into(),
                )
            }

            "catch_clause" => Code::branch(Code::Likely(false), self.last(node), Code::Null),
            "switch_statement" => {
                let sections = node.child_by_field_name("body").into_iter().flat_map(children);
                self.switch(self.field(node, "value"), sections.collect())
            }
            "switch_expression" => {
                let parts = children(node);
                let (subject, arms) = parts.split_first()?;
                self.switch(self.code(*subject), arms.to_vec())
            }
            "return_statement" => Code::Return(self.last(node).into()),
            "throw_statement" | "throw_expression" => Code::Throw,
            "break_statement" => Code::Break,
            "continue_statement" => Code::Continue,
            _ => return None,
        })
    }

    fn for_each(&self, node: Node<'_>) -> Code {
        let left = node.child_by_field_name("left");
        let item = match left.and_then(|left| {
            child_of_kind(left, "parenthesized_variable_designation")
                .or(left.child_by_field_name("name"))
                .or(Some(left))
        }) {
            Some(name) if name.kind() == "identifier" => {
                Some(Pattern::Name(self.name(name).to_owned()))
            }
            Some(names) => {
                let name = |part| {
                    Pattern::Name(
                        self.source(part).rsplit(' ').next().unwrap_or_default().to_owned(),
                    )
                };
                Some(Pattern::Items(children(names).into_iter().map(name).collect()))
            }
            None => None,
        };
        let (over, body) = (self.field(node, "right"), self.field(node, "body"));
        Code::Loop(Loop { key: None, item, over, body, shares_scope: false }.into())
    }

    /// A chain of branches, from the sections of a `switch` statement or the arms of an expression.
    fn switch(&self, subject: Code, arms: Vec<Node<'_>>) -> Code {
        let mut branches = Vec::new();
        // A label without statements shares those of the next.
        let mut labels = Vec::new();
        for arm in arms {
            let (tests, mut steps): (Vec<_>, Vec<_>) =
                children(arm).into_iter().partition(|part| {
                    part.kind().ends_with("pattern")
                        || matches!(part.kind(), "discard" | "when_clause")
                });
            labels.push(match tests[..] {
                [] => Code::Bool(true),
                [pattern] => self.test(&Code::name(SUBJECT), pattern),
                _ => Code::unknown(),
            });
            if !steps.is_empty() {
                steps.retain(|step| step.kind() != "break_statement");
                let condition = if labels.len() == 1 {
                    labels.remove(0)
                } else {
                    either(std::mem::take(&mut labels))
                };
                branches.push((
                    condition,
                    Code::Block(steps.into_iter().map(|step| self.code(step)).collect()),
                ));
            }
        }
        let rest = branches.split_off(branches.len().min(MAX_ARMS));
        let maybe = |(_, body)| Code::branch(Code::unknown(), body, Code::Null);
        let last = Code::Other(rest.into_iter().map(maybe).collect());
        let chain = branches
            .into_iter()
            .rfold(last, |otherwise, (condition, body)| Code::branch(condition, body, otherwise));
        Code::Block(vec![Code::declare(SUBJECT, subject), chain])
    }
}

/// Whether one of `conditions` holds.
pub(super) fn either(conditions: Vec<Code>) -> Code {
    if conditions.len() > MAX_ARMS {
        return Code::unknown();
    }
    // The tree's `Or` takes an unknown left side for a missing value, which a condition is not.
    let negated = conditions.into_iter().map(|condition| Code::Not(condition.into()));
    let none = negated.reduce(|left, right| Code::Binary(Operator::And, left.into(), right.into()));
    Code::Not(none.unwrap_or(Code::Bool(true)).into())
}
