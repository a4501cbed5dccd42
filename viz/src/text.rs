//! Reports for the terminal. Each ends with its total, where the eye lands.

mod coverage;
mod dependencies;
mod endpoints;
mod impact;
mod inventory;
mod lines;
mod page;
mod selection;
mod sheet;
mod table;
mod tests_run;

pub(crate) use coverage::write as coverage;
pub use impact::summary as impact_summary;
pub(crate) use impact::write as impact;
pub(crate) use inventory::write as inventory;
pub use selection::selection_account;
pub(crate) use selection::write as selection;
pub(crate) use sheet::write as sheet;
