//! Finds the variables of a recorded route, whatever its framework, and lays it over a path.

use crate::path::Segment;

/// What a segment of a route says about the segments of a path.
#[derive(Debug)]
pub(super) enum Part {
    /// It is fixed.
    Literal(String),
    /// It is a value, which may have to fit a pattern.
    Value(Option<Segment>),
    /// It and all that follow are values.
    Values,
    /// It is a variable that selects the handler, such as ASP.NET's `{controller}`.
    Selector,
    /// It and all that follow can be anything, as behind a gateway's `/**`.
    Anything,
}

pub(super) fn parse(route: &str) -> Vec<Part> {
    let route = route.trim_start_matches('^').trim_end_matches('$');
    let route = route.trim_end_matches("(.:format)").trim_end_matches("/?").trim_matches('/');
    let segments = split(route);
    let mut parts: Vec<Part> = Vec::new();
    for (position, segment) in segments.iter().enumerate() {
        let is_last = position + 1 == segments.len();
        let follows_literal = parts.iter().any(|part| matches!(part, Part::Literal(_)));
        let (template, has_variable) = as_template(segment);
        parts.push(match *segment {
            "**" => Part::Anything,
            "*" | ".*" | "(.*)" if is_last => Part::Anything,
            _ if !has_variable => Part::Literal(template),
            _ if is_last && takes_the_rest(segment) && follows_literal => Part::Values,
            _ if is_last && takes_the_rest(segment) => Part::Anything,
            _ if is_selector(segment, route) => Part::Selector,
            _ => Part::Value(
                Segment::parse(&template)
                    .ok()
                    .filter(|parsed| matches!(parsed, Segment::Pattern(_))),
            ),
        });
    }
    parts
}

/// For each segment of `path`, the part that it falls under. A route may leave out a context path
/// before it, may be only a mount point, and after a forward does not fit at all.
pub(super) fn align<'r>(parts: &'r [Part], path: &[impl AsRef<str>]) -> Vec<Option<&'r Part>> {
    let open_end = parts.iter().position(|part| matches!(part, Part::Values | Part::Anything));
    let fixed = &parts[..open_end.unwrap_or(parts.len())];
    let fits = |offset: &usize| {
        fixed.iter().enumerate().all(|(position, part)| match part {
            Part::Literal(text) => path
                .get(offset + position)
                .is_some_and(|segment| segment.as_ref().eq_ignore_ascii_case(text)),
            _ => true,
        })
    };
    let has_literal = fixed.iter().any(|part| matches!(part, Part::Literal(_)));
    let offset = if has_literal {
        let at_the_end = path.len().checked_sub(fixed.len()).filter(|_| open_end.is_none());
        at_the_end.into_iter().chain(0..path.len()).find(fits)
    } else {
        Some(if open_end.is_some() { 0 } else { path.len().saturating_sub(fixed.len()) })
    };
    let part_at = |position: usize| {
        fixed.get(position.checked_sub(offset?)?).or_else(|| parts.get(open_end?))
    };
    (0..path.len()).map(part_at).collect()
}

/// `*rest`, `{*rest}`, `[...rest]`, `{rest...}`, `<path:rest>`, `{rest:path}` or `{rest:.+}`.
fn takes_the_rest(segment: &str) -> bool {
    let inner = segment.trim_matches(['{', '}', '<', '>', '[', ']', '(', ')']);
    ["*", "...", "path:"].iter().any(|start| inner.starts_with(start))
        || ["...", ":path", ".*", ".+"].iter().any(|end| inner.ends_with(end))
}

/// The generic routes of Spring Data REST and of ASP.NET, and the version of an API.
fn is_selector(segment: &str, route: &str) -> bool {
    let name = segment.trim_start_matches('v').trim_start_matches(['{', ':', '<']);
    match name.split(['}', '>', ':', '=', '?']).next().unwrap_or_default() {
        "repository" | "search" | "property" => route.contains("{repository}"),
        "area" | "controller" | "action" => route.contains("{controller"),
        name => matches!(name, "version" | "apiVersion" | "api_version" | "api-version"),
    }
}

/// Splits at the slashes that are outside brackets.
fn split(route: &str) -> Vec<&str> {
    let mut segments = Vec::new();
    let (mut start, mut position) = (0, 0);
    while let Some(&byte) = route.as_bytes().get(position) {
        if byte == b'/' {
            segments.push(&route[start..position]);
            start = position + 1;
        }
        position += bracketed_length(&route.as_bytes()[position..]).unwrap_or(1);
    }
    segments.push(&route[start..]);
    segments
}

/// If `text` begins with a bracket, its length up to the closing one, or to its end if none closes.
fn bracketed_length(text: &[u8]) -> Option<usize> {
    let open = *text.first()?;
    let (_, close) = *[(b'{', b'}'), (b'(', b')'), (b'<', b'>'), (b'[', b']')]
        .iter()
        .find(|(known, _)| *known == open)?;
    let mut depth = 0_usize;
    let closes = |&byte: &u8| {
        depth = depth + usize::from(byte == open) - usize::from(byte == close);
        depth == 0
    };
    Some(text.iter().position(closes).map_or(text.len(), |position| position + 1))
}

/// The segment in our own syntax, and whether it has a variable.
fn as_template(segment: &str) -> (String, bool) {
    let (mut template, mut has_variable) = (String::new(), false);
    let mut rest = segment;
    while let Some(first) = rest.chars().next() {
        // The colon of `jobs:start` or `{name}:start` is text.
        let may_open = template.is_empty() || template.ends_with(['-', '.', '@']);
        let is_name = |c: char| c.is_alphanumeric() || c == '_';
        let named = || rest[1..].find(|c| !is_name(c)).map_or(rest.len(), |length| length + 1);
        let length = bracketed_length(rest.as_bytes())
            .or_else(|| (first == '*' || first == ':' && may_open).then(named));
        match length {
            Some(length) if first == '{' => template.push_str(&rest[..length]),
            Some(_) if template.ends_with("{value}") => {}
            Some(_) => template.push_str("{value}"),
            None if first == '\\' || has_variable && matches!(first, '?' | '+') => {}
            None => template.push(first),
        }
        has_variable |= length.is_some();
        rest = &rest[length.unwrap_or(first.len_utf8())..];
    }
    (template, has_variable)
}
