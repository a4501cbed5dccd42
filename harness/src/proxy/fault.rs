//! The ways in which a call can fail.

use std::{collections::BTreeMap, fmt, str::FromStr, time::Duration};

use serde_json::value::{RawValue, to_raw_value};

/// One of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The connection closes without an answer. The upstream gets nothing.
    Down,
    /// The request is held for this long.
    Slow(Duration),
    /// The proxy answers with this status. The upstream gets nothing.
    Status(u16),
    /// The field at this dotted path of the JSON reply gets this JSON.
    Field(String, String),
}

impl Fault {
    /// Those that need no knowledge of the reply.
    pub const USUAL: [Self; 3] =
        [Self::Down, Self::Status(503), Self::Slow(Duration::from_secs(10))];
}

impl FromStr for Fault {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [down, status, slow] = Self::USUAL;
        let (kind, value) =
            text.split_once('=').map_or((text, None), |(kind, value)| (kind, Some(value)));
        let fault = match (&*kind.trim().to_lowercase(), value) {
            ("down", None) => Some(down),
            ("status", None) => Some(status),
            ("slow", None) => Some(slow),
            ("status", Some(code)) => {
                code.parse().ok().filter(|code| (400..600).contains(code)).map(Self::Status)
            }
            ("slow", Some(length)) => model::parse_length(length)
                .and_then(|signed| signed.try_into().ok())
                .map(Self::Slow),
            ("field", Some(change)) => {
                let (path, value) = change.split_once('=').unwrap_or((change, "null"));
                // A shell takes the quotes off a string.
                let is_json = serde_json::from_str::<&RawValue>(value).is_ok();
                let json =
                    if is_json { value.into() } else { serde_json::Value::from(value).to_string() };
                (!path.is_empty()).then(|| Self::Field(path.into(), json))
            }
            _ => None,
        };
        fault.ok_or_else(|| {
            format!("`{text}` is none of down, slow[=LENGTH], status[=400 to 599] and field=PATH[=VALUE]")
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Down => f.write_str("down"),
            Self::Slow(length) => write!(f, "slow={length:?}"),
            Self::Status(code) => write!(f, "status={code}"),
            Self::Field(path, value) => write!(f, "field={path}={value}"),
        }
    }
}

/// The `reply` with `value` at `path`, in every item of the lists on the way, unless that is no change.
pub(super) fn with_field(reply: &[u8], path: &str, value: &str) -> Option<Vec<u8>> {
    // This refuses a depth that would overflow the stack below.
    serde_json::from_slice::<serde_json::Value>(reply).ok()?;
    let path: Vec<_> = path.split('.').collect();
    let changed =
        replace(serde_json::from_slice(reply).ok()?, &path, serde_json::from_str(value).ok()?)?;
    Some(changed.get().into())
}

/// Works on raw text, so that the other values keep every digit.
fn replace(json: &RawValue, path: &[&str], value: &RawValue) -> Option<Box<RawValue>> {
    let Some((name, rest)) = path.split_first() else {
        return (json.get() != value.get()).then(|| value.to_owned());
    };
    if let Ok(mut items) = serde_json::from_str::<Vec<Box<RawValue>>>(json.get()) {
        let mut has_changed = false;
        for item in &mut items {
            if let Some(changed) = replace(item, path, value) {
                (*item, has_changed) = (changed, true);
            }
        }
        return to_raw_value(&items).ok().filter(|_| has_changed);
    }
    let mut fields: BTreeMap<String, Box<RawValue>> = serde_json::from_str(json.get()).ok()?;
    let field = fields.get_mut(*name)?;
    *field = replace(field, rest, value)?;
    to_raw_value(&fields).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_changes_in_every_item_and_nothing_else_does() {
        let reply = br#"{"lines": [{"id": 12345678901234567890123, "n": 1}, {"m": 1.50}]}"#;
        let changed = String::from_utf8(with_field(reply, "lines.n", "-1").unwrap()).unwrap();
        assert_eq!(changed, r#"{"lines":[{"id":12345678901234567890123,"n":-1},{"m": 1.50}]}"#);
        assert_eq!(with_field(reply, "lines.n", "1"), None);
        assert_eq!(with_field(reply, "absent", "1"), None);
        assert_eq!(with_field(b"<html>", "n", "1"), None);
    }

    #[test]
    fn faults_are_shown_with_their_defaults() {
        let shown = |text: &str| text.parse::<Fault>().map(|fault| fault.to_string());
        assert_eq!(shown("Status").unwrap(), "status=503");
        assert_eq!(shown("slow=1.5").unwrap(), "slow=1.5s");
        assert_eq!(shown("field=a.b").unwrap(), "field=a.b=null");
        assert_eq!(shown("field=state=lost").unwrap(), r#"field=state="lost""#);
        assert!(
            ["status=200", "slow=-1", "field", "down=1"].iter().all(|text| shown(text).is_err())
        );
    }
}
