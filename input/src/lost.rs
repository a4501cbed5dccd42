//! Tells a file that stands where an input should be from the other files in a folder.
//!
//! Sound folders hold empty logs and saved web pages, so the name of a file counts as well as its
//! content.

use std::{fmt, path::Path};

/// What a file is instead of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// A zip or the like, as CI services hand out their artefacts.
    Archive,
    /// What a killed writer leaves.
    Empty,
    /// What a failed download leaves.
    ErrorPage,
}

const INPUT_ENDINGS: [&str; 9] =
    ["xml", "json", "jsonl", "ndjson", "csv", "tsv", "trx", "pb", "binpb"];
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
pub fn is_archive(head: &[u8]) -> bool {
    let is_tar = head.get(257..262) == Some(b"ustar");
    is_tar || SIGNATURES.iter().any(|signature| head.starts_with(signature))
}

impl Loss {
    /// Judges a file of no known format by its path and its first bytes.
    pub fn of(path: &Path, head: &[u8]) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        if name.starts_with('.')
            || [".log.", ".txt.", ".har."].iter().any(|ending| name.contains(ending))
        {
            return None;
        }
        let ending = name.rsplit_once('.').map(|(_, ending)| ending);
        let is_named_as = |endings: &[&str]| ending.is_some_and(|own| endings.contains(&own));
        let should_be_input = is_named_as(&INPUT_ENDINGS) || is_named_as(&ARCHIVE_ENDINGS);
        if is_archive(head) {
            return (should_be_input || ending.is_none()).then_some(Self::Archive);
        }
        let text = String::from_utf8_lossy(head).to_lowercase();
        // A machine that loses power can leave a file of zeros.
        let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
        match text.trim_start_matches('\u{feff}') {
            _ if !should_be_input => None,
            "" => Some(Self::Empty),
            text => is_error_page(text).then_some(Self::ErrorPage),
        }
    }
}

/// Whether lower-case `text` is what a server gives in place of a download.
fn is_error_page(text: &str) -> bool {
    const SHORT: usize = 1000;
    // A short XML file of another kind, such as Failsafe's summary, can quote an error.
    let may_be_answer = text.len() < SHORT && (!text.starts_with('<') || text.contains("<error>"));
    ["<html", "<!doctype html"].iter().any(|start| text.starts_with(start))
        || may_be_answer && ERROR_PHRASES.iter().any(|phrase| text.contains(phrase))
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
