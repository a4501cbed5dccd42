//! Faults that a real server cannot be made to show, and servers that cannot be had.

mod access;
mod backends;
mod cluster;
mod query;
mod server;
mod streams;

use super::*;
use server::{Request, Server, respond};

fn read_url(url: &str) -> Vec<String> {
    outcome(Source::Url(url.to_owned()), &ReadOptions::default())
}

#[track_caller]
fn assert_error(lines: &[String], code: &str, words: &str) {
    assert!(lines[0].starts_with(code) && lines[0].contains(words), "{lines:?}");
}
