//! Path templates, in Spring's pattern syntax.

mod jax_rs;
mod segment;

use std::{borrow::Cow, cmp::Reverse, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use jax_rs::{JaxRsPattern, JaxRsRank};
pub(crate) use segment::Segment;
pub use segment::closing_brace;

/// A path as a mapping declares it, with one leading slash and no trailing one.
///
/// It knows `{name}`, `{name:regex}`, `?`, `*`, `**`, `{*rest}` and segments that mix them.
/// Templates compare by their text; [`Self::identity`] ignores the names of variables.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PathTemplate {
    text: String,
    segments: Vec<Segment>,
    had_trailing_slash: bool,
}

/// Why a text is no path template.
#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    /// A `{` is never closed, or a `}` was never opened.
    #[error("the braces in `{0}` do not pair up")]
    Braces(String),
    /// The regex of a variable does not compile.
    #[error("the regex in `{0}` is not valid: {1}")]
    Regex(String, String),
}

/// Spring's ranking of the templates that match one path: the least gets the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Specificity {
    catch_all_length: Option<Reverse<usize>>,
    score: usize,
    length: Reverse<usize>,
}

impl PathTemplate {
    /// Reads a template, adding its leading slash and dropping a trailing one.
    pub fn parse(text: &str) -> Result<Self, TemplateError> {
        let bare = text.trim_matches('/');
        let parts = segment::split(bare).ok_or_else(|| TemplateError::Braces(text.to_owned()))?;
        let segments = parts.into_iter().map(Segment::parse).collect::<Result<_, _>>()?;
        Ok(Self { text: format!("/{bare}"), segments, had_trailing_slash: text.ends_with('/') })
    }

    /// Whether it was read from a text that ended in a slash, as a list written by hand may have it.
    pub fn had_trailing_slash(&self) -> bool {
        self.had_trailing_slash
    }

    /// The template as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The template without the names of its variables. Their regexes stay.
    pub fn identity(&self) -> String {
        Self::identity_of(&self.text)
    }

    /// The identity that `text` would have as a template, without the cost of compiling it.
    pub fn identity_of(text: &str) -> String {
        segment::rewrite_variables(text, |variable, identity| {
            let regex = variable.split_once(':').map_or("", |(_, regex)| regex.trim());
            let mark = match variable.as_bytes() {
                [b'*', ..] => "*",
                _ if regex.is_empty() => "",
                _ => ":",
            };
            identity.extend(["{", mark, regex, "}"]);
        })
    }

    /// `text` as a template would be written, with `stand_in` in the place of each variable.
    pub fn with_variables_as(text: &str, stand_in: &str) -> String {
        segment::rewrite_variables(text, |_, rewritten| rewritten.push_str(stand_in))
    }

    /// Whether it has a `**` or a `{*rest}`.
    pub fn is_catch_all(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Rest(_)))
    }

    /// The names of its variables, in order.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().flat_map(Segment::variables).map(String::as_str)
    }

    /// Whether a segment is plain text. A template with none fits the end of almost any path.
    pub fn has_literal(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Literal(_)))
    }

    /// Whether it has neither variables nor wildcards.
    pub fn is_literal(&self) -> bool {
        self.segments.iter().all(|segment| matches!(segment, Segment::Literal(_)))
    }

    /// Whether it matches the decoded segments of a path.
    pub fn matches(&self, path: &[impl AsRef<str>]) -> bool {
        self.align(path, |_, _| {})
    }

    /// The value that `path` gives to each variable that lies within one segment.
    pub fn values<'p>(&self, path: &'p [impl AsRef<str>]) -> Vec<(&str, &'p str)> {
        let mut aligned = vec![None; self.segments.len()];
        if !self.align(path, |segment, part| aligned[segment] = Some(path[part].as_ref())) {
            return Vec::new();
        }
        let pairs = self.segments.iter().zip(aligned);
        pairs.filter_map(|(segment, part)| Some(segment.values(part?))).flatten().collect()
    }

    /// Its rank under `PathPattern`. A regex adds no priority, and neither does position.
    pub fn specificity(&self) -> Specificity {
        let length = Reverse(self.segments.iter().map(|segment| 1 + segment.length()).sum());
        let score = self.segments.iter().map(Segment::score).sum();
        Specificity { catch_all_length: self.is_catch_all().then_some(length), score, length }
    }

    pub(crate) fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Glob matching over segments. It backtracks only to the latest `**`, which is enough and
    /// keeps the time polynomial. `pair` hears of each segment and the part that it took.
    fn align(&self, path: &[impl AsRef<str>], mut pair: impl FnMut(usize, usize)) -> bool {
        let (mut segment, mut part) = (0, 0);
        let mut latest_rest = None;
        while part < path.len() {
            match self.segments.get(segment) {
                Some(Segment::Rest(_)) => {
                    segment += 1;
                    latest_rest = Some((segment, part));
                }
                Some(one) if one.matches(path[part].as_ref()) => {
                    pair(segment, part);
                    (segment, part) = (segment + 1, part + 1);
                }
                _ => {
                    let Some((after_rest, taken)) = latest_rest else { return false };
                    (segment, part) = (after_rest, taken + 1);
                    latest_rest = Some((segment, part));
                }
            }
        }
        self.segments[segment..].iter().all(|segment| matches!(segment, Segment::Rest(_)))
    }
}

