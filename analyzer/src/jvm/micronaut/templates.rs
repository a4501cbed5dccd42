//! Micronaut's URI templates, which follow RFC 6570.

use model::closing_brace;

/// A template in spancov's syntax. Placeholders such as `${api.root}` stay as they are.
pub(super) fn convert(template: &str) -> String {
    let (mut path, mut rest) = (String::new(), template);
    while let Some(open) = rest.find('{') {
        let Some(length) = closing_brace(&rest[open..]) else { break };
        let (before, variable) = (&rest[..open], &rest[open..=open + length]);
        path.push_str(before);
        if before.ends_with('$') {
            path.push_str(variable);
        } else {
            push_variable(&mut path, &variable[1..length]);
        }
        rest = &rest[open + length + 1..];
    }
    path + rest
}

fn push_variable(path: &mut String, expression: &str) {
    let operator = expression.chars().next().filter(|first| "?&#./+".contains(*first));
    let expression = &expression[operator.map_or(0, char::len_utf8)..];
    let (names, limit) = expression.split_once(':').unwrap_or((expression, ""));
    let takes_rest = matches!(limit, ".*" | ".+") || names.ends_with('*');
    let name = names.trim_end_matches('*');
    let converted = match operator {
        // The query, the fragment and an optional extension do not decide which route is taken.
        Some('?' | '&' | '#' | '.') => return,
        Some('/') if takes_rest => format!("/{{*{name}}}"),
        Some('/') => name.split(',').flat_map(|name| ["/{", name, "?}"]).collect(),
        _ if (takes_rest || operator == Some('+')) && (path.is_empty() || path.ends_with('/')) => {
            format!("{{*{name}}}")
        }
        // A number limits the length of the value.
        _ if limit.bytes().all(|byte| byte.is_ascii_digit()) || limit == "?" => {
            format!("{{{name}}}")
        }
        _ => format!("{{{name}:{limit}}}"),
    };
    if converted.starts_with('/') && path.ends_with('/') {
        path.pop();
    }
    path.push_str(&converted);
}
