//! The limits that keep an evaluation short, whatever the code does.

/// How many nodes of code one project may run. Large applications need a few hundred thousand.
pub(super) const MAX_STEPS: u64 = 5_000_000;
/// How deep evaluation may nest, across calls and files.
pub(super) const MAX_DEPTH: usize = 1_500;
/// A function that twice took more steps than this and declared nothing is not run again.
pub(super) const IDLE_STEPS: u64 = 2_000;
/// How often a function may be on the stack: enough for a nested table of routes.
pub(super) const MAX_RECURSION: usize = 8;
/// The most items in a list, and the most bytes in a text.
pub(super) const MAX_LENGTH: usize = 10_000;
/// The most alternatives of a value. One with more is unknown.
pub(super) const MAX_ALTERNATIVES: usize = 16;
