//! Gathers the changed files of the repositories, and sorts out those that are not the system's.

use std::path::{Path, PathBuf};

use analyzer::ChangedFile;
use insights::{FileRole, TestFiles};
use model::{Bias, Change, ChangedTests, Coverage, Slug, Warning};

use crate::failure::Result;
use crate::git::{Difference, Repository};

pub(super) struct Query<'a> {
    pub(super) base: &'a str,
    pub(super) ignored: &'a [String],
    /// The files that this command reads and writes, which are no part of any change.
    pub(super) own_files: Vec<PathBuf>,
    pub(super) coverage: &'a Coverage,
}

#[derive(Default)]
pub(super) struct Changes {
    /// The base's commit in the first repository.
    pub(super) base: String,
    /// The system's files, for the analyzer to place.
    pub(super) files: Vec<ChangedFile>,
    /// For each of those, whether it changed only before the base.
    pub(super) earlier: Vec<bool>,
    /// The changes that need no placing.
    pub(super) settled: Vec<Change>,
    pub(super) test_files: Vec<ChangedTests>,
    pub(super) warnings: Vec<Warning>,
    pub(super) notices: Vec<Warning>,
}

impl Query<'_> {
    pub(super) fn changes(&self, roots: &[PathBuf]) -> Result<Changes> {
        let mut changes = Changes::default();
        let mut repositories = Vec::new();
        for root in roots {
            let repository = Repository::around(root)?;
            if !repositories.contains(&repository) {
                repositories.push(repository);
            }
        }
        let revision = self.coverage.revision.as_deref();
        let mut is_dated = false;
        for repository in &repositories {
            let base = repository.fork_point(self.base)?;
            let own = self.differences(repository, &base)?;
            self.add(repository, &base, &own, false, &mut changes)?;
            let measured = revision.and_then(|revision| repository.commit(revision));
            is_dated |= measured.is_some();
            // What a test reaches may have changed since it was measured, if its code did.
            if let Some(measured) = measured.filter(|commit| *commit != base && !own.is_empty()) {
                let mut since = self.differences(repository, &measured)?;
                since.retain(|(file, _)| {
                    own.iter().all(|(other, _)| other != file)
                        || repository.text_at(&measured, file) != repository.text_at(&base, file)
                });
                self.add(repository, &measured, &since, true, &mut changes)?;
                changes.notices.push(older_coverage(&measured, since.len()));
            }
            if changes.base.is_empty() {
                changes.base = base;
            }
        }
        changes.warnings.extend((!is_dated).then(|| unknown_revision(revision)));
        Ok(changes)
    }

    fn differences(&self, repository: &Repository, commit: &str) -> Result<Vec<Difference>> {
        let mut all = repository.differences(commit, self.ignored)?;
        all.retain(|(file, _)| !self.own_files.contains(&repository.0.join(file)));
        Ok(all)
    }

    fn add(
        &self,
        repository: &Repository,
        commit: &str,
        differences: &[Difference],
        earlier: bool,
        changes: &mut Changes,
    ) -> Result<()> {
        let tracked = repository.tracked_files()?;
        let known = tracked.iter().chain(differences.iter().map(|(file, _)| file));
        let tests = TestFiles::new(self.coverage, known.map(String::as_str));
        for (file, is_new) in differences {
            let (path, name) = (repository.0.join(file), file.clone());
            let role = tests.role(file, *is_new);
            let reason = match role {
                FileRole::System => {
                    let is_source = Path::new(file)
                        .extension()
                        .is_some_and(|ending| ending == "java" || ending == "kt");
                    let before = (is_source && !is_new).then(|| repository.text_at(commit, file));
                    changes.files.push(ChangedFile { name, path, before: before.flatten() });
                    changes.earlier.push(earlier);
                    continue;
                }
                FileRole::Tests => {
                    changes.test_files.push(tests.changed(file, path.exists()));
                    if path.exists() { "it holds tests" } else { "its tests are gone" }
                }
                FileRole::Support => "any test may use it",
                FileRole::OtherTests => "it belongs to tests that were not measured",
                FileRole::Prose => "it is documentation",
            };
            let (file, everything) = (file.clone(), role == FileRole::Support);
            let reason = reason.to_owned();
            changes.settled.push(Change { file, earlier, everything, reason, ..Change::default() });
        }
        Ok(())
    }
}

fn older_coverage(measured: &str, files: usize) -> Warning {
    Warning::new(
        Slug::CoverageOfAnotherCommit,
        format!(
            "the coverage is of {measured:.12}, not of the base, so what differs from that commit counts too (files: {files})"
        ),
        "measure the base, and fewer tests are chosen",
    )
}

fn unknown_revision(revision: Option<&str>) -> Warning {
    let message = match revision {
        Some(revision) => format!("the coverage is of {revision:.12}, which this clone lacks"),
        None => "the coverage does not say which commit was measured".to_owned(),
    };
    Warning::new(
        Slug::UnknownRevision,
        format!("{message}, so tests may since have come to reach other endpoints"),
        "measure the base with --source in a clone, or fetch the measured commit",
    )
    .with_bias(Bias::Either)
}
