//! Lays JSON out: indented so that it diffs well, with each list of numbers on one line so that it
//! stays small.

use std::io::{self, BufWriter, Write};

use model::Coverage;
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

/// Past this many endpoints and edges, nobody reads the file, and white space would be half of it.
const MOST_INDENTED: usize = 10_000;

pub(crate) fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write_in(Layout::default(), value, out)
}

/// A large coverage has one line for each endpoint, test, edge and other object in a list.
pub(crate) fn write_coverage(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let is_dense = coverage.endpoints.len() + coverage.edges.len() > MOST_INDENTED;
    write_in(Layout { is_dense, ..Layout::default() }, coverage, out)
}

fn write_in(layout: Layout, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // The serializer writes a few bytes at a time, which is slow through a trait object.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    value.serialize(&mut Serializer::with_formatter(&mut out, layout))?;
    out.write_all(b"\n")?;
    out.flush()
}

#[derive(Default)]
struct Layout {
    /// Whether each item of a list stays on one line.
    is_dense: bool,
    /// How many arrays and objects are open on a line that must not be broken.
    open_on_line: usize,
    /// For each other open array and object, whether it has taken more than one line.
    open: Vec<bool>,
    /// Whether an array's item is next. Its first token decides whether it gets a new line.
    item_is_next: bool,
}

impl Layout {
    fn new_line<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.open_on_line > 0 {
            return Ok(());
        }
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
        let stays_on_line = self.open_on_line > 0 || self.is_dense && self.item_is_next;
        self.begin(out, token)?;
        if stays_on_line {
            self.open_on_line += 1;
        } else {
            self.open.push(false);
        }
        Ok(())
    }

    fn leave<W: Write + ?Sized>(&mut self, out: &mut W, token: &[u8]) -> io::Result<()> {
        if self.open_on_line > 0 {
            self.open_on_line -= 1;
        } else if self.open.pop() == Some(true) {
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
        out.write_all(if self.open_on_line > 0 { b":" } else { b": " })
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.leave(out, b"}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_dense_layout_has_a_line_for_each_item_of_a_list() {
        let value = json!({ "a": { "b": [{ "c": ["d", { "e": 1 }] }, {}] }, "f": [1, 2] });
        let mut out = Vec::new();
        write_in(Layout { is_dense: true, ..Layout::default() }, &value, &mut out).unwrap();
        let expected = r#"{
  "a": {
    "b": [
      {"c":["d",{"e":1}]},
      {}
    ]
  },
  "f": [1,2]
}
"#;
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
