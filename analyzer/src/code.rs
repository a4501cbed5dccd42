//! The language-neutral tree to which every language lowers its sources, and which `eval` runs.
//!
//! Statements and expressions are one type, [`Code`]. The tree keeps what decides routes, topics
//! and URLs: names, calls, text, collections and control flow. Anything else becomes
//! [`Code::Other`] with the code inside it, so that no call is lost. Lines count from 1.

mod lowering;
mod sources;
pub(crate) mod tokens;
mod tree;
mod walk;

pub(crate) use self::{
    lowering::{Depth, Lowering, children, parse},
    sources::{FileId, Site, Sources},
    tokens::words,
    tree::*,
};
