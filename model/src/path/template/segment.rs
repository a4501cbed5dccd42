//! One segment of a path template.

use std::{fmt::Write, sync::Arc};

use fancy_regex::Regex;

use super::TemplateError;

#[derive(Clone, Debug)]
pub(crate) enum Segment {
    Literal(String),
    /// `{name}`.
    Variable(String),
    /// Anything else that stays within one segment: a regex, a wildcard, text around a variable.
    Pattern(Arc<Pattern>),
    /// `**` or `{*name}`: any number of segments.
    Rest(Option<String>),
}

#[derive(Debug)]
pub(crate) struct Pattern {
    regex: Regex,
    variables: Vec<String>,
    wildcards: usize,
    length: usize,
}

/// Splits at the slashes that are outside braces. `None` if the braces do not pair up.
pub(super) fn split(path: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(byte) = path.as_bytes().get(at) {
        match byte {
            b'{' => at += closing_brace(&path[at..])?,
            b'}' => return None,
            b'/' => {
                parts.push(&path[start..at]);
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    parts.extend((!path.is_empty()).then(|| &path[start..]));
    Some(parts)
}

/// Normalises the slashes at the ends, and lets `write` respell what each pair of braces holds.
pub(super) fn rewrite_variables(text: &str, write: impl Fn(&str, &mut String)) -> String {
    let mut rewritten = String::with_capacity(text.len() + 1);
    rewritten.push('/');
    let mut rest = text.trim_matches('/');
    while let Some(open) = rest.find('{')
        && let Some(length) = closing_brace(&rest[open..])
    {
        rewritten.push_str(&rest[..open]);
        write(&rest[open + 1..open + length], &mut rewritten);
        rest = &rest[open + length + 1..];
    }
    rewritten + rest
}

/// The segment `{name?}` or `{name?:regex}` without its question mark. Any other segment gives `None`.
pub(super) fn without_optional_mark(segment: &str) -> Option<String> {
    let is_one_variable = segment.starts_with('{') && closing_brace(segment)? == segment.len() - 1;
    let (name, rest) = segment.split_at(segment.find([':', '}'])?);
    Some([name.strip_suffix('?').filter(|_| is_one_variable)?, rest].concat())
}

/// Where the brace that opens `text` is closed. A regex inside may have braces of its own.
pub fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

impl Segment {
    pub(crate) fn parse(text: &str) -> Result<Self, TemplateError> {
        if text == "**" {
            return Ok(Self::Rest(None));
        }
        if !text.contains(['{', '*', '?']) {
            return Ok(Self::Literal(text.to_owned()));
        }
        let inside = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        Ok(match inside.filter(|name| !name.contains([':', '{'])) {
            Some(name) => match name.strip_prefix('*') {
                Some(rest) => Self::Rest(Some(rest.to_owned())),
                None => Self::Variable(name.trim().to_owned()),
            },
            None => Self::Pattern(Arc::new(Pattern::parse(text)?)),
        })
    }

    #[inline]
    pub(crate) fn matches(&self, part: &str) -> bool {
        match self {
            Self::Literal(text) => text == part,
            Self::Variable(_) => !part.is_empty(),
            Self::Pattern(pattern) => {
                (!part.is_empty() || pattern.variables.is_empty())
                    && pattern.regex.is_match(part).unwrap_or(false)
            }
            Self::Rest(_) => true,
        }
    }

    pub(super) fn values<'p>(&self, part: &'p str) -> Vec<(&str, &'p str)> {
        match self {
            Self::Variable(name) => vec![(name, part)],
            Self::Pattern(pattern) => {
                let Ok(Some(groups)) = pattern.regex.captures(part) else { return Vec::new() };
                let value = |number| Some(groups.name(&format!("v{number}"))?.as_str());
                let names = pattern.variables.iter().enumerate();
                names.filter_map(|(number, name)| Some((name.as_str(), value(number)?))).collect()
            }
            Self::Literal(_) | Self::Rest(_) => Vec::new(),
        }
    }

    pub(super) fn variables(&self) -> &[String] {
        match self {
            Self::Literal(_) => &[],
            Self::Variable(name) => std::slice::from_ref(name),
            Self::Pattern(pattern) => &pattern.variables,
            Self::Rest(name) => name.as_slice(),
        }
    }

    /// Spring charges 1 for a variable and 100 for a wildcard.
    pub(super) fn score(&self) -> usize {
        let wildcards = match self {
            Self::Pattern(pattern) => pattern.wildcards,
            Self::Rest(None) => 1,
            _ => 0,
        };
        self.variables().len() + 100 * wildcards
    }

    /// Spring counts a variable as one character, and `/**` as one with its slash.
    pub(super) fn length(&self) -> usize {
        match self {
            Self::Literal(text) => text.chars().count(),
            Self::Variable(_) => 1,
            Self::Pattern(pattern) => pattern.length,
            Self::Rest(_) => 0,
        }
    }
}

impl Pattern {
    /// The regex for the whole segment, which is the same whatever the variables are called.
    pub(crate) fn regex(&self) -> &str {
        self.regex.as_str()
    }

    fn parse(text: &str) -> Result<Self, TemplateError> {
        let mut regex = String::new();
        let (mut variables, mut wildcards, mut length) = (Vec::new(), 0, 0);
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let mut taken = first.len_utf8();
            if first == '{' {
                let end = closing_brace(rest).ok_or_else(|| TemplateError::Braces(text.into()))?;
                let (name, own) = rest[1..end].split_once(':').unwrap_or((&rest[1..end], ""));
                let own = own.trim();
                let group = if own.is_empty() { "(?s:.*)".into() } else { from_java(own) };
                let _ = write!(regex, "(?<v{}>{group})", variables.len());
                variables.push(name.trim().to_owned());
                taken = end + 1;
            } else {
                match first {
                    '*' => regex.push_str("(?s:.*)"),
                    '?' => regex.push_str("(?s:.)"),
                    _ => regex.push_str(&fancy_regex::escape(&rest[..taken])),
                }
                wildcards += usize::from(first == '*');
            }
            length += 1;
            rest = &rest[taken..];
        }
        let regex = crate::regex::compile(&format!("^(?:{regex})$"))
            .map_err(|error| TemplateError::Regex(text.to_owned(), error.to_string()))?;
        Ok(Self { regex, variables, wildcards, length })
    }
}

/// Respells the character classes that Java names differently, or keeps to ASCII.
pub(super) fn from_java(regex: &str) -> String {
    const POSIX: [&str; 10] =
        ["Alnum", "Alpha", "ASCII", "Digit", "Graph", "Lower", "Print", "Punct", "Upper", "XDigit"];
    let mut respelled = String::new();
    let mut rest = regex;
    while let Some((before, after)) = rest.split_once('\\') {
        let posix = POSIX.iter().find(|name| after.starts_with(&format!("p{{{name}}}")));
        let (class, taken) = match (posix, after.chars().next()) {
            (Some(name), _) => (format!("[[:{}:]]", name.to_lowercase()), name.len() + 3),
            (None, Some('d')) => ("[0-9]".into(), 1),
            (None, Some('w')) => ("[0-9A-Za-z_]".into(), 1),
            (None, Some(other)) => (format!("\\{other}"), other.len_utf8()),
            (None, None) => ("\\".into(), 0),
        };
        respelled.extend([before, &class]);
        rest = &after[taken..];
    }
    respelled + rest
}
