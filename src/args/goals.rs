//! Percentages to reach, each for a name or for the default.

use std::{collections::BTreeMap, str::FromStr};

use model::Percent;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};

/// `80`, or `orders=80`.
#[derive(Clone)]
pub(crate) struct Goal {
    pub(crate) name: Option<String>,
    pub(crate) percent: Percent,
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, percent) = text
            .rsplit_once('=')
            .map_or((None, text), |(name, percent)| (Some(name.trim()), percent));
        Ok(Self {
            name: name.filter(|&name| name != "*").map(Into::into),
            percent: percent.parse()?,
        })
    }
}

/// A percentage, or a table of them by name, in which `"*"` is the default.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes what `goals` reads")]
pub(super) enum Goals {
    One(Percent),
    ByName(BTreeMap<String, Percent>),
}

pub(super) fn goals<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Goal>, D::Error> {
    let text =
        |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let texts = match toml::Value::deserialize(deserializer)? {
        toml::Value::Table(table) => {
            table.iter().map(|(name, value)| format!("{name}={}", text(value))).collect()
        }
        one => vec![text(&one)],
    };
    texts.iter().map(|text| text.parse().map_err(D::Error::custom)).collect()
}
