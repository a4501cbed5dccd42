//! Chosen tests as arguments of a test runner.
//!
//! No argument holds a space or a quote, so `$(spancov impact …)` needs no `eval`. Where a runner
//! cannot name a test exactly, the filter takes in more. No output at all runs every test.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use model::{Impact, TestName};

use crate::Format;

/// Matches no test.
const NOTHING: &str = "NoTestIsAffected";

pub(crate) fn write(impact: &Impact, runner: Format, out: &mut dyn Write) -> io::Result<()> {
    match arguments(impact, runner) {
        Some(arguments) => writeln!(out, "{}", arguments.join(" ")),
        None => Ok(()),
    }
}

/// Whether `format` is a runner's, and cannot name every test of `impact`.
pub fn cannot_filter(impact: &Impact, format: Format) -> bool {
    let is_runner = !matches!(format, Format::Text | Format::Json);
    is_runner && !impact.everything && arguments(impact, format).is_none()
}

/// None where only running everything is safe.
fn arguments(impact: &Impact, runner: Format) -> Option<Vec<String>> {
    let is_whole = |name: &TestName<'_>| impact.test_files.iter().any(|file| name.is_in(file));
    let names = impact.tests.iter().map(|test| TestName::parse(&test.id));
    let names: Vec<_> = names.filter(|name| !is_whole(name)).collect();
    let files = |endings: &'static [&str]| {
        let files = impact.test_files.iter().filter_map(|file| file.rsplit_once('.'));
        files.filter(|(_, ending)| endings.contains(ending)).map(|(stem, _)| stem)
    };
    let jvm_files = || files(&["java", "kt", "groovy", "scala"]).map(last_part);
    let arguments = match runner {
        _ if impact.everything => return None,
        Format::Maven => maven(&jvm(&names, jvm_files())?),
        Format::Gradle => gradle(&jvm(&names, jvm_files())?),
        Format::Pytest => pytest(impact, &names, files(&["py"]))?,
        _ => playwright(&names, files(&["ts", "js", "mjs", "cjs", "mts", "tsx", "jsx"]))?,
    };
    let is_plain = |letter: char| !letter.is_whitespace() && !letter.is_control();
    arguments.iter().all(|argument| argument.chars().all(is_plain)).then_some(arguments)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Classes, each with a method or else whole.
type JvmTests<'a> = BTreeSet<(String, Option<&'a str>)>;

fn jvm<'a>(names: &[TestName<'a>], classes: impl Iterator<Item = &'a str>) -> Option<JvmTests<'a>> {
    // The star takes in the classes that are nested in it.
    let mut tests: JvmTests<'_> = classes.map(|class| (format!("{class}*"), None)).collect();
    for name in names {
        let TestName::Dotted { path, classes, function } = name else { return None };
        let class = Some(classes.join("$")).filter(|class| !class.is_empty())?;
        tests.insert(([&path[..], &[&class]].concat().join("."), *function));
    }
    Some(tests)
}

fn maven(tests: &JvmTests<'_>) -> Vec<String> {
    // By default Failsafe runs these, at a later phase, and Surefire does not.
    let is_failsafe = |class: &str| {
        let simple = class.rsplit('.').next().and_then(|name| name.split(['$', '*']).next());
        simple.is_some_and(|name| {
            name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase")
        })
    };
    let list = |failsafe: bool| {
        let own = tests.iter().filter(|(class, _)| is_failsafe(class) == failsafe);
        // The star takes in JUnit 4's `method[0]`.
        let patterns = own.map(|(class, method)| match method {
            Some(method) => format!("{class}#{method}*"),
            None => class.clone(),
        });
        Some(patterns.collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty())
    };
    let (unit, integration) = (list(false), list(true));
    // A project may give Failsafe other names, so it is told those of Surefire too.
    let both: Vec<_> = integration.into_iter().chain(unit.clone()).collect();
    vec![
        format!("-Dtest={}", unit.as_deref().unwrap_or(NOTHING)),
        format!("-Dit.test={}", if both.is_empty() { NOTHING.into() } else { both.join(",") }),
        "-Dsurefire.failIfNoSpecifiedTests=false".into(),
        "-Dfailsafe.failIfNoSpecifiedTests=false".into(),
        "-Dit.failIfNoSpecifiedTests=false".into(),
        "-DfailIfNoTests=false".into(),
    ]
}

