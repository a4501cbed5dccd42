//! The answers that are worked out from finished coverages, in the form in which they are shown.

mod diff;
mod explanation;
mod faults;
mod impact;
mod selection;
mod trend;

pub use self::{diff::*, explanation::*, faults::*, impact::*, selection::*, trend::*};
