//! What the JSON formats share: borrowed text, a record's keys, and errors with their place.

mod flat;
pub(crate) mod nesting;
mod quick;

use std::{borrow::Cow, fmt, ops::Deref, str::FromStr};

use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, Visitor},
};
use serde_json::value::RawValue;

pub(super) use flat::Flat;
pub(super) use quick::ATTRIBUTE;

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

    /// The flaw of `part`, as one of the `record` that it is a slice of.
    pub(super) fn within(self, record: &str, part: &str) -> Self {
        Self { offset: part.as_ptr().addr() - record.as_ptr().addr() + self.offset, ..self }
    }
}

pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Flaw> {
    quick::parse(text).map_or_else(|| serde_json::from_str(text), Ok).map_err(|error| {
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        // serde's own place counts from the record, which would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Flaw { offset, cause: cause.to_owned() }
    })
}

/// Parses a slice of `record`.
pub(super) fn parse_part<'a, T: Deserialize<'a>>(record: &str, part: &'a str) -> Result<T, Flaw> {
    parse(part).map_err(|flaw| flaw.within(record, part))
}

/// A string that is borrowed unless it has escapes, also inside an `Option` or as a key.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Text<'a>(Cow<'a, str>);

// The derived code does the same in a call of its own, and most of a trace is short strings.
impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "most strings are shorter than the call is long")]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Text(text.to_owned().into()))
    }
}

impl Deref for Text<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

/// Reads `7`, `"7"` or `7.0`. Elasticsearch takes each for a long, and stores it as it was sent.
pub(super) fn whole_number<'de, D: Deserializer<'de>, T: FromStr + TryFrom<i64> + TryFrom<u64>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let text = unquoted(Raw::deserialize(deserializer)?.0);
    if let Some(number) = short_number(text).and_then(|number| number.try_into().ok()) {
        return Ok(number);
    }
    let digits = if text == "null" { "0" } else { text };
    let number = digits.parse().ok().or_else(|| integer(digits)?.try_into().ok());
    number.ok_or_else(|| D::Error::custom(format!("{text:?} is not a whole number in range")))
}

/// Reads up to 19 digits, as a time in nanoseconds has. So few need no test for overflow.
fn short_number(text: &str) -> Option<u64> {
    let is_short = (1..=19).contains(&text.len());
    let digit = |byte: u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|&digit| digit < 10);
    is_short.then(|| text.bytes().try_fold(0, |number, byte| Some(10 * number + digit(byte)?)))?
}

/// A string as it is written between its quotes, and any other value as it is.
#[inline]
fn unquoted(json: &str) -> &str {
    if let [b'"', .., b'"'] = json.as_bytes() { &json[1..json.len() - 1] } else { json }
}

/// Reads `null` as the default value.
pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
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
    if let &[digit @ b'0'..=b'9'] = json.as_bytes() {
        return Some((digit - b'0').into());
    }
    let text = json.trim_matches(['"', ' ']);
    integer(text).and_then(|number| number.try_into().ok()).or_else(|| {
        let name = text.strip_prefix(prefix).unwrap_or(text);
        let position = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        position.or((json == "null").then_some(0))?.try_into().ok()
    })
}

pub(super) fn text_of(value: &RawValue) -> Option<Cow<'_, str>> {
    Raw(value.get()).text()
}

/// Any value as it is written. It does what a `RawValue` does, and is quicker for short scalars.
#[derive(Clone, Copy, Debug)]
pub(super) struct Raw<'a>(pub(super) &'a str);

impl<'a> Raw<'a> {
    /// A string's content, or any other value as it is written. `null` is nothing.
    pub(super) fn text(self) -> Option<Cow<'a, str>> {
        match self.0.as_bytes() {
            b"null" => None,
            [b'"', rest @ ..] if rest.contains(&b'\\') => {
                quick::parse(self.0).map(|Text(text)| text)
            }
            _ => Some(unquoted(self.0).into()),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(quick::RAW, RawVisitor)
    }
}

struct RawVisitor;

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_borrowed_str<E>(self, json: &'de str) -> Result<Self::Value, E> {
        Ok(Raw(json))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
        <&RawValue>::deserialize(value).map(|value| Raw(value.get()))
    }
}

/// The members of an object, in their order and with their values not yet parsed.
#[derive(Default)]
pub(super) struct Fields<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'a> Fields<'a> {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(key, value)| (&**key, *value))
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        self.iter().filter_map(|(key, value)| Some((key, text_of(value)?)))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Fields<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields::default())
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// The keys of an object, as far as it is valid JSON.
pub(super) struct Keys<'a>(Vec<String>, &'a str);

impl<'a> Keys<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let mut keys = Self(Vec::new(), text);
        // A broken record is told by the keys before its fault.
        let _ = serde_json::Deserializer::from_str(text).deserialize_map(&mut keys);
        keys
    }

    pub(super) fn has(&self, wanted: &str) -> bool {
        self.0.iter().any(|key| key == wanted)
    }

    /// Whether `key` occurs at any depth.
    pub(super) fn mention(&self, key: &str) -> bool {
        self.1.contains(&format!("\"{key}\""))
    }

    pub(super) fn any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|key| self.has(key))
    }

    pub(super) fn are_among(&self, allowed: &[&str]) -> bool {
        self.0.iter().all(|key| allowed.contains(&key.as_str()))
    }

    pub(super) fn are(&self, wanted: &[&str]) -> bool {
        self.0.len() == wanted.len() && wanted.iter().all(|key| self.has(key))
    }
}

impl<'de> Visitor<'de> for &mut Keys<'_> {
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
