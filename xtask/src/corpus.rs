//! Scans public projects at pinned commits, and compares what is found with stored counts.
//!
//! The counts are in `testdata/corpus.tsv`. Nothing is fetched: the projects come from a folder of
//! clones, and a project that is not there is skipped by name.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::{
    in_repository,
    spancov::{Spancov, list, text},
};

const TABLE: &str = "testdata/corpus.tsv";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder with a clone of each project, as NAME, OWNER/NAME or OWNER+NAME. A clone may be bare.
    #[arg(long, value_name = "DIR")]
    clones: PathBuf,
    /// Only the projects whose repository holds one of these texts.
    #[arg(value_name = "TEXT")]
    only: Vec<String>,
    /// Store the counts that are found. Read the scan of each project that changes first.
    #[arg(long)]
    update: bool,
}

/// A line of the table.
struct Project<'t> {
    repository: &'t str,
    commit: &'t str,
    /// The folder that is scanned, or `.`.
    folder: &'t str,
    counts: &'t str,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let spancov = Spancov::build()?;
    let table = fs::read_to_string(in_repository(TABLE)).context(TABLE)?;
    let (mut lines, mut scanned, mut changed) = (Vec::new(), 0, 0);
    for line in table.lines() {
        lines.push(line.to_owned());
        let Some(project) = Project::parse(line)? else { continue };
        let Project { repository, commit, folder, counts } = project;
        if !options.only.is_empty() && !options.only.iter().any(|part| repository.contains(part)) {
            continue;
        }
        let Some(clone) = project.clone_in(&options.clones) else {
            println!("skipped  {repository}: there is no clone");
            continue;
        };
        let found = project.scan(&spancov, &clone).with_context(|| repository.to_owned())?;
        scanned += 1;
        if found == counts {
            println!("same     {repository}: {found}");
        } else {
            println!("CHANGED  {repository}\n  stored {counts}\n  found  {found}");
            changed += 1;
            lines.pop();
            lines.push([repository, commit, folder, &found].join("\t"));
        }
    }
    ensure!(scanned > 0, "no project of {TABLE} has a clone in {}", options.clones.display());
    if options.update {
        return Ok(fs::write(in_repository(TABLE), lines.join("\n") + "\n")?);
    }
    ensure!(changed == 0, "{changed} of {scanned} projects give other counts than are stored");
    Ok(())
}

impl<'t> Project<'t> {
    /// A line that has no counts yet stands for a project that is being added.
    fn parse(line: &'t str) -> Result<Option<Self>> {
        Ok(match line.split('\t').collect::<Vec<_>>()[..] {
            _ if line.is_empty() || line.starts_with('#') => None,
            [repository, commit, folder] => Some(Self { repository, commit, folder, counts: "" }),
            [repository, commit, folder, counts] => {
                Some(Self { repository, commit, folder, counts })
            }
            _ => bail!(
                "{TABLE}: `{line}` is not repository, commit, folder and counts, parted by tabs"
            ),
        })
    }

    /// The git directory of its clone, which may lie one folder down.
    fn clone_in(&self, clones: &Path) -> Option<PathBuf> {
        let name = self.repository.rsplit('/').next()?;
        let folders = [&self.repository.replace('/', "+"), self.repository, name]
            .map(|name| clones.join(name));
        let mut candidates = folders.into_iter().flat_map(|folder| {
            let inner: Vec<_> = fs::read_dir(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .collect();
            [folder.join(".git"), folder].into_iter().chain(inner)
        });
        candidates.find(|folder| folder.join("HEAD").is_file() && folder.join("objects").is_dir())
    }

    /// Checks the commit out beside the clone's own work tree and index, and counts what a scan gives.
    fn scan(&self, spancov: &Spancov, clone: &Path) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        // A service may be named for its folder.
        let tree = scratch.path().join(self.repository.rsplit('/').next().unwrap_or_default());
        fs::create_dir(&tree)?;
        let git = |arguments: &[&str]| {
            let mut git = Command::new("git");
            git.arg("--git-dir").arg(clone).arg("--work-tree").arg(&tree).args(arguments);
            git.env("GIT_INDEX_FILE", scratch.path().join("index"))
                .output()
                .context("cannot run git")
        };
        let read = git(&["read-tree", self.commit])?;
        ensure!(read.status.success(), "the clone lacks the commit {}; fetch it", self.commit);
        // A clone without its large files reports them, and checks out all the others.
        git(&["checkout-index", "--all", "--force"])?;
        let folder = tree.join(self.folder);
        let scan = spancov.output(&["scan", &folder.to_string_lossy(), "-o", "json"])?;
        Ok(counts(&serde_json::from_str(&scan)?))
    }
}

/// The numbers of a scan that are not zero, as `calls=3 http=12 services=2`.
fn counts(scan: &Value) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for endpoint in list(&scan["endpoints"]) {
        *counts.entry(text(&endpoint["kind"])).or_default() += 1;
    }
    for name in ["services", "calls", "broken_calls", "ui_calls", "unresolved"] {
        counts.insert(name, list(&scan[name]).len());
    }
    let shown = counts
        .iter()
        .filter(|(_, count)| **count > 0)
        .map(|(name, count)| format!("{name}={count}"));
    shown.collect::<Vec<_>>().join(" ")
}
