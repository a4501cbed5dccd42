//! Values that flags and the config file spell the same way.

use std::{fmt, marker::PhantomData, str::FromStr, time::Duration};

use jiff::{fmt::temporal::DateTimeParser, tz::TimeZone};
use serde::{
    Deserialize, Deserializer,
    de::{self, IntoDeserializer},
};

/// A time zone: a name such as `Europe/Berlin`, an offset such as `+05:30`, `UTC` or `local`.
#[derive(Clone, Debug)]
pub(crate) struct Zone(pub(crate) TimeZone);

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let zone = match text.to_lowercase().as_str() {
            "local" => TimeZone::try_system(),
            "z" | "utc" => Ok(TimeZone::UTC),
            _ => DateTimeParser::new().parse_time_zone(text.strip_prefix("UTC").unwrap_or(text)),
        };
        zone.map(Self).map_err(|_| {
            format!("`{text}` is not a time zone such as Europe/Berlin, +05:30, UTC or local")
        })
    }
}

/// A length of time such as `90s` or `2m`. A bare number is seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Length(pub(crate) Duration);

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let length = model::parse_length(text).and_then(|signed| signed.try_into().ok());
        length
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a length of time such as 90s or 2m"))
    }
}

/// Reads a string, a number or a TOML date as its flag would be read.
pub(crate) fn parsed<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: fmt::Display>,
{
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Array(_) | toml::Value::Table(_) => {
            return Err(de::Error::custom("this key takes one value"));
        }
        other => other.to_string(),
    };
    text.parse().map(Some).map_err(de::Error::custom)
}

/// Lets a list of one be written without its brackets.
pub(crate) fn one_or_many<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Visitor<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string or a list of strings")
        }

        fn visit_str<E: de::Error>(self, one: &str) -> Result<Vec<T>, E> {
            Ok(vec![T::deserialize(one.into_deserializer())?])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, many: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(many))
        }
    }

    deserializer.deserialize_any(Visitor(PhantomData))
}
