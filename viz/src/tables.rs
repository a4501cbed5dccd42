//! What each report shows, as a [`Sheet`] of plain tables. The formats decide how it is written.

mod calls;
mod depth;
pub(crate) mod diff;
pub(crate) mod explanation;
pub(crate) mod faults;
mod figures;
mod gaps;
pub(crate) mod impact;
pub(crate) mod inventory;
mod left_out;
mod lines;
pub(crate) mod report;
mod sheet;
pub(crate) mod trend;

pub(crate) use sheet::{Field, Heading, Sheet, Table};
