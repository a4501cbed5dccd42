//! Statements: blocks, variables, branches and loops.

use tree_sitter::Node;

use super::Script;
use crate::code::{Code, Loop, Operator, Pattern, children};

impl Script<'_> {
    /// The statements of a file or a block. Declarations go into this list itself, where the
    /// evaluator finds the ones that are hoisted.
    pub(super) fn statements(&self, block: Node<'_>) -> Vec<Code> {
        let mut steps = Vec::new();
        for statement in children(block) {
            self.add_statement(statement, &mut steps);
        }
        steps
    }

    pub(super) fn add_statement(&self, node: Node<'_>, steps: &mut Vec<Code>) {
        let name = || self.field_source(node, "name").to_owned();
        match node.kind() {
            "import_statement" => self.add_import(node, steps),
            "export_statement" => self.add_export(node, steps),
            "lexical_declaration" | "variable_declaration" => {
                steps.extend(children(node).into_iter().map(|variable| self.variable(variable)));
            }
            "function_declaration" | "generator_function_declaration" => {
                steps.push(Code::Define(name(), self.code(node).into()));
            }
            "class_declaration"
            | "abstract_class_declaration"
            | "enum_declaration"
            | "internal_module"
            | "module" => steps.push(Code::declare(name(), self.code(node))),
            "expression_statement" => match children(node)[..] {
                [namespace] if namespace.kind() == "internal_module" => {
                    self.add_statement(namespace, steps);
                }
                _ => steps.push(self.first_child(node)),
            },
            "interface_declaration"
            | "type_alias_declaration"
            | "ambient_declaration"
            | "function_signature"
            | "empty_statement"
            | "hash_bang_line" => {}
            _ => steps.push(self.code(node)),
        }
    }

    /// Lowers the kinds of node that decide what runs next, and gives nothing for other kinds.
    pub(super) fn control_flow(&self, node: Node<'_>) -> Option<Code> {
        let field = |name| self.field(node, name);
        Some(match node.kind() {
            "statement_block" => {
                // A `var` outlives its block, so a block is a scope only if it needs to be.
                let is_scope =
                    children(node).iter().any(|step| step.kind() == "lexical_declaration");
                let steps = self.statements(node);
                if is_scope { Code::Block(steps) } else { Code::Sequence(steps) }
            }
            "expression_statement" | "else_clause" => self.first_child(node),
            "variable_declaration" | "lexical_declaration" => {
                let variables = children(node).into_iter().map(|variable| self.variable(variable));
                Code::Sequence(variables.collect())
            }
            "if_statement" | "ternary_expression" => Code::branch(
                self.condition(node, "condition"),
                field("consequence"),
                field("alternative"),
            ),
            "switch_statement" => self.switch(node),
            "try_statement" => {
                let attempt = Code::branch(Code::Likely(true), field("body"), field("handler"));
                Code::Sequence(vec![attempt, field("finalizer")])
            }
            "catch_clause" | "finally_clause" | "labeled_statement" => field("body"),
            "for_in_statement" => {
                let pattern = node.child_by_field_name("left").map(|left| self.pattern(left));
                let takes_keys = self.field_source(node, "operator") == "in";
                let (key, item) = if takes_keys { (pattern, None) } else { (None, pattern) };
                repeat(key, item, self.doubted(field("right")), field("body"))
            }
            "for_statement" => self.counting_loop(node),
            "while_statement" | "do_statement" => {
                repeat(None, None, Code::Other(vec![field("condition")]), field("body"))
            }
            "return_statement" => Code::Return(self.first_child(node).into()),
            "throw_statement" => Code::Throw,
            "break_statement" => Code::Break,
            "continue_statement" => Code::Continue,
            _ => return None,
        })
    }

    fn variable(&self, declarator: Node<'_>) -> Code {
        let Some(name) = declarator.child_by_field_name("name") else { return Code::unknown() };
        let value = declarator.child_by_field_name("value");
        let value = value.map_or(Code::Null, |value| self.named(self.source(name), value));
        Code::Declare {
            pattern: self.pattern(name),
            declared: self.declared_type(declarator, "type"),
            value: value.into(),
        }
    }

    /// A `switch` is a chain of branches, in a loop of one round that `break` can leave.
    fn switch(&self, node: Node<'_>) -> Code {
        const SUBJECT: &str = "%subject";
        let cases = node.child_by_field_name("body").map(children).unwrap_or_default();
        let (mut arms, mut conditions, mut fallback) = (Vec::new(), Vec::new(), Code::Null);
        for case in cases {
            let mut steps = Vec::new();
            for statement in case.children_by_field_name("body", &mut case.walk()) {
                self.add_statement(statement, &mut steps);
            }
            if case.kind() == "switch_default" {
                conditions.clear();
                fallback = Code::Sequence(steps);
                continue;
            }
            let (subject, value) = (Code::name(SUBJECT), self.field(case, "value"));
            conditions.push(Code::Binary(Operator::Equal, subject.into(), value.into()));
            if !steps.is_empty() {
                // The arms follow each other, so that a long `switch` is not deeply nested.
                steps.push(Code::Break);
                arms.push(Code::branch(any_of(&conditions), Code::Sequence(steps), Code::Null));
                conditions.clear();
            }
        }
        arms.push(fallback);
        let subject = Code::List(vec![
            self.state(node, "value").unwrap_or_else(|| self.field(node, "value")),
        ]);
        repeat(None, Some(Pattern::Name(SUBJECT.into())), subject, Code::Sequence(arms))
    }

    /// `for (i = 0; i < items.length; i++)` goes over the items. Any other loop runs once, with its
    /// counter unknown.
    fn counting_loop(&self, node: Node<'_>) -> Code {
        let (condition, body) = (node.child_by_field_name("condition"), self.field(node, "body"));
        let starts_at_zero = self.field_source(node, "initializer").replace(' ', "").contains("=0");
        if let Some(condition) = condition
            && starts_at_zero
            && self.field_source(condition, "operator") == "<"
            && let Code::Member(items, length) = self.field(condition, "right")
            && length == "length"
        {
            let counter = Pattern::Name(self.field_source(condition, "left").into());
            return repeat(Some(counter), None, self.doubted(*items), body);
        }
        let round = Code::Sequence(vec![self.field(node, "increment"), body]);
        let over = Code::Other(vec![self.field(node, "condition")]);
        Code::Block(vec![self.field(node, "initializer"), repeat(None, None, over, round)])
    }
}

/// A balanced tree of `||`, whose depth stays small however many cases share an arm.
fn any_of(conditions: &[Code]) -> Code {
    match conditions {
        [] => Code::Bool(false),
        [only] => only.clone(),
        _ => {
            let (left, right) = conditions.split_at(conditions.len() / 2);
            Code::Binary(Operator::Or, any_of(left).into(), any_of(right).into())
        }
    }
}

fn repeat(key: Option<Pattern>, item: Option<Pattern>, over: Code, body: Code) -> Code {
    Code::Loop(Box::new(Loop { key, item, over, body, shares_scope: false }))
}
