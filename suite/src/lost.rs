//! Tells a file that stands where a report should be from the other files in a folder of reports.
//!
//! Sound folders hold empty logs, saved web pages and Playwright's zipped traces, so the name of a
//! file counts as well as its content.

use std::{fmt, path::Path};

/// What a file is instead of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    Archive,
    Empty,
    ErrorPage,
}

const REPORT_ENDINGS: [&str; 6] = ["xml", "json", "jsonl", "ndjson", "csv", "trx"];
const ARCHIVE_ENDINGS: [&str; 8] = ["zip", "tar", "tgz", "gz", "zst", "bz2", "xz", "7z"];
/// How zip, gzip, zstd, bzip2, xz and 7-Zip begin.
const SIGNATURES: [&[u8]; 6] =
    [b"PK\x03\x04", b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf"];
const ERROR_PHRASES: [&str; 9] = [
    "not found",
    "unauthorized",
    "forbidden",
    "denied",
    "bad gateway",
    "unavailable",
    "bad credentials",
    "server error",
    "expired",
];

/// Whether a file that begins with these bytes is packed.
pub(crate) fn is_archive(head: &[u8]) -> bool {
    let is_tar = head.get(257..262) == Some(b"ustar");
    is_tar || SIGNATURES.iter().any(|signature| head.starts_with(signature))
}

impl Loss {
    /// Judges a file of no known format by its path and its first bytes.
    pub(crate) fn of(path: &Path, head: &[u8]) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        if name.starts_with('.') {
            return None;
        }
        let ending = name.rsplit_once('.').map(|(_, ending)| ending);
        let is_named_as = |endings: &[&str]| ending.is_some_and(|own| endings.contains(&own));
        let should_hold_tests = is_named_as(&REPORT_ENDINGS) || is_named_as(&ARCHIVE_ENDINGS);
        if is_archive(head) {
            let may_hold_tests = should_hold_tests || ending.is_none();
            return (may_hold_tests && !is_by_product(&name, head)).then_some(Self::Archive);
        }
        let text = String::from_utf8_lossy(head).to_lowercase();
        // A machine that loses power can leave a file of zeros.
        let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
        let text = text.trim_start_matches('\u{feff}');
        match text {
            _ if !should_hold_tests => None,
            "" => Some(Self::Empty),
            _ => is_error_page(text).then_some(Self::ErrorPage),
        }
    }
}

/// Whether an archive is a packed log or a trace of Playwright.
fn is_by_product(name: &str, head: &[u8]) -> bool {
    // A zip begins with the name of its first entry, after a header of 30 bytes.
    let first_entry = String::from_utf8_lossy(head.get(30..head.len().min(80)).unwrap_or_default());
    name == "trace.zip"
        || first_entry.starts_with("resources/")
        || [".trace", ".network", ".stacks"].iter().any(|ending| first_entry.contains(ending))
        || [".log.", ".txt.", ".har."].iter().any(|inner| name.contains(inner))
}

/// Whether lower-case `text` is what a server gives in place of a download.
fn is_error_page(text: &str) -> bool {
    const SHORT: usize = 1000;
    ["<html", "<!doctype html"].iter().any(|start| text.starts_with(start))
        || text.len() < SHORT && ERROR_PHRASES.iter().any(|phrase| text.contains(phrase))
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Archive => "an archive",
            Self::Empty => "empty",
            Self::ErrorPage => "a web page or a server's error",
        })
    }
}
