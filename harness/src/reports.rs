//! Tells the test reports that a command wrote from those that were there before.
//!
//! Files are compared with how they were, and not with the clock: a mounted or network file system
//! has a clock of its own, and a report that is copied out of a container keeps its time.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::SystemTime,
};

use walkdir::{DirEntry, WalkDir};

/// Where Maven, Gradle, Playwright, Allure, Cucumber and CI templates put reports.
const FOLDERS: [&str; 9] = [
    "surefire-reports",
    "failsafe-reports",
    "test-results",
    "test-reports",
    "test-output",
    "allure-results",
    "cucumber-reports",
    "junit-reports",
    "karate-reports",
];
/// How the names of reports begin that lie elsewhere.
const FILES: [&str; 6] = ["junit", "test-", "cucumber", "results", "report", "pytest"];
const MAX_DEPTH: usize = 8;

/// The folders and files below `root` that are named as test reports usually are.
pub fn usual_reports(root: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut entries = WalkDir::new(root).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.depth() > 0) else { continue };
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let path = || entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned();
        if entry.file_type().is_dir() {
            let is_usual = FOLDERS.contains(&name.as_str());
            found.extend(is_usual.then(path));
            if is_usual || holds_no_reports(&name) {
                entries.skip_current_dir();
            }
        } else if is_report(&name) {
            found.push(path());
        }
    }
    found
}

/// A build copies fixtures into some of these, which makes them look fresh.
fn holds_no_reports(folder: &str) -> bool {
    folder.starts_with('.')
        || ["node_modules", "src", "classes", "test-classes", "resources", "venv"].contains(&folder)
}

fn is_report(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(stem, extension)| {
        ["xml", "json", "jsonl", "ndjson", "csv"].contains(&extension)
            && FILES.iter().any(|start| stem.starts_with(start))
    })
}

/// The size and time of every file in some places, by its canonical path.
pub struct Snapshot(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

impl Snapshot {
    /// Looks at files and folders, which need not exist.
    pub fn of(places: &[PathBuf]) -> Self {
        let entries = places.iter().flat_map(|place| WalkDir::new(place).follow_links(true));
        let state = |entry: DirEntry| {
            let metadata = entry.metadata().ok().filter(std::fs::Metadata::is_file)?;
            Some((entry.path().canonicalize().ok()?, (metadata.len(), metadata.modified().ok())))
        };
        Self(entries.flatten().filter_map(state).collect())
    }

    /// The files that are as they were `earlier`.
    pub fn unchanged_since(&self, earlier: &Self) -> BTreeSet<PathBuf> {
        let unchanged = self.0.iter().filter(|&(path, state)| earlier.0.get(path) == Some(state));
        unchanged.map(|(path, _)| path.clone()).collect()
    }

    /// Whether any file is new, or was written to, since `earlier`.
    pub fn has_news_since(&self, earlier: &Self) -> bool {
        self.0.iter().any(|(path, state)| earlier.0.get(path) != Some(state))
    }
}
