//! Finds who extends a type and who may call a function, parsing few files.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Index, TypeId};
use crate::{
    lang::{self, Function},
    project::FileId,
};

/// A function, by its position among those of its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FunctionId {
    pub(crate) owner: TypeId,
    position: usize,
}

impl Index<'_> {
    pub(crate) fn function(&self, id: FunctionId) -> &Function {
        &self.get(id.owner).functions[id.position]
    }

    pub(crate) fn functions(&self, owner: TypeId) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.get(owner).functions.len()).map(move |position| FunctionId { owner, position })
    }

    /// `id`, then every type below it.
    pub(crate) fn subtypes(&self, id: TypeId) -> Vec<TypeId> {
        self.subtypes.get(id, &(), || self.find_subtypes(id))
    }

    fn find_subtypes(&self, id: TypeId) -> Vec<TypeId> {
        let headings = self.headings.get_or_init(|| {
            let mut headings = HashMap::<_, Vec<FileId>>::default();
            for (file, source) in self.project.sources.iter().enumerate() {
                for word in lang::heading_words(&source.text) {
                    headings.entry(word.to_owned()).or_default().push(file);
                }
            }
            headings
        });
        let mut found = vec![id];
        let mut next = 0;
        while let Some(&above) = found.get(next) {
            let files = headings.get(self.get(above).name.as_str()).into_iter().flatten();
            for below in files.flat_map(|file| self.types_in(*file)) {
                let mut named = self.get(below).supertypes.iter();
                if !found.contains(&below) && named.any(|n| self.supertype(below, n) == Some(above))
                {
                    found.push(below);
                }
            }
            next += 1;
        }
        found
    }

    /// At least the functions that lead to one of `seeds`, and those themselves. It goes by names:
    /// a caller's file names the type, or a variable named for it, and its body names the function.
    pub(crate) fn callers(&self, seeds: Vec<FunctionId>) -> BTreeSet<FunctionId> {
        if self.is_full {
            let types = self.types_mentioning(&[]).into_iter();
            return types.flat_map(|id| self.functions(id)).collect();
        }
        let mut found = BTreeSet::new();
        let mut fresh = seeds;
        loop {
            fresh.retain(|id| found.insert(*id));
            if fresh.is_empty() {
                return found;
            }
            // Names such as `get` are everywhere, so each counts only in the files that name its type.
            let mut names_by_spelling = HashMap::<String, BTreeSet<&str>>::default();
            for &id in &fresh {
                let name = self.function(id).name.as_str();
                let family = [self.lineage(id.owner), self.subtypes(id.owner)].concat();
                // What Kotlin declares outside a class is called by its own name alone.
                let loose =
                    (self.get(id.owner).kind == lang::TypeKind::File).then(|| name.to_owned());
                for spelling in
                    family.iter().flat_map(|one| spellings(&self.get(*one).name)).chain(loose)
                {
                    names_by_spelling.entry(spelling).or_default().insert(name);
                }
            }
            let spellings: Vec<_> = names_by_spelling.keys().map(String::as_str).collect();
            let callers = self.files_mentioning(&spellings).into_par_iter().flat_map_iter(|file| {
                let words = lang::words(&self.source(file).text);
                let spelled: BTreeSet<_> =
                    words.filter(|word| names_by_spelling.contains_key(*word)).collect();
                let names = spelled.into_iter().flat_map(|word| &names_by_spelling[word]).copied();
                self.functions_mentioning(&[file], &names.collect())
            });
            fresh = callers.collect();
        }
    }

    /// The functions of `files` whose lines hold one of `names`.
    pub(crate) fn functions_mentioning(
        &self,
        files: &[FileId],
        names: &BTreeSet<&str>,
    ) -> Vec<FunctionId> {
        let mentions = |text: &str| lang::words(text).any(|word| names.contains(word));
        let files = files.par_iter().filter(|file| mentions(&self.source(**file).text));
        let functions = files.flat_map_iter(|&file| {
            let lines: Vec<_> = self.source(file).text.lines().collect();
            self.types_in(file).flat_map(|id| self.functions(id)).filter(move |id| {
                let Function { line, end_line, .. } = *self.function(*id);
                let own = lines.iter().take(end_line as usize).skip(line as usize - 1);
                own.copied().any(mentions)
            })
        });
        functions.collect()
    }
}

/// A type's name, and those of the field and the getter that usually hold it.
fn spellings(name: &str) -> [String; 3] {
    [name.to_owned(), lang::decapitalised(name), format!("get{name}")]
}
