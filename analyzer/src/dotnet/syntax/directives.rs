//! Applies `#if`, as a release build for a current .NET does.

use std::{borrow::Cow, cell::LazyCell, fs, path::Path};

use foldhash::HashSet;

use crate::workspace::{File, read_text};

/// The longest condition that is evaluated. A longer one is false.
const MAX_CONDITION: usize = 500;

/// The state of one `#if` with its `#elif` and `#else`.
struct Choice {
    is_active: bool,
    /// Whether no later branch can be active: one was taken, or the whole is in inactive code.
    is_settled: bool,
}

/// The text with the directives and the lines of inactive branches emptied, and with plain spaces
/// for the invisible characters that the compiler takes for spaces.
pub(super) fn active_code<'t>(file: &File, text: &'t str) -> Cow<'t, str> {
    const SPACES: [char; 2] = ['\u{a0}', '\u{feff}'];
    if !text.is_ascii() && text.contains(SPACES) {
        return active_code(file, &text.replace(SPACES, " ")).into_owned().into();
    }
    if !text.contains("#if") {
        return text.into();
    }
    let constants = LazyCell::new(|| defined_constants(file));
    let defined: HashSet<_> =
        text.lines().filter_map(|line| line.trim().strip_prefix("#define ")).collect();
    let holds = |condition: &str| {
        let condition = condition.split("//").next().unwrap_or(condition);
        let is_defined = |symbol: &str| {
            is_defined_by_sdk(symbol)
                || (symbol != "DEBUG" && constants.iter().any(|constant| constant == symbol))
                || defined.contains(symbol)
        };
        condition.len() <= MAX_CONDITION && evaluate(condition, &is_defined)
    };
    let (mut code, mut choices) = (String::with_capacity(text.len()), Vec::<Choice>::new());
    for line in text.lines() {
        let is_active = choices.last().is_none_or(|choice| choice.is_active);
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        let (keyword, condition) = directive.split_at(
            directive.find(|letter: char| !letter.is_alphabetic()).unwrap_or(directive.len()),
        );
        match (keyword, choices.last_mut()) {
            ("if", _) => {
                let is_taken = is_active && holds(condition);
                choices.push(Choice { is_active: is_taken, is_settled: is_taken || !is_active });
            }
            ("elif" | "else", Some(choice)) => {
                choice.is_active = !choice.is_settled && (keyword == "else" || holds(condition));
                choice.is_settled |= choice.is_active;
            }
            ("endif", _) => _ = choices.pop(),
            _ if is_active => code.push_str(line),
            _ => {}
        }
        code.push('\n');
    }
    code.into()
}

fn is_defined_by_sdk(symbol: &str) -> bool {
    let is_old = ["NET4", "NETSTANDARD"].iter().any(|start| symbol.starts_with(start));
    matches!(symbol, "true" | "NET" | "NETCOREAPP" | "RELEASE" | "TRACE")
        || (symbol.starts_with("NET") && symbol.ends_with("_OR_GREATER") && !is_old)
}

/// The symbols of every `DefineConstants` in the build files above a source file.
fn defined_constants(file: &File) -> Vec<String> {
    let folders = file.folder().ancestors().take_while(|folder| folder.starts_with(&file.root));
    let paths = folders.flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
    let is_build_file =
        |path: &Path| path.extension().is_some_and(|end| end == "csproj" || end == "props");
    let mut constants = Vec::new();
    for path in paths.map(|entry| entry.path()).filter(|path| is_build_file(path) && path.is_file())
    {
        let text = read_text(&path).unwrap_or_default();
        let lists =
            text.split("<DefineConstants>").skip(1).filter_map(|rest| rest.split('<').next());
        constants.extend(
            lists.flat_map(|list| list.split([';', ','])).map(|name| name.trim().to_owned()),
        );
    }
    constants
}

fn evaluate(condition: &str, is_defined: &dyn Fn(&str) -> bool) -> bool {
    let condition = condition.trim();
    if let Some((left, right)) = split_outside_parentheses(condition, "||") {
        evaluate(left, is_defined) || evaluate(right, is_defined)
    } else if let Some((left, right)) = split_outside_parentheses(condition, "&&") {
        evaluate(left, is_defined) && evaluate(right, is_defined)
    } else if let Some(negated) = condition.strip_prefix('!') {
        !evaluate(negated, is_defined)
    } else if let Some(inner) = condition.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
    {
        evaluate(inner, is_defined)
    } else {
        is_defined(condition)
    }
}

fn split_outside_parentheses<'c>(condition: &'c str, operator: &str) -> Option<(&'c str, &'c str)> {
    let is_balanced = |text: &str| text.matches('(').count() == text.matches(')').count();
    let (position, _) =
        condition.match_indices(operator).find(|(at, _)| is_balanced(&condition[..*at]))?;
    Some((&condition[..position], &condition[position + operator.len()..]))
}
