//! Turns the dotted names in pytest's reports back into node ids.
//!
//! pytest writes `api/v1.2/test_cart.py::TestFull` as `api.v1.2.test_cart.TestFull`, so the name
//! alone does not show where the folders end and the classes begin. The files on disk do.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use model::Selector;

/// No path is longer, and looking for one takes a call to the system for each dot.
const MAX_NAME: usize = 1024;

pub(crate) struct PytestNodes {
    /// The folders that may be pytest's root.
    roots: Vec<PathBuf>,
    by_class: HashMap<String, Option<String>>,
}

impl PytestNodes {
    pub(crate) fn near(report: &Path) -> Self {
        let roots = report.ancestors().skip(1).map(Path::to_owned).chain([".".into()]);
        Self { roots: roots.collect(), by_class: HashMap::new() }
    }

    /// The selector of a function, whose name may end in its parameters.
    pub(crate) fn selector(&mut self, class: &str, function: &str) -> Option<Selector> {
        let function = function.split('[').next().filter(|name| model::is_java_name(name))?;
        let holder = self.by_class.entry(class.to_owned()).or_insert_with(|| {
            let mut roots = self.roots.iter().filter(|_| class.len() <= MAX_NAME);
            roots.find_map(|root| on_disk(root, class)).or_else(|| by_convention(class))
        });
        Some(Selector::Pytest { node: format!("{}::{function}", holder.as_ref()?) })
    }
}

fn on_disk(folder: &Path, dotted: &str) -> Option<String> {
    let ends = dotted.match_indices('.').map(|(dot, _)| dot).chain([dotted.len()]);
    ends.filter(|&end| end > 0).find_map(|end| {
        let (name, rest) = dotted.split_at(end);
        if folder.join(format!("{name}.py")).is_file() {
            return Some(format!("{name}.py{}", rest.replace('.', "::")));
        }
        let inner = Some(folder.join(name)).filter(|inner| inner.is_dir())?;
        Some(format!("{name}/{}", on_disk(&inner, rest.strip_prefix('.')?)?))
    })
}

/// For reports that lie far from their tests. The file is the last part that is named as pytest
/// wants by default. An empty part, or one that begins with a digit, betrays a dot in a folder's
/// name, and the folders are then not known.
fn by_convention(dotted: &str) -> Option<String> {
    let parts: Vec<_> = dotted.split('.').collect();
    let file =
        parts.iter().rposition(|part| part.starts_with("test_") || part.ends_with("_test"))?;
    let (path, classes) = parts.split_at(file + 1);
    let is_clear = path.iter().all(|part| part.starts_with(|first: char| !first.is_ascii_digit()));
    let file = path.join("/") + ".py";
    is_clear.then(|| [&[file.as_str()], classes].concat().join("::"))
}
