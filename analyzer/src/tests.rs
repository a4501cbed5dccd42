//! Cases are tiny projects in one string, where `//- path` starts a file. Every case is scanned
//! lazily and in full, and the two inventories must be equal.

use std::{fmt::Write, fs, path::Path};

use expect_test::Expect;
use model::Inventory;
use tempfile::TempDir;

use crate::{
    ScanOptions,
    jvm::{self, build::Project, index::Index},
    scan::{beside, with_large_stacks},
    workspace::Workspace,
};

/// Shows a line for each endpoint and each finding.
pub(crate) fn check(fixture: &str, expected: &Expect) {
    expected.assert_eq(&show(&scan(write(fixture).path(), &[""], &[])));
}

/// Writes the files. `APP` stands for a main class, and `POM(name, dependency…)` for a POM.
pub(crate) fn write(fixture: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in fixture.split("//- ").skip(1) {
        let (name, text) = file.split_once('\n').unwrap();
        let text = text.strip_prefix("POM(").map_or(text.to_owned(), pom);
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace("APP\n", "@SpringBootApplication class Main {}\n")).unwrap();
    }
    folder
}

fn pom(names: &str) -> String {
    let mut names = names.trim_end_matches([')', '\n']).split(", ");
    let mut pom =
        format!("<project><artifactId>{}</artifactId><dependencies>", names.next().unwrap());
    for dependency in names {
        let (name, scope) = dependency.split_once(':').unwrap_or((dependency, "compile"));
        write!(
            pom,
            "<dependency><artifactId>{name}</artifactId><scope>{scope}</scope></dependency>"
        )
        .unwrap();
    }
    pom + "</dependencies></project>"
}

pub(crate) fn scan(folder: &Path, roots: &[&str], profiles: &[&str]) -> Inventory {
    let roots: Vec<_> = roots.iter().map(|root| folder.join(root)).collect();
    let options = ScanOptions { profiles: profiles.iter().map(ToString::to_string).collect() };
    let lazy = crate::scan(&roots, &options).unwrap();
    let workspace = Workspace::open(&roots).unwrap();
    let project = Project::discover(&workspace);
    let full = with_large_stacks(|| {
        beside(|| jvm::read(&Index::full(&project), &workspace, &options).0, &workspace)
    });
    assert_eq!(lazy, full.inventory);
    lazy
}

pub(crate) fn show(inventory: &Inventory) -> String {
    let short = |file: &str| file.rsplit('/').next().unwrap().to_owned();
    let mut lines = Vec::new();
    for endpoint in &inventory.endpoints {
        let (file, line) = (short(endpoint.file.as_ref().unwrap()), endpoint.line.unwrap());
        lines.push(format!(
            "{} {} {} {file}:{line}\n",
            endpoint.service,
            endpoint.address.method(),
            endpoint.address.path()
        ));
    }
    for item in &inventory.unresolved {
        lines.push(format!("unresolved {} {}:{}\n", item.code, short(&item.file), item.line));
    }
    lines.extend(inventory.warnings.iter().map(|warning| format!("warning {}\n", warning.code)));
    lines.extend(inventory.notices.iter().map(|notice| format!("notice {}\n", notice.code)));
    lines.concat()
}
