//! The state of one run of a body.

use super::{
    service::{Service, Summary},
    value::Values,
};
use crate::jvm::index::TypeId;

pub(super) struct Frame<'s, 'i> {
    pub(super) service: &'s mut Service<'i>,
    /// The class of the object, which may be below `scope`.
    pub(super) this: TypeId,
    /// The type that holds the code.
    pub(super) scope: TypeId,
    pub(super) summary: Summary,
    /// What the running lambda was given, where that is known.
    pub(super) lent: Values,
    /// What each of the evaluator's tagged values may be, by its tag.
    pub(super) tagged: Vec<Values>,
    /// The number that tells this run's choices from those of other runs.
    pub(super) number: usize,
    /// How deep the code was from which this run started.
    pub(super) depth: usize,
}

impl<'s, 'i> Frame<'s, 'i> {
    pub(super) fn new(service: &'s mut Service<'i>, this: TypeId, scope: TypeId) -> Self {
        let (number, (summary, lent, tagged)) = (service.next_number(), Default::default());
        Self { depth: service.depth, service, this, scope, summary, lent, tagged, number }
    }
}
