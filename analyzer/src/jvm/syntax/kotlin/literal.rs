//! String templates.

use tree_sitter::Node;

use super::{Reader, dotted};
use crate::jvm::syntax::{
    Code,
    escapes::unescape,
    tree::{children, source},
};

impl Reader<'_> {
    /// A text, or the sum of a template's parts, which starts with a text.
    pub(super) fn string(&self, node: Node<'_>, depth: usize) -> Option<Code> {
        let written = source(node, self.text);
        let delimited = written.trim_start_matches('$');
        let is_raw = delimited.starts_with(r#"""""#);
        let quotes = if is_raw { 3 } else { 1 };
        let literal = |start, end| {
            let text: &str = self.text.get(start..end)?;
            Some(Code::Text(if is_raw { text.to_owned() } else { unescape(text)? }))
        };
        let mut start = node.end_byte() - delimited.len() + quotes;
        let mut parts = Vec::new();
        for part in children(node) {
            match part.kind() {
                "interpolation_expression_start" | "interpolation_identifier_start" => {
                    parts.push(literal(start, part.start_byte())?);
                }
                "interpolated_identifier" => parts.push(Code::Name(dotted(part, self.text))),
                "interpolated_expression" => parts.push(self.code(*children(part).first()?, depth)),
                "interpolation_expression_end" => {}
                _ => continue,
            }
            start = part.end_byte();
        }
        let last = literal(start, node.end_byte().checked_sub(quotes)?)?;
        if parts.is_empty() {
            return Some(last);
        }
        parts.push(last);
        Some(Code::Sum(parts))
    }
}
