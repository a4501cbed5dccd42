//! Lowers Python's statements to the language-neutral tree.

mod definitions;
mod expressions;
mod imports;

use std::cell::RefCell;

use foldhash::HashMap;
use tree_sitter::{Node, Tree};

use super::outline::{CutBody, Outline};
use crate::{
    code::{Code, Loop, Lowering, Module, Pattern, children, parse},
    workspace::File,
};

/// The function that stands for `__name__ == "__main__"`, which only the evaluator can answer.
pub(super) const IS_MAIN: &str = "<is main>";

pub(super) fn lower(file: &File, text: &str) -> Module {
    let outline = Outline::of(text);
    let tree = syntax_tree(&outline.text);
    let lowerer = Lowerer::new(&outline, 1);
    let damage = lowerer.text.damage(tree.root_node());
    let mut body = module_attributes(file);
    body.extend(lowerer.statements(tree.root_node()));
    Module { body, damage, ..Module::default() }
}

/// Declares the names by which a loader of plug-ins finds a package's modules. A module is named
/// from the scanned folder, where the linker will find it again.
fn module_attributes(file: &File) -> Vec<Code> {
    let dotted = file.name.trim_end_matches(".py").replace('/', ".");
    let package = dotted.rsplit_once('.').map_or("", |(package, _)| package);
    let name = if dotted.ends_with("__init__") { package } else { &dotted };
    let text = |path: &std::path::Path| Code::Text(path.to_string_lossy().into_owned());
    vec![
        Code::declare("__name__", Code::Text(name.to_owned())),
        Code::declare("__package__", Code::Text(package.to_owned())),
        Code::declare("__path__", Code::List(vec![text(file.folder())])),
        Code::declare("__file__", text(&file.path)),
    ]
}

/// Lowers a body that the outline took out.
fn lower_body(text: &str, first_line: u32) -> Code {
    // The body is indented, which only a block may be.
    let block = format!("if True:\n{text}");
    let outline = Outline::of(&block);
    let tree = syntax_tree(&outline.text);
    let lowerer = Lowerer::new(&outline, first_line.saturating_sub(1));
    Code::Sequence(lowerer.statements(tree.root_node()))
}

fn syntax_tree(text: &str) -> Tree {
    parse(&tree_sitter_python::LANGUAGE.into(), text)
}

struct Lowerer<'t> {
    text: Lowering<'t>,
    first_line: u32,
    bodies: &'t HashMap<usize, CutBody<'t>>,
    /// The names that a `global` or `nonlocal` statement has given to an outer scope.
    outer_names: RefCell<Vec<&'t str>>,
}

impl<'t> Lowerer<'t> {
    fn new(outline: &'t Outline<'t>, first_line: u32) -> Self {
        let text = Lowering::new(&outline.text, first_line);
        Self { text, first_line, bodies: &outline.bodies, outer_names: RefCell::default() }
    }

    fn statements(&self, block: Node<'_>) -> Vec<Code> {
        children(block).into_iter().map(|statement| self.code(statement)).collect()
    }

    /// A statement or an expression.
    fn code(&self, node: Node<'_>) -> Code {
        self.text.nested(node, || self.statement(node))
    }

    /// The code in a node's field, which is `None` where the field is missing.
    fn field(&self, node: Node<'_>, name: &str) -> Code {
        node.child_by_field_name(name).map_or(Code::Null, |child| self.code(child))
    }

