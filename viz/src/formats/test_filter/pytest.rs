//! pytest's node ids, or its `-k` where a path does not fit into an argument.

use std::collections::BTreeSet;

use model::{Selector, is_java_name};

use super::Grain;

pub(super) fn arguments(selectors: &[&Selector], grain: Grain) -> Option<Vec<String>> {
    let nodes = selectors.iter().filter_map(|selector| match selector {
        Selector::Pytest { node } if grain == Grain::Tests => Some(node.as_str()),
        Selector::Pytest { node } => node.split("::").next(),
        _ => None,
    });
    let nodes: BTreeSet<_> = nodes.collect();
    if nodes.is_empty() {
        // With every test deselected, pytest would exit with 5.
        return Some(vec!["--collect-only".into(), "-qq".into()]);
    }
    let is_plain = |node: &&str| {
        !node.starts_with(['-', '@'])
            && node.chars().all(|letter| letter.is_alphanumeric() || "_-./:+=,@".contains(letter))
    };
    if nodes.iter().all(is_plain) {
        return Some(nodes.into_iter().map(str::to_owned).collect());
    }
    let expressions = nodes.into_iter().map(keywords).collect::<Option<Vec<_>>>()?;
    Some(vec![format!("-k=({})", expressions.join(")or("))])
}

/// An expression that holds for a node's tests. `-k` looks for each word within the names of a test
/// and of its classes and file, so a longer name that holds the word runs too.
fn keywords(node: &str) -> Option<String> {
    let in_file = node.rsplit('/').next().unwrap_or(node);
    let words = in_file.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words =
        words.filter(|word| is_java_name(word) && !["and", "or", "not", "py"].contains(word));
    let words: Vec<_> = words.collect();
    (!words.is_empty()).then(|| format!("({})", words.join(")and(")))
}
