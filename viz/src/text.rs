//! Reports for the terminal. Each ends with its total, where the eye lands.

mod coverage;
mod endpoints;
mod inventory;
mod page;
mod selection;
mod sheet;
mod table;
mod tests_run;

pub(crate) use coverage::write as coverage;
pub(crate) use inventory::write as inventory;
pub use selection::selection_account;
pub(crate) use selection::write as selection;
pub(crate) use sheet::write as sheet;
