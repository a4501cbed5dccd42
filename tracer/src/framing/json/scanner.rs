//! Finds where JSON values end in a stream, without parsing them.

use std::io::{ErrorKind, Read};

use super::nesting::{MAX_DEPTH, Nesting, container_length};
use crate::framing::{Fault, MAX_RECORD, Place};

const BUFFER: usize = 128 << 10;

pub(super) struct Scanner<'a> {
    input: &'a mut dyn Read,
    buffer: Vec<u8>,
    filled: usize,
    next: usize,
    /// The place of `buffer[counted]`. Lines are counted only when a place is asked for.
    place: Place,
    counted: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(input: &'a mut dyn Read) -> Self {
        let place = Place { line: 1, byte: 0 };
        Self { input, buffer: vec![0; BUFFER], filled: 0, next: 0, place, counted: 0 }
    }

    /// The place of the next byte.
    pub(super) fn place(&mut self) -> Place {
        self.place = self.place.after(&self.buffer[self.counted..self.next]);
        self.counted = self.next;
        self.place
    }

    /// The next byte that is not white space, which stays unread. White space is copied to `out`.
    #[inline]
    pub(super) fn peek(&mut self, mut out: Option<&mut Vec<u8>>) -> Result<Option<u8>, Fault> {
        while self.fill()? {
            let byte = self.buffer[self.next];
            if !byte.is_ascii_whitespace() {
                return Ok(Some(byte));
            }
            if let Some(out) = out.as_mut().filter(|out| out.len() < MAX_RECORD) {
                out.push(byte);
            }
            self.next += 1;
        }
        Ok(None)
    }

    /// Passes the byte that `peek` gave.
    pub(super) fn advance(&mut self) {
        self.next += 1;
    }

    /// Copies the value that begins at the next byte. False if the input ends first.
    pub(super) fn copy_value(&mut self, out: &mut Vec<u8>) -> Result<bool, Fault> {
        // Most values end within the buffer, and then no place is needed for an error.
        let rest = &self.buffer[self.next..self.filled];
        if let Some(length) =
            container_length(rest).filter(|length| out.len() + length <= MAX_RECORD)
        {
            out.extend_from_slice(&rest[..length]);
            self.next += length;
            return Ok(true);
        }
        let (start, bare) = (self.place(), !matches!(self.buffer[self.next], b'{' | b'[' | b'"'));
        let mut nesting = Nesting::new(self.buffer[self.next]);
        while self.fill()? {
            let rest = &self.buffer[self.next..self.filled];
            let end = if bare {
                rest.iter().position(|byte| b",:]} \t\r\n".contains(byte))
            } else {
                nesting.end_in(rest)
            };
            let taken = end.unwrap_or(rest.len());
            out.extend_from_slice(&rest[..taken]);
            self.next += taken;
            if out.len() > MAX_RECORD {
                return Err(Fault::too_large(start));
            }
            if nesting.is_too_deep() {
                return Err(Fault::OverLimit(start, format!("nests {MAX_DEPTH} levels deep")));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether there is a next byte.
    #[inline]
    fn fill(&mut self) -> Result<bool, Fault> {
        if self.next == self.filled {
            self.read()?;
        }
        Ok(self.next < self.filled)
    }

    fn read(&mut self) -> Result<(), Fault> {
        self.place();
        self.filled = loop {
            match self.input.read(&mut self.buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result.map_err(Fault::Io)?,
            }
        };
        (self.next, self.counted) = (0, 0);
        Ok(())
    }
}
