//! Spring's request predicates, as the cases of which one must hold.

use model::Method;

/// Predicates multiply, so the number of their cases is bounded.
const MAX_CASES: usize = 256;

/// The predicates on what is neither path nor method, with the name of their condition.
pub(super) const CONDITIONS: [(&str, &str); 7] = [
    ("accept", "produces"),
    ("contentType", "consumes"),
    ("headers", "headers"),
    ("param", "params"),
    ("queryParam", "params"),
    ("pathExtension", "extension"),
    ("version", "version"),
];

/// One way to satisfy a predicate.
#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) method: Option<Method>,
    pub(super) path: Option<String>,
    pub(super) conditions: Vec<String>,
}

/// A predicate on something other than the path and the method.
pub(super) fn condition(text: impl Into<String>) -> Vec<Case> {
    vec![Case { conditions: vec![text.into()], ..Case::default() }]
}

/// The method after which a builder's method or a predicate is named.
pub(super) fn verb(name: &str) -> Option<Method> {
    Method::parse(name).filter(|method| method.as_str() == name && *method != Method::Any)
}

/// The cases in which both predicates hold. The paths of `inner` go on from those of `outer`.
pub(super) fn both(outer: &[Case], inner: &[Case]) -> Option<Vec<Case>> {
    let pair = |a: &Case, b: &Case| {
        let path = match (&a.path, &b.path) {
            (Some(a), Some(b)) if b.is_empty() => Some(a.clone()),
            (Some(a), Some(b)) => {
                Some(format!("{}/{}", a.trim_end_matches('/'), b.trim_start_matches('/')))
            }
            (a, b) => a.clone().or(b.clone()),
        };
        let conditions = [&a.conditions[..], &b.conditions].concat();
        let agree = a.method.zip(b.method).is_none_or(|(a, b)| a == b);
        agree.then_some(Case { method: a.method.or(b.method), path, conditions })
    };
    (outer.len() * inner.len() <= MAX_CASES)
        .then(|| outer.iter().flat_map(|a| inner.iter().filter_map(|b| pair(a, b))).collect())
}
