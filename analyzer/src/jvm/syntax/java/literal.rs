//! The values of string literals, character literals and text blocks (JLS 3.10).

use crate::jvm::syntax::escapes::unescape;

/// The value of a literal that is given with its quotes.
pub(super) fn text(literal: &str) -> Option<String> {
    match literal.strip_prefix(r#"""""#).and_then(|rest| rest.strip_suffix(r#"""""#)) {
        Some(block) => unescape(&strip_indent(block.split_once('\n')?.1)),
        None => unescape(literal.get(1..literal.len().checked_sub(1)?)?),
    }
}

fn strip_indent(block: &str) -> String {
    let lines: Vec<_> = block.split('\n').collect();
    // The line of the closing quotes counts even when it is blank.
    let significant = lines.iter().filter(|line| !line.trim().is_empty()).chain(lines.last());
    let indent = significant.map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let stripped: Vec<_> =
        lines.iter().map(|line| line.get(indent..).unwrap_or_default().trim_end()).collect();
    stripped.join("\n")
}
