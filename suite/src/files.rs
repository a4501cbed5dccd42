//! Finds the files behind the paths that the user gave, and turns them into text.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

/// A report is read whole.
const MAX_FILE: u64 = 1 << 30;

/// A file that may be a report.
pub(crate) struct Found {
    path: PathBuf,
    pub(crate) canonical: PathBuf,
    /// Whether the user named it, and not only its folder.
    pub(crate) named: bool,
}

/// A file's text, with every line ending in `\n`. A binary file has none.
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) canonical: PathBuf,
    pub(crate) text: String,
}

/// Each file once, sorted, however many paths and links lead to it.
pub(crate) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Error> {
    let mut files = BTreeMap::<PathBuf, Found>::new();
    let mut folders = BTreeSet::new();
    let mut pending: Vec<_> = paths.iter().rev().map(|path| (path.clone(), true)).collect();
    while let Some((path, named)) = pending.pop() {
        // A pipe, as in `--tests <(…)`, can be read and has no canonical path.
        let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
        if path.is_dir() {
            if folders.insert(canonical) {
                let entries = entries(&path).map_err(|cause| Error::Unreadable { path, cause })?;
                pending.extend(entries.into_iter().rev().map(|entry| (entry, false)));
            }
        } else if named || path.is_file() {
            files.entry(canonical.clone()).or_insert(Found { path, canonical, named }).named |=
                named;
        }
    }
    Ok(files.into_values().collect())
}

fn entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

impl Found {
    /// Whether it is something that a test attached to its Allure result, which may be anything.
    pub(crate) fn is_attachment(&self) -> bool {
        const UUID_LENGTH: usize = 36;
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        !self.named && name.find("-attachment") == Some(UUID_LENGTH)
    }

    pub(crate) fn load(&self) -> Result<File, Error> {
        let text = text_of(&self.path)
            .map_err(|cause| Error::Unreadable { path: self.path.clone(), cause })?;
        Ok(File { name: self.path.display().to_string(), canonical: self.canonical.clone(), text })
    }
}

fn text_of(path: &Path) -> io::Result<String> {
    let file = fs::File::open(path)?;
    let mut reader = DecodeReaderBytesBuilder::new().strip_bom(true).build(&file).take(MAX_FILE);
    let mut bytes = Vec::new();
    // Report folders also hold videos and screenshots, which need not be read to their end.
    reader.by_ref().take(512).read_to_end(&mut bytes)?;
    if bytes.contains(&0) {
        return Ok(String::new());
    }
    // A pipe shows its size only as it is read.
    if file.metadata()?.len() >= MAX_FILE
        || reader.read_to_end(&mut bytes).map(|_| reader.limit())? == 0
    {
        return Err(io::Error::other("it holds 1 GiB or more"));
    }
    let (text, _) = declared_encoding(&bytes).unwrap_or(UTF_8).decode_without_bom_handling(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// What an XML declaration names. UTF-16 has become UTF-8 by now.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    // Its values are the version and the encoding, in this order.
    let label = declaration.split(|byte| b"\"'".contains(byte)).nth(3)?;
    Encoding::for_label(label).map(Encoding::output_encoding)
}

impl File {
    /// The line, from 1, of the first thing at or after a byte offset.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let bytes = self.text.trim_end().as_bytes();
        let blank = bytes.iter().skip(offset).take_while(|byte| byte.is_ascii_whitespace()).count();
        let before = &bytes[..(offset + blank).min(bytes.len())];
        before.split(|&byte| byte == b'\n').count()
    }

    /// The offset at which a line, counted from 1, begins.
    pub(crate) fn offset_of_line(&self, line: usize) -> usize {
        self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
    }

    /// The folder of the module that wrote this report, else the report's own.
    pub(crate) fn module(&self) -> PathBuf {
        let folder = self.canonical.parent().unwrap_or(&self.canonical);
        self.built_module().unwrap_or_else(|| folder.to_owned())
    }

    /// The folder above Maven's `target` or Gradle's `build`, if the report lies in one.
    pub(crate) fn built_module(&self) -> Option<PathBuf> {
        // Gradle's reports lie deepest, in `build/test-results/TASK`.
        let mut folders = self.canonical.ancestors().skip(1).take(3);
        let output = folders.find(|dir| dir.ends_with("target") || dir.ends_with("build"));
        Some(output?.parent()?.to_owned())
    }
}
