//! How each format is written. Names come from sources, traces and reports, so every module
//! escapes them for its own syntax.

pub(crate) mod badge;
pub(crate) mod csv;
pub(crate) mod dot;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod line_coverage;
pub(crate) mod markdown;
pub(crate) mod mermaid;
mod openapi;
pub(crate) mod per_service;
pub(crate) mod prometheus;
pub(crate) mod selection;
pub(crate) mod svg;
pub(crate) mod test_filter;
pub(crate) mod text;
pub(crate) mod trend_chart;
