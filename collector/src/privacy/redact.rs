//! Takes what may be secret out of text that coverage needs the rest of.

/// Gives what may be recorded of the value of a query parameter, by its name. Empty for nothing.
pub(super) type KeptValue<'a> = &'a dyn Fn(&str, &str) -> String;

/// Drops credentials, matrix parameters, the fragment and the query's values.
pub(super) fn url(text: &mut String, kept_value: KeptValue<'_>) {
    locator(text, false, kept_value);
}

/// As [`url`], for what may be a template, whose `{name:regex}` can hold any character.
pub(super) fn route(text: &mut String) {
    locator(text, true, &|_, _| String::new());
}

fn locator(text: &mut String, is_template: bool, kept_value: KeptValue<'_>) {
    if !text.bytes().any(|byte| matches!(byte, b'?' | b';' | b'#' | b'@')) {
        return;
    }
    drop_credentials(text);
    let mut kept = String::with_capacity(text.len());
    let (mut depth, mut in_matrix) = (0_usize, false);
    for (position, character) in text.char_indices() {
        match character {
            '{' if is_template && !in_matrix && text[position..].contains('}') => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '#' => break,
            // A route can hold a regex, or an optional variable such as Express's `:id?`.
            '?' if is_template && is_quantifier(&text[..position], &text[position + 1..]) => {}
            '?' => {
                kept.push('?');
                kept.push_str(&names(&text[position + 1..], kept_value));
                break;
            }
            ';' => in_matrix = true,
            '/' => in_matrix = false,
            _ => {}
        }
        if !in_matrix {
            kept.push(character);
        }
    }
    *text = kept;
}

/// Whether a question mark between these two belongs to a pattern, and does not begin a query.
fn is_quantifier(before: &str, after: &str) -> bool {
    before.ends_with('(') || after.is_empty() || after.starts_with(['/', '$', ')', '('])
}

fn drop_credentials(text: &mut String) {
    let Some(slash) = text.find('/').filter(|&slash| text[slash..].starts_with("//")) else {
        return;
    };
    let start = slash + 2;
    let authority = text[start..].split(['/', '?', '#']).next().unwrap_or_default();
    if let Some(at) = authority.rfind('@') {
        text.replace_range(start..=start + at, "");
    }
}

/// Keeps the names of a query string.
pub(super) fn query(text: &mut String, kept_value: KeptValue<'_>) {
    *text = names(text, kept_value);
}

fn names(query: &str, kept_value: KeptValue<'_>) -> String {
    let query = query.split('#').next().unwrap_or_default();
    // A word without `=` is a flag such as `debug`, or else a token.
    let is_flag = |word: &str| word.len() <= 24 && model::mask_path(word, None) == word;
    let names = query.split('&').filter_map(|part| match part.split_once('=') {
        // Without its value, this list of Kubernetes would read as a watch.
        Some(("watch", "false" | "False" | "0")) => Some(part.to_owned()),
        // Base64 ends in `=`, so a token can pass for a name with no value.
        Some((name, "" | "=")) if !is_flag(name) => None,
        Some((name, value)) => Some(format!("{name}={}", kept_value(name, value))),
        None => is_flag(part).then(|| part.to_owned()),
    });
    names.collect::<Vec<_>>().join("&")
}

/// Zipkin's `error` holds an exception's message, of which only the fact is needed.
pub(super) fn failure(text: &mut String) {
    let is_word = |word: &&str| text.eq_ignore_ascii_case(word);
    if !["", "false", "0", "ok", "unset", "error"].iter().any(is_word) {
        "true".clone_into(text);
    }
}

/// Keeps the name of a class, and cuts off a message that follows it or stands in its place.
pub(super) fn class_name(text: &mut String) {
    let name = text.split(": ").next().unwrap_or_default();
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "._$*:\\/".contains(c));
    text.truncate(if is_name { name.len() } else { 0 });
}

/// Keeps OpenTelemetry's own entry, which tells of sampling.
pub(super) fn trace_state(text: &mut String) {
    *text = text
        .split(',')
        .map(str::trim)
        .find(|entry| entry.starts_with("ot="))
        .unwrap_or_default()
        .into();
}

/// Some drivers name a span by its whole statement, where others write `SELECT shop.orders`.
pub(super) fn statement(name: &mut String) {
    let mut words = name.split_whitespace();
    if let (Some(operation), Some(_)) = (words.next(), words.nth(1)) {
        *name = operation.to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(redact: fn(&mut String), cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            let mut text = (*text).to_owned();
            redact(&mut text);
            assert_eq!(text, *expected);
        }
    }

    #[test]
    fn a_url_keeps_its_path_and_query_names() {
        check(
            |text| url(text, &|_, _| String::new()),
            &[
                ("http://u:p@ss@host:80/a/b?token=s&page=2#s", "http://host:80/a/b?token=&page="),
                ("/a;jsessionid=s/b;v=s?debug&x=a=b", "/a/b?debug&x="),
                ("/users/ann@example.org", "/users/ann@example.org"),
                ("http://host?mail=a@b", "http://host?mail="),
                ("/a?next=http://u:p@host/", "/a?next="),
                ("/a?eyJhbGciOiJIUzI1NiJ9&c2VjcmV0MQ==", "/a?"),
                ("/api/v1/pods?watch=false&watch=s", "/api/v1/pods?watch=false&watch="),
                ("/a/{?token=s}", "/a/{?token="),
                ("/ä;é=s#access_token=s", "/ä"),
            ],
        );
    }

    #[test]
    fn a_route_keeps_its_patterns() {
        check(
            route,
            &[
                (r"GET /a/{id:(?=x)[^;#]{2}}/b", r"GET /a/{id:(?=x)[^;#]{2}}/b"),
                ("GET /a/{id}?key={s}", "GET /a/{id}?key="),
                ("^a/(?P<id>[0-9]+)/?$", "^a/(?P<id>[0-9]+)/?$"),
                ("GET:/a;s={s}/b", "GET:/a/b"),
                ("GET https://u:s@host/a", "GET https://host/a"),
            ],
        );
    }

    #[test]
    fn free_text_is_cut_to_its_meaning() {
        check(failure, &[("bad token s", "true"), ("false", "false"), ("ERROR", "ERROR")]);
        check(class_name, &[("a.Bad: no s", "a.Bad"), ("no user s", ""), ("A::B", "A::B")]);
        check(statement, &[("SELECT shop.orders", "SELECT shop.orders"), ("SET key s", "SET")]);
    }
}
