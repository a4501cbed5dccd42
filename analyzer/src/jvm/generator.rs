//! What openapi-generator and swagger-codegen make of a document at build time.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use model::{Bias, Slug, Warning};
use regex::{Captures, Regex};
use walkdir::WalkDir;

use super::build::{Module, read_text, without_variables};
use crate::{
    contracts::{Operation, Spec, generator::holds},
    pattern::regex,
};

static INPUT_SPEC: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"<inputSpec>\s*([^<]+?)\s*<|\binputSpec\b[^"'\n<>]*["']([^"'\n]+)"#;
    regex(pattern)
});
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\{([^}]*)\}"));
static USE_TAGS: LazyLock<Regex> = LazyLock::new(|| regex(r"useTags\W+(to\W+)?true"));

/// A document that a build generates code from.
pub(crate) struct Generated {
    pub(crate) spec: Spec,
    /// Whether the interfaces carry the base path, which is otherwise left to a controller.
    pub(crate) maps_base: bool,
    /// Whether there is an interface for each tag, and not for each first segment.
    by_tags: bool,
}

impl Generated {
    /// The documents that a module's build file names. One that cannot be read gives a warning.
    pub(crate) fn find(module: &Module, warnings: &mut Vec<Warning>) -> Vec<Self> {
        let files = ["pom.xml", "build.gradle", "build.gradle.kts"];
        let build: String =
            files.iter().filter_map(|name| read_text(&module.path.join(name)).ok()).collect();
        let load = |path: &str| read_text(Path::new(path)).map_err(|error| error.to_string());
        let mut found = Vec::new();
        let written = INPUT_SPEC.captures_iter(&build).map(|found| found.extract::<1>().1[0]);
        let paths: BTreeSet<_> = written.filter_map(|spec| locate(spec, module, &build)).collect();
        for path in paths {
            let path = path.canonicalize().unwrap_or(path).to_string_lossy().into_owned();
            match load(&path)
                .and_then(|text| Spec::read(&path, &text, &load).map_err(|e| e.to_string()))
            {
                Ok(spec) => found.extend(spec.map(|spec| Self {
                    spec,
                    maps_base: build.contains("api_interface"),
                    by_tags: USE_TAGS.is_match(&build),
                })),
                Err(cause) => warnings.push(
                    Warning::new(
                        Slug::BadApiDocument,
                        format!("the build's `inputSpec` cannot be read: {cause}"),
                        "fix it: the inventory lacks the endpoints that are generated from it",
                    )
                    .with_bias(Bias::High),
                ),
            }
        }
        found
    }

    /// The operations of the generated interface of that name.
    pub(crate) fn operations_of(&self, interface: &str) -> Vec<&Operation> {
        let grouped = |by_tags| -> Vec<_> {
            self.spec
                .operations
                .iter()
                .filter(|operation| holds(interface, operation, by_tags))
                .collect()
        };
        // A parent's build file may set the option.
        Some(grouped(self.by_tags))
            .filter(|all| !all.is_empty())
            .unwrap_or_else(|| grouped(!self.by_tags))
    }
}

/// The file that an `inputSpec` in the text of `build` names.
fn locate(written: &str, module: &Module, build: &str) -> Option<PathBuf> {
    let filled = PROPERTY.replace_all(written, |property: &Captures<'_>| {
        let own = build.split_once(&format!("<{}>", &property[1]));
        let own = own.and_then(|(_, rest)| rest.split('<').next());
        own.or(module.property(&property[1])).unwrap_or_default().trim().to_owned()
    });
    let relative = without_variables(&filled);
    // The variable that began it names this module's folder, one above or one among its sources.
    let above = module.path.ancestors().take(4).map(Path::to_owned);
    let inside = WalkDir::new(module.path.join("src/main")).sort_by_file_name().into_iter();
    let inside = inside.filter_entry(|entry| entry.file_type().is_dir()).flatten();
    let folders = above.chain(inside.map(walkdir::DirEntry::into_path));
    folders.map(|folder| folder.join(&relative)).find(|path| path.is_file())
}
