//! Rows of a table, as spreadsheets and databases export it.

use std::io::{self, Chain, Read, Take};

pub use csv::ByteRecord;
use csv::{Reader, ReaderBuilder};

/// The separators that are tried, in order, until one of them shows a known header.
pub const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be, below a title or comments.
pub const HEADER_ROWS: usize = 50;

/// The parser lets the end of the text close a quote. This row is added to every table, so that an
/// open quote shows by swallowing it.
const END: &[u8] = b"\n#\0";

/// Why a row cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The stream failed.
    #[error(transparent)]
    Io(io::Error),
    /// The row is longer than the limit, which is given in bytes.
    #[error("the row does not end within {} MiB", .0 >> 20)]
    LongRow(u64),
    /// The rest of the table lies inside a quote.
    #[error("a quote in this row is never closed")]
    OpenQuote,
}

/// Reads a table row by row. Rows may differ in length, and the last is an added comment, `#`.
pub struct Rows<R> {
    reader: Reader<Take<Chain<R, &'static [u8]>>>,
    max_row: u64,
    row: ByteRecord,
}

impl<R: Read> Rows<R> {
    /// `has_quotes` is false where a quote is a character like any other. An empty cell takes one
    /// byte in a file and many in memory, so a row may have no more than `max_row` bytes.
    pub fn new(text: R, separator: u8, has_quotes: bool, max_row: u64) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).quoting(has_quotes).has_headers(false).flexible(true);
        Self {
            reader: builder.from_reader(text.chain(END).take(0)),
            max_row,
            row: ByteRecord::new(),
        }
    }

    /// Moves to the next row, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.reader.get_mut().set_limit(self.max_row);
        let has_row =
            self.reader.read_byte_record(&mut self.row).map_err(|error| Error::Io(error.into()))?;
        if self.reader.get_ref().limit() == 0 {
            Err(Error::LongRow(self.max_row))
        } else if self.row.as_slice().ends_with(END) {
            Err(Error::OpenQuote)
        } else {
            Ok(has_row)
        }
    }

    /// The line, from 1, and the byte offset at which the current row starts, even if it is broken.
    pub fn place(&self) -> (u64, u64) {
        self.row.position().map_or((1, 0), |position| (position.line(), position.byte()))
    }

    /// The current row, with its cells as they are written.
    pub fn row(&self) -> &ByteRecord {
        &self.row
    }
}
