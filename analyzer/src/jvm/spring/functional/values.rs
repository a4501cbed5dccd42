//! What the code that builds a router computes with.

use model::Method;

use crate::jvm::{
    Place,
    index::TypeId,
    syntax::{Call, Code},
};

/// Predicates multiply, so the number of their cases is bounded.
const MAX_CASES: usize = 256;

#[derive(Clone)]
pub(super) enum Value<'i> {
    Text(String),
    /// A request predicate, as the cases of which one must hold.
    Predicate(Vec<Case>),
    /// A router, or a builder with what it has so far.
    Routes(Vec<Declared<'i>>),
    /// An instance of a scanned class.
    Object(TypeId),
    Unknown,
}

/// One way to satisfy a predicate.
#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) method: Option<Method>,
    pub(super) path: Option<String>,
    pub(super) conditions: Vec<String>,
}

/// A predicate with its handler.
#[derive(Clone)]
pub(super) struct Declared<'i> {
    pub(super) place: Place,
    pub(super) cases: Vec<Case>,
    pub(super) handler: &'i Code,
    /// The type in which `handler` is written.
    pub(super) scope: TypeId,
    /// The class and the call to which `handler` hands the request.
    pub(super) target: Option<(TypeId, &'i Call)>,
    pub(super) is_conditional: bool,
}

impl Value<'_> {
    /// The predicate that this is, where a text stands for a path.
    pub(super) fn into_cases(self) -> Option<Vec<Case>> {
        match self {
            Self::Text(path) => Some(vec![Case { path: Some(path), ..Case::default() }]),
            Self::Predicate(cases) => Some(cases),
            _ => None,
        }
    }

    /// A predicate on something other than the path and the method.
    pub(super) fn condition(text: impl Into<String>) -> Self {
        Self::Predicate(vec![Case { conditions: vec![text.into()], ..Case::default() }])
    }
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
