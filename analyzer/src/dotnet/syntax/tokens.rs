//! Splits C# into words and punctuation, and skips comments and literals.

use std::ops::Range;

/// How deep the strings inside an interpolated string may be nested.
const MAX_NESTING: usize = 32;

/// A word, or one byte of punctuation. A literal is a token whose text is `"`.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn is_word(&self) -> bool {
        self.text.bytes().next().is_some_and(is_in_word)
    }
}

pub(super) struct Tokens<'t> {
    text: &'t str,
    position: usize,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, position: 0 }
    }

    /// Passes over the rest of a block whose `{` was the last token, and gives what is inside it.
    pub(super) fn skip_block(&mut self) -> Range<usize> {
        let (start, mut depth) = (self.position, 1_usize);
        for token in self.by_ref() {
            match token.text {
                "{" => depth += 1,
                "}" if depth == 1 => return start..token.start,
                "}" => depth -= 1,
                _ => {}
            }
        }
        start..self.text.len()
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let bytes = self.text.as_bytes();
        loop {
            let start = self.position;
            let (end, text) = match bytes.get(start..)? {
                [] => return None,
                [b'/', b'/', ..] | [b'#', ..] => (after(bytes, start, b"\n"), ""),
                [b'/', b'*', ..] => (after(bytes, start + 2, b"*/"), ""),
                [b'\'', ..] => (end_of_character(bytes, start), "\""),
                [b'"' | b'$', ..] | [b'@', b'"' | b'$', ..] => {
                    (end_of_string(bytes, start, 0), "\"")
                }
                [byte, ..] if byte.is_ascii_whitespace() || *byte == b'@' => (start + 1, ""),
                rest => {
                    let length = rest.iter().take_while(|byte| is_in_word(**byte)).count().max(1);
                    (start + length, self.text.get(start..start + length).unwrap_or_default())
                }
            };
            self.position = end;
            if !text.is_empty() {
                return Some(Token { text, start });
            }
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The position after the next `needle`, or the end of the text.
fn after(bytes: &[u8], from: usize, needle: &[u8]) -> usize {
    let found = memchr::memmem::find(&bytes[from..], needle);
    found.map_or(bytes.len(), |offset| from + offset + needle.len())
}

fn end_of_character(bytes: &[u8], start: usize) -> usize {
    let content = if bytes.get(start + 1) == Some(&b'\\') { start + 3 } else { start + 2 };
    let closing = bytes.iter().skip(content).take(8).position(|byte| *byte == b'\'');
    closing.map_or(start + 1, |offset| content + offset + 1)
}

/// The end of a string of any kind, whose prefix or first quote is at `start`.
fn end_of_string(bytes: &[u8], start: usize, nesting: usize) -> usize {
    let run =
        |from: usize, of: &[u8]| bytes[from..].iter().take_while(|byte| of.contains(byte)).count();
    let opening = start + run(start, b"$@");
    let prefix = &bytes[start..opening];
    let (is_verbatim, is_interpolated) = (prefix.contains(&b'@'), prefix.contains(&b'$'));
    let quotes = run(opening, b"\"");
    if quotes == 0 {
        return opening;
    } else if quotes >= 3 && !is_verbatim {
        return after(bytes, opening + quotes, &bytes[opening..opening + quotes]);
    }
    let mut position = opening + 1;
    loop {
        position = match bytes.get(position..).unwrap_or_default() {
            [] => return bytes.len(),
            [b'"', b'"', ..] if is_verbatim => position + 2,
            [b'"', ..] => return position + 1,
            [b'\n', ..] if !is_verbatim => return position,
            [b'\\', ..] if !is_verbatim => position + 2,
            [b'{', b'{', ..] => position + 2,
            [b'{', ..] if is_interpolated && nesting < MAX_NESTING => {
                end_of_hole(bytes, position + 1, nesting + 1)
            }
            _ => position + 1,
        };
    }
}

/// The end of an expression inside an interpolated string.
fn end_of_hole(bytes: &[u8], mut position: usize, nesting: usize) -> usize {
    let mut depth = 0_usize;
    loop {
        position = match bytes.get(position..).unwrap_or_default() {
            [] => return bytes.len(),
            [b'}', ..] if depth == 0 => return position + 1,
            [b'"' | b'$', ..] | [b'@', b'"' | b'$', ..] => end_of_string(bytes, position, nesting),
            [b'\'', ..] => end_of_character(bytes, position),
            [byte, ..] => {
                depth = depth + usize::from(*byte == b'{') - usize::from(*byte == b'}');
                position + 1
            }
        };
    }
}
