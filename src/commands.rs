//! One module for each command.

pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod scan;
