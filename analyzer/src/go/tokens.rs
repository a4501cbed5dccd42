//! Splits Go source into the few kinds of token that tell a file's outline.
//!
//! Parsing is nearly the whole cost of a scan. These tokens are enough to read a file's imports and
//! to find the bodies of its functions, so that the grammar sees only what the evaluator runs.

use memchr::{memchr, memmem};

/// A word, a string with its quotes, or one byte of punctuation. A line's end is a token too.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    pub(super) start: usize,
}

/// The tokens of a text, without blanks and comments.
pub(super) struct Tokens<'t> {
    text: &'t str,
    position: usize,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, position: 0 }
    }

    /// The position after what has been read.
    pub(super) fn offset(&self) -> usize {
        self.position
    }

    /// Moves past the brace that closes the one just read.
    pub(super) fn skip_block(&mut self) {
        let bytes = self.text.as_bytes();
        let mut depth = 1_usize;
        while depth > 0 && self.position < bytes.len() {
            let rest = &bytes[self.position..];
            self.position += match rest[0] {
                b'"' | b'\'' | b'`' => string_length(rest),
                b'/' => comment_length(rest).unwrap_or(1),
                byte => {
                    depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
                    1
                }
            };
        }
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            let start = self.position;
            let rest = &self.text.as_bytes()[start..];
            let first = *rest.first()?;
            if let Some(length) = comment_length(rest).or(b" \t".contains(&first).then_some(1)) {
                self.position += length;
                continue;
            }
            self.position += match first {
                b'"' | b'\'' | b'`' => string_length(rest),
                _ => rest.iter().take_while(|byte| is_in_word(**byte)).count().max(1),
            };
            return Some(Token { text: &self.text[start..self.position], start });
        }
    }
}

impl Token<'_> {
    pub(super) fn ends_line(self) -> bool {
        matches!(self.text, "\n" | ";")
    }

    pub(super) fn is_word(self) -> bool {
        self.text.bytes().next().is_some_and(is_in_word)
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn comment_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'/', ..] => Some(memchr(b'\n', text).unwrap_or(text.len())),
        [b'/', b'*', rest @ ..] => {
            Some(memmem::find(rest, b"*/").map_or(text.len(), |end| end + 4))
        }
        _ => None,
    }
}

/// The length of the string or rune that `text` starts with. One that is left open ends with its
/// line, so that a slip costs no more than that line.
fn string_length(text: &[u8]) -> usize {
    let quote = text[0];
    if quote == b'`' {
        return memchr(quote, &text[1..]).map_or(text.len(), |end| end + 2);
    }
    let mut position = 1;
    while let Some(&byte) = text.get(position) {
        match byte {
            b'\\' => position += 2,
            b'\n' => return position,
            _ if byte == quote => return position + 1,
            _ => position += 1,
        }
    }
    text.len()
}
