//! Steers the grammar past the valid Kotlin that it misreads. No line changes its number.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tree_sitter::Tree;

use crate::{jvm::syntax::tree, pattern::regex};

static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"//[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/";
    let annotation = r#"@file:\s*(?:\[[^\]]*\]|[A-Za-z0-9_.]+(?:\((?:"[^"]*"|[^")])*\))?)"#;
    let line = r"(?:package|import)[ \t]+[^\n;]*;?";
    regex(&format!(r"\A(?:\s|{comment}|{annotation}|{line})*"))
});
static ONE_LINE_BODY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)(?-u:\b)(?:class|interface|object) [^\n{]*\{.*[^{;\s] \}$"));
static OPENS_WITH_BRACKET: LazyLock<Regex> =
    LazyLock::new(|| regex(r"([)}])((?:\n[ \t]*(?://[^\n]*)?)*\n)[ \t]([ \t]*\()"));

/// Puts all that follows the imports into a class. At the top level the grammar also allows
/// statements, and may take an annotated class for an expression without reporting an error.
pub(super) fn wrap(text: &str) -> String {
    let (header, rest) = text.split_at(HEADER.find(text).map_or(0, |header| header.end()));
    let comes_after_code = !(header.is_empty() || header.ends_with('\n'));
    if rest.is_empty() && comes_after_code {
        return format!("{header}\n");
    }
    format!("{header}class File {{ {rest}\n}}\n")
}

/// Parses a copy with repairs that move no token, so that nodes can be read from `text` itself.
pub(super) fn parse(text: &str) -> Tree {
    // The grammar has no empty array literal, and wants a line break or `;` after every member.
    let repaired = text.replace("= []", "= __").replace("=[]", "=__");
    let repaired = ONE_LINE_BODY.replace_all(&repaired, |line: &Captures<'_>| {
        line[0].replace("{ }", "{} ").replace("; }", ";} ").replace(" }", ";}")
    });
    // It also takes a statement that opens with a bracket for arguments to the line before.
    let repaired = OPENS_WITH_BRACKET.replace_all(&repaired, "$1;$2$3");
    tree::parse(&tree_sitter_kotlin_sg::LANGUAGE.into(), &repaired)
}
