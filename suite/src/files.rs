//! Finds the files behind the paths that the user gave, and turns them into text.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};
use model::Time;

use crate::Error;

/// A report is read whole.
const MAX_FILE: u64 = 1 << 30;
/// How much of a file is read to see whether the rest is worth reading.
const BEGINNING: u64 = 64 << 10;
/// How much of a file shows whether it is binary or packed.
const HEAD: u64 = 1 << 10;

/// A file that may be a report.
pub(crate) struct Found {
    path: PathBuf,
    pub(crate) canonical: PathBuf,
    /// The folder that the user gave, unless the user named the file itself.
    pub(crate) root: Option<PathBuf>,
}

/// A file as it was read.
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) canonical: PathBuf,
    /// Its first bytes.
    pub(crate) head: Vec<u8>,
    /// Its text, with every line ending in `\n` and a space for each other control character but
    /// the tab. Empty for a binary file, and for one that was not worth reading.
    pub(crate) text: String,
}

/// Each file once, sorted, however many paths and links lead to it.
pub(crate) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Error> {
    let mut files = BTreeMap::<PathBuf, Found>::new();
    let mut folders = BTreeSet::new();
    let mut pending: Vec<_> = paths.iter().rev().map(|path| (path.clone(), None)).collect();
    while let Some((path, root)) = pending.pop() {
        // A pipe, as in `--tests <(…)`, can be read and has no canonical path.
        let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
        if path.is_dir() {
            if folders.insert(canonical) {
                let root = root.or_else(|| Some(path.clone()));
                let entries = entries(&path).map_err(|cause| Error::Unreadable { path, cause })?;
                pending.extend(entries.into_iter().rev().map(|entry| (entry, root.clone())));
            }
        } else if root.is_none() {
            files.entry(canonical.clone()).or_insert(Found { path, canonical, root }).root = None;
        } else if path.is_file() {
            files.entry(canonical.clone()).or_insert(Found { path, canonical, root });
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
        self.root.is_some() && name.find("-attachment") == Some(UUID_LENGTH)
    }

    /// Its path as the user would write it.
    pub(crate) fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.canonical.parent()
    }

    /// When it was last written to.
    pub(crate) fn written(&self) -> Option<Time> {
        let modified = self.path.metadata().ok()?.modified().ok()?;
        Some(jiff::Timestamp::try_from(modified).ok()?.into())
    }

    /// Reads it. Report folders also hold logs and videos, so a long file is read to its end only
    /// if `is_worth_reading` says so of its beginning.
    pub(crate) fn load(&self, is_worth_reading: impl Fn(&str) -> bool) -> Result<File, Error> {
        let (head, text) = contents(&self.path, is_worth_reading)
            .map_err(|cause| Error::Unreadable { path: self.path.clone(), cause })?;
        Ok(File { name: self.name(), canonical: self.canonical.clone(), head, text })
    }
}

fn contents(path: &Path, is_worth_reading: impl Fn(&str) -> bool) -> io::Result<(Vec<u8>, String)> {
    let file = fs::File::open(path)?;
    let mut reader = input::text::decoded(&file);
    let mut bytes = Vec::new();
    reader.by_ref().take(HEAD).read_to_end(&mut bytes)?;
    let head = bytes.clone();
    // A test's output may put a zero byte into a report.
    let is_markup = matches!(head.trim_ascii_start().first(), Some(b'<' | b'{' | b'['));
    if head.iter().take(512).any(|&byte| byte == 0) && !is_markup {
        return Ok((head, String::new()));
    }
    let is_long = reader.by_ref().take(BEGINNING).read_to_end(&mut bytes)? as u64 == BEGINNING;
    if is_long && !is_worth_reading(&text_of(bytes.clone())) {
        return Ok((head, String::new()));
    }
    input::text::read_rest(&file, reader, MAX_FILE, &mut bytes)?;
    Ok((head, text_of(bytes)))
}

fn text_of(mut bytes: Vec<u8>) -> String {
    // Neither XML nor JSON allows these, but runners copy a test's coloured output as it is.
    for byte in bytes.iter_mut().filter(|byte| **byte < b' ' && !b"\t\r\n".contains(byte)) {
        *byte = b' ';
    }
    let (text, _) = declared_encoding(&bytes).unwrap_or(UTF_8).decode_without_bom_handling(&bytes);
    input::text::with_line_feeds(text)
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

    /// Whether it is one of the zips that Playwright leaves beside its reports.
    pub(crate) fn is_playwright_trace(&self) -> bool {
        // A zip begins with the name of its first entry, after a header of 30 bytes.
        let entry = self.head.get(30..self.head.len().min(80)).unwrap_or_default();
        let entry = String::from_utf8_lossy(entry);
        self.canonical.ends_with("trace.zip")
            || entry.starts_with("resources/")
            || [".trace", ".network", ".stacks"].iter().any(|ending| entry.contains(ending))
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
