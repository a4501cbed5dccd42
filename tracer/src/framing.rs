//! Cuts a stream of JSON into batches of whole records, in flat memory.
//!
//! A record is a document, an element of a document that is an array, or an element of the array
//! that an [`Envelope`] wraps. Documents may be lines, pretty-printed, or run together.

mod scanner;
#[cfg(test)]
mod tests;

use std::{
    hash::{DefaultHasher, Hasher},
    io::{self, Read},
    mem,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use scanner::Scanner;

use crate::{Error, formats::Envelope};

const BATCH: usize = 1 << 20;
const MAX_LISTS: usize = 8;

/// A place in a stream, after it is decoded to UTF-8.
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
        Error::Broken { name: name.to_owned(), line: self.line, byte: self.byte, cause }
    }
}

/// Whole records, to be decoded together.
#[derive(Default)]
pub(crate) struct Batch {
    bytes: Vec<u8>,
    /// Where each record begins in the stream, and where it ends in `bytes`.
    records: Vec<(Place, usize)>,
}

impl Batch {
    pub(crate) fn records(&self) -> impl Iterator<Item = (Place, &[u8])> {
        let mut start = 0;
        self.records
            .iter()
            .map(move |&(place, end)| (place, &self.bytes[mem::replace(&mut start, end)..end]))
    }
}

/// One envelope that has been read to its end.
pub(crate) struct Page {
    pub(crate) envelope: Envelope,
    pub(crate) place: Place,
    /// The document without its records.
    pub(crate) rest: Vec<u8>,
    pub(crate) records: u64,
    /// A hash of its first record, which tells a page from a copy of it.
    pub(crate) fingerprint: u64,
}

/// Why a stream was not read to its end.
#[derive(Debug)]
pub(crate) enum Fault {
    Io(io::Error),
    Syntax(Place, String),
    /// It ends inside the document at `place`. `torn_line` if that is the last of JSON lines.
    CutOff {
        place: Place,
        torn_line: bool,
    },
    /// The receiver wants no more.
    Stopped,
}

impl Fault {
    pub(crate) fn into_error(self, name: &str) -> Error {
        let name = name.to_owned();
        match self {
            Self::Io(cause) => Error::Unreadable { name, cause },
            Self::Stopped => Error::Unreadable { name, cause: io::ErrorKind::Interrupted.into() },
            Self::Syntax(place, cause) => place.broken(&name, cause),
            Self::CutOff { place, .. } => {
                Error::CutOff { name, line: place.line, byte: place.byte }
            }
        }
    }
}

/// Takes what a stream holds.
pub(crate) trait Receiver {
    /// Takes some records, and says whether to go on.
    fn batch(&mut self, batch: Batch) -> bool;
    fn page(&mut self, page: Page);
    /// Takes what there is of the record in which a fault lies.
    fn fragment(&mut self, _bytes: &[u8]) {}
}

/// Passes all of `input` to `receiver`. The whole records before a fault are passed too.
pub(crate) fn frame(input: impl Read, receiver: &mut dyn Receiver) -> Result<(), Fault> {
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let scanner = Scanner::new(&mut text);
    let mut framer = Framer { scanner, receiver, batch: Batch::default(), record: Vec::new() };
    let result = framer.documents();
    if result.is_err() {
        framer.receiver.fragment(&framer.record);
    }
    framer.flush().and(result)
}

struct Framer<'a> {
    scanner: Scanner<'a>,
    receiver: &'a mut dyn Receiver,
    batch: Batch,
    /// The record being read.
    record: Vec<u8>,
}

/// `Framer::documents` fills in the details.
const CUT_OFF: Fault = Fault::CutOff { place: Place { line: 0, byte: 0 }, torn_line: false };

