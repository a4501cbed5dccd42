//! The evaluator.

mod linker;

pub(crate) use self::linker::{Import, Linker};