impl PartialEq for PathTemplate {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for PathTemplate {}

impl PartialOrd for PathTemplate {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for PathTemplate {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.text.cmp(&other.text)
    }
}

impl fmt::Display for PathTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl TryFrom<String> for PathTemplate {
    type Error = TemplateError;

    fn try_from(text: String) -> Result<Self, TemplateError> {
        Self::parse(&text)
    }
}

impl From<PathTemplate> for String {
    fn from(template: PathTemplate) -> Self {
        template.text
    }
}

impl JsonSchema for PathTemplate {
    fn schema_name() -> Cow<'static, str> {
        "PathTemplate".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RequestPath;

    fn template(text: &str) -> PathTemplate {
        PathTemplate::parse(text).unwrap()
    }

    #[test]
    fn matches_as_spring_does() {
        for (pattern, path, expected) in [
            ("", "/", true),
            ("/a/{x}", "/a/b.json", true),
            ("/a/{x}", "/a", false),
            ("/a/{x}/c", "/a//c", false),
            ("/a/{x}", "/A/b", false),
            (r"/y/{y:\d{4}}", "/y/2026", true),
            (r"/y/{y:\d{4}}", "/y/20260", false),
            ("/f/{x:.+}", "/f/a/b", false),
            ("/f/{x:[^/]+}/g", "/f/a/g", true),
            ("/{x:a|b}", "/ab", false),
            ("/{x:^(?!api).*$}", "/home", true),
            ("/{x:^(?!api).*$}", "/apis", false),
            (r"/{x:\p{Alnum}+}", "/a1", true),
            ("/a/**", "/a", true),
            ("/a/{*rest}", "/a/b/c", true),
            ("/**/welcome", "/a/welcome/b/welcome", true),
            ("/**/welcome", "/a/welcome/b", false),
            ("/t?st/*.png", "/test/a.png", true),
            ("/t?st/*.png", "/test/apng", false),
            ("/v{n}/{name}:start", "/v2/job:start", true),
        ] {
            let matched = template(pattern).matches(RequestPath::parse(path).segments());
            assert_eq!(matched, expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn variables_in_a_mixed_segment_are_greedy() {
        let template = template("/{dir}/{name}-{version}.zip");
        let values = template.values(&["lib", "a-b-c.zip"]);
        assert_eq!(values, [("dir", "lib"), ("name", "a-b"), ("version", "c")]);
    }

    #[test]
    fn identity_drops_names_and_keeps_regexes() {
        let identity = template(r"a/{id}/{n:\d+}/v{major}/{*rest}/").identity();
        assert_eq!(identity, r"/a/{}/{:\d+}/v{}/{*}");
    }

    #[test]
    fn ranks_as_spring_does() {
        let rank = |text| template(text).specificity();
        let best_first = ["/a/b/c", "/a/{x}/c", "/a/{x}/{y}", "/a/*/c", "/a/b/**", "/a/**", "/**"];
        assert!(best_first.is_sorted_by(|a, b| rank(a) < rank(b)));
        assert!(rank("/order/{x}") < rank("/{x}/b"));
        assert_eq!(rank("/a/{x}"), rank("/{x}/b"));
        assert_eq!(rank(r"/{id:\d+}"), rank("/{name}"));
    }

    #[test]
    fn a_broken_template_is_refused() {
        for text in ["/a/{id", "/a/id}", "/{id:[}"] {
            assert!(PathTemplate::parse(text).is_err(), "{text}");
        }
    }
}
