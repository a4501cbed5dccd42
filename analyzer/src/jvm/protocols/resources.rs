//! Lists the resources of a module, which the workspace leaves out.

use std::path::PathBuf;

use walkdir::WalkDir;

use crate::jvm::build::Module;

/// The name and the path of each resource whose file name is `wanted`, in order.
pub(super) fn of(module: &Module, wanted: impl Fn(&str) -> bool) -> Vec<(String, PathBuf)> {
    let folders = ["src/main/resources", "src/main/webapp/WEB-INF"];
    let entries = folders.iter().flat_map(|folder| {
        let walk = WalkDir::new(module.path.join(folder)).sort_by_file_name().into_iter();
        walk.filter_entry(|entry| {
            !matches!(entry.file_name().to_str(), Some("static" | "node_modules"))
        })
    });
    let files = entries.flatten().filter(|entry| entry.file_name().to_str().is_some_and(&wanted));
    files.map(|entry| (module.name_of(entry.path()), entry.into_path())).collect()
}
