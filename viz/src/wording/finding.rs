//! The one form of errors, warnings and notices.

use anstyle::{AnsiColor, Style};
use model::{Warning, inert};

use super::terms::direction;

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// No honest number can be given.
    Error,
    /// The number is doubtful.
    Warning,
    /// Something was assumed or skipped.
    Notice,
    /// A request came close to counting.
    NearMiss,
}

/// A styled `error[code]: message`, the message's further lines indented, and then the help.
/// It does not end in a newline.
pub fn finding(level: Level, code: model::Slug, message: &str, help: Option<&str>) -> String {
    styled_finding(level, &Warning::new(code, message, help.unwrap_or_default()))
}

/// The same for a stored finding. A warning also says which way it may bend the figure.
pub fn styled_finding(level: Level, finding: &Warning) -> String {
    worded(level, finding, true)
}

/// The same without styles.
pub(crate) fn plain_finding(level: Level, finding: &Warning) -> String {
    worded(level, finding, false)
}

fn worded(level: Level, Warning { code, bias, message, help }: &Warning, styled: bool) -> String {
    let (word, colour) = match level {
        Level::Error => ("error", AnsiColor::Red),
        Level::Warning => ("warning", AnsiColor::Yellow),
        Level::Notice => ("notice", AnsiColor::Cyan),
        Level::NearMiss => ("near miss", AnsiColor::Magenta),
    };
    let (style, bold) =
        if styled { (colour.on_default().bold(), Style::new().bold()) } else { Default::default() };
    let (headline, details) = split(message, "  ");
    let code = inert(code);
    let mut lines =
        vec![format!("{style}{word}[{code}]{style:#}: {bold}{headline}{bold:#}{details}")];
    if let Some(bias) = bias.filter(|_| level == Level::Warning) {
        lines.push(format!("{bold}bias{bold:#}: the figure {}", direction(bias)));
    }
    if !help.trim().is_empty() {
        // Only spaces go before further lines, so that TOML in them can be pasted as it is.
        let (first, rest) = split(help, "      ");
        lines.push(format!("{bold}help{bold:#}: {first}{rest}"));
    }
    lines.join("\n")
}

/// Spells out the line breaks that came with a name, and keeps those of the message itself.
///
/// A message quotes a name in backticks, so a break between a pair of them is the name's. A name
/// can hold a backtick too, so neither is a break kept before a line that a CI runner would take for
/// a command, such as `::error::` or `##vso[…]`.
fn with_names_on_one_line(text: &str) -> String {
    let mut backticks_ahead = text.matches('`').count();
    let mut is_in_name = false;
    let mut joined = String::with_capacity(text.len());
    for (number, line) in text.split('\n').enumerate() {
        if number > 0 {
            let is_command = ["::", "##"].iter().any(|start| line.trim_start().starts_with(start));
            joined += if is_in_name && backticks_ahead > 0 || is_command { r"\n" } else { "\n" };
        }
        joined += line;
        let backticks = line.matches('`').count();
        backticks_ahead -= backticks;
        is_in_name ^= backticks % 2 == 1;
    }
    joined
}

/// The first line, and the others with a newline and `indent` in place of their common margin.
fn split(text: &str, indent: &str) -> (String, String) {
    let text = with_names_on_one_line(text.trim_end());
    let mut lines = text.lines().map(|line| inert(&line.replace('\t', "  ")));
    let first = lines.next().unwrap_or_default();
    let rest: Vec<_> = lines.collect();
    let margin = rest.iter().filter_map(|line| line.find(|c| c != ' ')).min().unwrap_or(0);
    let indented = rest.iter().map(|line| match line.get(margin..) {
        None | Some("") => "\n".to_owned(),
        Some(line) => ["\n", indent, line].concat(),
    });
    (first, indented.collect())
}
