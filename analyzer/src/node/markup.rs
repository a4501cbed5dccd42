//! Finds the start tags and scripts of a page, a server's template or a single-file component.
//!
//! An HTML parser would not do: a template's own expressions, such as `{{ url_for("home") }}`, may
//! hold quotes and angle brackets anywhere.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::regex;

/// The single-file components, whose scripts are modules.
pub(super) const COMPONENTS: [&str; 3] = ["vue", "svelte", "astro"];
const PAGES: [&str; 22] = [
    "html",
    "htm",
    "xhtml",
    "jsp",
    "jspf",
    "ftl",
    "ftlh",
    "vm",
    "ejs",
    "hbs",
    "handlebars",
    "mustache",
    "njk",
    "jinja",
    "jinja2",
    "j2",
    "twig",
    "liquid",
    "tmpl",
    "gohtml",
    "cshtml",
    "tpl",
];

/// An expression that the server or a framework replaces before the browser uses the text.
pub(super) const TEMPLATE_EXPRESSION: &str =
    r"\{\{[^{}]*\}\}\}?|\{%[^{}]*%\}|<%[^%]*%>|\[\[[$@#][^\[\]]*\]\]";

pub(super) fn is_markup(extension: &str) -> bool {
    PAGES.contains(&extension) || COMPONENTS.contains(&extension)
}

/// A start tag.
pub(super) struct Tag<'t> {
    /// The name, in lower case.
    pub(super) name: String,
    pub(super) attributes: Vec<Attribute<'t>>,
    /// The text of a `<script>`, and the line where it starts.
    pub(super) script: Option<(&'t str, u32)>,
}

pub(super) struct Attribute<'t> {
    pub(super) name: &'t str,
    pub(super) value: &'t str,
    pub(super) line: u32,
}

impl<'t> Tag<'t> {
    pub(super) fn attribute(&self, name: &str) -> Option<&'t str> {
        let mut attributes = self.attributes.iter();
        attributes
            .find(|attribute| attribute.name.eq_ignore_ascii_case(name))
            .map(|attribute| attribute.value)
    }
}

/// The start tags outside comments, in order.
pub(super) fn tags(text: &str) -> Vec<Tag<'_>> {
    static START: LazyLock<Regex> = LazyLock::new(|| regex(r"<!--|<([A-Za-z][\w:.-]*)"));
    static SCRIPT_END: LazyLock<Regex> = LazyLock::new(|| regex("(?i-u)</script"));
    let mut cursor = Cursor { rest: text, line: 1 };
    let mut tags = Vec::new();
    while let Some(start) = START.captures(cursor.rest) {
        cursor.advance(start.get_match().end());
        let Some(name) = start.get(1) else {
            cursor.advance(cursor.rest.find("-->").unwrap_or(cursor.rest.len()));
            continue;
        };
        let (name, attributes) = (name.as_str().to_ascii_lowercase(), cursor.attributes());
        let script = (name == "script").then(|| {
            let line = cursor.line;
            let end = SCRIPT_END.find(cursor.rest).map_or(cursor.rest.len(), |end| end.start());
            (cursor.advance(end), line)
        });
        tags.push(Tag { name, attributes, script });
    }
    tags
}

struct Cursor<'t> {
    rest: &'t str,
    line: u32,
}

impl<'t> Cursor<'t> {
    /// Moves on, and gives the text that it passed.
    fn advance(&mut self, length: usize) -> &'t str {
        let passed;
        (passed, self.rest) = self.rest.split_at(length);
        let lines = memchr::memchr_iter(b'\n', passed.as_bytes()).count();
        self.line = self.line.saturating_add(u32::try_from(lines).unwrap_or(u32::MAX));
        passed
    }

    /// Reads up to the end of the tag.
    fn attributes(&mut self) -> Vec<Attribute<'t>> {
        let mut attributes = Vec::new();
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if self.rest.is_empty() || self.rest.starts_with('>') {
                self.advance(self.rest.len().min(1));
                return attributes;
            }
            let line = self.line;
            let name =
                self.take_until(|letter| letter.is_whitespace() || matches!(letter, '=' | '>'));
            let Some(value) = self.rest.trim_start().strip_prefix('=') else { continue };
            self.advance(self.rest.len() - value.trim_start().len());
            let value = match self.rest.chars().next() {
                Some(quote @ ('"' | '\'')) => {
                    self.advance(1);
                    let value = self.take_until(|letter| letter == quote);
                    self.advance(self.rest.len().min(1));
                    value
                }
                _ => self.take_until(|letter| letter.is_whitespace() || letter == '>'),
            };
            attributes.push(Attribute { name, value, line });
        }
    }

    /// Takes the text before the first character that ends it, outside a template's expressions.
    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'t str {
        static EXPRESSION: LazyLock<Regex> =
            LazyLock::new(|| regex(&format!("^(?:{TEMPLATE_EXPRESSION})")));
        let mut length = 0;
        while let Some(letter) =
            self.rest[length..].chars().next().filter(|letter| !is_end(*letter))
        {
            let expression =
                matches!(letter, '{' | '<' | '[').then(|| EXPRESSION.find(&self.rest[length..]));
            length += expression.flatten().map_or(letter.len_utf8(), |expression| expression.len());
        }
        self.advance(length)
    }
}
