//! Points at routes that are declared in ways which no framework here reads, so that they are not
//! missing in silence.

use std::sync::LazyLock;

use model::Unresolved;
use rayon::prelude::*;
use regex::Regex;

use super::Place;
use crate::index::Index;

/// The sign in a file's text, and what is then unknown.
const SIGNS: [(&str, &str); 3] = [
    (
        r"(?:extends|:) RequestMappingHandlerMapping(?:\(| ?\{| impl)|\.registerMapping\(",
        "mappings that are changed in code are not read",
    ),
    (r"(?:extends|:) Panache\w*Resource<", "resources that Panache generates are not read"),
    (r"import io\.quarkus\.vertx\.web\.Route", "Quarkus's reactive routes are not read"),
];

static PATTERNS: LazyLock<[Regex; SIGNS.len()]> =
    LazyLock::new(|| SIGNS.map(|(sign, _)| Regex::new(sign).expect("the pattern is valid")));

pub(super) fn find(index: &Index<'_>) -> Vec<Unresolved> {
    let found = index.project.sources.par_iter().enumerate().flat_map_iter(|(file, source)| {
        let signs = SIGNS.iter().zip(&*PATTERNS);
        let signs = signs.filter(|(_, pattern)| pattern.is_match(&source.text));
        signs.filter_map(move |((_, reason), pattern)| {
            let is_code = |text: &str| !text.trim_start().starts_with(['/', '*']);
            let (line, _) = (1..)
                .zip(source.text.lines())
                .find(|(_, text)| is_code(text) && pattern.is_match(text))?;
            Some(Place { file, line }.unresolved(index, "unsupported-routes", *reason))
        })
    });
    found.collect()
}
