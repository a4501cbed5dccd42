//! Applies `#if`, as a release build for a current .NET does.

use std::{
    borrow::Cow,
    cell::LazyCell,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::{
    pattern::regex,
    workspace::{File, read_text},
};

/// The symbols of every `DefineConstants` in the build files, for each folder that has been asked for.
#[derive(Default)]
pub(crate) struct BuildSymbols(Mutex<HashMap<PathBuf, Arc<HashSet<String>>>>);

impl BuildSymbols {
    /// The symbols of each folder above a source file.
    fn above(&self, file: &File) -> Vec<Arc<HashSet<String>>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let folders = file.folder().ancestors().take_while(|folder| folder.starts_with(&file.root));
        let symbols = |folder: &Path| {
            let entry = known.entry(folder.to_owned());
            Arc::clone(entry.or_insert_with(|| Arc::new(defined_constants(folder))))
        };
        folders.map(symbols).collect()
    }
}

/// The state of one `#if` with its `#elif` and `#else`.
struct Choice {
    is_active: bool,
    /// Whether no later branch can be active: one was taken, or the whole is in inactive code.
    is_settled: bool,
}

/// The text with the directives and the lines of inactive branches emptied, and with plain spaces
/// for the invisible characters that the compiler takes for spaces.
pub(super) fn active_code<'t>(file: &File, text: &'t str, symbols: &BuildSymbols) -> Cow<'t, str> {
    const SPACES: [char; 2] = ['\u{a0}', '\u{feff}'];
    if !text.is_ascii() && text.contains(SPACES) {
        return active_code(file, &text.replace(SPACES, " "), symbols).into_owned().into();
    }
    if !text.contains("#if") {
        return text.into();
    }
    let constants = LazyCell::new(|| symbols.above(file));
    let defined: HashSet<_> =
        text.lines().filter_map(|line| line.trim().strip_prefix("#define ")).collect();
    let holds = |condition: &str| {
        let condition = condition.split("//").next().unwrap_or(condition);
        let is_defined = |symbol: &str| {
            is_defined_by_sdk(symbol)
                || (symbol != "DEBUG" && constants.iter().any(|folder| folder.contains(symbol)))
                || defined.contains(symbol)
        };
        evaluate(condition, &is_defined)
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

fn defined_constants(folder: &Path) -> HashSet<String> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_build_file =
        |path: &Path| path.extension().is_some_and(|end| end == "csproj" || end == "props");
    let mut constants = HashSet::default();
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

/// What has been read of a condition, or of a part of one in parentheses.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is the truth of a part of the condition")]
struct Group {
    /// Whether what came before some `||` holds.
    has_held: bool,
    /// Whether an operand before some `&&` fails, since the last `||`.
    has_failed: bool,
    last_operand: bool,
    negates_next: bool,
}

impl Group {
    fn holds(self) -> bool {
        self.has_held || !self.has_failed && self.last_operand
    }

    fn with_operand(self, value: bool) -> Self {
        Self { last_operand: value != self.negates_next, negates_next: false, ..self }
    }
}

/// Takes one pass and no recursion, so a condition may have any length.
fn evaluate(condition: &str, is_defined: &dyn Fn(&str) -> bool) -> bool {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"\|\||&&|[!=]=|[!()]|[^\s|&!=()]+"));
    let (mut group, mut outer) = (Group::default(), Vec::new());
    for token in TOKEN.find_iter(condition) {
        match token.as_str() {
            "||" => group = Group { has_held: group.holds(), ..Group::default() },
            "&&" => group.has_failed |= !group.last_operand,
            "==" => group.negates_next = !group.last_operand,
            "!=" => group.negates_next = group.last_operand,
            "!" => group.negates_next = !group.negates_next,
            "(" => outer.push(std::mem::take(&mut group)),
            ")" => group = outer.pop().unwrap_or_default().with_operand(group.holds()),
            symbol => group = group.with_operand(is_defined(symbol)),
        }
    }
    group.holds()
}