impl Framer<'_> {
    fn documents(&mut self) -> Result<(), Fault> {
        let (mut first, mut all_lines) = (true, true);
        while let Some(byte) = self.scanner.peek(None)? {
            let place = self.scanner.place();
            if !matches!(byte, b'{' | b'[') {
                return Err(self.expected("`{` or `[`"));
            }
            let result = self.document(0);
            let lines = self.scanner.place().line - place.line;
            if let Err(Fault::CutOff { .. }) = result {
                let one_line = lines <= u64::from(self.record.ends_with(b"\n"));
                let torn_line = !first && all_lines && one_line && place.line > 1;
                return Err(Fault::CutOff { place, torn_line });
            }
            result?;
            (first, all_lines) = (false, all_lines && lines == 0);
        }
        Ok(())
    }

    fn document(&mut self, lists: usize) -> Result<(), Fault> {
        let (byte, place) = (self.peek()?, self.scanner.place());
        self.record.clear();
        match byte {
            b'[' if lists < MAX_LISTS => return self.elements(|this| this.document(lists + 1)),
            b'{' => {
                if let Some(page) = self.object(&[])? {
                    self.receiver.page(Page { place, rest: mem::take(&mut self.record), ..page });
                    return Ok(());
                }
            }
            _ => self.copy_value()?,
        }
        self.emit(place)
    }

    /// Copies the object at `path` to `record`, except for an envelope's records, which it emits.
    fn object(&mut self, path: &[&str]) -> Result<Option<Page>, Fault> {
        let mut page = None;
        self.copy_byte(b'{', "`{`")?;
        let mut more = self.peek_copying()? != b'}';
        while more {
            if self.peek_copying()? != b'"' {
                return Err(self.expected("a key in double quotes"));
            }
            let key_start = self.record.len() + 1;
            self.copy_value()?;
            let envelope = Envelope::through(path, &self.record[key_start..self.record.len() - 1]);
            self.copy_byte(b':', "`:`")?;
            let innermost = envelope.is_some_and(|(full, _)| full.len() == path.len() + 1);
            match (envelope, self.peek_copying()?) {
                (Some((_, envelope)), b'[' | b'n') if innermost => {
                    page = Some(self.page(envelope)?);
                }
                (Some((full, _)), b'{') if !innermost => {
                    page = self.object(&full[..=path.len()])?.or(page);
                }
                _ => self.copy_value()?,
            }
            more = self.peek_copying()? == b',';
            if more {
                self.copy_byte(b',', "`,`")?;
            }
        }
        self.copy_byte(b'}', "`,` or `}`")?;
        Ok(page)
    }

    /// Emits the records of an envelope's array, which may be `null`.
    fn page(&mut self, envelope: Envelope) -> Result<Page, Fault> {
        let (mut records, mut first) = (0, DefaultHasher::new());
        if self.peek()? == b'[' {
            let rest = mem::take(&mut self.record);
            self.elements(|this| {
                let place = this.scanner.place();
                this.copy_value()?;
                if records == 0 {
                    first.write(&this.record);
                }
                records += 1;
                this.emit(place)
            })?;
            self.record = rest;
            self.record.extend(b"[]");
        } else {
            self.copy_value()?;
        }
        let place = Place::default();
        Ok(Page { envelope, place, rest: Vec::new(), records, fingerprint: first.finish() })
    }

    /// Calls `each` at the first byte of every element of an array.
    fn elements(
        &mut self,
        mut each: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.scanner.advance();
        if self.peek()? != b']' {
            each(self)?;
            while self.peek()? == b',' {
                self.scanner.advance();
                self.peek()?;
                each(self)?;
            }
        }
        if self.peek()? != b']' {
            return Err(self.expected("`,` or `]`"));
        }
        self.scanner.advance();
        Ok(())
    }

    fn emit(&mut self, place: Place) -> Result<(), Fault> {
        self.batch.bytes.append(&mut self.record);
        self.batch.records.push((place, self.batch.bytes.len()));
        if self.batch.bytes.len() >= BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let go_on =
            self.batch.records.is_empty() || self.receiver.batch(mem::take(&mut self.batch));
        if go_on { Ok(()) } else { Err(Fault::Stopped) }
    }

    fn peek(&mut self) -> Result<u8, Fault> {
        self.scanner.peek(None)?.ok_or(CUT_OFF)
    }

    fn peek_copying(&mut self) -> Result<u8, Fault> {
        self.scanner.peek(Some(&mut self.record))?.ok_or(CUT_OFF)
    }

    fn copy_byte(&mut self, byte: u8, what: &str) -> Result<(), Fault> {
        if self.peek_copying()? != byte {
            return Err(self.expected(what));
        }
        self.record.push(byte);
        self.scanner.advance();
        Ok(())
    }

    fn copy_value(&mut self) -> Result<(), Fault> {
        if b",:]}".contains(&self.peek()?) {
            return Err(self.expected("a value"));
        }
        if self.scanner.copy_value(&mut self.record)? { Ok(()) } else { Err(CUT_OFF) }
    }

    fn expected(&mut self, what: &str) -> Fault {
        Fault::Syntax(self.scanner.place(), format!("not valid JSON: expected {what}"))
    }
}
