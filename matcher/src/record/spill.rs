//! The storage for the spans that do not fit in memory.

use crate::error::Error;

/// A store of bytes that only grows, such as a temporary file. All threads share one.
pub trait Spill: Send + Sync {
    /// How many bytes of spans may stay in memory, in all threads together.
    fn memory_limit(&self) -> usize;

    /// Stores `bytes` after all earlier ones, and gives the offset of the first.
    fn append(&self, bytes: &[u8]) -> Result<u64, Error>;

    /// Fills `bytes` with those that are stored at `offset`.
    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error>;
}
