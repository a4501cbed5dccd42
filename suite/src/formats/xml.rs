//! XML as a syntax, with the limits that keep a hostile file cheap.

use std::{borrow::Cow, time::Duration};

use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::{Fault, files::File, report::Placed};

/// Far more than any report needs, and far less than would overflow the parser's stack.
const MAX_DEPTH: usize = 100;

/// The root element's name without its prefix, even if the rest is broken.
pub(super) fn root_name(text: &str) -> Option<&str> {
    let (_, tag) = tags(text).find(|(_, tag)| !tag.starts_with(['!', '?']))?;
    tag.split(|c: char| c.is_whitespace() || c == '/').next()?.rsplit(':').next()
}

/// Parses the file, and hands its root element to `read`.
pub(super) fn with_root<T>(
    file: &File,
    read: impl FnOnce(Node<'_, '_>) -> Result<T, Placed>,
) -> Result<T, Placed> {
    check_limits(&file.text)?;
    // XML allows nothing before its declaration, but a pasted file often has a blank line there.
    let text = &*without_forbidden_characters(file.text.trim_start());
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let offset = match error {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => file.text.len(),
            _ => file.offset_of_line(file.line_at(0) - 1 + error.pos().row as usize),
        };
        (offset, Fault::Syntax { syntax: "XML", cause: error.to_string() })
    })?;
    let skipped = file.text.len() - text.len();
    read(document.root_element()).map_err(|(offset, fault)| (skipped + offset, fault))
}

/// Puts spaces for the characters that XML forbids and runners write all the same, such as `&#27;`
/// in a coloured message. Offsets stay as they are.
fn without_forbidden_characters(text: &str) -> Cow<'_, str> {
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

fn check_limits(text: &str) -> Result<(), Placed> {
    let mut depth = 0_usize;
    for (offset, tag) in tags(text) {
        match tag.as_bytes() {
            _ if tag.starts_with("!ENTITY") => return Err((offset, Fault::Entities)),
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ if depth == MAX_DEPTH => return Err((offset, Fault::TooDeep(MAX_DEPTH))),
            _ => depth += 1,
        }
    }
    Ok(())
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

/// An attribute that is not blank.
pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute(name).map(str::trim).filter(|value| !value.is_empty())
}

/// An attribute that holds a number of seconds.
pub(super) fn seconds(node: Node<'_, '_>, name: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(model::parse_seconds(attribute(node, name)?)?).ok()
}

pub(super) fn children<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

/// Ties a fault to an element.
pub(super) fn at(node: Node<'_, '_>) -> impl Fn(Fault) -> Placed + use<> {
    let offset = node.range().start;
    move |fault| (offset, fault)
}
