//! Finds OTLP in a line of a program's output.

use memchr::memmem;

const BARE: &[u8] = br#"{"resource":{"#;
const REQUEST: &[u8] = br#"{"resourceSpans":["#;

/// Where OTLP begins in a line of a log.
pub(crate) fn otlp_start(line: &[u8]) -> Option<usize> {
    memmem::find(line, REQUEST).or_else(|| memmem::find(line, BARE))
}
