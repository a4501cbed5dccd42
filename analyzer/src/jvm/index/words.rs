//! Which files hold a word.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::jvm::build::{FileId, Source};

/// One map for each run of files, so that threads fill them side by side and nothing is merged.
pub(super) struct WordIndex<'p>(Vec<HashMap<&'p str, Vec<FileId>>>);

impl<'p> WordIndex<'p> {
    pub(super) fn new<Words: Iterator<Item = &'p str>>(
        sources: &'p [Source],
        words_of: impl Fn(&'p Source) -> Words + Sync,
    ) -> Self {
        let run = sources.len().div_ceil(2 * rayon::current_num_threads()).max(1);
        let maps = sources.par_chunks(run).enumerate().map(|(position, sources)| {
            let mut map = HashMap::<_, Vec<_>>::default();
            for (file, source) in (position * run..).zip(sources) {
                for word in words_of(source) {
                    let files = map.entry(word).or_default();
                    if files.last() != Some(&file) {
                        files.push(file);
                    }
                }
            }
            map
        });
        Self(maps.collect())
    }

    /// In order.
    pub(super) fn files(&self, word: &str) -> impl Iterator<Item = FileId> {
        self.0.iter().filter_map(move |map| map.get(word)).flatten().copied()
    }

    /// The files that hold a word that is `wanted`, in order.
    pub(super) fn files_where(&self, wanted: impl Fn(&str) -> bool) -> Vec<FileId> {
        let entries = self.0.iter().flatten().filter(|(word, _)| wanted(word));
        let files: BTreeSet<_> = entries.flat_map(|(_, files)| files).copied().collect();
        files.into_iter().collect()
    }

    pub(super) fn is_in(&self, word: &str, file: FileId) -> bool {
        self.0
            .iter()
            .filter_map(|map| map.get(word))
            .any(|files| files.binary_search(&file).is_ok())
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.0.iter().any(|map| map.contains_key(word))
    }
}
