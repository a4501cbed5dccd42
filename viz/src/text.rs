//! Reports for the terminal. Each ends with its total, where the eye lands.

mod coverage;
mod endpoints;
mod inventory;
mod page;
mod table;
mod tests_run;

pub(crate) use coverage::write as coverage;
pub(crate) use inventory::write as inventory;
