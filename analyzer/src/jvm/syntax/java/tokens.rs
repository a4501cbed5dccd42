//! Cuts Java into just enough tokens to pair its brackets.

use memchr::{memchr, memchr2, memmem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::jvm::syntax) enum Token<'t> {
    /// White space or a comment.
    Gap(&'t str),
    Word(&'t str),
    /// A string, a character or a text block.
    Literal(&'t str),
    Sign(char),
}

#[derive(Clone)]
pub(in crate::jvm::syntax) struct Tokens<'t> {
    pub(in crate::jvm::syntax) rest: &'t str,
}

impl<'t> Tokens<'t> {
    /// Passes over what follows a `{`, up to and including its `}`. None if it is never closed.
    pub(super) fn block(&mut self) -> Option<&'t str> {
        let (text, mut end, mut depth) = (self.rest, 0, 1_usize);
        let bytes = text.as_bytes();
        while depth > 0 {
            end += bytes[end..].iter().position(|byte| b"{}\"'/".contains(byte))?;
            depth = depth + usize::from(bytes[end] == b'{') - usize::from(bytes[end] == b'}');
            end += comment(&bytes[end..]).or_else(|| literal(&bytes[end..])).unwrap_or(1);
        }
        self.rest = &text[end..];
        Some(&text[..end])
    }

    /// The next token that is no gap.
    pub(super) fn next_solid(&mut self) -> Option<Token<'t>> {
        self.find(|token| !matches!(token, Token::Gap(_)))
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let bytes = self.rest.as_bytes();
        let first = *bytes.first()?;
        let run = |fits: fn(&u8) -> bool| bytes.iter().take_while(|byte| fits(byte)).count();
        let (length, token): (_, fn(&'t str) -> Token<'t>) = if is_word_part(&first) {
            (run(is_word_part), Token::Word)
        } else if first.is_ascii_whitespace() {
            (run(u8::is_ascii_whitespace), Token::Gap)
        } else if let Some(length) = comment(bytes) {
            (length, Token::Gap)
        } else if let Some(length) = literal(bytes) {
            (length, Token::Literal)
        } else {
            (1, |sign| Token::Sign(char::from(sign.as_bytes()[0])))
        };
        let text;
        (text, self.rest) = self.rest.split_at(length);
        Some(token(text))
    }
}

/// Whether as many brackets close as open, outside comments and literals.
pub(super) fn brackets_pair(text: &str) -> bool {
    let count = |sign| Tokens { rest: text }.filter(|token| *token == Token::Sign(sign)).count();
    count('{') == count('}') && count('(') == count(')')
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "it stands beside `u8`'s own tests")]
fn is_word_part(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The length of the comment that `bytes` start with. One that is never closed runs to the end.
fn comment(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'/', b'/', ..] => Some(memchr(b'\n', bytes).unwrap_or(bytes.len())),
        [b'/', b'*', rest @ ..] => Some(memmem::find(rest, b"*/").map_or(bytes.len(), |at| at + 4)),
        _ => None,
    }
}

/// The length of the literal that `bytes` start with. One that is never closed runs to the end.
fn literal(bytes: &[u8]) -> Option<usize> {
    let quote: &[u8] = match bytes {
        [b'"', b'"', b'"', ..] => b"\"\"\"",
        [b'"' | b'\'', ..] => &bytes[..1],
        _ => return None,
    };
    let mut at = quote.len();
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr2(quote[0], b'\\', rest)) {
        at += found;
        if bytes[at..].starts_with(quote) {
            return Some(at + quote.len());
        }
        at += 1 + usize::from(bytes[at] == b'\\');
    }
    Some(bytes.len())
}
