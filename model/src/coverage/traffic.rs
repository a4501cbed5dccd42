//! Requests: those that count, those that fit nothing, and the account of all spans.

use std::collections::BTreeMap;

use crate::TestIndex;

/// Some requests, and the tests that made them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// How many requests there were.
    pub hits: u64,
    /// How many of them failed: a status of 400 or more or, without a status, the tracer's mark.
    pub errors: u64,
    /// How many of them have neither a status nor that mark.
    pub without_status: u64,
    /// The tests that certainly made one that counts.
    pub tests: Vec<TestIndex>,
}

/// Requests to one path that fit no endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unmatched {
    /// The service that served them.
    pub service: String,
    /// Their method, or `?`.
    pub method: String,
    /// Their path, else their route, else `(unknown)`.
    pub path: String,
    /// The slug of the reason.
    pub reason: String,
    /// How many there were.
    pub hits: u64,
}

impl Unmatched {
    /// Their order in every file.
    pub fn sort_key(&self) -> [&str; 4] {
        [&self.service, &self.path, &self.method, &self.reason].map(String::as_str)
    }
}

/// What became of every span: `read` = `hits` + all of `set_aside`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpanAccount {
    /// How many spans the sources held.
    pub read: u64,
    /// How many were hits.
    pub hits: u64,
    /// How many were not, by the slug of the reason.
    pub set_aside: BTreeMap<String, u64>,
}