fn gradle(tests: &JvmTests<'_>) -> Vec<String> {
    // A filter that matches nothing fails the build, and the name of the test task is not known.
    if tests.is_empty() {
        return vec!["--dry-run".into()];
    }
    let patterns = tests.iter().map(|(class, method)| match method {
        Some(method) => format!("--tests={class}.{method}*"),
        None => format!("--tests={class}"),
    });
    patterns.collect()
}

fn pytest<'a>(
    impact: &Impact,
    names: &[TestName<'_>],
    files: impl Iterator<Item = &'a str>,
) -> Option<Vec<String>> {
    // Nodes start at pytest's root folder. Only the id of a measured test shows where that is.
    let measured = || impact.tests.iter().map(|test| TestName::parse(&test.id));
    let mut nodes = BTreeSet::new();
    for file in files.map(|stem| format!("{stem}.py")) {
        let Some(TestName::Dotted { path, .. }) = measured().find(|name| name.is_in(&file)) else {
            return None;
        };
        nodes.insert(path.join("/") + ".py");
    }
    for name in names {
        let TestName::Dotted { path, classes, function } = name else { return None };
        let file = Some(path.join("/")).filter(|file| !file.is_empty())? + ".py";
        nodes.insert([&[file.as_str()], &classes[..], function.as_slice()].concat().join("::"));
    }
    // With every test deselected, pytest would exit with 5.
    let nothing = || vec!["--collect-only".into(), "-qq".into()];
    Some(if nodes.is_empty() { nothing() } else { nodes.into_iter().collect() })
}

fn playwright<'a>(
    names: &[TestName<'_>],
    files: impl Iterator<Item = &'a str>,
) -> Option<Vec<String>> {
    // A dot stands for each UTF-16 unit that a shell or a regex would take for its own.
    let loose = |text: &str| -> String {
        let each = text.chars().map(|letter| match letter {
            _ if letter.is_ascii_alphanumeric() => letter.to_string(),
            _ => ".".repeat(letter.len_utf16()),
        });
        each.collect()
    };
    let mut patterns: BTreeSet<_> = files.map(|stem| loose(last_part(stem))).collect();
    for name in names {
        let TestName::Titled { file, title } = name else { return None };
        patterns.insert(format!("{}.+{}", loose(last_part(file)), loose(title)));
    }
    let patterns: Vec<_> = patterns.into_iter().collect();
    if patterns.is_empty() {
        return Some(vec![format!("--grep={NOTHING}"), "--pass-with-no-tests".into()]);
    }
    Some(vec![format!("--grep={}", patterns.join("|"))])
}

#[cfg(test)]
mod tests {
    use model::ChosenTest;

    use super::*;

    fn filter(runner: Format, ids: &[&str], files: &[&str]) -> Vec<String> {
        let test = |id: &&str| ChosenTest { id: (*id).into(), suite: None, reason: String::new() };
        let tests = ids.iter().map(test).collect();
        let test_files = files.iter().map(ToString::to_string).collect();
        arguments(&Impact { tests, test_files, ..Impact::default() }, runner).unwrap()
    }

    #[test]
    fn maven_names_methods_and_falls_back_to_classes() {
        let ids = ["a.CartTest$Empty.pays(int)[2]", "a.LoginTest.logs in", "a.OrderIT.ships"];
        let arguments = filter(Format::Maven, &ids, &[]);
        assert_eq!(arguments[0], "-Dtest=a.CartTest$Empty#pays*,a.LoginTest");
        assert!(arguments[1].starts_with("-Dit.test=a.OrderIT#ships*,"));
        assert_eq!(filter(Format::Maven, &[], &[])[0], "-Dtest=NoTestIsAffected");
    }

    #[test]
    fn pytest_gets_node_ids_without_parameters() {
        let ids =
            ["tests.test_a.TestCart.test_pay[a b.c]", "tests.test_b.test_x", "tests.test_c.test_y"];
        let nodes =
            ["tests/test_a.py::TestCart::test_pay", "tests/test_b.py::test_x", "tests/test_c.py"];
        assert_eq!(filter(Format::Pytest, &ids, &["api/tests/test_c.py"]), nodes);
    }

    #[test]
    fn playwright_gets_a_regex_that_needs_no_quotes() {
        let arguments =
            filter(Format::Playwright, &["ui/cart.spec.ts › cart › pays $5 (net)"], &[]);
        assert_eq!(arguments, ["--grep=cart.spec.ts.+pays..5..net."]);
    }
}
