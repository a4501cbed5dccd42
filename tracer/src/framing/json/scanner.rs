//! Finds where JSON values end in a stream, without parsing them.

use std::io::{ErrorKind, Read};

use crate::framing::{Fault, MAX_RECORD, Place};

/// How deep arrays and objects may nest in one value.
const MAX_DEPTH: i64 = 128;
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
        let (start, bare) = (self.place(), !matches!(self.buffer[self.next], b'{' | b'[' | b'"'));
        let mut nesting = Nesting::default();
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
            if nesting.depth >= MAX_DEPTH {
                return Err(Fault::OverLimit(start, format!("nests {MAX_DEPTH} levels deep")));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fill(&mut self) -> Result<bool, Fault> {
        if self.next == self.filled {
            self.place();
            self.filled = loop {
                match self.input.read(&mut self.buffer) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    result => break result.map_err(Fault::Io)?,
                }
            };
            (self.next, self.counted) = (0, 0);
        }
        Ok(self.next < self.filled)
    }
}

/// How deep a scan is inside a string, an object or an array.
#[derive(Default)]
struct Nesting {
    depth: i64,
    quoted: bool,
    escaped: bool,
}

impl Nesting {
    /// How many of `bytes` complete the value or take it to the greatest depth, if they do.
    fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        let (words, rest) = bytes.as_chunks();
        for (index, word) in words.iter().enumerate() {
            if !self.leap(u64::from_le_bytes(*word))
                && let Some(end) = self.step_through(word)
            {
                return Some(index * word.len() + end);
            }
        }
        self.step_through(rest).map(|end| bytes.len() - rest.len() + end)
    }

    /// Passes eight bytes at once, unless they hold an escape or may be the last. One thread scans
    /// all input, so this is what a large file's reading waits for.
    fn leap(&mut self, word: u64) -> bool {
        const ONES: u64 = u64::MAX / 0xff;
        const LOW_BITS: u64 = ONES * 0x7f;
        // A 1 in each byte of `word` that equals `byte`.
        let equal = |word: u64, byte: u8| {
            let other = word ^ (ONES * u64::from(byte));
            (!(((other & LOW_BITS) + LOW_BITS) | other) >> 7) & ONES
        };
        // Times `ONES`, each byte becomes the sum of those up to it.
        let count = |marks: u64| (marks.wrapping_mul(ONES) >> 56).cast_signed();
        let quoted = (equal(word, b'"') + u64::from(self.quoted)).wrapping_mul(ONES) & ONES;
        // Brackets differ from braces in this bit alone.
        let folded = word | (ONES * 0x20);
        let opened = count(equal(folded, b'{') & !quoted);
        let closed = count(equal(folded, b'}') & !quoted);
        let is_plain = !self.escaped && equal(word, b'\\') == 0;
        let can_leap = is_plain && closed < self.depth && self.depth + opened < MAX_DEPTH;
        if can_leap {
            (self.depth, self.quoted) = (self.depth + opened - closed, quoted >> 56 == 1);
        }
        can_leap
    }

    fn step_through(&mut self, bytes: &[u8]) -> Option<usize> {
        let last = bytes.iter().position(|&byte| {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' => self.escaped = true,
                b'"' => self.quoted = !self.quoted,
                b'{' | b'[' if !self.quoted => self.depth += 1,
                b'}' | b']' if !self.quoted => self.depth -= 1,
                _ => {}
            }
            (self.depth == 0 && !self.quoted) || self.depth == MAX_DEPTH
        });
        last.map(|last| last + 1)
    }
}
