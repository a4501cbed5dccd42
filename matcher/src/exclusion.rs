//! Rules that take endpoints out of the denominator.

use std::{fmt, str::FromStr};

use model::{Endpoint, Method, PathTemplate, TemplateError};

/// Excludes the endpoints that match every key that is given.
#[derive(Clone, Debug, Default)]
pub struct Exclusion {
    /// The service's name.
    pub service: Option<Glob>,
    /// The endpoint's method.
    pub method: Option<Method>,
    /// The endpoint's path.
    pub path: Option<Glob>,
    /// One of the endpoint's labels. `profile` also stands for every `profile:…`.
    pub label: Option<String>,
    /// The name of one of the endpoint's annotations, with its `@` and its package or without.
    pub annotation: Option<String>,
    /// Why, for the report.
    pub reason: Option<String>,
}

impl Exclusion {
    /// Whether no key is given.
    pub fn matches_all(&self) -> bool {
        self.service.is_none()
            && self.method.is_none()
            && self.path.is_none()
            && self.label.is_none()
            && self.annotation.is_none()
    }

    pub(crate) fn matches(&self, endpoint: &Endpoint) -> bool {
        self.service.as_ref().is_none_or(|glob| glob.matches(&endpoint.service))
            && self.method.is_none_or(|method| method == endpoint.method)
            && self.path.as_ref().is_none_or(|glob| glob.matches(endpoint.path.as_str()))
            && self.label.as_ref().is_none_or(|label| has_label(endpoint, label))
            && self.annotation.as_ref().is_none_or(|name| has_annotation(endpoint, name))
    }
}

fn has_label(endpoint: &Endpoint, label: &str) -> bool {
    let names = endpoint.labels.iter().flat_map(|own| own.split(':').take(1).chain([own.as_str()]));
    names.into_iter().any(|name| name.eq_ignore_ascii_case(label.trim()))
}

fn has_annotation(endpoint: &Endpoint, name: &str) -> bool {
    let simple = name.trim().rsplit(['.', '@']).next();
    endpoint.annotations.iter().any(|own| Some(own.as_str()) == simple)
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = [
            ("service", self.service.as_ref().map(|glob| glob.text.as_str())),
            ("method", self.method.map(Method::as_str)),
            ("path", self.path.as_ref().map(|glob| glob.text.as_str())),
            ("label", self.label.as_deref()),
            ("annotation", self.annotation.as_deref()),
        ];
        let given = keys.iter().filter_map(|&(key, value)| Some(format!("{key} = {:?}", value?)));
        f.write_str(&given.collect::<Vec<_>>().join(", "))
    }
}

/// A pattern over names and templates: `*` within a segment, `**` across segments.
///
/// A variable matches any variable and no literal, so that `/users/{id}` leaves `/users/me` in.
#[derive(Clone, Debug)]
pub struct Glob {
    text: String,
    pattern: PathTemplate,
}

/// Stands for a variable on both sides. No path holds it.
const VARIABLE: &str = "\0";

impl Glob {
    fn matches(&self, text: &str) -> bool {
        let text = PathTemplate::with_variables_as(text, VARIABLE);
        self.pattern.matches(&text[1..].split_terminator('/').collect::<Vec<_>>())
    }
}

impl FromStr for Glob {
    type Err = TemplateError;

    fn from_str(text: &str) -> Result<Self, TemplateError> {
        let pattern = PathTemplate::parse(&PathTemplate::with_variables_as(text, VARIABLE))?;
        Ok(Self { text: text.to_owned(), pattern })
    }
}
