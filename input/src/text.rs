//! Turns bytes into text. A byte order mark names the encoding, and without one it is UTF-8.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A stream as UTF-8, without a byte order mark. Bytes that are not valid pass through unchanged.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Bytes as text with `\n` for every line ending. A byte that is not valid becomes U+FFFD.
pub fn from_bytes(bytes: &[u8]) -> String {
    with_line_feeds(encoding_rs::UTF_8.decode(bytes).0)
}

/// The text with `\n` for every line ending.
pub fn with_line_feeds(text: Cow<'_, str>) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Reads the rest of `reader`, which is or wraps `file`, into `bytes`. A file of more than `limit`
/// bytes is refused without being read. A pipe shows its size only as it is read.
pub fn read_rest(
    file: &File,
    reader: impl Read,
    limit: u64,
    bytes: &mut Vec<u8>,
) -> io::Result<()> {
    let size = file.metadata()?.len();
    if size <= limit {
        bytes.reserve(size.try_into().unwrap_or(0));
        reader.take(limit + 1).read_to_end(bytes)?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
    }
    Ok(())
}

/// The bytes of a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    read_rest(&file, &file, limit, &mut bytes)?;
    Ok(bytes)
}
