//! Compiles the regular expressions that are written in this crate.
//!
//! A pattern that comes from a user's sources may be invalid, and does not belong here.

/// A regex for texts.
pub(crate) fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the pattern is valid")
}

/// A regex for bytes, whose classes and word borders know only ASCII. It compiles and searches
/// several times as fast as one that knows Unicode, so it is the one for whole source files.
pub(crate) fn ascii_regex(pattern: &str) -> regex::bytes::Regex {
    let regex = regex::bytes::RegexBuilder::new(pattern).unicode(false).build();
    regex.expect("the pattern is valid")
}
