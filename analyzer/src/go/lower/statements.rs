//! Go's statements.

use tree_sitter::Node;

use super::{GoLowering, specs};
use crate::code::{Code, Loop, Operator, Pattern, children};

/// The variable that holds what a `switch` compares.
const SUBJECT: &str = "switch subject";

impl GoLowering<'_> {
    /// The statements of a block, in the current scope.
    pub(super) fn statements(&self, block: Node<'_>) -> Code {
        Code::Sequence(children(block).into_iter().map(|node| self.statement(node)).collect())
    }

    fn statement(&self, node: Node<'_>) -> Code {
        self.nested(node, || match node.kind() {
            "block" => Code::Block(vec![self.statements(node)]),
            "statement_list"
            | "expression_statement"
            | "go_statement"
            | "defer_statement"
            | "labeled_statement" => self.statements(node),
            "short_var_declaration" | "receive_statement" | "assignment_statement" => {
                self.assignment(node)
            }
            "var_declaration" | "const_declaration" => {
                let declare = |spec| declaration(self.names(spec), self.spec_values(spec));
                Code::Sequence(specs(node).into_iter().map(declare).collect())
            }
            "type_declaration" => {
                // A type is hoisted with those that have no name, which may refer to it.
                let mut types = self.type_declaration(node);
                self.unnamed_structs.borrow_mut().append(&mut types);
                Code::Null
            }
            "inc_statement" | "dec_statement" => {
                Code::assign(self.first_child(node), Code::unknown())
            }
            "return_statement" => return_or_throw(self.returned(node)),
            "if_statement" => {
                let part = |field| self.optional_statement(node, field);
                let condition = self.field(node, "condition");
                let branch = Code::branch(condition, part("consequence"), part("alternative"));
                Code::Block(vec![part("initializer"), branch])
            }
            "for_statement" => self.for_statement(node),
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
                self.switch(node)
            }
            "break_statement" => Code::Break,
            "continue_statement" => Code::Continue,
            "label_name" => Code::Null,
            _ => self.expression(node),
        })
    }

    fn optional_statement(&self, node: Node<'_>, field: &str) -> Code {
        node.child_by_field_name(field).map_or(Code::Null, |child| self.statement(child))
    }

    fn returned(&self, statement: Node<'_>) -> Vec<Code> {
        match children(statement).first() {
            Some(list) => self.expressions(*list),
            None => self.results.borrow().iter().map(Code::name).collect(),
        }
    }

    fn assignment(&self, node: Node<'_>) -> Code {
        let Some(right) = node.child_by_field_name("right") else { return Code::unknown() };
        let left = node.child_by_field_name("left").map(children).unwrap_or_default();
        let mut values = self.expressions(right);
        // `value, ok := …` of anything but a call has one value, which may itself be a list.
        if left.len() == 2 && matches!(&values[..], [only] if !matches!(only, Code::Call(_))) {
            values.push(Code::unknown());
        }
        let targets = || one_or_list(left.iter().map(|target| self.expression(*target)).collect());
        match (node.kind(), self.field_source(node, "operator")) {
            ("assignment_statement", "=") => Code::assign(targets(), one_or_list(values)),
            ("assignment_statement", "+=") => {
                Code::assign(targets(), Code::Sum(vec![targets(), one_or_list(values)]))
            }
            ("assignment_statement", _) => Code::assign(targets(), Code::Other(values)),
            _ => {
                declaration(left.iter().map(|name| self.source(*name).to_owned()).collect(), values)
            }
        }
    }

    fn for_statement(&self, node: Node<'_>) -> Code {
        let body = self.optional_statement(node, "body");
        let name = |node: Node<'_>| Pattern::Name(self.source(node).to_owned());
        let repeat = |key, item, over| {
            Code::Loop(Box::new(Loop { key, item, over, body, shares_scope: false }))
        };
        let Some(clause) = children(node).into_iter().find(|child| child.kind() != "block") else {
            return repeat(None, None, Code::unknown());
        };
        if clause.kind() == "range_clause" {
            let names = clause.child_by_field_name("left").map(children).unwrap_or_default();
            let mut names = names.into_iter().map(name);
            repeat(names.next(), names.next(), self.field(clause, "right"))
        } else if let Some((counter, list)) = self.counting_over(clause) {
            repeat(Some(name(counter)), None, self.expression(list))
        } else if clause.kind() == "for_clause" {
            // The body runs once, so the counter must not keep its first value.
            let start =
                ["initializer", "update"].map(|field| self.optional_statement(clause, field));
            Code::Block(start.into_iter().chain([repeat(None, None, Code::unknown())]).collect())
        } else {
            repeat(None, None, Code::Other(vec![self.expression(clause)]))
        }
    }

    /// The counter and the list of `for i := 0; i < len(list); i++`.
    fn counting_over<'n>(&self, clause: Node<'n>) -> Option<(Node<'n>, Node<'n>)> {
        let condition = clause.child_by_field_name("condition")?;
        let limit = condition.child_by_field_name("right")?;
        let counts_up = self.field_source(clause.child_by_field_name("initializer")?, "right")
            == "0"
            && self.field_source(condition, "operator") == "<"
            && self.field_source(limit, "function") == "len"
            && clause.child_by_field_name("update")?.kind() == "inc_statement";
        let list = limit.child_by_field_name("arguments")?.named_child(0)?;
        counts_up.then_some((condition.child_by_field_name("left")?, list))
    }

    /// A `switch` or a `select`, as a chain of conditions.
    fn switch(&self, node: Node<'_>) -> Code {
        let subject = node
            .child_by_field_name("value")
            .map_or(Code::Bool(true), |node| self.expression(node));
        let mut steps =
            vec![self.optional_statement(node, "initializer"), Code::declare(SUBJECT, subject)];
        if let Some(alias) = node.child_by_field_name("alias") {
            steps.push(Code::declare(self.source(alias), Code::name(SUBJECT)));
        }
        let mut cases = children(node);
        cases.retain(|case| case.kind().ends_with("_case"));
        cases.sort_by_key(|case| case.kind() == "default_case");
        let chain = self.cases(&cases);
        // `break` leaves the switch, as it leaves a loop that has one round.
        steps.push(if self.source(node).contains("break") {
            let over = Code::List(vec![Code::Null]);
            Code::Loop(Box::new(Loop {
                key: None,
                item: None,
                over,
                body: chain,
                shares_scope: false,
            }))
        } else {
            chain
        });
        Code::Block(steps)
    }

    /// The first of `cases` that holds. They are halved, so that a long switch is not a deep one.
    fn cases(&self, cases: &[Node<'_>]) -> Code {
        let condition = |cases: &[Node<'_>]| {
            let conditions: Vec<_> = cases.iter().flat_map(|case| self.conditions(*case)).collect();
            any(&conditions)
        };
        match cases {
            [] => Code::Null,
            [case] => {
                let is_step = |child: &Node<'_>| child.kind().contains("statement");
                let steps = children(*case).into_iter().filter(is_step);
                let body = Code::Block(steps.map(|step| self.statement(step)).collect());
                Code::branch(condition(cases), body, Code::Null)
            }
            _ => {
                let (first, second) = cases.split_at(cases.len() / 2);
                Code::branch(condition(first), self.cases(first), self.cases(second))
            }
        }
    }

    /// The conditions of which any one selects a case.
    fn conditions(&self, case: Node<'_>) -> Vec<Code> {
        let is_subject = |value: Node<'_>| {
            // A condition is lowered once for each halving, so a function in it is left out.
            if self.source(value).contains("func") {
                return Code::unknown();
            }
            Code::Binary(Operator::Equal, Code::name(SUBJECT).into(), self.expression(value).into())
        };
        match (case.kind(), case.child_by_field_name("value")) {
            ("default_case", _) => vec![Code::Bool(true)],
            (_, Some(values)) => children(values).into_iter().map(is_subject).collect(),
            _ => vec![Code::unknown()],
        }
    }
}

