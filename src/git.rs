//! Asks Git which commit is checked out, and what differs from another.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use model::Slug;

use crate::failure::{Failure, Result};

/// A repository's working tree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Repository(pub(crate) PathBuf);

/// A path in a repository, and whether the commit lacks it.
pub(crate) type Difference = (String, bool);

impl Repository {
    pub(crate) fn around(folder: &Path) -> Result<Self> {
        let top = run(folder, &["rev-parse", "--show-toplevel"]).map_err(|cause| {
            let message = format!("cannot ask Git about {}: {cause}", folder.display());
            Failure::new(Slug::NoRepository, message, "`impact` needs Git, and sources in a clone")
        })?;
        let top = PathBuf::from(top.trim_end_matches(['\n', '\r']));
        Ok(Self(top.canonicalize().unwrap_or(top)))
    }

    pub(crate) fn commit(&self, reference: &str) -> Option<String> {
        let name = format!("{reference}^{{commit}}");
        let commit = run(&self.0, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name]);
        commit.ok().map(|commit| commit.trim().to_owned())
    }

    /// Where the checked-out branch left `reference`, so that others' later commits do not count.
    pub(crate) fn fork_point(&self, reference: &str) -> Result<String> {
        let failure = |message| {
            let help = "fetch it with its history, as `git fetch --unshallow origin main` does";
            Failure::new(Slug::UnknownBase, format!("{message} in {}", self.0.display()), help)
        };
        let commit =
            self.commit(reference).ok_or_else(|| failure(format!("`{reference}` is no commit")))?;
        let fork =
            run(&self.0, &["merge-base", &commit, "HEAD"]).map(|fork| fork.trim().to_owned());
        // A shallow clone may lack the shared history. Against the commit itself, more differs.
        Ok(fork.unwrap_or(commit))
    }

    /// Committed, staged, unstaged and untracked alike. A renamed file counts under both names.
    pub(crate) fn differences(&self, commit: &str, ignored: &[String]) -> Result<Vec<Difference>> {
        let diff = ["diff", "--name-status", "--no-renames", "--no-relative", "-z", commit];
        let listed = self.list(&diff, ignored)?;
        let tracked = listed.chunks_exact(2).map(|entry| (entry[1].clone(), entry[0] == "A"));
        let untracked =
            self.list(&["ls-files", "--others", "--exclude-standard", "-z"], ignored)?;
        let mut all: Vec<_> =
            tracked.chain(untracked.into_iter().map(|file| (file, true))).collect();
        all.sort();
        all.dedup_by(|a, b| a.0 == b.0);
        Ok(all)
    }

    pub(crate) fn tracked_files(&self) -> Result<Vec<String>> {
        self.list(&["ls-files", "-z"], &[])
    }

    pub(crate) fn text_at(&self, commit: &str, file: &str) -> Option<String> {
        let bytes = output(&self.0, &["cat-file", "blob", &format!("{commit}:{file}")]).ok()?;
        Some(input::text::from_bytes(&bytes))
    }

    fn list(&self, command: &[&str], ignored: &[String]) -> Result<Vec<String>> {
        let excluded: Vec<_> = ignored.iter().map(|glob| format!(":(exclude){glob}")).collect();
        let paths = ["--", "."].into_iter().chain(excluded.iter().map(String::as_str));
        let output = run(&self.0, &command.iter().copied().chain(paths).collect::<Vec<_>>());
        let output = output.map_err(|cause| {
            let message = format!("git {} failed in {}: {cause}", command[0], self.0.display());
            Failure::new(Slug::GitFailed, message, "check the clone, and the patterns of --ignore")
        })?;
        Ok(output.split_terminator('\0').map(str::to_owned).collect())
    }
}

/// The commit that is checked out in `folder`, if Git knows one.
pub(crate) fn revision(folder: &Path) -> Option<String> {
    Repository(folder.to_owned()).commit("HEAD")
}

fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    output(folder, arguments).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn output(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    // Not `-C`: on Windows a canonical path begins with `\\?\`, which `current_dir` takes off.
    let output =
        Command::new("git").current_dir(folder).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| error.to_string())?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    }
}
