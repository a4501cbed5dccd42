//! Tells a module's own sources from its tests and build output, by where they lie.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{gradle, name_of, walk::Entry};

const OUTPUT: [&str; 4] = ["target", "build", "out", "bin"];
const LANGUAGES: [&str; 3] = ["java", "kotlin", "groovy"];

pub(super) fn has_build_file(folder: &Path) -> bool {
    folder.join("pom.xml").is_file() || gradle::build_file(folder).is_some()
}

/// Whether a folder surely holds nothing to scan. A doubtful one may be a Java package, and is
/// left to [`module_folder`].
pub(super) fn is_passed_over(folder: &Path) -> bool {
    let (name, parent) = (name_of(folder), folder.parent().unwrap_or(folder));
    let is_module = || has_build_file(folder) || folder.join("src/main").is_dir();
    if parent.ends_with("src/main") {
        return matches!(name, "resources" | "webapp");
    }
    if parent.ends_with("src") && is_test(name) {
        let is_source_set = parent.join("main").is_dir()
            || LANGUAGES.iter().chain(&["resources"]).any(|inner| folder.join(inner).is_dir());
        return is_source_set && !is_module();
    }
    matches!(name, "node_modules" | "buildSrc")
        || (OUTPUT.contains(&name) && has_build_file(parent) && !is_module())
}

/// The folder of the module that owns a source file, or nothing for a test or build output.
pub(super) fn module_folder(
    file: &Entry,
    package: &str,
    builds: &HashSet<PathBuf>,
) -> Option<PathBuf> {
    let folder = file.path.parent()?;
    let build = folder.ancestors().find(|above| builds.contains(*above));
    let base = build.unwrap_or(&file.root);
    let lies_under = |inner: &Path, unwanted: fn(&str) -> bool| {
        let between = inner.strip_prefix(base).unwrap_or(Path::new(""));
        between.iter().filter_map(|part| part.to_str()).any(unwanted)
    };

    let source_root = source_root(folder, package, base);
    let above_sources = source_root
        .ancestors()
        .take(3)
        .chain(source_root.ancestors().take_while(|above| above.starts_with(base)));
    if let Some(main) = above_sources.into_iter().find(|above| above.ends_with("src/main")) {
        let module = main.parent()?.parent()?;
        return (!lies_under(module, |part| OUTPUT.contains(&part))).then(|| module.to_owned());
    }
    if lies_under(source_root, |part| OUTPUT.contains(&part) || matches!(part, "test" | "tests")) {
        return None;
    }
    let main = folder.ancestors().find(|above| above.ends_with("src/main"));
    let outside = main.filter(|_| build.is_none()).and_then(|main| main.parent()?.parent());
    let plain = || source_root.ancestors().find(|above| !is_source_folder(name_of(above)));
    build.or(outside).or_else(plain).map(Path::to_owned)
}

/// The folder in which a file's package starts. Where the folders spell only the end of the
/// package, the first folder under `base` is taken for the module's own.
fn source_root<'p>(folder: &'p Path, package: &str, base: &Path) -> &'p Path {
    let parts = package.rsplit('.').filter(|part| !part.is_empty());
    let spelled = parts
        .clone()
        .zip(folder.ancestors())
        .take_while(|(part, above)| *part == name_of(above))
        .count();
    let depth = folder.strip_prefix(base).map_or(0, |inner| inner.iter().count());
    let up = if spelled == parts.count() { spelled } else { spelled.min(depth.saturating_sub(1)) };
    folder.ancestors().nth(up).unwrap_or(folder)
}

fn is_source_folder(name: &str) -> bool {
    name == "src" || LANGUAGES.contains(&name)
}

/// Whether a source set's name is that of tests: `test`, `it`, `testFixtures`, `integrationTest`.
fn is_test(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    matches!(name, "it" | "e2e" | "jmh")
        || lower.starts_with("test")
        || lower.ends_with("test")
        || lower.ends_with("tests")
}
