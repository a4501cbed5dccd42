//! A declared URL, in which braces stand for what is known only at run time.

use crate::{PathTemplate, RequestPath, path::Segment};

/// Stands for a part in braces. Unlike them, it may pass through a route's regex as plain text.
const HOLE: char = '\u{fffc}';

/// The host, which may itself be in braces, and the path.
pub(super) fn split(url: &str) -> (&str, String) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let path = PathTemplate::with_variables_as(path, &HOLE.to_string());
    (host, path)
}

/// A path without its base path, in segments.
pub(super) struct Pattern(Vec<String>);

impl Pattern {
    pub(super) fn new(path: &str) -> Self {
        let path = RequestPath::parse(path);
        Self(
            path.segments()
                .iter()
                .filter(|segment| !segment.is_empty())
                .map(ToString::to_string)
                .collect(),
        )
    }

    pub(super) fn after(&self, base: &str) -> Option<Self> {
        self.0.strip_prefix(&Self::new(base).0[..]).map(|rest| Self(rest.to_vec()))
    }

    /// Its first segment, and the rest.
    pub(super) fn split_first(&self) -> Option<(&str, Self)> {
        self.0.split_first().map(|(first, rest)| (first.as_str(), Self(rest.to_vec())))
    }

    pub(super) fn segments(&self) -> &[String] {
        &self.0
    }

    pub(super) fn has_text(&self) -> bool {
        self.0.iter().any(|segment| !segment.contains(HOLE))
    }

    pub(super) fn starts_with_text(&self) -> bool {
        self.0.first().is_none_or(|segment| !segment.contains(HOLE))
    }

    /// As if an unknown ending that follows text, as in `/orders{}`, were a query.
    pub(super) fn without_ending(&self) -> Option<Self> {
        let (last, rest) = self.0.split_last()?;
        let text = last.trim_end_matches(HOLE);
        (!text.is_empty() && text != last).then(|| Self([rest, &[text.to_owned()]].concat()))
    }

    /// Whether it fits, with each unknown part as the value of a variable.
    pub(super) fn fits(&self, template: &PathTemplate) -> bool {
        let open = |segment: &Segment, part: &String| {
            part.chars().all(|letter| letter == HOLE) && !matches!(segment, Segment::Literal(_))
        };
        let segments = template.segments();
        template.matches(&self.0)
            || (segments.len() == self.0.len()
                && segments.iter().zip(&self.0).all(|(s, part)| open(s, part) || s.matches(part)))
    }

    /// Whether it would fit if an unknown part held text of the template, or several segments.
    pub(super) fn may_fit(&self, template: &PathTemplate) -> bool {
        let Some(open) = self.0.iter().position(|part| part.contains(HOLE)) else { return false };
        let segments = template.segments();
        let before = self.0[open].split(HOLE).next().unwrap_or_default();
        let continues = match segments.get(open) {
            Some(Segment::Literal(text)) => text.starts_with(before),
            next => next.is_some(),
        };
        let ending = self.0.iter().rev().take_while(|part| !part.contains(HOLE));
        continues
            && segments.iter().zip(&self.0[..open]).all(|(segment, part)| segment.matches(part))
            && segments.iter().rev().zip(ending).all(|(segment, part)| segment.matches(part))
    }
}
