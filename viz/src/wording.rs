//! The words that every format for people shares.

pub(crate) mod caveats;
mod finding;
pub(crate) mod notes;
pub(crate) mod reasons;
mod terms;

pub(crate) use finding::plain_finding;
pub use finding::{Level, finding, styled_finding};
pub(crate) use model::{counted, grouped, inert};
pub(crate) use terms::{direction, kind_title, kinds_in, percent, xml};
