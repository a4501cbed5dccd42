//! The filters that are regular expressions: Playwright's and Cucumber's. They mean the same in
//! JavaScript, Java, Ruby and Python.

use std::collections::{BTreeMap, BTreeSet};

use model::Selector;

use super::{Grain, NOTHING};

/// A space or a slash, written without either: anything but the printable ASCII around the slash.
const BOUNDARY: &str = "[^!-.0-~]";
/// Playwright puts a test's or a `describe`'s tags after its title.
const TAGS: &str = "(.@.+)?";

/// `--grep` sees the project, the file, and each title with its tags, joined by spaces.
pub(super) fn playwright(selectors: &[&Selector], grain: Grain) -> Vec<String> {
    let mut files = BTreeMap::<_, BTreeSet<_>>::new();
    for selector in selectors {
        if let Selector::Playwright { file, titles } = selector {
            let titles = titles.iter().map(|title| format!(".{}{TAGS}", loosely(title)));
            let titles: String = titles.filter(|_| grain == Grain::Tests).collect();
            files.entry(loosely(file)).or_default().insert(titles);
        }
    }
    if files.is_empty() {
        return vec![format!("--grep={NOTHING}"), "--pass-with-no-tests".into()];
    }
    let patterns = files.into_iter().map(|(file, tests)| {
        if tests.contains("") {
            format!("{BOUNDARY}{file}")
        } else {
            format!("{BOUNDARY}{file}{TAGS}({})$", Vec::from_iter(tests).join("|"))
        }
    });
    vec![format!("--grep={}", patterns.collect::<Vec<_>>().join("|"))]
}

/// For Cucumber's own command line.
pub(super) fn cucumber(selectors: &[&Selector]) -> Vec<String> {
    vec![format!("--name={}", scenarios(selectors).unwrap_or_else(|| NOTHING.to_owned()))]
}

/// Matches the names of the scenarios, if there are any. Unlike its line, a scenario's name stays
/// when the text above it changes.
pub(super) fn scenarios(selectors: &[&Selector]) -> Option<String> {
    let names = selectors.iter().filter_map(|selector| match selector {
        Selector::Cucumber { name, .. } => Some(with_placeholders(name)),
        _ => None,
    });
    let names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    (!names.is_empty()).then(|| format!("^({})$", names.join("|")))
}

/// Each `<placeholder>` of an outline's name stands for any text.
fn with_placeholders(name: &str) -> String {
    let (mut pattern, mut rest) = (String::new(), name);
    while let Some((before, inside)) = rest.split_once('<')
        && let Some((_, after)) = inside.split_once('>')
    {
        pattern += &(loosely(before) + ".*");
        rest = after;
    }
    pattern + &loosely(rest)
}

/// A dot stands for each character that a shell or a regex could take for its own. JavaScript sees
/// two characters in an emoji, where the other languages see one.
fn loosely(text: &str) -> String {
    let each = text.chars().map(|letter| match letter {
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.len_utf16() == 2 => "..?".to_owned(),
        _ => ".".to_owned(),
    });
    each.collect()
}
