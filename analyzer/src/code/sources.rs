//! The source files of one ecosystem, each read and lowered when it is first needed.

use std::{path::Path, sync::OnceLock};

use foldhash::HashMap;
use model::Warning;

use super::Module;
use crate::workspace::{File, read_text, unreadable};

/// A position in [`Sources`].
pub(crate) type FileId = usize;

/// A line of a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub(crate) file: FileId,
    pub(crate) line: u32,
}

/// Source files in the order of their paths. Threads share them, and each is parsed at most once.
pub(crate) struct Sources<'w> {
    entries: Vec<Source<'w>>,
    /// The first file at or below each path. Resolving one import tries many paths.
    first_files: HashMap<&'w Path, FileId>,
    lower: Box<Lower<'w>>,
    /// The sources that hold the texts and `first_files`, if these only lower them in another way.
    original: Option<&'w Sources<'w>>,
}

type Lower<'w> = dyn Fn(FileId, &File, &str) -> Module + Send + Sync + 'w;

struct Source<'w> {
    file: &'w File,
    /// The text, if the ecosystem has read it already.
    given: Option<&'w str>,
    text: OnceLock<Result<String, Warning>>,
    line_starts: OnceLock<Vec<usize>>,
    module: OnceLock<Module>,
}

impl<'w> Source<'w> {
    fn new(file: &'w File, given: Option<&'w str>) -> Self {
        Self {
            file,
            given,
            text: OnceLock::new(),
            line_starts: OnceLock::new(),
            module: OnceLock::new(),
        }
    }
}

impl<'w> Sources<'w> {
    /// `files` should leave out tests, vendored libraries and generated stubs.
    pub(crate) fn new(
        files: impl IntoIterator<Item = &'w File>,
        lower: impl Fn(&File, &str) -> Module + Send + Sync + 'w,
    ) -> Self {
        let mut entries: Vec<_> = files.into_iter().map(|file| Source::new(file, None)).collect();
        entries.sort_by(|a, b| a.file.path.cmp(&b.file.path));
        Self::of_sorted(entries, Box::new(move |_, file, text| lower(file, text)))
    }

    /// Files that have been read already, in the order of their paths.
    pub(crate) fn with_texts(
        files: impl Iterator<Item = (&'w File, &'w str)>,
        lower: impl Fn(FileId) -> Module + Send + Sync + 'w,
    ) -> Self {
        let entries = files.map(|(file, text)| Source::new(file, Some(text))).collect();
        Self::of_sorted(entries, Box::new(move |id, _, _| lower(id)))
    }

    fn of_sorted(entries: Vec<Source<'w>>, lower: Box<Lower<'w>>) -> Self {
        let mut first_files = HashMap::default();
        for (id, source) in entries.iter().enumerate() {
            for path in source.file.path.ancestors() {
                if *first_files.entry(path).or_insert(id) != id {
                    break;
                }
            }
        }
        Self { entries, first_files, lower, original: None }
    }

    /// The same files with the same ids, lowered in another way. No file is read a second time.
    pub(crate) fn lowered_by(&'w self, lower: fn(&File, &str) -> Module) -> Self {
        let entries = self.entries.iter().map(|source| Source::new(source.file, None)).collect();
        Self {
            entries,
            first_files: HashMap::default(),
            lower: Box::new(move |_, file, text| lower(file, text)),
            original: Some(self),
        }
    }

    pub(crate) fn ids(&self) -> std::ops::Range<FileId> {
        0..self.entries.len()
    }

    /// The file at an absolute path that has no `.` or `..` in it.
    pub(crate) fn find(&self, path: &Path) -> Option<FileId> {
        self.first_file(path).filter(|id| self.file(*id).path == path)
    }

    /// The files in a folder and in all folders below it.
    pub(crate) fn under(&self, folder: &Path) -> std::ops::Range<FileId> {
        let Some(start) = self.first_file(folder) else { return 0..0 };
        let rest = &self.entries[start..];
        start..start + rest.partition_point(|source| source.file.path.starts_with(folder))
    }

    fn first_file(&self, path: &Path) -> Option<FileId> {
        self.original.unwrap_or(self).first_files.get(path).copied()
    }

    pub(crate) fn file(&self, id: FileId) -> &'w File {
        self.entries[id].file
    }

    /// The text of a file, which is empty if it cannot be read.
    pub(crate) fn text(&self, id: FileId) -> &str {
        let Source { file, given, text, .. } = &self.original.unwrap_or(self).entries[id];
        let read = || read_text(&file.path).map_err(|error| unreadable(&file.path, &error));
        given.unwrap_or_else(|| text.get_or_init(read).as_deref().unwrap_or_default())
    }

    /// The text of some lines of a file.
    pub(crate) fn lines(&self, id: FileId, lines: std::ops::RangeInclusive<u32>) -> &str {
        let text = self.text(id);
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|position| position + 1);
        let starts = self.entries[id]
            .line_starts
            .get_or_init(|| [0, 0].into_iter().chain(after_breaks).collect());
        let start_of = |line: usize| starts.get(line).copied().unwrap_or(text.len());
        text.get(start_of(*lines.start() as usize)..start_of(*lines.end() as usize + 1))
            .unwrap_or_default()
    }

    pub(crate) fn module(&self, id: FileId) -> &Module {
        self.entries[id].module.get_or_init(|| (self.lower)(id, self.file(id), self.text(id)))
    }

    /// Whether a file holds `word` as a whole word, even in a comment. The file is not parsed.
    pub(crate) fn mentions(&self, id: FileId, word: &str) -> bool {
        let text = self.text(id).as_bytes();
        let is_word = |at: Option<usize>| {
            let byte = at.and_then(|at| text.get(at));
            byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        };
        memchr::memmem::find_iter(text, word)
            .any(|start| !is_word(start.checked_sub(1)) && !is_word(Some(start + word.len())))
    }

    /// A warning for each file that was needed and could not be read.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.entries.iter().filter_map(|source| source.text.get()?.as_ref().err().cloned())
    }
}
