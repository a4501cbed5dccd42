//! A route in any framework's syntax, reduced to what all syntaxes share.
//!
//! Tracers record a route as its framework spells it: `/books/:id`, `books/<int:id>`,
//! `/books/{id:int}` or `^books/(?P<id>[^/]+)$`. Its shape keeps the literal segments and the
//! places of the variables, which is enough to find the endpoint that was declared with it.

/// The segments of a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RouteShape(Vec<Part>);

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

/// Whether `route` has a variable or a wildcard in some framework's syntax.
pub(crate) fn is_template(route: &str) -> bool {
    route.contains(['{', '*', '<', '(', '[', '^']) || route.ends_with('$') || route.contains("/:")
}

impl RouteShape {
    pub(crate) fn parse(route: &str) -> Self {
        // Express 5 writes an optional segment as `{/:id}`, with the slash inside.
        let route = route.replace("{/:", "/{?").replace("{/*", "/{*");
        let route = route.trim_end_matches('$').trim_end_matches("/?");
        let segments = split_outside_brackets(route);
        let last = segments.len().saturating_sub(1);
        Self(segments.iter().enumerate().map(|(at, text)| Part::parse(text, at == last)).collect())
    }

    /// The same for all spellings of a route, and whether its variables take one segment or more.
    pub(crate) fn key(&self) -> String {
        Self::key_of(&self.0)
    }

    /// Its key, and the keys of what is left as its optional segments are dropped from the end.
    pub(crate) fn keys(&self) -> impl Iterator<Item = String> {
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
    pub(crate) fn without(mut self, prefix: &[String]) -> Self {
        let is_prefix = prefix.len() <= self.0.len()
            && self.0.iter().zip(prefix).all(|(part, text)| part.is_literal() && part.fits(text));
        if is_prefix {
            self.0.drain(..prefix.len());
        }
        self
    }

    pub(crate) fn literals(&self) -> usize {
        self.0.iter().filter(|part| part.is_literal()).count()
    }

    pub(crate) fn is_literal(&self) -> bool {
        self.literals() == self.0.len()
    }

    pub(crate) fn is_catch_all(&self) -> bool {
        matches!(self.0.last(), Some(Part::Rest { .. }))
    }

    pub(crate) fn has_named_rest(&self) -> bool {
        self.0.last() == Some(&Part::Rest { is_named: true })
    }

    pub(crate) fn ends_in_variable(&self) -> bool {
        self.0.last() == Some(&Part::Variable)
    }

    /// Whether it fits all of `path`.
    pub(crate) fn fits(&self, path: &[impl AsRef<str>]) -> bool {
        let may_be_absent = |part: &Part| matches!(part, Part::Optional | Part::Rest { .. });
        (path.len() <= self.0.len() || self.is_catch_all())
            && self.0.iter().skip(path.len()).all(may_be_absent)
            && self.begins(path)
    }

    /// Whether it fits a leading part of `path` and not all of it, as a mount point does.
    pub(crate) fn fits_only_start(&self, path: &[impl AsRef<str>]) -> bool {
        path.len() > self.0.len() && !self.is_catch_all() && self.begins(path)
    }

    /// Whether it fits `path` once some leading segments are taken off.
    pub(crate) fn fits_end(&self, path: &[impl AsRef<str>]) -> bool {
        (1..path.len()).any(|skip| self.fits(&path[skip..]))
    }

    fn begins(&self, path: &[impl AsRef<str>]) -> bool {
        self.0.iter().zip(path).all(|(part, segment)| part.fits(segment.as_ref()))
    }
}

impl Part {
    fn parse(text: &str, is_last: bool) -> Self {
        // Django joins the patterns of nested lists, each of which may begin with `^`.
        let text = text.trim_start_matches('^');
        let bare = text.trim_end_matches(['}', ')', ']']);
        let takes_slashes = text.starts_with("<path:")
            || ["*", "{*", "[...", "[[..."].iter().any(|mark| text.starts_with(mark))
            || ["...", ":path", ".+", ".*"].iter().any(|mark| bare.ends_with(mark))
            || text.starts_with(':') && text.ends_with(['*', '+']);
        let is_pattern = text.starts_with(':') || text.contains(['{', '<', '(', '[', '*', '?']);
        if takes_slashes && is_last && !text.starts_with("*.") {
            Self::Rest { is_named: text.contains(char::is_alphabetic) }
        } else if !is_pattern {
            Self::Literal(text.replace('\\', "").to_lowercase())
        } else if text.starts_with("{?") || bare.ends_with('?') || has_default(text) {
            Self::Optional
        } else {
            Self::Variable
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

/// ASP.NET's `{action=Index}`.
fn has_default(segment: &str) -> bool {
    let name = segment.strip_prefix('{').and_then(|rest| rest.split_once('='));
    name.is_some_and(|(name, _)| name.chars().all(char::is_alphanumeric))
}

/// The non-empty segments. A regex may have slashes of its own, as in `[^/]+`.
fn split_outside_brackets(route: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_separator = |character: char| {
        match character {
            '{' | '(' | '[' => depth += 1,
            '}' | ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == '/' && depth == 0
    };
    route.split(is_separator).filter(|segment| !matches!(*segment, "" | "^")).collect()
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
