//! What can be told about a file without parsing it.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::regex;

pub(crate) use crate::code::words;

static KEYWORDS: LazyLock<Regex> = LazyLock::new(|| regex("class|interface|enum|record|object"));

/// The package that a file declares, or an empty text.
pub(crate) fn package_of(text: &str) -> &str {
    let mut rest = skip_trivia(text);
    if rest.starts_with("@file:") {
        rest = rest.find("\npackage").map_or("", |at| &rest[at + 1..]);
    }
    let rest = rest.strip_prefix("package").filter(|rest| rest.starts_with(char::is_whitespace));
    let mut words = rest.unwrap_or_default().trim_start().split([' ', '\t', '\n', ';']);
    words.next().unwrap_or_default()
}

/// The simple names of the types that a file declares, among other words that only look so.
pub(crate) fn declared_names(text: &str) -> impl Iterator<Item = &str> {
    let keywords = KEYWORDS.find_iter(text).filter(|found| is_word_at(text, found.range()));
    let names = keywords.filter_map(|found| {
        skip_trivia(&text[found.end()..])
            .split(|letter| !is_name_part(letter) && letter != '$')
            .next()
    });
    names.filter(|name| !name.is_empty())
}

/// Whether a file's brackets do not pair up, as when it is cut off. Only a parse can be sure.
pub(crate) fn looks_broken(text: &str) -> bool {
    let count = |bracket| memchr::memchr_iter(bracket, text.as_bytes()).count();
    count(b'{') != count(b'}') || count(b'(') != count(b')')
}

/// Whether the text of a method may declare a class that Spring serves.
pub(super) fn may_declare_controller(text: &str) -> bool {
    static ANNOTATED_CLASS: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?s)@[\w.]*(?:Controller|RequestMapping)\b.*\sclass\s";
        regex(pattern)
    });
    ANNOTATED_CLASS.is_match(text)
}

/// Whether `text` holds `word`, and not only as part of a longer one.
pub(crate) fn mentions(text: &str, word: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), word).any(|at| is_word_at(text, at..at + word.len()))
}

/// Whether these bytes of `text` are a whole word.
fn is_word_at(text: &str, range: std::ops::Range<usize>) -> bool {
    !text[..range.start].ends_with(is_name_part) && !text[range.end..].starts_with(is_name_part)
}

/// A `$` is none, since it starts a Kotlin template.
fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii()
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        let length = memchr::memmem::find(&text.as_bytes()[2..], end.as_bytes());
        text = length.map_or("", |length| &text[2 + length + end.len()..]);
    }
}

/// The words between each declared type's name and its body, among which are its supertypes.
pub(crate) fn heading_words(text: &str) -> impl Iterator<Item = &str> {
    // `Order.class` declares nothing.
    let keywords = KEYWORDS
        .find_iter(text)
        .filter(|found| is_word_at(text, found.range()) && !text[..found.start()].ends_with('.'));
    // Kotlin's classes need no body, so one heading may run over many, which are not read again.
    let mut read = 0;
    keywords.flat_map(move |found| {
        let rest = if found.start() < read { "" } else { &text[found.end()..] };
        let heading = &rest[..heading_length(rest)];
        read = read.max(found.end() + heading.len());
        words(heading).skip(1)
    })
}

fn heading_length(text: &str) -> usize {
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some(at) = rest.find(['(', ')', '{', ';', '/']) {
        rest = &rest[at..];
        match rest.as_bytes() {
            [b'/', b'/' | b'*', ..] if depth == 0 => {
                rest = skip_trivia(rest);
                continue;
            }
            [b'(', ..] => depth += 1,
            [b')', ..] => depth = depth.saturating_sub(1),
            [b'{' | b';', ..] if depth == 0 => return text.len() - rest.len(),
            _ => {}
        }
        rest = &rest[1..];
    }
    text.len()
}

/// `OrderClient` as `orderClient`.
pub(crate) fn decapitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The field that a getter of this name reads.
pub(crate) fn property_of(getter: &str) -> String {
    let bare = getter.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase));
    decapitalised(bare.unwrap_or(getter))
}
