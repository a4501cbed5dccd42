//! Bounded readers for the files that users bring. They know syntaxes, and no format of any tool.
//!
//! Every crate that reads [`text`], [`xml`] or a [`table`] goes through here, so each syntax has one
//! set of limits, and accepts the same quirks wherever it appears.

mod lost;
pub mod table;
pub mod text;
pub mod xml;

pub use lost::{Loss, is_archive};
