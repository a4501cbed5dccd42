//! Reads spans from a running store. A kind of store is one module.

mod elasticsearch;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::{Error, Progress, ReadOptions, Reading, workers::Queue};

/// Sends the store's records in `options.range` to the workers.
pub(crate) fn read(
    url: &str,
    options: &ReadOptions,
    queue: &mut Queue<'_>,
    progress: &dyn Fn(Progress),
    reading: &mut Reading,
) -> Result<(), Error> {
    elasticsearch::read(&Address::parse(url)?, options, queue, progress, reading)
}

/// A store's address, with the credentials taken out so that no message can show them.
struct Address {
    name: String,
    url: Url,
    login: Option<(String, String)>,
}

impl Address {
    fn parse(text: &str) -> Result<Self, Error> {
        let name = safe_name(text);
        let bad = |cause: &str| Error::BadUrl { name: name.clone(), cause: cause.to_owned() };
        let mut url = Url::parse(text).map_err(|error| bad(&error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(bad("it begins with neither http:// nor https://"));
        }
        // A bare `/`, `?` or `#` in a password makes the user name read as the host.
        if url[url::Position::BeforePath..].contains('@') {
            return Err(bad("it has an @ after its host"));
        }
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = (!url.username().is_empty() || url.password().is_some())
            .then(|| (decoded(url.username()), decoded(url.password().unwrap_or_default())));
        let cleared = url.set_username("").and(url.set_password(None));
        cleared.map_err(|()| bad("it has no host"))?;
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self { name, url, login })
    }
}

/// `url` without credentials and query. It works on text, since a malformed URL has them too.
pub(crate) fn safe_name(url: &str) -> String {
    let is_scheme = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let scheme_end = url.find("://").filter(|&end| is_scheme(&url[..end])).map_or(0, |end| end + 3);
    let (scheme, rest) = url.split_at(scheme_end);
    let rest = rest.rsplit_once('@').map_or(rest, |(_, host)| host);
    format!("{scheme}{}", rest.split(['?', '#']).next().unwrap_or_default())
}
