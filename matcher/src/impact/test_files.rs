//! Tells the files of the measured suite, and those that nothing runs, from the system's own.

use std::collections::{BTreeMap, BTreeSet};

use model::{Coverage, TestName};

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
    files: BTreeSet<&'f str>,
    /// The source sets that hold them, such as `e2e/src/test/`.
    source_sets: BTreeSet<&'f str>,
}

impl<'f> TestFiles<'f> {
    /// Finds the tests of `coverage` among the paths of `files`.
    pub fn new(coverage: &Coverage, files: impl Iterator<Item = &'f str>) -> Self {
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        files.for_each(|file| by_stem.entry(stem(file)).or_default().push(file));
        let mut found = BTreeSet::new();
        for test in &coverage.tests {
            let name = TestName::parse(&test.id);
            let stems = test.id.split(['.', '/', '$', '#', ' ']).filter_map(|one| by_stem.get(one));
            found.extend(stems.flatten().copied().filter(|file| name.is_in(file)));
        }
        let source_sets = found.iter().filter_map(|file| test_source_set(file)).collect();
        Self { files: found, source_sets }
    }

    /// `is_new` says that the file did not exist when the tests were measured.
    pub fn role(&self, file: &str, is_new: bool) -> FileRole {
        let is_new_test = is_new && is_named_as_test(file);
        match test_source_set(file) {
            _ if self.files.contains(file) => FileRole::Tests,
            _ if is_prose(file) => FileRole::Prose,
            Some(set) if self.source_sets.contains(set) && is_new_test => FileRole::Tests,
            // Where the ids lead to no file, any test source may be theirs.
            Some(set) if self.source_sets.contains(set) || self.files.is_empty() => {
                FileRole::Support
            }
            Some(_) => FileRole::OtherTests,
            None if is_new_test && self.files.iter().any(|own| ending(own) == ending(file)) => {
                FileRole::Tests
            }
            None => FileRole::System,
        }
    }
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
