//! Text of which some parts may be unknown.

use std::{fmt, rc::Rc};

use super::limits::MAX_LENGTH;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text {
    /// No two known parts are neighbours, and none is empty.
    parts: Rc<[Part]>,
    /// Whether it is the value of a setting, which a deployment may change.
    pub(super) is_setting: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Known(String),
    /// Text that only the running service knows, with the name of its variable if it has one.
    Unknown(String),
    /// The environment variable of this name, which no deployment sets and which reads as empty.
    Unset(String),
}

impl Text {
    pub(crate) fn unknown(name: &str) -> Self {
        Self::from_iter([Part::Unknown(name.to_owned())])
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The whole text, if no part of it is unknown.
    pub(crate) fn known(&self) -> Option<String> {
        let known = self.parts.iter().map(|part| match part {
            Part::Known(text) => Some(text.as_str()),
            Part::Unset(_) => Some(""),
            Part::Unknown(_) => None,
        });
        known.collect()
    }

    /// The known text before the first part that is not.
    pub(crate) fn start(&self) -> &str {
        if let Some(Part::Known(text)) = self.parts.first() { text } else { "" }
    }

    /// The known text after the last part that is not.
    pub(crate) fn end(&self) -> &str {
        if let Some(Part::Known(text)) = self.parts.last() { text } else { "" }
    }

    pub(crate) fn concat(&self, other: &Self) -> Self {
        let parts = self.parts.iter().chain(other.parts.iter()).cloned();
        Self { is_setting: self.is_setting || other.is_setting, ..parts.collect() }
    }

    /// Changes each known part. `change` is also told whether the part is the first and the last.
    pub(super) fn map_known(&self, change: impl Fn(&str, bool, bool) -> String) -> Self {
        let parts = self.parts.iter().enumerate().map(|(position, part)| match part {
            Part::Known(text) => {
                Part::Known(change(text, position == 0, position + 1 == self.parts.len()))
            }
            other => other.clone(),
        });
        Self { is_setting: self.is_setting, ..parts.collect() }
    }

    pub(super) fn length(&self) -> usize {
        self.parts.iter().map(Part::length).sum()
    }
}

impl Part {
    fn length(&self) -> usize {
        let (Self::Known(text) | Self::Unknown(text) | Self::Unset(text)) = self;
        text.len().max(1)
    }
}

/// A text that grows past the limit is unknown. A literal may be longer, as a schema is.
impl FromIterator<Part> for Text {
    fn from_iter<I: IntoIterator<Item = Part>>(given: I) -> Self {
        let (mut parts, mut length) = (Vec::new(), 0);
        for part in given {
            length += part.length();
            match (parts.last_mut(), part) {
                _ if length > MAX_LENGTH => return Self::unknown(""),
                (_, Part::Known(text)) if text.is_empty() => {}
                (Some(Part::Known(last)), Part::Known(text)) => last.push_str(&text),
                (_, part) => parts.push(part),
            }
        }
        Self { parts: parts.into(), is_setting: false }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        let part = (!text.is_empty()).then(|| Part::Known(text.to_owned()));
        Self { parts: part.into_iter().collect(), is_setting: false }
    }
}

/// An unknown part is shown as `${name}`.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Known(text) => f.write_str(text),
            Part::Unknown(name) if name.is_empty() => f.write_str("${…}"),
            Part::Unknown(name) | Part::Unset(name) => write!(f, "${{{name}}}"),
        })
    }
}
