//! The regexes of users' paths and gateway routes.

use fancy_regex::{Error, Regex, RegexBuilder};

/// Only look-arounds and back references backtrack. A path of 400 bytes can be split in two in
/// every way within this; a match that needs more fails, in milliseconds.
const MAX_BACKTRACKS: usize = 100_000;

pub(crate) fn compile(pattern: &str) -> Result<Regex, Error> {
    RegexBuilder::new(pattern).backtrack_limit(MAX_BACKTRACKS).build()
}
