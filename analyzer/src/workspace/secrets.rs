//! Tells the parts of a URL that may be secrets from those that only name something.

use std::sync::LazyLock;

use model::CallSite;
use regex::Regex;

use crate::pattern::regex;

/// Whether a property's value is a secret, going by its key. A path or a short word is none, as in
/// `paths.token=/token` or `cache.key=orders`.
pub(crate) fn is_secret(key: &str, value: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)(?:token|secret|password|passwd|pwd|key|credentials?|signature|sig)$";
        regex(pattern)
    });
    let is_word = value.len() <= 8 && value.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_routing_key = key.to_lowercase().replace(['_', '-', '.'], "").ends_with("routingkey");
    KEY.is_match(key)
        && !is_routing_key
        && !is_word
        && !value.starts_with('/')
        && !value.contains("://")
}

/// Whether a host, which may have a port, is on the internet and not in a cluster or on a desk.
pub(crate) fn is_third_party(host: &str) -> bool {
    const PUBLIC: [&str; 12] =
        ["com", "org", "net", "io", "co", "dev", "ai", "me", "app", "cloud", "info", "example"];
    const PRIVATE: [&str; 5] = ["svc", "local", "internal", "localhost", "consul"];
    let name = host.split(':').next().unwrap_or(host).to_lowercase();
    let labels: Vec<_> = name.split('.').collect();
    let last = labels[labels.len() - 1];
    // `orders.shop` is a service in a namespace of Kubernetes.
    let is_domain =
        labels.len() > 2 || (labels.len() == 2 && (PUBLIC.contains(&last) || last.len() == 2));
    is_domain
        && last.starts_with(char::is_alphabetic)
        && !labels.iter().any(|label| PRIVATE.contains(label))
}

/// A URL without its user and password. A password may hold `/`, `?` and `#`, and then what
/// precedes those looks like a host with a port that is no number.
pub(crate) fn without_login(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let port = authority.rsplit_once(':').map_or("", |(_, port)| port);
    let has_odd_port = !port.starts_with('{') && !port.bytes().all(|byte| byte.is_ascii_digit());
    let login = if has_odd_port && !authority.contains('@') { rest } else { authority };
    format!("{scheme}{}", &rest[login.rfind('@').map_or(0, |at| at + 1)..])
}

/// A declared URL as it may be shown: a third party's without its path, and any other with `{}`
/// for each label and segment that may be a token.
pub(crate) fn masked_url(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let path = if is_third_party(host) && !path.is_empty() {
        CallSite::WITHHELD_PATH
    } else {
        &masked(path, "/")
    };
    format!("{scheme}{}{path}", masked(host, "."))
}

/// `text` with `{}` for each of its parts that is not made of words.
pub(crate) fn masked(text: &str, separator: &str) -> String {
    // Such as `orders`, `v2`, `travel2service`, `getUserById`, `ORDERS` and `8080`.
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?:[a-zA-Z]?[a-z]{0,23}(?:[A-Z][a-z]{1,23})*(?:\d{1,2}[a-z]{0,16})?|[A-Z]{1,12}|\d{1,5})$";
        regex(pattern)
    });
    let is_words = |part: &str| {
        part.split(|letter: char| !letter.is_ascii_alphanumeric()).all(|word| WORD.is_match(word))
    };
    let parts = text.split(separator).map(|part| if is_words(part) { part } else { "{}" });
    parts.collect::<Vec<_>>().join(separator)
}
