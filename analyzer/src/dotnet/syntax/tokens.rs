//! C#'s tokens, and its many kinds of string.

use crate::code::tokens::{self, Lexicon};

/// How deep the strings inside an interpolated string may be nested.
const MAX_NESTING: usize = 32;

pub(super) type Tokens<'t> = tokens::Tokens<'t, CSharpLexicon>;

pub(super) struct CSharpLexicon;

impl Lexicon for CSharpLexicon {
    fn literal_length(text: &[u8]) -> Option<usize> {
        match text {
            [b'\'', ..] => Some(end_of_character(text, 0)),
            [b'"' | b'$', ..] | [b'@', b'"' | b'$', ..] => Some(end_of_string(text, 0, 0)),
            _ => None,
        }
    }

    /// A directive is passed over, and so is the `@` that makes a name of a keyword.
    fn blank_length(text: &[u8]) -> Option<usize> {
        match text.first()? {
            b'#' => Some(after(text, 0, b"\n")),
            byte => (byte.is_ascii_whitespace() || *byte == b'@').then_some(1),
        }
    }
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
