//! Finds the variables of a recorded route, whatever its framework, and lays it over a path.

use crate::path::{Dialect, Reach, Route, Segment};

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
    let segments = Route::parse(route, Dialect::Any).segments;
    let mut parts = Vec::new();
    let mut follows_literal = false;
    for (position, segment) in segments.iter().enumerate() {
        let is_last = position + 1 == segments.len();
        let rest = segment.only_variable().filter(|variable| variable.reach == Reach::Rest);
        follows_literal |= segment.literal().is_some();
        parts.push(match (segment.literal(), rest) {
            (Some(text), _) => Part::Literal(text.to_owned()),
            (_, Some(rest)) if rest.name.is_empty() => Part::Anything,
            (_, Some(_)) if is_last && follows_literal => Part::Values,
            (_, Some(_)) if is_last => Part::Anything,
            _ if segment.variables().any(|variable| is_selector(&variable.name, route)) => {
                Part::Selector
            }
            _ => Part::Value(
                Segment::parse(&segment.to_template())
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

/// The generic routes of Spring Data REST and of ASP.NET, and the version of an API.
fn is_selector(variable: &str, route: &str) -> bool {
    match variable {
        "repository" | "search" | "property" => route.contains("{repository}"),
        "area" | "controller" | "action" => route.contains("{controller"),
        _ => matches!(variable, "version" | "apiVersion" | "api_version" | "api-version"),
    }
}
