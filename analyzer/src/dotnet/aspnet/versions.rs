//! API versions in paths. A route with `v{version:apiVersion}` is one endpoint for each version.

use std::sync::LazyLock;

use regex::{NoExpand, Regex};

use super::endpoints::Paths;
use crate::{eval::Arguments, models::Reader, pattern::regex};

pub(super) static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\{[\w-]+:apiVersion\}"));
/// The version of whatever declares none.
pub(super) const DEFAULT: &str = "1";

/// The version that arguments such as `("2.0")`, `(2, 1)` or `(new ApiVersion(2))` name, without a
/// minor version of 0.
pub(super) fn of(reader: &mut Reader<'_>, arguments: &Arguments) -> Option<String> {
    let made =
        reader.symbol(arguments.positional.first()?).and_then(|symbol| symbol.arguments.clone());
    let given = &made.as_ref().unwrap_or(arguments).positional;
    let parts: Option<Vec<_>> = given.iter().take(2).map(|part| reader.known_text(part)).collect();
    let version = parts?.join(".");
    Some(version.strip_suffix(".0").unwrap_or(&version).to_owned())
        .filter(|version| !version.is_empty())
}

/// The version that a part of a namespace names, as `V2_1` does.
pub(super) fn in_namespace(qualified_name: &str) -> Option<String> {
    let mut numbers = qualified_name.split('.').filter_map(|part| part.strip_prefix(['V', 'v']));
    let number = numbers.find(|number| number.starts_with(|first: char| first.is_ascii_digit()))?;
    Some(number.strip_suffix("_0").unwrap_or(number).replace('_', "."))
}

/// The paths of a template for each of its versions. Requests may write version 1 as `1.0` too.
pub(super) fn paths(template: &str, versions: &[String]) -> Vec<Paths> {
    if !VARIABLE.is_match(template) {
        return vec![Paths { main: template.to_owned(), others: Vec::new() }];
    }
    let fill = |version: &str| VARIABLE.replace_all(template, NoExpand(version)).into_owned();
    let versions =
        versions.iter().map(String::as_str).chain(versions.is_empty().then_some(DEFAULT));
    versions
        .map(|version| Paths {
            main: fill(version),
            others: long_form(version).iter().map(|long| fill(long)).collect(),
        })
        .collect()
}

/// Version `1` as `1.0`.
pub(super) fn long_form(version: &str) -> Option<String> {
    version.bytes().all(|byte| byte.is_ascii_digit()).then(|| format!("{version}.0"))
}
