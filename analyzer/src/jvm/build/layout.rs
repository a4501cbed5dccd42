//! Tells a module's own sources from its tests and build output, by where they lie.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::workspace::{BUILD_OUTPUT, File, JVM_LANGUAGES, name_of};

/// The folder of the module that owns a source file, or nothing for a test or build output.
pub(super) fn module_folder(
    file: &File,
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
        return (!lies_under(module, |part| BUILD_OUTPUT.contains(&part)))
            .then(|| module.to_owned());
    }
    if lies_under(source_root, |part| {
        BUILD_OUTPUT.contains(&part) || matches!(part, "test" | "tests")
    }) {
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
    name == "src" || JVM_LANGUAGES.contains(&name)
}
