//! Path templates in OpenAPI's terms, which know only plain variables.

use model::{PathTemplate, closing_brace};

#[derive(Clone, Default)]
pub(super) struct Path {
    pub(super) text: String,
    /// The text without the names of its variables.
    pub(super) shape: String,
    pub(super) variables: Vec<Variable>,
}

/// A variable, or a wildcard that is written as one.
#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) regex: Option<String>,
    /// Whether it takes any number of segments.
    pub(super) is_rest: bool,
}

impl Path {
    /// A variable in a path is always required in OpenAPI, so a template gives a path for each
    /// number of its optional variables.
    pub(super) fn forms_of(template: &PathTemplate) -> Vec<Self> {
        let mut forms: Vec<Self> = Vec::new();
        for kept in 0.. {
            let form = Self::new(template, kept);
            if forms.last().is_some_and(|last| last.shape == form.shape) {
                break;
            }
            forms.push(form);
        }
        forms
    }

    fn new(template: &PathTemplate, mut optional_kept: usize) -> Self {
        let mut path = Self::default();
        let mut rest = template.as_str();
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                '{' => {
                    length = closing_brace(rest).map_or(rest.len(), |end| end + 1);
                    let inside = &rest[1..length - 1];
                    let (name, regex) =
                        inside.split_once(':').map_or((inside, None), |(n, r)| (n, Some(r.trim())));
                    let is_optional = name.ends_with('?');
                    if is_optional && optional_kept == 0 {
                        path.text.pop();
                        path.shape.pop();
                    } else {
                        optional_kept -= usize::from(is_optional);
                        path.push(
                            name.trim().trim_matches(['*', '?']),
                            regex,
                            name.starts_with('*'),
                        );
                    }
                }
                '*' if rest.starts_with("**") => {
                    length = 2;
                    path.push("rest", None, true);
                }
                '*' => path.push("wildcard", None, false),
                '?' => path.push("character", Some("."), false),
                _ => {
                    path.text.push(first);
                    path.shape.push(first);
                }
            }
            rest = &rest[length..];
        }
        if path.text.is_empty() {
            (path.text, path.shape) = ("/".into(), "/".into());
        }
        path
    }

    fn push(&mut self, name: &str, regex: Option<&str>, is_rest: bool) {
        let mut name = if name.is_empty() { "value" } else { name }.to_owned();
        while self.variables.iter().any(|other| other.name == name) {
            name.push('_');
        }
        self.text.extend(["{", &name, "}"]);
        self.shape.push_str("{}");
        self.variables.push(Variable { name, regex: regex.map(str::to_owned), is_rest });
    }
}
