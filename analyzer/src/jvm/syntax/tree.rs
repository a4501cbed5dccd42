//! What the readers of all languages need from a syntax tree.

use std::cell::RefCell;

use tree_sitter::{Language, Node, Parser, Tree};

/// How deep constants and type arguments are followed, so that no file can exhaust the stack.
pub(super) const MAX_DEPTH: usize = 64;
/// A chain of calls is as deep as it is long, and a router's builder can be a hundred long.
pub(super) const MAX_CODE_DEPTH: usize = 160;

pub(super) fn parse(language: &Language, text: &str) -> Tree {
    thread_local! {
        /// Many texts are one short body, which costs less than a new parser.
        static PARSER: RefCell<Parser> = RefCell::default();
    }
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).expect("the grammar fits the library");
        parser.parse(text, None).expect("nothing cancels the parser")
    })
}

/// The classes that a method declares in its body, if one of them may be a controller.
pub(super) fn local_classes<'n>(member: Node<'n>, text: &str) -> Vec<Node<'n>> {
    let is_method = matches!(member.kind(), "method_declaration" | "function_declaration");
    if !is_method || !super::skim::may_declare_controller(source(member, text)) {
        return Vec::new();
    }
    let (mut classes, mut pending) = (Vec::new(), vec![member]);
    while let Some(node) = pending.pop() {
        if node.kind() == "class_declaration" {
            classes.push(node);
        } else {
            pending.extend(children(node));
        }
    }
    classes
}

/// The start of a node's text, for a message.
pub(super) fn excerpt(node: Node<'_>, text: &str) -> String {
    source(node, text).lines().next().unwrap_or_default().chars().take(60).collect()
}

/// The named children, without comments.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub(super) fn child<'n>(node: Node<'n>, kind: &str) -> Option<Node<'n>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

pub(super) fn source<'t>(node: Node<'_>, text: &'t str) -> &'t str {
    text.get(node.byte_range()).unwrap_or_default()
}

/// A dotted name, without the line breaks that a formatter may have put into it.
pub(super) fn dotted(node: Node<'_>, text: &str) -> String {
    source(node, text).split_whitespace().collect()
}

pub(super) fn line(node: Node<'_>) -> u32 {
    line_number(node.start_position().row)
}

pub(super) fn line_number(row: usize) -> u32 {
    u32::try_from(row + 1).unwrap_or(u32::MAX)
}
