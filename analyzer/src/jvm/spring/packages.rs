//! Ant-style patterns over dotted names, such as `**.controller.admin.**`.

use regex::Regex;

/// `**` stands for any number of parts, and `*` for any text within one.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let part = |part: &str| match part {
        "**" => r"(?:\.[^.]+)*".to_owned(),
        _ => format!(r"\.{}", regex::escape(part).replace(r"\*", "[^.]*")),
    };
    // Most names fail this test, which costs far less than a regex.
    pattern.split(['*', '.']).all(|literal| name.contains(literal))
        && Regex::new(&format!("^{}$", pattern.split('.').map(part).collect::<String>()))
            .is_ok_and(|regex| regex.is_match(&format!(".{name}")))
}

/// Whether a type lies in or below a package, which may be a pattern.
pub(super) fn holds(package: &str, type_name: &str) -> bool {
    if package.contains('*') {
        return matches(&format!("{package}.**.*"), type_name);
    }
    package.is_empty() || type_name.strip_prefix(package).is_some_and(|rest| rest.starts_with('.'))
}
