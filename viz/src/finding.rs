//! The one form of errors, warnings and notices.

use anstyle::{AnsiColor, Style};
use model::Warning;

use crate::words::inert;

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// No honest number can be given.
    Error,
    /// The number is doubtful.
    Warning,
    /// Something was assumed or passed over.
    Notice,
    /// A request came close to counting.
    NearMiss,
}

/// A styled `error[code]: message`, the message's further lines indented, and then the help.
/// It does not end in a newline.
pub fn finding(level: Level, code: &str, message: &str, help: Option<&str>) -> String {
    worded(level, code, message, help, true)
}

/// The same without styles.
pub(crate) fn plain_finding(level: Level, one: &Warning) -> String {
    worded(level, &one.code, &one.message, Some(&one.help), false)
}

fn worded(level: Level, code: &str, message: &str, help: Option<&str>, styled: bool) -> String {
    let (word, colour) = match level {
        Level::Error => ("error", AnsiColor::Red),
        Level::Warning => ("warning", AnsiColor::Yellow),
        Level::Notice => ("notice", AnsiColor::Cyan),
        Level::NearMiss => ("near miss", AnsiColor::Magenta),
    };
    let (style, bold) =
        if styled { (colour.on_default().bold(), Style::new().bold()) } else { Default::default() };
    let (headline, details) = split(message, "  ");
    let text =
        format!("{style}{word}[{}]{style:#}: {bold}{headline}{bold:#}{details}", inert(code));
    match help.filter(|help| !help.trim().is_empty()) {
        Some(help) => {
            // Only spaces go before further lines, so that TOML in them can be pasted as it is.
            let (first, rest) = split(help, "      ");
            format!("{text}\n{bold}help{bold:#}: {first}{rest}")
        }
        None => text,
    }
}

/// The first line, and the others with a newline and `indent` in place of their common margin.
fn split(text: &str, indent: &str) -> (String, String) {
    let mut lines = text.trim_end().lines().map(|line| inert(&line.replace('\t', "  ")));
    let first = lines.next().unwrap_or_default();
    let rest: Vec<_> = lines.collect();
    let margin = rest.iter().filter_map(|line| line.find(|c| c != ' ')).min().unwrap_or(0);
    let indented = rest.iter().map(|line| match line.get(margin..) {
        None | Some("") => "\n".to_owned(),
        Some(line) => ["\n", indent, line].concat(),
    });
    (first, indented.collect())
}
