//! One module for each command.

pub(crate) mod collect;
pub(crate) mod demo;
pub(crate) mod diff;
pub(crate) mod doctor;
pub(crate) mod explain;
pub(crate) mod faults;
pub(crate) mod impact;
pub(crate) mod init;
mod instrumentation;
pub(crate) mod merge;
pub(crate) mod minimize;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod scan;
pub(crate) mod shell;
