//! The values whose stored form is not a mirror of their fields.

use std::{borrow::Cow, collections::BTreeMap, fmt::Display};

use jiff::Timestamp;
use schemars::{JsonSchema, Schema, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{
    Address, Broker, Kind, Language, LineSet, Method, PathTemplate, Percent, RpcSystem, TestIndex,
    TestSet, Time,
};

/// Reads a stored value, and makes the working one of it.
fn read_as<'de, D: Deserializer<'de>, Stored: Deserialize<'de>, Working, Cause: Display>(
    deserializer: D,
    convert: impl FnOnce(Stored) -> Result<Working, Cause>,
) -> Result<Working, D::Error> {
    convert(Stored::deserialize(deserializer)?).map_err(Error::custom)
}

/// Declares enums that are stored as the words that users type for them, in any letter case.
macro_rules! typed_words {
    ($($name:ident),*) => {$(
        form! {
            $name,
            write: |value, serializer| value.as_str().serialize(serializer),
            read: |deserializer| read_as(deserializer, |word: String| word.parse()),
            schema: |_| one_of($name::ALL.iter().map(|value| value.as_str())),
        }
    )*};
}

fn one_of(words: impl Iterator<Item = &'static str>) -> Schema {
    let words: Vec<_> =
        words.map(|word| json_schema!({ "type": "string", "const": word })).collect();
    json_schema!({ "oneOf": words })
}

typed_words!(Broker, Kind, Language, Method, RpcSystem);

form! {
    PathTemplate,
    write: |template, serializer| template.as_str().serialize(serializer),
    read: |deserializer| read_as(deserializer, |text: String| PathTemplate::parse(&text)),
    schema: String::json_schema,
}

form! {
    Percent,
    write: |percent, serializer| percent.value().serialize(serializer),
    read: |deserializer| read_as(deserializer, |value: f64| Percent::try_from(value)),
    schema: f64::json_schema,
}

form! {
    Time,
    write: |time, serializer| Timestamp::from(*time).serialize(serializer),
    read: |deserializer| Timestamp::deserialize(deserializer).map(Time::from),
    schema: |_| json_schema!({ "type": "string", "format": "date-time" }),
}

form! {
    Address,
    write: |address, serializer| {
        let (method, path) = (address.method().into(), address.path().into());
        StoredAddress { kind: Some(address.kind()), method, path }.serialize(serializer)
    },
    read: |deserializer| {
        read_as(deserializer, |stored: StoredAddress<'_>| Address::parse(&stored.method, &stored.path))
    },
    schema: StoredAddress::json_schema,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct StoredAddress<'a> {
    /// The kind of endpoint. It follows from the method, so a list written by hand may leave it out.
    #[serde(default, skip_deserializing)]
    #[schemars(with = "Option<Kind>", !skip_deserializing)]
    kind: Option<Kind>,
    /// The HTTP method or `ANY`, the RPC system, the broker, or `GRAPHQL`.
    method: Cow<'a, str>,
    /// The path without the service's base path, the RPC method, the destination or the root field.
    path: Cow<'a, str>,
}

form! {
    TestSet,
    write: |set, serializer| serializer.collect_seq(set.runs().iter().copied().flat_map(StoredTests::of_run)),
    read: |deserializer| {
        let stored = Vec::<StoredTests>::deserialize(deserializer)?;
        Ok(TestSet::of_runs(stored.iter().map(StoredTests::run).collect()))
    },
    schema: Vec::<StoredTests>::json_schema,
}

/// One test, or the first and the last of a run.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "the position of a test, or a pair of positions")]
enum StoredTests {
    One(TestIndex),
    Run(TestIndex, TestIndex),
}

impl StoredTests {
    /// A run of fewer tests than this is stored test by test.
    const SHORTEST_RUN: TestIndex = 32;

    fn of_run((first, last): (TestIndex, TestIndex)) -> Vec<Self> {
        if last - first < Self::SHORTEST_RUN - 1 {
            (first..=last).map(Self::One).collect()
        } else {
            vec![Self::Run(first, last)]
        }
    }

    fn run(&self) -> (TestIndex, TestIndex) {
        match *self {
            Self::One(test) => (test, test),
            Self::Run(first, last) => (first, last),
        }
    }
}

form! {
    LineSet,
    write: |set, serializer| serializer.collect_map(set.ranges()),
    read: |deserializer| read_as(deserializer, parse_lines),
    schema: BTreeMap::<String, String>::json_schema,
}

/// Reads each file's ranges of lines, such as `3-5,9`.
fn parse_lines(files: BTreeMap<String, String>) -> Result<LineSet, String> {
    let mut set = LineSet::default();
    for (file, ranges) in files {
        for range in ranges.split_terminator(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            match (first.parse(), last.parse()) {
                (Ok(first), Ok(last)) if first <= last => set.add(&file, first..=last),
                _ => return Err(format!("`{range}` of {file} is not a range of lines")),
            }
        }
    }
    Ok(set)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn only_a_long_run_of_tests_is_stored_as_a_pair() {
        let set: TestSet = [2, 3, 7].into_iter().chain(100..=131).collect();
        let stored = json!([2, 3, 7, [100, 131]]);
        assert_eq!(json!(set), stored);
        assert_eq!(from_value::<TestSet>(stored).unwrap(), set);
        assert_eq!(json!((100..=130).collect::<TestSet>()), json!((100..=130).collect::<Vec<_>>()));
    }

    #[test]
    fn ranges_of_lines_are_stored_in_their_shortest_form() {
        let set = |ranges: &str| from_value::<LineSet>(json!({ "A.java": ranges }));
        assert_eq!(json!(set("9,3,4-5,65535").unwrap()), json!({ "A.java": "3-5,9,65535" }));
        assert!(set("5-3").is_err() && set("1-4000000000").is_err() && set("x").is_err());
    }
}
