//! The stored form: indented so that it diffs well, with each list of numbers on one line so
//! that it stays small.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

pub(crate) fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // The serializer writes a few bytes at a time, which is slow through a trait object.
    let mut out = BufWriter::new(out);
    value.serialize(&mut Serializer::with_formatter(&mut out, Layout::default()))?;
    out.write_all(b"\n")?;
    out.flush()
}

#[derive(Default)]
struct Layout {
    /// For each open array and object, whether it has taken more than one line.
    open: Vec<bool>,
    /// Whether an array's item is next. Its first token decides whether it gets a new line.
    item_is_next: bool,
}

impl Layout {
    fn new_line<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if let Some(broken) = self.open.last_mut() {
            *broken = true;
        }
        out.write_all(b"\n")?;
        self.open.iter().try_for_each(|_| out.write_all(b"  "))
    }

    fn begin<W: Write + ?Sized>(&mut self, out: &mut W, token: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.item_is_next) {
            self.new_line(out)?;
        }
        out.write_all(token)
    }

    fn enter<W: Write + ?Sized>(&mut self, out: &mut W, token: &[u8]) -> io::Result<()> {
        self.begin(out, token)?;
        self.open.push(false);
        Ok(())
    }

    fn leave<W: Write + ?Sized>(&mut self, out: &mut W, token: &[u8]) -> io::Result<()> {
        if self.open.pop() == Some(true) {
            self.new_line(out)?;
        }
        out.write_all(token)
    }
}

impl Formatter for Layout {
    fn begin_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"\"")
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.enter(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item_is_next = true;
        if first { Ok(()) } else { out.write_all(b",") }
    }

    fn end_array_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.item_is_next = false;
        Ok(())
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.leave(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.enter(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        self.new_line(out)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.leave(out, b"}")
    }
}
