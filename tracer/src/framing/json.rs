//! Cuts a stream of JSON into records.
//!
//! A record is a document, an element of a document that is an array, or an element of the array
//! that an [`Envelope`] wraps. Documents may be lines, pretty-printed, or run together.

mod scanner;
mod split;
#[cfg(test)]
mod tests;

use std::{
    hash::{DefaultHasher, Hasher},
    io::Read,
    mem,
    ops::Range,
};

use scanner::Scanner;

use super::{Batcher, Encoding, Fault, Page, Place, Receiver};
use crate::formats::{Envelope, json::nesting};

/// How many arrays may lie around records.
const MAX_LISTS: usize = 8;

pub(super) fn frame(
    text: &mut dyn Read,
    encoding: Encoding,
    receiver: &mut dyn Receiver,
) -> Result<(), Fault> {
    let (scanner, out) = (Scanner::new(text), Batcher::new(receiver, encoding));
    let mut framer = Framer { scanner, out, record: Vec::new() };
    let result = framer.documents();
    framer.out.finish(result, &framer.record)
}

struct Framer<'a> {
    scanner: Scanner<'a>,
    out: Batcher<'a>,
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
                    self.out.receiver.page(Page {
                        place,
                        rest: mem::take(&mut self.record),
                        ..page
                    });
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
        self.members(|this, key| {
            let envelope = Envelope::through(path, &this.record[key]);
            let innermost = envelope.is_some_and(|(full, _)| full.len() == path.len() + 1);
            match (envelope, this.peek()?) {
                (Some((_, kind)), b'[' | b'n') if innermost => page = Some(this.page(kind)?),
                (Some((full, _)), b'{') if !innermost => {
                    page = this.object(&full[..=path.len()])?.or(page.take());
                }
                _ => this.copy_value()?,
            }
            Ok(())
        })?;
        Ok(page)
    }

    /// Copies an object but for its values. At each, it calls `each` with the key's place in `record`.
    fn members(
        &mut self,
        mut each: impl FnMut(&mut Self, Range<usize>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.copy_byte(b'{', "`{`")?;
        let mut more = self.peek_copying()? != b'}';
        while more {
            if self.peek_copying()? != b'"' {
                return Err(self.expected("a key in double quotes"));
            }
            let key_start = self.record.len() + 1;
            self.copy_value()?;
            let key = key_start..self.record.len() - 1;
            self.copy_byte(b':', "`:`")?;
            self.peek_copying()?;
            each(self, key)?;
            more = self.peek_copying()? == b',';
            if more {
                self.copy_byte(b',', "`,`")?;
            }
        }
        self.copy_byte(b'}', "`,` or `}`")
    }

    /// Emits the records of an envelope's array, which may be `null`.
    fn page(&mut self, envelope: Envelope) -> Result<Page, Fault> {
        let (mut records, mut first) = (0, DefaultHasher::new());
        if self.peek()? == b'[' {
            let rest = mem::take(&mut self.record);
            self.elements(|this| {
                let mut place = this.scanner.place();
                if matches!(envelope, Envelope::Otlp | Envelope::Tempo) {
                    this.copy_resource_spans(&mut place)?;
                } else {
                    this.copy_value()?;
                }
                if records == 0 && envelope == Envelope::Search {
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
        let result = self.out.push(place, &self.record);
        self.record.clear();
        result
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
