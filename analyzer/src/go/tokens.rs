//! Go's tokens, among which is the end of a line.

use memchr::memchr;

use crate::code::tokens::{self, Lexicon};

pub(super) type Tokens<'t> = tokens::Tokens<'t, GoLexicon>;

pub(super) struct GoLexicon;

impl Lexicon for GoLexicon {
    fn literal_length(text: &[u8]) -> Option<usize> {
        matches!(text, [b'"' | b'\'' | b'`', ..]).then(|| string_length(text))
    }

    fn blank_length(text: &[u8]) -> Option<usize> {
        matches!(text, [b' ' | b'\t', ..]).then_some(1)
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
