//! Reads the text of one C# file.
//!
//! An [`Outline`] comes from one pass over the tokens, and is made for every file. [`lower`] runs
//! the grammar, and only for the files and the method bodies that are needed.

mod directives;
mod lower;
mod outline;
mod tokens;

pub(super) use self::{
    directives::BuildSymbols,
    lower::{DAMAGED, TYPE_OF, TYPE_PARAMETER, TYPE_TEST, has_modifier, lower},
    outline::{BaseType, MAX_NESTING, Outline, TypeOutline, Using},
};
