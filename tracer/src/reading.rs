//! What a reading reports besides its spans: its progress, its sources and its warnings.

mod facts;
mod lag;

use std::path::PathBuf;

pub use facts::StoreFacts;
pub use lag::{Lag, StoreTiming};
use model::{TimeRange, Warning};

/// How far the reading has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Through all files together.
    Bytes {
        /// Bytes read.
        done: u64,
        /// Their size, if each has one.
        total: Option<u64>,
    },
    /// Through one search of a store.
    Documents {
        /// Documents fetched.
        done: u64,
        /// Documents that the store found.
        total: Option<u64>,
    },
}

/// What there is to say about a complete reading.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The name of each source, without credentials.
    pub sources: Vec<String>,
    /// The files that held traces, also those in folders.
    pub files: Vec<PathBuf>,
    /// What each store turned out to be.
    pub stores: Vec<StoreFacts>,
    /// The times that a store does hold, if it held nothing in the range.
    pub available: Option<TimeRange>,
    /// Set if a store has counted more calls than it shows spans for, in a minute whose spans may
    /// still come. It runs from that minute's start until they would all have come.
    pub counts_ahead: Option<TimeRange>,
    /// What makes the result doubtful.
    pub warnings: Vec<Warning>,
    /// What was assumed or skipped.
    pub notices: Vec<Warning>,
}
