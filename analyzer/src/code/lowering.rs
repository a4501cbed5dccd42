//! What every language needs to lower a tree-sitter tree.

use std::{
    cell::{Cell, RefCell},
    ops::RangeInclusive,
};

use tree_sitter::{Language, Node, Parser, Tree};

use super::Code;

/// How deep code may be nested. A chain of calls is twice as deep as it is long, and a router's
/// builder can be a hundred calls long.
const MAX_DEPTH: usize = 400;

pub(crate) fn parse(language: &Language, text: &str) -> Tree {
    thread_local! {
        /// Many texts are one short body, which costs less than a new parser.
        static PARSER: RefCell<Parser> = RefCell::default();
    }
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).expect("the grammar fits the library");
        parser.parse(text, None).expect("nothing cancels the parser")
    })
}

/// The named children, without comments.
pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// How many levels of syntax enclose the node that is being lowered.
#[derive(Default)]
pub(crate) struct Depth(Cell<usize>);

impl Depth {
    /// Lowers something one level down. It gives nothing beyond the limit.
    pub(crate) fn within<T>(&self, lower: impl FnOnce() -> T) -> Option<T> {
        let depth = self.0.get();
        (depth < MAX_DEPTH).then(|| {
            self.0.set(depth + 1);
            let lowered = lower();
            self.0.set(depth);
            lowered
        })
    }
}

/// The text that is being lowered, and how deep the lowering has gone.
pub(crate) struct Lowering<'t> {
    text: &'t str,
    first_line: u32,
    depth: Depth,
}

impl<'t> Lowering<'t> {
    /// `first_line` is 1 for a whole file, and else the line of the file where `text` starts.
    pub(crate) fn new(text: &'t str, first_line: u32) -> Self {
        Self { text, first_line, depth: Depth::default() }
    }

    /// Lowers a node one level down. Every recursion must pass through here or through
    /// [`Self::within_depth`], so that no file can exhaust the stack.
    pub(crate) fn nested(&self, node: Node<'_>, lower: impl FnOnce() -> Code) -> Code {
        self.within_depth(lower).unwrap_or_else(|| Code::TooDeep(self.line(node)))
    }

    /// Like [`Self::nested`], for types and patterns. It gives nothing beyond the limit.
    pub(crate) fn within_depth<T>(&self, lower: impl FnOnce() -> T) -> Option<T> {
        self.depth.within(lower)
    }

    pub(crate) fn source(&self, node: Node<'_>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The source of a node's field, which is empty if the node has no such field.
    pub(crate) fn field_source(&self, node: Node<'_>, field: &str) -> &'t str {
        node.child_by_field_name(field).map_or("", |child| self.source(child))
    }

    pub(crate) fn line(&self, node: Node<'_>) -> u32 {
        self.line_of(node.start_position().row)
    }

    pub(crate) fn end_line(&self, node: Node<'_>) -> u32 {
        self.line_of(node.end_position().row)
    }

    /// The lines under `root` that the grammar could not read.
    pub(crate) fn damage(&self, root: Node<'_>) -> Vec<RangeInclusive<u32>> {
        let (mut damage, mut pending) = (Vec::new(), vec![root]);
        while let Some(node) = pending.pop() {
            if node.is_error() {
                damage.push(self.line(node)..=self.end_line(node));
            } else if node.has_error() {
                pending.extend(node.children(&mut node.walk()));
            }
        }
        damage
    }

    fn line_of(&self, row: usize) -> u32 {
        u32::try_from(row).unwrap_or(u32::MAX).saturating_add(self.first_line)
    }
}
