//! The top-level declarations of a Go file, found from its tokens alone.

use std::{collections::BTreeMap, ops::Range};

use super::tokens::Tokens;
use crate::code::tokens::Token;

/// One function or method, or one line of a `var`, `const` or `type`.
pub(super) struct Declaration {
    pub(super) names: Vec<String>,
    pub(super) kind: DeclarationKind,
    /// Its place in the text.
    pub(super) bytes: Range<usize>,
    /// The place of the brace that opens a function's body.
    body: Option<usize>,
}

#[derive(PartialEq, Eq)]
pub(super) enum DeclarationKind {
    Function,
    /// A method of the type with this name.
    Method(String),
    Type,
    /// A variable or a constant.
    Value,
}

/// A file without the bodies of its functions, most of which never need to be parsed.
pub(super) struct Outline {
    /// The file with every top-level function's body emptied. Each line keeps its number.
    pub(super) text: String,
    /// Where each of those functions lies in the whole file, by its start in `text`.
    pub(super) functions: BTreeMap<usize, Range<usize>>,
}

pub(super) fn without_bodies(source: &str, declarations: &[Declaration]) -> Outline {
    let (mut text, mut functions, mut copied) = (String::new(), BTreeMap::new(), 0);
    for Declaration { bytes, body, .. } in declarations {
        let Some(body) = *body else { continue };
        functions.insert(text.len() + bytes.start - copied, bytes.clone());
        text += &source[copied..=body];
        text.extend(memchr::memchr_iter(b'\n', &source.as_bytes()[body..bytes.end]).map(|_| '\n'));
        text.push('}');
        copied = bytes.end;
    }
    text += &source[copied..];
    Outline { text, functions }
}

pub(super) fn declarations(source: &str) -> Vec<Declaration> {
    let (mut tokens, mut declarations) = (Tokens::new(source), Vec::new());
    while let Some(keyword) = tokens.next() {
        match keyword.text {
            "func" => declarations.push(function(keyword.start, &mut tokens)),
            "var" | "const" | "type" => {
                let Some(first) = tokens.next() else { break };
                if first.text != "(" {
                    declarations.push(line(keyword.text, first, &mut tokens).0);
                    continue;
                }
                while let Some(first) = tokens.find(|token| !token.ends_line()) {
                    if first.text == ")" {
                        break;
                    }
                    let (declaration, ends_group) = line(keyword.text, first, &mut tokens);
                    declarations.push(declaration);
                    if ends_group {
                        break;
                    }
                }
            }
            _ => {}
        }
    }
    declarations
}

/// Reads a function or a method, from after its `func`.
fn function(start: usize, tokens: &mut Tokens<'_>) -> Declaration {
    let (mut name, mut receiver, mut body) = (None, None, None);
    let (mut brackets, mut previous) = (0_usize, "");
    while let Some(token) = tokens.next() {
        match token.text {
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "{" => {
                tokens.skip_block();
                if brackets == 0 && !matches!(previous, "struct" | "interface") {
                    body = Some(token.start);
                    break;
                }
            }
            _ if brackets == 0 && token.ends_line() => break,
            // The receiver's type is the last word in the brackets before the name.
            word if name.is_none() && token.is_word() => match brackets {
                0 => name = Some(word.to_owned()),
                1 => receiver = Some(word.to_owned()),
                _ => {}
            },
            _ => {}
        }
        previous = token.text;
    }
    let kind = receiver.map_or(DeclarationKind::Function, DeclarationKind::Method);
    Declaration { names: Vec::from_iter(name), kind, bytes: start..tokens.offset(), body }
}

/// Reads one line of a `var`, `const` or `type`, and tells whether it closed a group of such lines.
fn line(keyword: &str, first: Token<'_>, tokens: &mut Tokens<'_>) -> (Declaration, bool) {
    let (mut names, mut is_among_names) = (vec![first.text.to_owned()], true);
    let (mut brackets, mut previous, mut ends_group) = (0_usize, first, false);
    while let Some(token) = tokens.next() {
        // As in Go itself, a line that ends in an operator or a comma goes on.
        let may_end =
            previous.is_word() || previous.text.ends_with([')', ']', '{', '"', '`', '\'']);
        match token.text {
            "(" | "[" => brackets += 1,
            ")" if brackets == 0 => {
                ends_group = true;
                break;
            }
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "{" => _ = tokens.skip_block(),
            _ if brackets == 0 && token.ends_line() && may_end => break,
            name if is_among_names && previous.text == "," => names.push(name.to_owned()),
            _ => {}
        }
        is_among_names &= token.text == "," || previous.text == ",";
        previous = token;
    }
    let kind = if keyword == "type" { DeclarationKind::Type } else { DeclarationKind::Value };
    (Declaration { names, kind, bytes: first.start..tokens.offset(), body: None }, ends_group)
}
