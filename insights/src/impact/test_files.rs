//! Tells the files of the measured suite, and those that nothing runs, from the system's own.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    ChangedTests, Coverage, Fit, MavenPlugin, Selector, TestCoverage, TestIndex, jvm_source,
};

/// What a changed file is to the measured tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// It holds some of them, or new tests beside them.
    Tests,
    /// It lies among them, so any of them may use it.
    Support,
    /// It belongs to other tests, such as a service's unit tests.
    OtherTests,
    /// Only people read it.
    Prose,
    /// Anything else.
    System,
}

/// Where the measured tests are written.
pub struct TestFiles<'f> {
    tests: &'f [TestCoverage],
    files: BTreeMap<&'f str, Vec<TestIndex>>,
    /// The tests for which no file was found.
    without_file: Vec<&'f TestCoverage>,
    /// The source sets that hold the files, such as `e2e/src/test/`.
    source_sets: BTreeSet<&'f str>,
}

impl<'f> TestFiles<'f> {
    /// Finds the tests of `coverage` among the paths of `files`.
    pub fn new(coverage: &'f Coverage, files: impl Iterator<Item = &'f str>) -> Self {
        let mut by_stem = BTreeMap::<_, BTreeSet<_>>::new();
        files.for_each(|file| _ = by_stem.entry(stem(file)).or_default().insert(file));
        let (mut found, mut without_file) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (test, position) in coverage.tests.iter().zip(0..) {
            let namesakes = test.file_stems().filter_map(|stem| by_stem.get(stem)).flatten();
            let namesakes: BTreeSet<_> = namesakes.copied().collect();
            let fitting = |fit| namesakes.iter().copied().filter(move |file| test.fit(file) == fit);
            let mut own_files: Vec<_> = fitting(Fit::Exact).collect();
            if own_files.is_empty() {
                // The system may have a class of the same name in another package.
                own_files
                    .extend(fitting(Fit::ByName).filter(|file| test_source_set(file).is_some()));
            }
            without_file.extend(own_files.is_empty().then_some(test));
            for file in own_files {
                found.entry(file).or_default().push(position);
            }
        }
        let source_sets = found.keys().filter_map(|file| test_source_set(file)).collect();
        Self { tests: &coverage.tests, files: found, without_file, source_sets }
    }

    /// What a change to a file with the role [`FileRole::Tests`] comes to.
    pub fn changed(&self, file: &str, exists: bool) -> ChangedTests {
        let tests = self.files.get(file).cloned().unwrap_or_default();
        let measured = tests.iter().map(|&test| self.tests[test as usize].selector.as_ref());
        let mut selectors: BTreeSet<_> = measured.map(whole_file).collect();
        if selectors.is_empty() {
            selectors.insert(self.new_file(file).unwrap_or(Selector::Unknown));
        }
        // A class need not be in a file of its own name, so it may be in this one.
        let packages: BTreeSet<_> =
            selectors.iter().filter_map(package).map(str::to_owned).collect();
        let others = self.without_file.iter().filter_map(|test| test.selector.as_ref());
        let others =
            others.filter(|other| package(other).is_some_and(|name| packages.contains(name)));
        selectors.extend(others.map(|other| whole_file(Some(other))));
        ChangedTests { path: file.to_owned(), exists, tests, selectors }
    }

    /// The selector of a file that holds no measured test, by the example of those that do.
    fn new_file(&self, file: &str) -> Option<Selector> {
        if jvm_source(file).is_some() {
            let class = stem(file).to_owned();
            let plugin = self.plugin_for(&class);
            return Some(Selector::Jvm { class, method: None, rows: false, plugin });
        }
        let mut examples = self.files.iter().filter(|(other, _)| ending(other) == ending(file));
        examples.find_map(|(other, tests)| {
            match self.tests[*tests.first()? as usize].selector.as_ref()? {
                Selector::Pytest { node } => {
                    let root = other.strip_suffix(node.split("::").next()?)?;
                    Some(Selector::Pytest { node: file.strip_prefix(root)?.to_owned() })
                }
                Selector::Playwright { .. } => {
                    Some(Selector::Playwright { file: name(file).to_owned(), titles: Vec::new() })
                }
                _ => None,
            }
        })
    }

    /// Maven's plugins share out the classes by how their names end, so a new class goes with the
    /// measured one whose name ends most like its own.
    fn plugin_for(&self, class: &str) -> MavenPlugin {
        let measured = self.tests.iter().filter_map(|test| test.selector.as_ref()?.class());
        let likeness = |(other, plugin): (&str, _)| {
            let pairs = other.bytes().rev().zip(class.bytes().rev());
            (pairs.take_while(|(a, b)| a == b).count(), plugin)
        };
        let nearest = measured.map(likeness).filter(|(shared, _)| *shared >= "IT".len()).max();
        nearest.map(|(_, plugin)| plugin).unwrap_or_default()
    }

