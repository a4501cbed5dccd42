//! Chosen tests as arguments of a test runner.
//!
//! No argument holds a space, a quote or a backslash, so `$(spancov impact …)` needs no `eval`. A
//! filter is written from selectors alone, and where it cannot name a test exactly it takes in more.
//! No output at all runs every test.

mod gradle;
mod jvm;
mod maven;
mod patterns;
mod pytest;

use std::io::{self, Write};

use model::{Selector, TestFilter};

use crate::format::Format;

/// Matches no test.
const NOTHING: &str = "NoTestIsAffected";
/// Linux allows 128 KiB for one argument, and Maven's script joins all of them into one variable.
/// Windows's `cmd`, which starts Maven, Gradle and npm there, allows 8,191 characters for the line.
const MAX_LENGTH: usize = if cfg!(windows) { 7_000 } else { 100_000 };

/// How much a filter names. Each is tried in turn, until the filter is short enough.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grain {
    Tests,
    /// Their classes or files.
    Containers,
}

pub(crate) fn write(filter: &TestFilter, runner: Format, out: &mut dyn Write) -> io::Result<()> {
    match filter_arguments(filter, runner) {
        Some(arguments) => writeln!(out, "{}", arguments.join(" ")),
        None => Ok(()),
    }
}

/// The arguments with which `runner` runs its share of the chosen tests. `None` where only running
/// everything is safe.
pub fn filter_arguments(filter: &TestFilter, runner: Format) -> Option<Vec<String>> {
    let takes_part = filter.kinds.iter().any(|kind| runner.runs(kind));
    let is_unfit = |selector: &Selector| *selector == Selector::Unknown || !takes_part;
    if filter.everything || filter.chosen.iter().any(is_unfit) {
        return None;
    }
    let own: Vec<_> = filter.chosen.iter().filter(|selector| runner.runs(selector)).collect();
    let is_usable = |arguments: &Vec<String>| {
        let is_plain = |letter: char| !letter.is_whitespace() && !letter.is_control();
        arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() <= MAX_LENGTH
            && arguments.iter().all(|argument| argument.chars().all(is_plain))
    };
    let arguments = |grain| match runner {
        Format::Maven => maven::arguments(&own, grain),
        Format::Gradle => gradle::arguments(&own, grain, filter.gradle_script.as_deref()),
        Format::Pytest => pytest::arguments(&own, grain),
        Format::Playwright => Some(patterns::playwright(&own, grain)),
        _ => Some(patterns::cucumber(&own)),
    };
    [Grain::Tests, Grain::Containers].into_iter().filter_map(arguments).find(is_usable)
}

impl Format {
    /// The formats that are a test runner's arguments.
    pub const RUNNERS: [Self; 5] =
        [Self::Maven, Self::Gradle, Self::Cucumber, Self::Pytest, Self::Playwright];

    /// Whether this is a runner that runs tests of that kind.
    pub fn runs(self, selector: &Selector) -> bool {
        matches!(
            (self, selector),
            (Self::Maven | Self::Gradle, Selector::Jvm { .. } | Selector::Cucumber { .. })
                | (Self::Cucumber, Selector::Cucumber { .. })
                | (Self::Pytest, Selector::Pytest { .. })
                | (Self::Playwright, Selector::Playwright { .. })
        )
    }
}

#[cfg(test)]
mod tests;
