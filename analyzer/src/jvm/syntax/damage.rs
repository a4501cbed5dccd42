//! Judges how far a tree with syntax errors can be trusted.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;
use tree_sitter::Node;

use super::{
    Damage,
    tree::{line, line_number},
};
use crate::pattern::regex;

/// Annotations, and the comments and literals in which they do not count. A broken tree may have
/// lost even their tokens, so they are sought in the text.
static ANNOTATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//[^\n]*|(?s:/\*.*?\*/|""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|@([A-Za-z0-9_.]+)"#;
    regex(pattern)
});

/// `containers` are the kinds of node in which an error hides no declaration. `unread` are the
/// bodies of types that are nested too deeply, which count as errors.
pub(super) fn assess(
    root: Node<'_>,
    unread: &[Node<'_>],
    text: &str,
    attached: &BTreeSet<usize>,
    containers: &[&str],
) -> Option<Damage> {
    let mut errors: Vec<_> = unread.iter().map(|body| (false, line(*body))).collect();
    let mut pending = vec![(root, false)];
    while let Some((node, is_contained)) = pending.pop() {
        if node.is_error() || node.is_missing() {
            // A brace that was made up may have closed a body in the wrong place.
            errors.push((is_contained && node.kind() != "}", line(node)));
        } else if node.has_error() {
            let is_contained = is_contained || containers.contains(&node.kind());
            pending.extend(node.children(&mut node.walk()).map(|child| (child, is_contained)));
        }
    }
    let (is_contained, line) = errors.into_iter().min()?;
    let names = ANNOTATION.captures_iter(text).filter_map(|found| found.get(1));
    let stray = names.filter(|name| !attached.contains(&(name.start() - 1))).map(|name| {
        (name.as_str().to_owned(), line_number(text[..name.start()].matches('\n').count()))
    });
    Some(Damage { line, is_contained, stray_annotations: stray.collect() })
}
