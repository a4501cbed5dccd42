//! Writes a request's URL as the inventory keeps it: without its query and credentials, and with
//! braces for what is known only at run time.

use std::sync::LazyLock;

use model::{CallSite, UiRequest, looks_like_a_secret};
use regex::Regex;

use super::session::Page;
use crate::{
    eval::{Part, Text, Value},
    node::lower::SERVER_VALUE,
    pattern::regex,
};

pub(super) struct Written {
    pub(super) shown: String,
    /// The whole URL, if its host may be a third party's.
    pub(super) private: Option<String>,
    pub(super) is_link: bool,
}

/// Whether a value looks like a URL, and not like a key, a selector, a date or a media type.
pub(super) fn is_likely(page: &mut Page<'_>, value: &Value) -> bool {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(https?://|(\{\w*\}|\.)?/(\{\w*\}/)*[A-Za-z]|(\{\w*\})?(api|rest|v\d)/|\{\w*\}[\w-]+/)[^\s<>]*\s*$",
        )
    });
    let value = page.force(value);
    value
        .alternatives()
        .iter()
        .any(|value| matches!(value, Value::Text(text) if URL.is_match(&path_of(text))))
}

/// The last two segments of a URL, by which two spellings of one request know each other.
pub(super) fn tail(url: &Text) -> String {
    static HOLE: LazyLock<Regex> = LazyLock::new(|| regex(r"\{\w*\}"));
    let path = path_of(url);
    let path = HOLE.replace_all(&path, "*");
    path.trim_end_matches(['*', '/']).rsplit('/').take(2).collect::<Vec<_>>().join("/")
}

/// A text up to its query, with every kind of placeholder in braces.
fn path_of(url: &Text) -> String {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(
            r"{SERVER_VALUE}|[$#*]\{{[^{{}}]*\}}|\{{[^{{}}]*[^\w{{}}][^{{}}]*\}}|(?<slash>/):[A-Za-z]\w*"
        ))
    });
    let parts = url.parts().iter().map(|part| match part {
        Part::Known(text) => PLACEHOLDER.replace_all(text, "$slash{}").into_owned(),
        Part::Unknown(name) | Part::Unset(name) => format!(
            "{{{}}}",
            name.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "")
        ),
    });
    let whole: String = parts.collect();
    whole.split(['?', '#']).next().unwrap_or_default().trim().to_owned()
}

/// A URL after its base, unless it is not one that a server answers.
pub(super) fn write(base: &Text, url: &Text, is_link: bool) -> Option<Written> {
    static OTHER_SCHEME: LazyLock<Regex> =
        LazyLock::new(|| regex("^(javascript|mailto|tel|data|blob|about|wss?|file):"));
    static FILE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i-u)\.(json|html?|m?js|css|svg|png|jpe?g|gif|ico|webp|txt|md|wasm|woff2?)$")
    });
    let (base, url) = (path_of(base), path_of(url));
    if url == UiRequest::SAME_PAGE
        || url.starts_with(UiRequest::VIEW)
        || url.starts_with(UiRequest::GRAPHQL)
    {
        return Some(Written { shown: url, private: None, is_link });
    }
    if OTHER_SCHEME.is_match(&url) || (url.is_empty() && (is_link || base.is_empty())) {
        return None;
    }
    let is_whole =
        base.is_empty() || url.contains("://") || url.starts_with(&format!("{base}/")) && is_link;
    let whole = if is_whole {
        url
    } else {
        format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/'))
    };
    let (origin, path) = split(&whole);
    // Pages name many files, and one with a plain name is hardly an endpoint.
    if is_link && FILE.is_match(&path) && !path.contains("api") && !path.ends_with("html") {
        return None;
    }
    let is_asset = path.starts_with("/assets/") || path.starts_with("/static/");
    let is_link = is_link || is_asset || FILE.is_match(&path);
    let host = origin.rsplit('/').next().unwrap_or_default();
    let is_public = host.contains('.')
        && !host.contains('{')
        && !host.starts_with("127.")
        && !host.starts_with("0.");
    match (is_public, is_link) {
        (true, true) => None,
        (true, false) => Some(Written {
            shown: format!("{origin}{}", CallSite::WITHHELD_PATH),
            private: Some(origin + &path),
            is_link,
        }),
        (false, _) => Some(Written { shown: origin + &path, private: None, is_link }),
    }
}

/// The scheme and host, or the braces that stand for them, and the path from its first slash.
fn split(url: &str) -> (String, String) {
    static ORIGIN: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(?:(?<scheme>https?:|\{\w*\}:?|)//(?:[^/]*@)?(?<host>[^/]+)|(?<unknown>\{\w*\})(?::?\{\w*\}|:\d+)*)",
        )
    });
    let (origin, rest) = ORIGIN.captures(url).map_or((String::new(), url), |origin| {
        let scheme = origin
            .name("scheme")
            .filter(|scheme| scheme.as_str() == "https:")
            .map_or("http", |_| "https");
        let start = origin.name("host").map_or_else(
            || origin["unknown"].to_owned(),
            |host| format!("{scheme}://{}", host.as_str()),
        );
        (start, &url[origin.get_match().end()..])
    });
    let segments = rest.split('/').filter(|segment| !matches!(*segment, "" | "." | ".."));
    let segments: Vec<_> =
        segments.map(|segment| if looks_like_a_secret(segment) { "{}" } else { segment }).collect();
    let path = if segments.is_empty() && !origin.is_empty() && rest.is_empty() {
        String::new()
    } else {
        format!("/{}", segments.join("/"))
    };
    (origin, path)
}