    /// `is_new` says that the file did not exist when the tests were measured.
    pub fn role(&self, file: &str, is_new: bool) -> FileRole {
        let is_new_test = is_new && is_named_as_test(file);
        let is_scenario =
            |test: &TestCoverage| matches!(test.selector, Some(Selector::Cucumber { .. }));
        match test_source_set(file) {
            _ if self.files.contains_key(file) => FileRole::Tests,
            _ if ending(file) == "feature" && self.tests.iter().any(is_scenario) => {
                FileRole::Support
            }
            _ if is_prose(file) => FileRole::Prose,
            Some(set) if self.source_sets.contains(set) && is_new_test => FileRole::Tests,
            // Where the ids lead to no file, any test source may be theirs.
            Some(set) if self.source_sets.contains(set) || self.files.is_empty() => {
                FileRole::Support
            }
            Some(_) => FileRole::OtherTests,
            None if is_new_test && self.files.keys().any(|own| ending(own) == ending(file)) => {
                FileRole::Tests
            }
            None => FileRole::System,
        }
    }
}

/// The selector of everything in a file, given that of one test in it.
fn whole_file(test: Option<&Selector>) -> Selector {
    let mut whole = test.cloned().unwrap_or(Selector::Unknown);
    match &mut whole {
        Selector::Jvm { class, method, rows, .. } => {
            class.truncate(class.find('$').unwrap_or(class.len()));
            (*method, *rows) = (None, false);
        }
        // The file may hold new scenarios, of any name.
        Selector::Cucumber { name, .. } => "<any>".clone_into(name),
        Selector::Pytest { node } => node.truncate(node.find("::").unwrap_or(node.len())),
        Selector::Playwright { titles, .. } => titles.clear(),
        Selector::Unknown => {}
    }
    whole
}

fn package(selector: &Selector) -> Option<&str> {
    let Selector::Jvm { class, .. } = selector else { return None };
    Some(class.rsplit_once('.').map_or("", |(package, _)| package))
}

fn name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}

fn stem(file: &str) -> &str {
    name(file).split('.').next().unwrap_or(file)
}

fn ending(file: &str) -> &str {
    name(file).rsplit('.').next().unwrap_or_default()
}

/// The start of a path up to `src/test/`, `src/integrationTest/` or the like.
fn test_source_set(file: &str) -> Option<&str> {
    let starts =
        file.match_indices("src/").filter(|(at, _)| *at == 0 || file[..*at].ends_with('/'));
    let (at, _) = starts.into_iter().next()?;
    let (set, _) = file[at + "src/".len()..].split_once('/')?;
    let after_test = set.match_indices("Test").chain(
        set.match_indices("test").filter(|(at, _)| !set[..*at].ends_with(char::is_alphabetic)),
    );
    let mut after_test = after_test.map(|(at, word)| &set[at + word.len()..]);
    let is_test = matches!(set, "it" | "e2e" | "itest" | "inttest" | "integrationtest")
        || after_test.any(|rest| !rest.trim_start_matches('s').starts_with(char::is_lowercase));
    is_test.then(|| &file[..=at + "src/".len() + set.len()])
}

/// By the default patterns of Surefire, Failsafe, pytest and Playwright.
fn is_named_as_test(file: &str) -> bool {
    let stem = stem(file);
    match ending(file) {
        "java" | "kt" | "groovy" | "scala" => {
            let endings = ["Test", "Tests", "TestCase", "IT", "ITCase", "Spec"];
            endings.iter().any(|ending| stem.ends_with(ending)) || stem.starts_with("Test")
        }
        "py" => stem.starts_with("test_") || stem.ends_with("_test"),
        _ => name(file).contains(".spec.") || name(file).contains(".test."),
    }
}

/// Under `src`, even Markdown may be served or read by the code.
fn is_prose(file: &str) -> bool {
    let is_text = matches!(ending(file), "md" | "adoc" | "rst" | "gitignore" | "editorconfig")
        || matches!(stem(file), "README" | "LICENSE" | "NOTICE" | "CHANGELOG" | "CODEOWNERS");
    let is_picture =
        matches!(ending(file), "png" | "jpg" | "svg" | "gif") && file.starts_with("doc");
    (is_text || is_picture) && !file.split('/').any(|folder| folder == "src")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_set_is_of_tests_if_that_is_a_word_of_its_name() {
        let is_test = |set: &str| test_source_set(&format!("a/src/{set}/A.java")).is_some();
        for set in ["test", "__tests__", "integrationTest", "testFixtures", "api-test", "it"] {
            assert!(is_test(set), "{set}");
        }
        for set in ["main", "testimonials", "latest", "contests"] {
            assert!(!is_test(set), "{set}");
        }
    }
}
