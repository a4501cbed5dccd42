//! One module for each command.

pub(crate) mod report;
pub(crate) mod scan;
