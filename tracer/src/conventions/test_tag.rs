//! Finds the id of the test that a request carried.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// How an attribute holds a test's id.
#[derive(Clone, Copy)]
pub(super) enum Carrier {
    Plain,
    /// A captured header, which is a list of values.
    Header,
    /// SkyWalking's `http.headers`: a line `name=[values]` for each header.
    HeaderLines,
    /// A word `test.id/ID`, percent-encoded.
    UserAgent,
}

/// How `key` carries a test's id, if it does, and its rank: the lowest wins.
pub(super) fn carrier(key: &str, configured: &[String]) -> Option<(u8, Carrier)> {
    let header = key.strip_prefix("http.request.header.");
    let is_named = |name: &str| same_header(header.unwrap_or(key), name);
    if configured.iter().any(|tag| tag == key || is_named(tag)) {
        return Some((0, if header.is_some() { Carrier::Header } else { Carrier::Plain }));
    }
    Some(match key {
        "test.id" | "baggage.test.id" | "test-id" => (1, Carrier::Plain),
        "test.case.name" | "baggage.test.case.name" => (2, Carrier::Plain),
        _ if is_named("x-test-id") => (3, Carrier::Header),
        "http.headers" => (3, Carrier::HeaderLines),
        "user_agent.original" | "http.user_agent" => (4, Carrier::UserAgent),
        _ if is_named("user-agent") => (4, Carrier::UserAgent),
        _ => return None,
    })
}

impl Carrier {
    pub(super) fn test_id(self, value: Cow<'_, str>) -> Option<Cow<'_, str>> {
        match value {
            Cow::Borrowed(value) => self.find(value),
            Cow::Owned(value) => self.find(&value).map(|id| id.into_owned().into()),
        }
    }

    fn find(self, value: &str) -> Option<Cow<'_, str>> {
        match self {
            Self::Plain => Some(value.trim().into()),
            Self::Header => first_of_list(value.trim()),
            Self::HeaderLines => {
                let find = |wanted: &str, carrier: Self| {
                    let mut headers = value.lines().filter_map(|line| line.split_once('='));
                    carrier.find(headers.find(|(name, _)| same_header(name, wanted))?.1)
                };
                find("x-test-id", Self::Header).or_else(|| find("user-agent", Self::UserAgent))
            }
            Self::UserAgent if !value.contains("test.id/") => None,
            Self::UserAgent => {
                let agent = first_of_list(value)?;
                let word =
                    agent.split_whitespace().find_map(|word| word.strip_prefix("test.id/"))?;
                Some(percent_decode_str(word).decode_utf8_lossy().into_owned().into())
            }
        }
    }
}

/// Older conventions write a header's name with underscores.
fn same_header(a: &str, b: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    a.len() == b.len() && a.bytes().map(plain).eq(b.bytes().map(plain))
}

/// The value in `["X"]`, in Java's `[X]`, or in `X`.
fn first_of_list(value: &str) -> Option<Cow<'_, str>> {
    let Some(inner) = value.strip_prefix('[').and_then(|value| value.strip_suffix(']')) else {
        return Some(value.into());
    };
    if let Ok(list) = serde_json::from_str::<Vec<String>>(value) {
        return list.into_iter().next().map(Cow::Owned);
    }
    // In JUnit's `[engine:x]/[class:y]` the outer brackets are not a pair.
    let is_pair = inner.find(']').is_none_or(|close| inner[..close].contains('['));
    Some(if is_pair { inner } else { value }.into())
}