    fn statement(&self, node: Node<'_>) -> Code {
        match node.kind() {
            "block"
            | "expression_statement"
            | "finally_clause"
            | "else_clause"
            | "try_statement"
            | "with_statement"
            | "with_clause"
            | "with_item"
            | "ERROR" => Code::Sequence(self.statements(node)),
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "function_definition" | "class_definition" | "decorated_definition" => {
                self.definition(node)
            }
            "assignment" => self.assignment(node),
            "augmented_assignment" => self.augmented_assignment(node),
            "if_statement" => self.if_statement(node),
            "for_statement" => self.repeat(node, self.field(node, "body")),
            "while_statement" => {
                let body = vec![self.field(node, "condition"), self.field(node, "body")];
                let (over, body) = (Code::unknown(), Code::Sequence(body));
                Code::Loop(Loop { key: None, item: None, over, body, shares_scope: true }.into())
            }
            "except_clause" | "except_group_clause" => {
                let handler = children(node).pop().map_or(Code::Null, |block| self.code(block));
                Code::branch(Code::Likely(false), handler, Code::Null)
            }
            "as_pattern" => {
                let target =
                    node.child_by_field_name("alias").and_then(|alias| alias.named_child(0));
                let value = node.named_child(0).map_or(Code::Null, |value| self.code(value));
                match target {
                    Some(target) => self.bind(target, value),
                    None => value,
                }
            }
            "match_statement" => self.field(node, "body"),
            "case_clause" => {
                Code::branch(Code::unknown(), self.field(node, "consequence"), Code::Null)
            }
            "return_statement" => {
                Code::Return(self.statements(node).pop().unwrap_or(Code::Null).into())
            }
            "raise_statement" => Code::Throw,
            "break_statement" => Code::Break,
            "continue_statement" => Code::Continue,
            "global_statement" | "nonlocal_statement" => {
                let names = children(node).into_iter().map(|name| self.text.source(name));
                self.outer_names.borrow_mut().extend(names);
                Code::Null
            }
            "pass_statement"
            | "future_import_statement"
            | "assert_statement"
            | "delete_statement"
            | "type_alias_statement" => Code::Null,
            _ => self.expression(node),
        }
    }

    fn if_statement(&self, node: Node<'_>) -> Code {
        let clauses: Vec<_> =
            node.children_by_field_name("alternative", &mut node.walk()).collect();
        self.clauses(node, &clauses)
    }

    /// An `if`, `elif` or `else`, with those that follow it.
    fn clauses(&self, clause: Node<'_>, later: &[Node<'_>]) -> Code {
        if clause.kind() == "else_clause" {
            return self.code(clause);
        }
        let otherwise = later.split_first().map_or(Code::Null, |(next, rest)| {
            self.text.nested(*next, || self.clauses(*next, rest))
        });
        Code::branch(self.field(clause, "condition"), self.field(clause, "consequence"), otherwise)
    }

    /// A `for` statement, or that clause of a comprehension.
    fn repeat(&self, node: Node<'_>, body: Code) -> Code {
        let item = node.child_by_field_name("left").and_then(|target| self.pattern(target));
        let over = self.field(node, "right");
        Code::Loop(Loop { key: None, item, over, body, shares_scope: true }.into())
    }

    fn assignment(&self, node: Node<'_>) -> Code {
        let (Some(target), Some(value)) =
            (node.child_by_field_name("left"), node.child_by_field_name("right"))
        else {
            return Code::Null;
        };
        // In `a = b = c`, the inner assignment comes first.
        if let ("assignment", Some(inner)) = (value.kind(), value.child_by_field_name("left")) {
            return Code::Sequence(vec![self.code(value), self.bind(target, self.code(inner))]);
        }
        match self.bind(target, self.code(value)) {
            Code::Declare { pattern, value, .. } => Code::Declare {
                pattern,
                declared: self.declared_type(node, "type").map(Box::new),
                value,
            },
            assignment => assignment,
        }
    }

    fn augmented_assignment(&self, node: Node<'_>) -> Code {
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        let value = match self.text.field_source(node, "operator") {
            "+=" => left.member("__iadd__").call(vec![right], self.text.line(node)),
            _ => Code::Other(vec![left, right]),
        };
        match node.child_by_field_name("left") {
            Some(target) => self.bind(target, value),
            None => value,
        }
    }

    /// Gives a value to a target. A name is local, unless a statement has said otherwise.
    fn bind(&self, target: Node<'_>, value: Code) -> Code {
        let is_outer = self.outer_names.borrow().contains(&self.text.source(target));
        match self.pattern(target).filter(|_| !is_outer) {
            Some(pattern) => Code::Declare { pattern, declared: None, value: value.into() },
            None => Code::assign(self.code(target), value),
        }
    }

    /// The names that a target binds, unless it has an attribute or an index in it.
    fn pattern(&self, node: Node<'_>) -> Option<Pattern> {
        self.text.within_depth(|| match node.kind() {
            "identifier" => Some(Pattern::Name(self.text.source(node).into())),
            "list_splat_pattern" => {
                Some(Pattern::Rest(self.text.source(node.named_child(0)?).into()))
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" => {
                let items = children(node).into_iter().map(|item| self.pattern(item));
                items.collect::<Option<_>>().map(Pattern::Items)
            }
            _ => None,
        })?
    }
}
