//! The one form of errors, warnings and notices.

use anstyle::{AnsiColor, Style};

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
}

/// A styled `error[code]: message`, the message's further lines indented, and then the help.
/// It does not end in a newline.
pub fn finding(level: Level, code: &str, message: &str, help: Option<&str>) -> String {
    const BOLD: Style = Style::new().bold();
    let (word, colour) = match level {
        Level::Error => ("error", AnsiColor::Red),
        Level::Warning => ("warning", AnsiColor::Yellow),
        Level::Notice => ("notice", AnsiColor::Cyan),
    };
    let style = colour.on_default().bold();
    let (headline, details) = split(message, "  ");
    let text =
        format!("{style}{word}[{}]{style:#}: {BOLD}{headline}{BOLD:#}{details}", inert(code));
    match help.filter(|help| !help.trim().is_empty()) {
        Some(help) => {
            // Only spaces go before further lines, so that TOML in them can be pasted as it is.
            let (first, rest) = split(help, "      ");
            format!("{text}\n{BOLD}help{BOLD:#}: {first}{rest}")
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
