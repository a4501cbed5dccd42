//! Coverage in the formats that dashboards read.

pub(crate) mod csv;
pub(crate) mod junit;
pub(crate) mod lines;
pub(crate) mod prometheus;
