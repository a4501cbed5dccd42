//! Which program wrote a JUnit file. They all mean something else by a suite's `timestamp`.

use input::xml::Node;

use crate::formats::xml::{attribute, children};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writer {
    /// Its cases are grouped by name, and not in the order in which they ran.
    Surefire,
    /// Ant's files look and mean the same.
    Gradle,
    Pytest,
    Mocha,
    Jest,
    /// Every suite repeats the run's start.
    Playwright,
    /// Its suites are requests and its cases assertions. It does not say when the run ended.
    Newman,
    /// unittest-xml-reporting stamps each case with its end.
    Unittest,
    /// It stamps a feature with its end, and its times leave out the hooks.
    Behave,
    /// `TestCafe` and Mocha's `xunit` write one suite for the run, and stamp it with its end.
    AtEnd,
    /// TestNG, JUnit's console, Vitest and Go's converters stamp a suite with the time at which
    /// they wrote it.
    Afterwards,
    Unknown,
}

impl Writer {
    pub(super) fn of(root: Node<'_, '_>, text: &str) -> Self {
        let is_bare = root.has_tag_name("testsuite");
        let suite = children(root, "testsuite").next().filter(|_| !is_bare).unwrap_or(root);
        let has = |name| children(suite, name).next().is_some();
        let has_host = suite.has_attribute("hostname");
        let cases = || children(suite, "testcase");
        match attribute(root, "name").unwrap_or_default() {
            _ if root.attributes().any(|attribute| attribute.value().contains("-test-report")) => {
                Self::Surefire
            }
            "Mocha Tests" if !is_bare => Self::Mocha,
            "jest tests" => Self::Jest,
            name if name == "Mocha Tests" || name.starts_with("TestCafe Tests") => Self::AtEnd,
            "vitest tests" | "JUnit Jupiter" | "JUnit Vintage" | "JUnit Platform Suite" => {
                Self::Afterwards
            }
            _ if super::is_from_testng(text) || text.contains(r#"name="go.version""#) => {
                Self::Afterwards
            }
            "pytest tests" => Self::Pytest,
            _ if attribute(suite, "name") == Some("pytest") => Self::Pytest,
            _ if !is_bare && root.has_attribute("id") && has_host => Self::Playwright,
            _ if !is_bare
                && !root.has_attribute("failures")
                && attribute(suite, "id").is_some_and(|id| id.split('-').count() == 5) =>
            {
                Self::Newman
            }
            _ if is_bare && has_host && has("properties") && has("system-err") => Self::Gradle,
            _ if is_bare
                && has_host
                && cases().next().is_some_and(|case| {
                    case.has_attribute("status")
                        && case.attribute("classname") == suite.attribute("name")
                }) =>
            {
                Self::Behave
            }
            _ if attribute(suite, "file")
                .is_some_and(|file| file.to_lowercase().ends_with(".py"))
                && cases().any(|case| case.has_attribute("timestamp")) =>
            {
                Self::Unittest
            }
            _ => Self::Unknown,
        }
    }

    /// Its name, if it writes UTC without saying so.
    pub(super) fn unmarked_utc(self) -> Option<&'static str> {
        match self {
            Self::Gradle => Some("Gradle"),
            Self::Mocha => Some("Mocha"),
            Self::Jest => Some("Jest"),
            _ => None,
        }
    }
}
