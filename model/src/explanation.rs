//! Why something is covered, or is not.

use crate::{Coverage, Warning};

/// A part of a coverage, with the requests that nearly counted for it.
#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    /// The whole.
    pub coverage: &'a Coverage,
    /// The part.
    pub topic: Topic,
    /// What came close, each with the way to make it count.
    pub near_misses: Vec<Warning>,
}

/// A position in one of the lists of a [`Coverage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// In `services`.
    Service(usize),
    /// In `endpoints`.
    Endpoint(usize),
    /// In `excluded`.
    Excluded(usize),
    /// In `tests`.
    Test(usize),
}
