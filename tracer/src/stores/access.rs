//! Where a server is, and how to prove who asks. Nothing here shows a credential.

use std::fmt;

use base64::{Engine, engine::general_purpose::STANDARD};
use percent_encoding::percent_decode_str;
use url::Url;

use super::{Result, error::Problem};

/// What proves who asks.
#[derive(Clone, PartialEq, Eq)]
pub enum Credentials {
    /// A user name and a password.
    Basic(String, String),
    /// An API key of Elasticsearch: encoded, or as `ID:KEY`.
    ApiKey(String),
    /// A bearer token.
    Token(String),
}

impl Credentials {
    /// The value of the `Authorization` header.
    pub(super) fn header(&self) -> String {
        match self {
            Self::Basic(user, password) => {
                format!("Basic {}", STANDARD.encode(format!("{user}:{password}")))
            }
            Self::ApiKey(pair) if pair.contains(':') => format!("ApiKey {}", STANDARD.encode(pair)),
            Self::ApiKey(encoded) => format!("ApiKey {encoded}"),
            Self::Token(token) => format!("Bearer {token}"),
        }
    }

    /// Whether a server's words repeat any part of them.
    pub(super) fn appear_in(&self, text: &str) -> bool {
        let secret = match self {
            // As in `https://TOKEN@host`.
            Self::Basic(token, password) if password.is_empty() => token,
            Self::Basic(_, secret) | Self::ApiKey(secret) | Self::Token(secret) => secret,
        };
        let header = self.header();
        let sent = header.split_once(' ').map_or("", |(_, sent)| sent);
        [secret.as_str(), sent].iter().any(|part| !part.is_empty() && text.contains(part))
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Credentials(hidden)")
    }
}

/// Headers by name and value. Any value may be a secret.
#[derive(Clone, Default)]
pub struct Headers(pub Vec<(String, String)>);

impl Headers {
    /// Whether a server's words repeat a value, or the token that ends one such as `Key TOKEN`.
    pub(super) fn appear_in(&self, text: &str) -> bool {
        let mut secrets = self.0.iter().filter_map(|(_, value)| value.split_whitespace().last());
        secrets.any(|secret| text.contains(secret))
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Headers(hidden)")
    }
}

/// A server's address, with the credentials taken out so that no message can show them.
pub(super) struct Address {
    pub(super) name: String,
    pub(super) url: Url,
    pub(super) login: Option<Credentials>,
}

impl Address {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let name = model::safe_url(text);
        let bad = |cause: &str| Problem::BadUrl.at(&name, cause);
        let mut url = Url::parse(text).map_err(|error| bad(&error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(bad("it begins with neither http:// nor https://"));
        }
        // A bare `/`, `?` or `#` in a password makes the user name read as the host.
        if url[url::Position::BeforePath..].contains('@') {
            return Err(bad("it has an @ after its host"));
        }
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = (!url.username().is_empty() || url.password().is_some()).then(|| {
            Credentials::Basic(decoded(url.username()), decoded(url.password().unwrap_or_default()))
        });
        let cleared = url.set_username("").and(url.set_password(None));
        cleared.map_err(|()| bad("it has no host"))?;
        Ok(Self { name, url, login })
    }
}
