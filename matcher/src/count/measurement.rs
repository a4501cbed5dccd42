//! What counting starts from.

use crate::{
    attribution::{Attributor, Scope},
    record::RecordedSpans,
    system::System,
};

/// All that a measurement knows before it counts.
#[derive(Clone, Copy)]
pub(crate) struct Measurement<'a> {
    pub(crate) system: &'a System,
    pub(crate) recorded: &'a RecordedSpans,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) attributor: &'a Attributor<'a>,
}
