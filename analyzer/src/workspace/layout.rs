//! Tells the folders that hold nothing to scan, by where they lie.

use std::path::{Path, PathBuf};

use super::name_of;

pub(crate) const BUILD_OUTPUT: [&str; 4] = ["target", "build", "out", "bin"];
pub(crate) const JVM_LANGUAGES: [&str; 3] = ["java", "kotlin", "groovy"];

/// Whether a folder surely holds nothing to scan. A doubtful one may be a Java package, and is
/// left to the ecosystem that reads it.
pub(super) fn is_passed_over(folder: &Path) -> bool {
    let (name, parent) = (name_of(folder), folder.parent().unwrap_or(folder));
    let is_module = || has_jvm_build_file(folder) || folder.join("src/main").is_dir();
    if parent.ends_with("src/main") {
        return false;
    }
    if parent.ends_with("src") && is_test(name) {
        let is_source_set = parent.join("main").is_dir()
            || JVM_LANGUAGES.iter().chain(&["resources"]).any(|inner| folder.join(inner).is_dir());
        return is_source_set && !is_module();
    }
    matches!(name, "node_modules" | "buildSrc")
        || (BUILD_OUTPUT.contains(&name) && has_jvm_build_file(parent) && !is_module())
}

/// Whether a folder is one of those in which a JVM module keeps what is not compiled.
pub(super) fn holds_resources(folder: &Path) -> bool {
    folder.ends_with("src/main/resources") || folder.ends_with("src/main/webapp")
}

pub(crate) fn has_jvm_build_file(folder: &Path) -> bool {
    folder.join("pom.xml").is_file()
        || ["build", name_of(folder)].iter().any(|stem| gradle_script(folder, stem).is_some())
}

/// The Gradle script of that name in a folder, in Groovy or Kotlin.
pub(crate) fn gradle_script(folder: &Path, stem: &str) -> Option<PathBuf> {
    let paths =
        ["gradle", "gradle.kts"].map(|extension| folder.join(format!("{stem}.{extension}")));
    paths.into_iter().find(|path| path.is_file())
}

/// Whether a source set's name is that of tests: `test`, `it`, `testFixtures`, `integrationTest`.
fn is_test(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    matches!(name, "it" | "e2e" | "jmh")
        || lower.starts_with("test")
        || lower.ends_with("test")
        || lower.ends_with("tests")
}
