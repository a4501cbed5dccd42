//! One module for each command.

pub(crate) mod collect;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod scan;
