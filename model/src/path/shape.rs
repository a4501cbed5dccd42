//! A route in any framework's syntax, reduced to what all syntaxes share.
//!
//! Tracers record a route as its framework spells it: `/books/:id`, `books/<int:id>`,
//! `/books/{id:int}` or `^books/(?P<id>[^/]+)$`. Its shape keeps the literal segments and the
//! places of the variables, which is enough to find the endpoint that was declared with it.

use super::dialect::{Dialect, Reach, Route, RouteSegment};

/// The literal segments of a route and the places of its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RouteShape(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    /// Plain text, in lower case, since some frameworks ignore the case of a path.
    Literal(String),
    Variable,
    /// A variable that a path may leave out.
    Optional,
    /// The rest of the path. A bare `*` or `**` has no name, and often stands for a whole servlet
    /// or sub-router, not for a handler.
    Rest {
        is_named: bool,
    },
}

impl RouteShape {
    /// Whether `route` has a variable or a wildcard in some framework's syntax.
    pub fn is_template(route: &str) -> bool {
        route.bytes().any(|byte| matches!(byte, b'{' | b'*' | b'<' | b'(' | b'[' | b'^'))
            || route.ends_with('$')
            || route.contains("/:")
    }

    /// Reads a route in any syntax.
    pub fn parse(route: &str) -> Self {
        let segments = Route::parse(route, Dialect::Any).segments;
        let last = segments.len().saturating_sub(1);
        Self(
            segments
                .iter()
                .enumerate()
                .map(|(at, segment)| Part::of(segment, at == last))
                .collect(),
        )
    }

    /// A text that is equal for all spellings of a route, whatever its variables take.
    pub fn key(&self) -> String {
        Self::key_of(&self.0)
    }

    /// Its key, and the keys of what is left as its optional segments are dropped from the end.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        let optional = self.0.iter().rev().take_while(|part| **part == Part::Optional).count();
        (0..=optional).map(|dropped| Self::key_of(&self.0[..self.0.len() - dropped]))
    }

    fn key_of(parts: &[Part]) -> String {
        let text = parts.iter().map(|part| match part {
            Part::Literal(text) => text.as_str(),
            _ => "{}",
        });
        text.flat_map(|text| ["/", text]).collect()
    }

    /// The shape without `prefix`, if it begins with those literals, and else as it is.
    #[must_use]
    pub fn without(mut self, prefix: &[String]) -> Self {
        let is_prefix = prefix.len() <= self.0.len()
            && self.0.iter().zip(prefix).all(|(part, text)| part.is_literal() && part.fits(text));
        if is_prefix {
            self.0.drain(..prefix.len());
        }
        self
    }

    /// The number of its literal segments.
    pub fn literals(&self) -> usize {
        self.0.iter().filter(|part| part.is_literal()).count()
    }

    /// Whether it has no variable.
    pub fn is_literal(&self) -> bool {
        self.literals() == self.0.len()
    }

    /// Whether its end takes the rest of a path.
    pub fn is_catch_all(&self) -> bool {
        matches!(self.0.last(), Some(Part::Rest { .. }))
    }

    /// Whether its end takes the rest of a path into a variable, as a handler does.
    pub fn has_named_rest(&self) -> bool {
        self.0.last() == Some(&Part::Rest { is_named: true })
    }

    /// Whether its last segment is a required variable.
    pub fn ends_in_variable(&self) -> bool {
        self.0.last() == Some(&Part::Variable)
    }

    /// Whether it fits all of `path`.
    pub fn fits(&self, path: &[impl AsRef<str>]) -> bool {
        let may_be_absent = |part: &Part| matches!(part, Part::Optional | Part::Rest { .. });
        (path.len() <= self.0.len() || self.is_catch_all())
            && self.0.iter().skip(path.len()).all(may_be_absent)
            && self.begins(path)
    }

    /// Whether it fits a leading part of `path` and not all of it, as a mount point does.
    pub fn fits_only_start(&self, path: &[impl AsRef<str>]) -> bool {
        path.len() > self.0.len() && !self.is_catch_all() && self.begins(path)
    }

    /// Whether it fits `path` once some leading segments are taken off.
    pub fn fits_end(&self, path: &[impl AsRef<str>]) -> bool {
        (1..path.len()).any(|skip| self.fits(&path[skip..]))
    }

    fn begins(&self, path: &[impl AsRef<str>]) -> bool {
        self.0.iter().zip(path).all(|(part, segment)| part.fits(segment.as_ref()))
    }
}

impl Part {
    fn of(segment: &RouteSegment, is_last: bool) -> Self {
        match (segment.literal(), segment.only_variable()) {
            (Some(text), _) => Self::Literal(text.to_lowercase()),
            (_, Some(variable)) if variable.reach == Reach::Rest && is_last => {
                Self::Rest { is_named: !variable.name.is_empty() }
            }
            (_, Some(variable)) if variable.reach == Reach::Optional => Self::Optional,
            _ => Self::Variable,
        }
    }

    fn is_literal(&self) -> bool {
        matches!(self, Self::Literal(_))
    }

    fn fits(&self, segment: &str) -> bool {
        match self {
            Self::Literal(text) => text.chars().eq(segment.chars().flat_map(char::to_lowercase)),
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_syntax_gives_the_same_shape() {
        let spellings = [
            "/Books/{id}",
            "/books/:id",
            r"/books/:id(\d+)",
            "books/<int:id>/",
            "/books/{id:[0-9]{1,3}}",
            "books/{id:int}",
            "/books/[id]",
            "^books/(?P<pk>[^/.]+)/?$",
        ];
        for route in spellings {
            let expected = [Part::Literal("books".into()), Part::Variable];
            assert_eq!(RouteShape::parse(route).0, expected, "{route}");
        }
    }

    #[test]
    fn the_rest_of_a_path_has_many_spellings() {
        for rest in ["*rest", "{*rest}", "{rest...}", "<path:rest>", "{rest:path}", "(?P<rest>.+)"]
        {
            assert!(RouteShape::parse(&format!("/files/{rest}")).has_named_rest(), "{rest}");
        }
        for route in ["/files/*", "/files/**", "/files/(.*)"] {
            let shape = RouteShape::parse(route);
            assert!(shape.is_catch_all() && !shape.has_named_rest(), "{route}");
        }
    }

    #[test]
    fn an_optional_segment_may_be_left_out() {
        for route in ["/books/:id?", "/books/{id?}", "/books{/:id}", "books/{id=1}"] {
            let shape = RouteShape::parse(route);
            assert_eq!(shape.keys().collect::<Vec<_>>(), ["/books/{}", "/books"], "{route}");
            assert!(shape.fits(&["books"]) && !shape.fits(&["books", "1", "x"]), "{route}");
        }
    }
}
