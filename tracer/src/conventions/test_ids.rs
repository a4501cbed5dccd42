//! Finds the ids of the test and of the run that a request carried.

use std::borrow::Cow;

use base64::{Engine, engine::general_purpose::STANDARD};
use percent_encoding::percent_decode_str;

use super::{keys::Field, lists};

/// What tracers put before the name of a header that they capture, for HTTP, RPC and messages.
const CAPTURED: [&str; 4] = [
    "http.request.header.",
    "rpc.request.metadata.",
    "rpc.grpc.request.metadata.",
    "messaging.header.",
];

/// How an attribute holds such ids. With a field comes its rank: the lowest wins.
#[derive(Clone, Copy)]
pub(super) enum Carrier {
    Plain(Field, u8),
    /// A captured header, which is a list of values.
    Header(Field, u8),
    /// SkyWalking's `http.headers`: a line `name=[values]` for each header.
    HeaderLines,
    /// W3C's header: `key=value;property,…`, with percent-encoded values.
    Baggage,
    /// SkyWalking's header: `key:value,…`, each in Base64.
    Correlation,
    /// The words `test.id/ID` and `test.run/ID`, percent-encoded.
    UserAgent,
}

/// Takes a field, its rank and its value.
pub(super) type Keep<'k, 'v> = &'k mut dyn FnMut(Field, u8, Cow<'v, str>);

/// How the attribute `key` carries an id, if it does.
pub(super) fn carrier(key: &str, configured: &[String]) -> Option<Carrier> {
    if let Some((field, rank)) = plain(key, configured) {
        return Some(Carrier::Plain(field, rank));
    }
    match key {
        "http.headers" => Some(Carrier::HeaderLines),
        "user_agent.original" | "http.user_agent" | "http.useragent" | "rpc.user_agent" => {
            Some(Carrier::UserAgent)
        }
        _ => {
            let name = CAPTURED.iter().find_map(|prefix| key.strip_prefix(prefix));
            header(name.unwrap_or(key), configured)
        }
    }
}

/// What an attribute or an entry of baggage holds.
fn plain(key: &str, configured: &[String]) -> Option<(Field, u8)> {
    let bare = key.strip_prefix("baggage.").unwrap_or(key);
    if configured.iter().any(|tag| tag == key || same_header(tag, bare)) {
        return (!key.starts_with("http.request.header.")).then_some((Field::Test, 0));
    }
    match bare {
        // Micrometer and Sleuth name a tag after the header that brought it.
        "test.id" | "test-id" => Some((Field::Test, 1)),
        "test.case.name" => Some((Field::Test, 2)),
        "test.run" | "test-run" => Some((Field::Run, 1)),
        _ => None,
    }
}

pub(super) fn header(name: &str, configured: &[String]) -> Option<Carrier> {
    const HEADERS: [(&str, Carrier); 7] = [
        ("x-test-id", Carrier::Header(Field::Test, 3)),
        ("test-id", Carrier::Header(Field::Test, 3)),
        ("x-test-run", Carrier::Header(Field::Run, 3)),
        ("test-run", Carrier::Header(Field::Run, 3)),
        ("baggage", Carrier::Baggage),
        ("sw8-correlation", Carrier::Correlation),
        ("user-agent", Carrier::UserAgent),
    ];
    let is_named =
        |tag: &String| same_header(tag.strip_prefix("http.request.header.").unwrap_or(tag), name);
    if configured.iter().any(is_named) {
        return Some(Carrier::Header(Field::Test, 0));
    }
    HEADERS.iter().find(|(known, _)| same_header(known, name)).map(|(_, carrier)| *carrier)
}

impl Carrier {
    /// Gives `keep` each id in `value`.
    pub(super) fn read<'v>(self, value: &'v str, configured: &[String], keep: Keep<'_, 'v>) {
        let mut entry = |key: &str, value: Cow<'_, str>| {
            if let Some((field, rank)) = plain(key, configured) {
                keep(field, rank, value.into_owned().into());
            }
        };
        match self {
            Self::Plain(field, rank) => keep(field, rank, value.trim().into()),
            Self::Header(field, rank) => {
                for value in lists::values(value) {
                    keep(field, rank, value);
                }
            }
            Self::HeaderLines => {
                for (name, value) in value.lines().filter_map(|line| line.split_once('=')) {
                    if let Some(carrier) = header(name, configured) {
                        carrier.read(value, configured, keep);
                    }
                }
            }
            Self::Baggage => {
                for member in lists::values(value).iter().flat_map(|header| header.split(',')) {
                    let pair = member.split_once(';').map_or(member, |(pair, _)| pair);
                    if let Some((key, value)) = pair.split_once('=') {
                        entry(key.trim(), percent_decode_str(value.trim()).decode_utf8_lossy());
                    }
                }
            }
            Self::Correlation => {
                let text = |part: &str| String::from_utf8(STANDARD.decode(part.trim()).ok()?).ok();
                for member in lists::values(value).iter().flat_map(|header| header.split(',')) {
                    let pair = member.split_once(':').map(|(key, value)| (text(key), text(value)));
                    if let Some((Some(key), Some(value))) = pair {
                        entry(&key, value.into());
                    }
                }
            }
            Self::UserAgent if !value.as_bytes().windows(5).any(|part| part == b"test.") => {}
            Self::UserAgent => {
                for word in lists::values(value).iter().flat_map(|agent| agent.split_whitespace()) {
                    let (field, id) = match word.split_once('/') {
                        Some(("test.id", id)) => (Field::Test, id),
                        Some(("test.run", id)) => (Field::Run, id),
                        _ => continue,
                    };
                    keep(field, 4, percent_decode_str(id).decode_utf8_lossy().into_owned().into());
                }
            }
        }
    }
}

/// Older conventions write a header's name with underscores.
#[inline]
fn same_header(a: &str, b: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    a.len() == b.len() && a.bytes().map(plain).eq(b.bytes().map(plain))
}
