//! JSON as a syntax: one value or a line for each, and their places in the file.

use std::{fmt, time::Duration};

use model::Time;
use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::{Fault, files::File, report::Placed, time::Clock};

/// The top-level values of a file. They borrow from its text, so each knows its place.
pub(super) struct Values<'a> {
    pub(super) file: &'a File,
    pub(super) all: Vec<&'a RawValue>,
    pub(super) torn_at: Option<usize>,
}

impl<'a> Values<'a> {
    pub(super) fn parse(file: &'a File) -> Result<Self, Placed> {
        let mut stream = serde_json::Deserializer::from_str(&file.text).into_iter::<&RawValue>();
        let mut values = Self { file, all: Vec::new(), torn_at: None };
        while let Some(value) = stream.next() {
            let rest = stream.byte_offset();
            match value {
                Ok(value) => values.all.push(value),
                Err(_) if !values.all.is_empty() && is_torn_line(&file.text[rest..]) => {
                    values.torn_at = Some(rest);
                    break;
                }
                Err(error) => return Err((file.offset_of_line(error.line()), broken(&error))),
            }
        }
        Ok(values)
    }

    pub(super) fn offset_of(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.file.text.as_ptr().addr()
    }

    /// Hands each value to `read`, as a `T`.
    pub(super) fn each<T: Deserialize<'a>>(
        &self,
        mut read: impl FnMut(T) -> Result<(), Fault>,
    ) -> Result<(), Placed> {
        self.all.iter().try_for_each(|value| {
            let offset = self.offset_of(value);
            let typed = serde_json::from_str(value.get()).map_err(|error| {
                let line = self.file.line_at(offset) + error.line().saturating_sub(1);
                (self.file.offset_of_line(line), broken(&error))
            })?;
            read(typed).map_err(|fault| (offset, fault))
        })
    }
}

fn broken(error: &serde_json::Error) -> Fault {
    Fault::Syntax { syntax: "JSON", cause: error.to_string() }
}

/// Whether `rest` is the beginning of one line of JSON, as a killed writer leaves it.
fn is_torn_line(rest: &str) -> bool {
    let line = rest.trim();
    !line.contains('\n') && serde_json::from_str::<&RawValue>(line).is_err_and(|e| e.is_eof())
}

/// Whether `text` is sound JSON that breaks off before its first object, or the first item of its
/// array, has ended. What tells its format may then be still to come.
pub(super) fn ends_within_first_item(text: &str) -> bool {
    let item = text.trim_start().strip_prefix('[').unwrap_or(text);
    let first = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_str(item));
    first.is_err_and(|error| error.is_eof())
}

/// The keys of the first object, as far as the text is sound. Those of a `results`, `meta` or
/// `stats` object come as `results.key`, since these words alone are too common to tell a format by.
pub(super) fn first_keys(text: &str) -> Vec<String> {
    struct Keys<'a>(&'a mut Vec<String>, &'static str);

    impl<'de> serde::de::DeserializeSeed<'de> for Keys<'_> {
        type Value = ();

        fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
            deserializer.deserialize_any(self)
        }
    }

    impl<'de> Visitor<'de> for Keys<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
            IgnoredAny.visit_seq(items).map(drop)
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some(key) = map.next_key::<String>()? {
                self.0.push(format!("{}{key}", self.1));
                match (self.1, key.as_str()) {
                    ("", "results") => map.next_value_seed(Keys(self.0, "results."))?,
                    ("", "meta") => map.next_value_seed(Keys(self.0, "meta."))?,
                    ("", "stats") => map.next_value_seed(Keys(self.0, "stats."))?,
                    _ => _ = map.next_value::<IgnoredAny>()?,
                }
            }
            Ok(())
        }
    }

    let mut keys = Vec::new();
    let object = text.trim_start().strip_prefix('[').unwrap_or(text);
    _ = serde_json::Deserializer::from_str(object).deserialize_map(Keys(&mut keys, ""));
    keys
}

/// An instant, as an epoch or as text.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a time is neither a number nor a string")]
pub(super) enum Instant {
    Epoch(serde_json::Number),
    Text(String),
}

impl Instant {
    pub(super) fn read(&self, field: &'static str, clock: &mut Clock<'_>) -> Result<Time, Fault> {
        match self {
            Self::Epoch(number) => clock.read(field, &number.to_string()),
            Self::Text(text) => clock.read(field, text),
        }
    }
}

/// A length in milliseconds. Writers put a negative one where they have none.
pub(super) fn millis(length: f64) -> Duration {
    Duration::try_from_secs_f64(length / 1000.0).unwrap_or_default()
}
