//! What a span's name says about its request.

use model::{HandlerName, Method};

/// The method and the route in a name, where it holds them: `GET /a`, `http get /a`, `GET`, `/a`,
/// SkyWalking's `GET:/a` and `{GET}/a`.
pub(super) fn request(name: &str) -> (Option<&str>, Option<&str>) {
    let name = name.strip_prefix("HTTP ").or(name.strip_prefix("http ")).unwrap_or(name);
    let (head, path) =
        name.split_at(name.bytes().position(|byte| byte == b'/').unwrap_or(name.len()));
    // Envoy's `host:port/*` and SkyWalking's `Kafka/topic/Consumer` have a slash and no route.
    let route = Some(path).filter(|path| !path.is_empty());
    let word = head.trim_end_matches([' ', ':']);
    let braced = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
    match braced {
        Some(method) if is_method(method) => (Some(method), route),
        Some(several) if several.split(',').all(|method| is_method(method.trim())) => (None, route),
        // `get` alone is as likely the name of a handler or of a cache's command.
        _ if route.is_none() && word.contains(char::is_lowercase) => (None, None),
        _ if is_method(word) && (route.is_none() || word != head) => (Some(word), route),
        _ if head.is_empty() => (None, route),
        _ => (None, None),
    }
}

/// The controller method in `Class.method`, `Class#method` or `package.Class.method(types)`.
pub(super) fn handler(name: &str) -> Option<HandlerName<'_>> {
    let name = name.split_once('(').map_or(name, |(name, _)| name);
    let (class, method) = name.rsplit_once(['.', '#'])?;
    let is_class = class.split('.').all(is_identifier)
        && class.rsplit('.').next()?.starts_with(char::is_uppercase);
    (is_class && is_identifier(method)).then_some(HandlerName { class: Some(class), method })
}

/// Whether `name` can be a Java method's, and is not the `GET` of a request that reached none.
pub(super) fn is_bare(name: &str) -> bool {
    is_identifier(name) && name.contains(char::is_lowercase)
}

/// Whether `word` can be an HTTP method: a common one in any case, or a rare one in capitals.
pub(super) fn is_verb(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_uppercase()) || is_method(word)
}

fn is_method(word: &str) -> bool {
    Method::parse(word).is_some_and(|method| method != Method::Any)
}

fn is_identifier(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
}
