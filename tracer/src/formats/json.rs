//! What the JSON formats share: borrowed text, a record's keys, and errors with their place.

use std::{borrow::Cow, fmt, ops::Deref};

use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, Visitor},
};
use serde_json::value::RawValue;

/// What is wrong with a record.
#[derive(Debug)]
pub(crate) struct Flaw {
    /// Bytes from the record's start.
    pub(crate) offset: usize,
    pub(crate) cause: String,
}

impl Flaw {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { offset: 0, cause: cause.into() }
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Flaw> {
    serde_json::from_str(text).map_err(|error| {
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        // serde's own place counts from the record, which would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Flaw { offset, cause: cause.to_owned() }
    })
}

/// A string that is borrowed unless it has escapes, also inside an `Option` or as a key.
#[derive(Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Reads `7`, `"7"` or `7.0`. Elasticsearch takes each for a long, and stores it as it was sent.
pub(super) fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    let text = <&RawValue>::deserialize(deserializer)?.get().trim_matches('"');
    integer(text).ok_or_else(|| D::Error::custom(format!("{text:?} is not a whole number")))
}

/// Reads `7`, and `7.0` or `7e3` as tools write it that hold every number as a float.
#[expect(clippy::cast_possible_truncation, reason = "the value is whole and in range")]
pub(super) fn integer(text: &str) -> Option<i64> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok().or_else(|| {
        let float: f64 = text.parse().ok()?;
        (float.fract() == 0.0 && float.abs() < i64::MAX as f64).then_some(float as i64)
    })
}

/// The number of a protobuf enum's variant, which JSON gives as that number or as its name.
pub(super) fn variant(json: &str, prefix: &str, names: &[&str]) -> Option<i32> {
    let text = json.trim_matches('"');
    text.parse().ok().or_else(|| {
        let name = text.strip_prefix(prefix).unwrap_or(text);
        let position = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        position.or((json == "null").then_some(0))?.try_into().ok()
    })
}

/// A string's content, or any other value as it is written. `null` is nothing.
pub(super) fn text_of(value: &RawValue) -> Option<Cow<'_, str>> {
    match value.get() {
        "null" => None,
        json if json.starts_with('"') => serde_json::from_str(json).ok().map(|Text(text)| text),
        json => Some(json.into()),
    }
}

/// The keys of an object, as far as it is valid JSON.
pub(super) struct Keys(Vec<String>);

impl Keys {
    pub(super) fn of(text: &str) -> Self {
        let mut keys = Self(Vec::new());
        // A broken record is told by the keys before its fault.
        let _ = serde_json::Deserializer::from_str(text).deserialize_map(&mut keys);
        keys
    }

    pub(super) fn has(&self, wanted: &str) -> bool {
        self.0.iter().any(|key| key == wanted)
    }

    pub(super) fn any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|key| self.has(key))
    }

    pub(super) fn are_among(&self, allowed: &[&str]) -> bool {
        !self.0.is_empty() && self.0.iter().all(|key| allowed.contains(&key.as_str()))
    }

    pub(super) fn are(&self, wanted: &[&str]) -> bool {
        self.0.len() == wanted.len() && wanted.iter().all(|key| self.has(key))
    }
}

impl<'de> Visitor<'de> for &mut Keys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key()? {
            self.0.push(key);
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