/// Whether any of `conditions` holds.
fn any(conditions: &[Code]) -> Code {
    match conditions {
        [] => Code::Bool(false),
        [only] => only.clone(),
        _ => {
            let (first, second) = conditions.split_at(conditions.len() / 2);
            either(any(first), any(second))
        }
    }
}

/// Go's `||`. [`Operator::Or`] would take the right side for the default of an unknown left one.
pub(super) fn either(left: Code, right: Code) -> Code {
    let (left, right) = (Code::Not(left.into()), Code::Not(right.into()));
    Code::Not(Code::Binary(Operator::And, left.into(), right.into()).into())
}

/// A `return` of nothing but an error is Go's `throw`. The evaluator then goes on with the other
/// branch, as it must where a loader refuses settings that only the real deployment gives.
fn return_or_throw(results: Vec<Code>) -> Code {
    let is_failure = match &results[..] {
        [Code::Null, .., error] => !matches!(error, Code::Null | Code::Bool(_)),
        [Code::Call(call)] => matches!(
            &call.callee,
            Code::Member(package, name)
                if name == "Errorf" || (name == "New" && package.last_name() == Some("errors"))
        ),
        _ => false,
    };
    if is_failure {
        Code::Sequence(vec![Code::Other(results), Code::Throw])
    } else {
        Code::Return(one_or_list(results).into())
    }
}

fn declaration(mut names: Vec<String>, values: Vec<Code>) -> Code {
    let pattern = match names.len() {
        1 => Pattern::Name(names.remove(0)),
        _ => Pattern::Items(names.into_iter().map(Pattern::Name).collect()),
    };
    Code::Declare { pattern, declared: None, value: one_or_list(values).into() }
}

fn one_or_list(mut values: Vec<Code>) -> Code {
    match values.len() {
        0 => Code::Null,
        1 => values.remove(0),
        _ => Code::List(values),
    }
}
