//! Points at routes that are declared in ways which no framework here reads, so that they are not
//! missing in silence.

use std::sync::LazyLock;

use model::Unresolved;
use rayon::prelude::*;
use regex::Regex;

use super::Place;
use crate::{index::Index, lang::Language};

/// The only language concerned, the sign in a file's text, and what is then unknown.
const SIGNS: [(Option<Language>, &str, &str); 5] = [
    (None, r"RouterFunction<", "functional routes are not read"),
    (None, r"@ApplicationPath\(|ws\.rs\.Path;", "JAX-RS resources are not read"),
    (
        None,
        r"@RepositoryRest(?:Resource|Controller)|@BasePathAwareController",
        "Spring Data REST routes are not read",
    ),
    (
        None,
        r"\.(?:addPathPrefix|setPathPrefixes)\(",
        "a path prefix that is set in code is missing from the paths",
    ),
    (
        None,
        r"extends RequestMappingHandlerMapping|\.registerMapping\(",
        "mappings that are changed in code are not read",
    ),
];

static PATTERNS: LazyLock<[Regex; 5]> =
    LazyLock::new(|| SIGNS.map(|(_, sign, _)| Regex::new(sign).expect("the pattern is valid")));

pub(super) fn find(index: &Index<'_>) -> Vec<Unresolved> {
    let found = index.project.sources.par_iter().enumerate().flat_map_iter(|(file, source)| {
        let signs = SIGNS.iter().zip(&*PATTERNS);
        let signs = signs.filter(|((language, ..), pattern)| {
            language.is_none_or(|only| only == source.language) && pattern.is_match(&source.text)
        });
        signs.filter_map(move |((.., reason), pattern)| {
            let is_code = |text: &str| !text.trim_start().starts_with(['/', '*']);
            let (line, _) = (1..)
                .zip(source.text.lines())
                .find(|(_, text)| is_code(text) && pattern.is_match(text))?;
            Some(Place { file, line }.unresolved(index, "unsupported-routes", *reason))
        })
    });
    found.collect()
}
