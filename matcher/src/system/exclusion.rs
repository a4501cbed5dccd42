//! Rules that take endpoints out of the total.

use std::{fmt, str::FromStr};

use model::{Endpoint, PathTemplate, Service, TemplateError, Unresolved};

/// Excludes the endpoints that match every key that is given.
#[derive(Clone, Debug, Default)]
pub struct Exclusion {
    /// The service's name.
    pub service: Option<Glob>,
    /// The endpoint's method in capitals, such as `GET` or `KAFKA`.
    pub method: Option<&'static str>,
    /// The endpoint's path.
    pub path: Option<Glob>,
    /// One of the endpoint's labels. `profile` also stands for every `profile:…`.
    pub label: Option<String>,
    /// The name of one of the endpoint's annotations, with its `@` and its package or without.
    pub annotation: Option<String>,
    /// The file that declares the endpoint. A rule with this key also takes unresolved items.
    pub file: Option<Glob>,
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
            && self.file.is_none()
    }

    /// Whether it takes an item that the scan could not resolve. Nothing but the item's file is
    /// known, so a rule with any other key than `service` does not.
    pub(crate) fn matches_unresolved(&self, item: &Unresolved, services: &[Service]) -> bool {
        let is_in = |glob: &Glob| {
            services.iter().any(|service| glob.matches(&service.name) && item.lies_in(service))
        };
        self.file.as_ref().is_some_and(|glob| glob.matches_file(&item.file))
            && self.service.as_ref().is_none_or(is_in)
            && Self { file: None, service: None, ..self.clone() }.matches_all()
    }

    /// Whether it takes a way in that only the traces show: a whole service, or one of its routes,
    /// RPC methods or destinations.
    pub(crate) fn matches_traced(
        &self,
        service: &str,
        method: Option<&str>,
        path: Option<&str>,
    ) -> bool {
        self.service.as_ref().is_none_or(|glob| glob.matches(service))
            && self.method.is_none_or(|own| Some(own) == method)
            && self.path.as_ref().is_none_or(|glob| path.is_some_and(|path| glob.matches(path)))
            && (self.label.is_none() && self.annotation.is_none() && self.file.is_none())
    }

    pub(crate) fn matches(&self, endpoint: &Endpoint) -> bool {
        self.service.as_ref().is_none_or(|glob| glob.matches(&endpoint.service))
            && self.method.is_none_or(|method| method == endpoint.address.method())
            && self.path.as_ref().is_none_or(|glob| glob.matches(endpoint.address.path()))
            && self.label.as_ref().is_none_or(|label| has_label(endpoint, label))
            && self.annotation.as_ref().is_none_or(|name| has_annotation(endpoint, name))
            && self.file.as_ref().is_none_or(|glob| {
                endpoint.file.as_ref().is_some_and(|file| glob.matches_file(file))
            })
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
            ("method", self.method),
            ("path", self.path.as_ref().map(|glob| glob.text.as_str())),
            ("label", self.label.as_deref()),
            ("annotation", self.annotation.as_deref()),
            ("file", self.file.as_ref().map(|glob| glob.text.as_str())),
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

    /// A folder's name stands for all that is in it.
    fn matches_file(&self, file: &str) -> bool {
        let segments: Vec<_> = file.split('/').filter(|segment| !segment.is_empty()).collect();
        (1..=segments.len()).any(|length| self.pattern.matches(&segments[..length]))
    }
}

impl FromStr for Glob {
    type Err = TemplateError;

    fn from_str(text: &str) -> Result<Self, TemplateError> {
        let pattern = PathTemplate::parse(&PathTemplate::with_variables_as(text, VARIABLE))?;
        Ok(Self { text: text.to_owned(), pattern })
    }
}

/// Why something is outside the total, as the report shows it.
pub(crate) struct Excluding {
    pub(crate) rule: String,
    pub(crate) reason: String,
}

impl From<&Exclusion> for Excluding {
    fn from(rule: &Exclusion) -> Self {
        let reason = rule.reason.clone().unwrap_or_else(|| rule.to_string());
        Self { rule: rule.to_string(), reason }
    }
}
