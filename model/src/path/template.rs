//! Path templates, in the one syntax that spancov writes them in for every framework.

mod jax_rs;
mod segment;

use std::{cmp::Reverse, fmt};

pub use jax_rs::{JaxRsPattern, JaxRsRank};
pub(crate) use segment::Segment;
pub use segment::closing_brace;

/// A path as a mapping declares it, with one leading slash and no trailing one.
///
/// It knows `{name}`, `{name:regex}`, `?`, `*`, `**`, `{*rest}` and segments that mix them,
/// as Spring does. A segment that may be left out is `{name?}` or `{name?:regex}`.
/// Templates compare by their text; [`Self::identity`] ignores the names of variables.
#[derive(Clone, Debug)]
pub struct PathTemplate {
    text: String,
    segments: Vec<Segment>,
    had_trailing_slash: bool,
    /// The positions of the segments that a request may leave out.
    optional: Vec<usize>,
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
        let (mut segments, mut optional) = (Vec::with_capacity(parts.len()), Vec::new());
        for part in parts {
            let required = segment::without_optional_mark(part);
            optional.extend(required.is_some().then_some(segments.len()));
            segments.push(Segment::parse(required.as_deref().unwrap_or(part))?);
        }
        let had_trailing_slash = text.ends_with('/');
        Ok(Self { text: format!("/{bare}"), segments, had_trailing_slash, optional })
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
            let (name, regex) = variable.split_once(':').unwrap_or((variable, ""));
            let (optional, regex) = (if name.ends_with('?') { "?" } else { "" }, regex.trim());
            let mark = match variable.as_bytes() {
                [b'*', ..] => "*",
                _ if regex.is_empty() => "",
                _ => ":",
            };
            identity.extend(["{", optional, mark, regex, "}"]);
        })
    }

    /// `text` as a template would be written, with `stand_in` in the place of each variable.
    pub fn with_variables_as(text: &str, stand_in: &str) -> String {
        segment::rewrite_variables(text, |_, rewritten| rewritten.push_str(stand_in))
    }

    /// Whether it has a `**` or a `{*rest}`.
    #[inline]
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
        self.forms().any(|form| align(form, path, |_, _| {}))
    }

    /// The value that `path` gives to each variable that lies within one segment.
    pub fn values<'p>(&self, path: &'p [impl AsRef<str>]) -> Vec<(&str, &'p str)> {
        let values = self.forms().find_map(|form| {
            let mut taken = Vec::new();
            let fits = align(form, path, |segment, part| {
                // After backtracking, a segment takes another part than it took before.
                taken.retain(|(earlier, _)| *earlier < segment);
                taken.push((segment, path[part].as_ref()));
            });
            let values = taken.into_iter().filter_map(|(segment, part)| {
                form.get(segment).map(|segment| segment.values(part))
            });
            fits.then(|| values.flatten().collect())
        });
        values.unwrap_or_default()
    }

    /// Its rank under `PathPattern`. A regex adds no priority, and neither does position.
    pub fn specificity(&self) -> Specificity {
        let length = Reverse(self.segments.iter().map(|segment| 1 + segment.length()).sum());
        let score = self.segments.iter().map(Segment::score).sum();
        Specificity { catch_all_length: self.is_catch_all().then_some(length), score, length }
    }

    /// Its rank where segments are compared from the left: plain text comes before a pattern, a
    /// variable and a catch-all, in that order. The template with the lowest rank gets the request.
    pub fn literal_first_rank(&self) -> u128 {
        const BITS: usize = 3;
        let class = |segment: &Segment| match segment {
            Segment::Literal(_) => 1,
            Segment::Pattern(_) => 2,
            Segment::Variable(_) => 3,
            Segment::Rest(_) => 4,
        };
        let classes = self.segments.iter().map(class).chain(std::iter::repeat(0));
        classes.take(u128::BITS as usize / BITS).fold(0, |rank, class| rank << BITS | class)
    }

    /// The template with its plain segments in lower case, for a framework that ignores letter case.
    #[must_use]
    pub fn with_lowercase_literals(&self) -> Self {
        let mut lowered = self.clone();
        for segment in &mut lowered.segments {
            if let Segment::Literal(text) = segment {
                *text = text.to_lowercase();
            }
        }
        lowered
    }

    pub(crate) fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The sequences of segments that a request may fit: all of them, then all but the last
    /// optional one, and so on.
    #[inline]
    pub(crate) fn forms(&self) -> impl Iterator<Item = Form<'_>> {
        let kept = (0..=self.optional.len()).rev();
        kept.map(|kept| Form { segments: &self.segments, left_out: &self.optional[kept..] })
    }
}

/// The segments of a template, less some optional ones.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    segments: &'a [Segment],
    /// Positions in `segments`, in order.
    left_out: &'a [usize],
}

impl<'a> Form<'a> {
    #[inline]
    fn get(self, position: usize) -> Option<&'a Segment> {
        let skip = |position, &left_out: &usize| position + usize::from(left_out <= position);
        self.segments.get(self.left_out.iter().fold(position, skip))
    }

    /// Its segments from a position on.
    pub(crate) fn from(self, position: usize) -> impl Iterator<Item = &'a Segment> {
        (position..).map_while(move |position| self.get(position))
    }
}

/// Glob matching over segments. It backtracks only to the latest `**`, which is enough and keeps the
/// time polynomial. `pair` is told the position of each segment and of the part that it took.
fn align(form: Form<'_>, path: &[impl AsRef<str>], mut pair: impl FnMut(usize, usize)) -> bool {
    let (mut segment, mut part) = (0, 0);
    let mut latest_rest = None;
    while part < path.len() {
        match form.get(segment) {
            Some(Segment::Rest(_)) => {
                segment += 1;
                latest_rest = Some((segment, part));
            }
            Some(single) if single.matches(path[part].as_ref()) => {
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
    form.from(segment).all(|segment| matches!(segment, Segment::Rest(_)))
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
            ("/a/{x?}", "/a", true),
            ("/a/{x?}", "/a/b", true),
            ("/a/{x?}", "/a/b/c", false),
            ("/{lang?}/docs/{page?}", "/docs", true),
            ("/{lang?}/docs/{page?}", "/en/docs", true),
            (r"/a/{x?:\d+}", "/a", true),
            (r"/a/{x?:\d+}", "/a/b", false),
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
