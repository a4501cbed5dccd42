//! The selectors of the cases in a JUnit file.
//!
//! `classname` and `name` hold whatever the writer chose to show: a class and a method, but also
//! display names, or a feature and a scenario. A filter that names one of those matches nothing, and
//! the build passes. So each part is used only where it cannot be a display name.

use input::xml::Node;
use model::{MavenPlugin, Selector, is_java_name};

use super::writer::Writer;
use crate::{files::File, formats::xml::attribute, name::Name, pytest_nodes::PytestNodes};

pub(super) enum Selectors {
    /// `bare_names` says whether a `name` that is one word is that of a method. Gradle writes a
    /// JUnit 5 method as `pays()`, and its display name as it is.
    Jvm {
        plugin: MavenPlugin,
        bare_names: bool,
    },
    Pytest(PytestNodes),
    Playwright,
    None,
}

impl Selectors {
    pub(super) fn of(root: Node<'_, '_>, writer: Writer, file: &File) -> Self {
        let lies_in = |name| file.canonical.ancestors().take(3).any(|above| above.ends_with(name));
        let has_schema = |name| root.attributes().any(|schema| schema.value().contains(name));
        let maven = |plugin| Self::Jvm { plugin, bare_names: true };
        let is_named_as_ant_does = file
            .canonical
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("TEST-"));
        match writer {
            Writer::Pytest => Self::Pytest(PytestNodes::near(&file.canonical)),
            Writer::Playwright => Self::Playwright,
            Writer::Gradle => Self::Jvm { plugin: MavenPlugin::Unknown, bare_names: false },
            Writer::Surefire | Writer::Afterwards | Writer::Unknown => {
                if has_schema("failsafe-test-report") || lies_in("failsafe-reports") {
                    maven(MavenPlugin::Failsafe)
                } else if writer == Writer::Surefire || lies_in("surefire-reports") {
                    maven(MavenPlugin::Surefire)
                } else if is_named_as_ant_does {
                    Self::Jvm { plugin: MavenPlugin::Unknown, bare_names: !lies_in("test-results") }
                } else {
                    Self::None
                }
            }
            _ => Self::None,
        }
    }

    pub(super) fn selector(&mut self, case: Node<'_, '_>, name: &Name) -> Option<Selector> {
        let written = attribute(case, "name").unwrap_or_default();
        match self {
            Self::Jvm { plugin, bare_names } => {
                let suite = case.parent_element().and_then(|suite| attribute(suite, "name"));
                // Surefire names the scenarios of `shop.RunCucumberTest` after `RunCucumberTest`.
                let is_suite =
                    name.group.split('$').next() == suite.and_then(|s| s.split('$').next());
                let is_whole_name = is_suite || name.group.contains('.');
                let (class, method) = if is_whole_name && is_class(&name.group) {
                    (name.group.as_str(), method(written, *bare_names))
                } else {
                    (suite.filter(|suite| is_class(suite))?, None)
                };
                let rows = method.is_some_and(|method| written[method.len()..].starts_with('['));
                let (class, method) = (class.to_owned(), method.map(str::to_owned));
                Some(Selector::Jvm { class, method, rows, plugin: *plugin })
            }
            Self::Pytest(nodes) => nodes.selector(attribute(case, "classname")?, written),
            Self::Playwright => name.in_playwright(),
            Self::None => None,
        }
    }
}

/// Whether a name is that of a class. With no package, only a test's usual affixes tell it from a
/// feature or a display name of one word.
fn is_class(name: &str) -> bool {
    let (package, class) = name.rsplit_once('.').unwrap_or(("", name));
    let outer = class.split('$').next().unwrap_or(class);
    let is_named_as_test = outer.starts_with("Test")
        || ["Test", "Tests", "TestCase", "IT", "ITCase"].iter().any(|end| outer.ends_with(end));
    // Surefire calls all of TestNG's tests together `TestSuite`.
    name != "TestSuite"
        && name.split('.').all(is_java_name)
        && (is_named_as_test || !package.is_empty() && class.starts_with(char::is_uppercase))
}

/// The method in `pays`, `pays(int)[2]`, `pays{int}[2]`, `pays[0]` or `pays[a, b](1)`.
fn method(written: &str, bare_names: bool) -> Option<&str> {
    let (method, rest) = written.split_at(written.find(['(', '{', '[']).unwrap_or(written.len()));
    let is_method = match rest.chars().next() {
        // JUnit 4 reports a class that cannot start under these names.
        None => bare_names && !["initializationError", "classMethod"].contains(&method),
        Some('[') => bare_names || rest[1..].starts_with(|first: char| first.is_ascii_digit()),
        Some(_) => rest[1..].split([')', '}']).next().is_some_and(are_types),
    };
    (is_method && is_java_name(method)).then_some(method)
}

fn are_types(list: &str) -> bool {
    const PRIMITIVES: [&str; 8] =
        ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
    let is_type = |written: &str| {
        let name = written.trim().trim_end_matches("[]").rsplit('.').next().unwrap_or_default();
        PRIMITIVES.contains(&name) || is_java_name(name) && name.starts_with(char::is_uppercase)
    };
    list.is_empty() || list.split(',').all(is_type)
}
