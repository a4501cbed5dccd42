//! Where in a stream a record lies.

use std::fmt;

use crate::Error;

/// A place in a stream, after it is unpacked and decoded to UTF-8. Binary data is all on line 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) line: u64,
    pub(crate) byte: u64,
}

impl Place {
    pub(crate) fn after(self, bytes: &[u8]) -> Self {
        let lines = memchr::memchr_iter(b'\n', bytes).count();
        Self { line: self.line + lines as u64, byte: self.byte + bytes.len() as u64 }
    }

    pub(crate) fn broken(self, name: &str, cause: String) -> Error {
        Error::Broken { name: name.to_owned(), place: self.to_string(), cause }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { line: 0, byte } => write!(f, "byte {byte}"),
            Self { line, byte } => write!(f, "line {line} (byte {byte})"),
        }
    }
}
