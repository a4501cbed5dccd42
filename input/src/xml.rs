//! XML, with the limits that keep a hostile file cheap. No DTD or external entity is ever loaded.

use std::borrow::Cow;

use roxmltree::ParsingOptions;
pub use roxmltree::{Document, Node};

/// Far more than any report or build file needs, and far less than would overflow the parser's stack.
const MAX_DEPTH: usize = 100;

/// Why a text cannot be parsed.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    /// The byte offset of the place, or of its line, in the text.
    pub offset: usize,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with a text.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// It is not well-formed.
    #[error("broken XML: {0}")]
    Syntax(roxmltree::Error),
    /// It declares an entity that stands for more than one letter.
    #[error("the XML declares entities, which can expand without bound")]
    Entities,
    /// Its elements are nested too deeply.
    #[error("the XML is nested more than {MAX_DEPTH} deep")]
    TooDeep,
}

/// Parses a text. XML allows nothing before its declaration, but a pasted file often has a blank
/// line there, so leading space is skipped and the ranges of nodes count from after it.
pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    check_limits(text)?;
    let trimmed = text.trim_start();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(trimmed, options).map_err(|error| {
        let lines_after = match error {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => 0,
            _ => {
                trimmed.split_inclusive('\n').skip(error.pos().row as usize - 1).map(str::len).sum()
            }
        };
        Error { offset: text.len() - lines_after, cause: Cause::Syntax(error) }
    })
}

/// The children of an element that have this name.
pub fn children<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

/// The root element's name without its prefix, even if the rest is broken.
pub fn root_name(text: &str) -> Option<&str> {
    let (_, tag) = tags(text).find(|(_, tag)| !tag.starts_with(['!', '?']))?;
    tag.split(|c: char| c.is_whitespace() || c == '/').next()?.rsplit(':').next()
}

/// Puts spaces for the characters that XML forbids and runners write all the same, such as `&#27;`
/// in a coloured message. Offsets stay as they are.
pub fn without_forbidden_characters(text: &str) -> Cow<'_, str> {
    let is_allowed = |code: u32| matches!(code, 9 | 10 | 13 | 0x20..=0xD7FF | 0xE000..=0xFFFD | 0x1_0000..=0x10_FFFF);
    let references = text.match_indices("&#").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let number = &rest[..rest.bytes().take(12).position(|byte| byte == b';')?];
        let hexadecimal = |digits| u32::from_str_radix(digits, 16);
        let code = number.strip_prefix('x').map_or_else(|| number.parse(), hexadecimal).ok()?;
        (!is_allowed(code)).then_some((start, number.len() + "&#;".len()))
    });
    let written_out = text.match_indices(['\u{fffe}', '\u{ffff}']);
    let mut cleaned = Cow::Borrowed(text);
    for (start, length) in references.chain(written_out.map(|(at, letter)| (at, letter.len()))) {
        cleaned.to_mut().replace_range(start..start + length, &" ".repeat(length));
    }
    cleaned
}

fn check_limits(text: &str) -> Result<(), Error> {
    let mut depth = 0_usize;
    for (offset, tag) in tags(text) {
        match tag.as_bytes() {
            _ if tag.starts_with("!ENTITY") && !is_letter(tag) => {
                return Err(Error { offset, cause: Cause::Entities });
            }
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ if depth == MAX_DEPTH => return Err(Error { offset, cause: Cause::TooDeep }),
            _ => depth += 1,
        }
    }
    Ok(())
}

/// Whether a declaration such as `!ENTITY oslash "&#248;"` stands for one letter, as those of old
/// build files do. No other kind of entity is safe to expand.
fn is_letter(declaration: &str) -> bool {
    let words: Vec<_> = declaration.split_whitespace().take(4).collect();
    let [_, _, quoted] = words[..] else { return false };
    let value = quoted.trim_matches(['"', '\'']);
    let number = value.strip_prefix("&#").and_then(|rest| rest.strip_suffix(';'));
    value.chars().count() == 1
        || number.is_some_and(|digits| digits.chars().all(char::is_alphanumeric))
}

/// The offset and the inside of each tag.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find('<')? + 1;
        let rest = &text[start..];
        let verbatim = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        let mut quote = None;
        let length = match verbatim.iter().find(|(open, _)| rest.starts_with(open)) {
            Some((open, close)) => rest[open.len()..].find(close).map(|end| open.len() + end),
            None => rest.bytes().position(|byte| {
                match quote {
                    None if byte == b'"' || byte == b'\'' => quote = Some(byte),
                    Some(open) if open == byte => quote = None,
                    _ => {}
                }
                // A document type holds further declarations.
                quote.is_none() && (byte == b'>' || byte == b'<')
            }),
        };
        at = start + length.unwrap_or(rest.len());
        Some((start, &text[start..at]))
    })
}
