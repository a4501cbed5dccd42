//! Follows the files to which our listeners add a row when a test ends.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use model::{TestStatus, Time};
use serde::Deserialize;

/// A folder of such files, and how far each has been read.
pub struct TestEnds {
    folder: PathBuf,
    read: BTreeMap<PathBuf, u64>,
}

/// One row.
#[derive(Deserialize)]
pub struct EndedTest {
    /// Its id, or that of a set-up.
    pub test: String,
    /// When it began.
    pub start: Time,
    /// When it ended.
    pub end: Time,
    #[serde(default)]
    status: TestStatus,
}

impl TestEnds {
    /// Begins at the start of every file.
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), read: BTreeMap::new() }
    }

    /// The tests that ran and have ended since the last call. A broken row is left to the report.
    pub fn take(&mut self) -> Vec<EndedTest> {
        let mut ended = Vec::new();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let read = self.read.entry(entry.path()).or_default();
            let mut news = Vec::new();
            // A file that cannot be read now is tried again at the next call.
            let _ = File::open(entry.path()).and_then(|mut file| {
                file.seek(SeekFrom::Start(*read))?;
                file.read_to_end(&mut news)
            });
            for row in
                news.split_inclusive(|&byte| byte == b'\n').filter(|row| row.ends_with(b"\n"))
            {
                *read += row.len() as u64;
                ended.extend(serde_json::from_slice::<EndedTest>(row));
            }
        }
        ended.retain(|test| test.status != TestStatus::Skipped);
        ended
    }
}
