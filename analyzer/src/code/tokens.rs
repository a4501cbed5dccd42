//! Splits the source of a language with braces into the few kinds of token that tell its outline.
//!
//! Parsing is nearly the whole cost of a scan. These tokens are enough to read a file's imports and
//! to find the bodies of its functions, so that the grammar sees only what the evaluator runs.

use std::{marker::PhantomData, ops::Range};

use memchr::{memchr, memmem};

/// What differs between the languages. Each function is given the rest of the text.
pub(crate) trait Lexicon {
    /// The length of the string or character literal that the text starts with.
    fn literal_length(text: &[u8]) -> Option<usize>;

    /// The length of what the text starts with, if that is neither a token nor a comment.
    fn blank_length(text: &[u8]) -> Option<usize>;
}

/// A word, a literal with its quotes, or one byte of punctuation.
#[derive(Clone, Copy)]
pub(crate) struct Token<'t> {
    pub(crate) text: &'t str,
    pub(crate) start: usize,
}

/// The tokens of a text, without blanks and comments.
pub(crate) struct Tokens<'t, L> {
    text: &'t str,
    position: usize,
    lexicon: PhantomData<L>,
}

impl<'t, L: Lexicon> Tokens<'t, L> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { text, position: 0, lexicon: PhantomData }
    }

    /// The position after what has been read.
    pub(crate) fn offset(&self) -> usize {
        self.position
    }

    /// Passes over the rest of a block whose `{` was the last token, and gives what is inside it.
    pub(crate) fn skip_block(&mut self) -> Range<usize> {
        let (bytes, start, mut depth) = (self.text.as_bytes(), self.position, 1_usize);
        while let Some(plain) =
            bytes[self.position..].iter().position(|byte| MAY_MATTER[usize::from(*byte)])
        {
            let rest = &bytes[self.position + plain..];
            let skipped = comment_length(rest).or_else(|| L::literal_length(rest));
            self.position += plain + skipped.or_else(|| L::blank_length(rest)).unwrap_or(1);
            depth = depth + usize::from(rest[0] == b'{') - usize::from(rest[0] == b'}');
            if depth == 0 {
                return start..self.position - 1;
            }
        }
        self.position = bytes.len();
        start..bytes.len()
    }
}

/// The braces, and the bytes that may start a comment, a literal or a directive, which hide braces.
const MAY_MATTER: [bool; 256] = {
    let (mut table, mut bytes) = ([false; 256], b"{}/\"'`$@#".as_slice());
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
};

impl<'t, L: Lexicon> Iterator for Tokens<'t, L> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            let start = self.position;
            let rest = self.text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
            let literal = L::literal_length(rest);
            if literal.is_none()
                && let Some(length) = comment_length(rest).or_else(|| L::blank_length(rest))
            {
                self.position += length;
                continue;
            }
            let word = || rest.iter().take_while(|byte| is_in_word(**byte)).count().max(1);
            self.position += literal.unwrap_or_else(word);
            return Some(Token { text: self.text.get(start..self.position)?, start });
        }
    }
}

impl Token<'_> {
    /// Whether it ends a statement, in a language where the end of a line does.
    pub(crate) fn ends_line(self) -> bool {
        matches!(self.text, "\n" | ";")
    }

    pub(crate) fn is_word(self) -> bool {
        self.text.bytes().next().is_some_and(is_in_word)
    }
}

/// The names and numbers of a text, in code, comments and strings alike.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    // Every source goes through here, and bytes are much quicker than letters.
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(is_in_word)?..];
        let word;
        (word, rest) = rest.split_at(rest.bytes().take_while(|byte| is_in_word(*byte)).count());
        Some(word)
    })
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
