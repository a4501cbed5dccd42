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
    /// Why, for the report.
    pub reason: Option<String>,
}

impl Exclusion {
    /// Whether no key is given.
    pub fn matches_all(&self) -> bool {
        self.service.is_none() && self.method.is_none() && self.path.is_none()
    }

    pub(crate) fn matches(&self, endpoint: &Endpoint) -> bool {
        self.service.as_ref().is_none_or(|glob| glob.matches(&endpoint.service))
            && self.method.is_none_or(|method| method == endpoint.method)
            && self.path.as_ref().is_none_or(|glob| glob.matches(endpoint.path.as_str()))
    }
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = [
            ("service", self.service.as_ref().map(|glob| glob.text.as_str())),
            ("method", self.method.map(Method::as_str)),
            ("path", self.path.as_ref().map(|glob| glob.text.as_str())),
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
