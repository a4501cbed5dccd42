//! Why something is covered, or is not.

use crate::{Coverage, TestIndex, Warning};

/// A part of a coverage, with the requests that nearly counted for it.
#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    /// The whole.
    pub coverage: &'a Coverage,
    /// The part.
    pub topic: Topic,
    /// What came close, each with the way to make it count.
    pub near_misses: Vec<Warning>,
    /// For an uncovered endpoint, how a test could get there.
    pub approach: Option<Approach>,
}

/// How a test could reach an uncovered endpoint. The numbers are positions in `endpoints`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approach {
    /// The shortest chain of declared calls from an entry point to the endpoint, both included. It
    /// holds the endpoint alone if that is an entry point itself.
    pub chain: Vec<usize>,
    /// The covered endpoint that is closest: its nearest caller, else the endpoint of its service
    /// with the most similar path.
    pub nearest: Option<usize>,
    /// The tests that cover `nearest`, the best one to start from first.
    pub tests: Vec<TestIndex>,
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
