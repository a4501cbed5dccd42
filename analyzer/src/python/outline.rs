//! Takes the bodies of functions out of a text, before it is parsed.
//!
//! Parsing is nearly the whole cost of a scan, and most bodies never run. Python's layout makes them
//! cheap to find: a body is the logical lines after a `def` that are indented more than it is.

use foldhash::HashMap;

/// A text in which each body is `...`, and whose other lines have kept their numbers.
///
/// Lines that hold only a comment are empty, since the grammar's time grows with the square of the
/// number of comments in a row.
pub(super) struct Outline<'t> {
    pub(super) text: String,
    /// The bodies that were taken out, by the row of their `def`. Rows count from 0.
    pub(super) bodies: HashMap<usize, CutBody<'t>>,
}

pub(super) struct CutBody<'t> {
    pub(super) text: &'t str,
    pub(super) first_row: usize,
    pub(super) last_row: usize,
}

/// A statement's lines, which brackets, strings and backslashes have joined.
#[derive(Clone, Copy)]
struct LogicalLine {
    start: usize,
    /// The position after its line break.
    end: usize,
    indent: usize,
    first_row: usize,
    last_row: usize,
}

impl<'t> Outline<'t> {
    pub(super) fn of(source: &'t str) -> Self {
        let mut outline = Self { text: String::new(), bodies: HashMap::default() };
        // With brackets that do not pair up, a body could swallow the rest of the file unnoticed.
        let Some(lines) = logical_lines(source.as_bytes()) else {
            return Self { text: source.to_owned(), ..outline };
        };
        let (mut row, mut next) = (0, 0);
        while let Some(header) = lines.get(next) {
            next += 1;
            outline.text.extend(std::iter::repeat_n('\n', header.first_row - row));
            outline.text += &source[header.start..header.end];
            row = header.last_row + 1;
            let statement = &source[header.start + header.indent..header.end];
            if !statement.starts_with("def ") && !statement.starts_with("async def ") {
                continue;
            }
            let length =
                lines[next..].iter().take_while(|line| line.indent > header.indent).count();
            let body = &lines[next..next + length];
            let (Some(first), Some(last)) = (body.first(), body.last()) else { continue };
            next += length;
            outline.text.extend(std::iter::repeat_n('\n', first.first_row - row));
            outline.text += &source[first.start..first.start + first.indent];
            outline.text += "...\n";
            row = first.first_row + 1;
            let (text, first_row) = (&source[first.start..last.end], first.first_row);
            let cut = CutBody { text, first_row, last_row: last.last_row };
            outline.bodies.insert(header.first_row, cut);
        }
        outline
    }
}

/// The lines that hold code, or `None` if a bracket or a string does not end.
fn logical_lines(text: &[u8]) -> Option<Vec<LogicalLine>> {
    let (mut lines, mut start, mut row) = (Vec::new(), 0, 0);
    while start < text.len() {
        let indent = text[start..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let end = end_of_statement(text, start + indent)?;
        let line_breaks = memchr::memchr_iter(b'\n', &text[start..end - 1]).count();
        if !matches!(text.get(start + indent), None | Some(b'\n' | b'#')) {
            let last_row = row + line_breaks;
            lines.push(LogicalLine { start, end, indent, first_row: row, last_row });
        }
        (start, row) = (end, row + line_breaks + 1);
    }
    Some(lines)
}

fn end_of_statement(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'\n' if depth == 0 => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'\\' => at += 1,
            b'#' => at += memchr::memchr(b'\n', &text[at..]).unwrap_or(text.len() - at),
            b'"' | b'\'' => at = end_of_string(text, at - 1)?,
            _ => {}
        }
    }
    (depth == 0).then_some(text.len())
}

fn end_of_string(text: &[u8], start: usize) -> Option<usize> {
    let triple = [text[start]; 3];
    let quote = if text[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut at = start + quote.len();
    loop {
        at += memchr::memchr3(quote[0], b'\\', b'\n', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'\n' if quote.len() == 1 => return None,
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn a_body_ends_at_the_first_statement_that_is_not_indented() {
        let source = "def f(a,\n  b):\n    s = '''\nx'''\n# note\n    g(\n1)\nafter = 1\n";
        let outline = Outline::of(source);
        assert_eq!(outline.text, "def f(a,\n  b):\n    ...\n\n\n\n\nafter = 1\n");
        assert_eq!((outline.bodies[&0].first_row, outline.bodies[&0].last_row), (2, 6));
    }

    #[test]
    fn a_line_that_holds_only_a_comment_is_emptied() {
        let source = "# a\nx = \"\"\"\n# b\"\"\"\n  # c\ndef f():\n  # d\n  pass\n";
        assert_eq!(Outline::of(source).text, "\nx = \"\"\"\n# b\"\"\"\n\ndef f():\n\n  ...\n");
    }

    #[test]
    fn a_text_whose_brackets_do_not_pair_up_stays_whole() {
        let source = "def f():\n    g(\nafter = 1\n";
        assert_eq!(Outline::of(source).text, source);
    }
}
