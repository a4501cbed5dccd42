//! Finds who extends a type and who may call a function, parsing few files.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Index, TypeId};
use crate::{
    lang::{self, Body, Function},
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
        let mut found = vec![id];
        let mut next = 0;
        while let Some(&above) = found.get(next) {
            let files = self.headings.files(&self.get(above).name);
            for below in files.flat_map(|file| self.types_in(file)) {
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
            let mut names_by_spelling = BTreeMap::<String, BTreeSet<&str>>::new();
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
            let mut names_by_file = BTreeMap::<FileId, BTreeSet<&str>>::new();
            for (spelling, names) in &names_by_spelling {
                for file in self.files_mentioning(&[spelling]) {
                    names_by_file.entry(file).or_default().extend(names);
                }
            }
            let callers = names_by_file.into_par_iter();
            fresh = callers
                .flat_map_iter(|(file, names)| self.functions_mentioning(file, &names))
                .collect();
        }
    }

    /// The functions of a file whose bodies hold one of `names`.
    pub(crate) fn functions_mentioning(
        &self,
        file: FileId,
        names: &BTreeSet<&str>,
    ) -> Vec<FunctionId> {
        if !names.iter().any(|name| self.words.is_in(name, file)) {
            return Vec::new();
        }
        let mentions = |body: &Body| lang::words(body.text()).any(|word| names.contains(word));
        let functions = self.types_in(file).flat_map(|id| self.functions(id));
        functions.filter(|id| self.function(*id).body.as_ref().is_some_and(mentions)).collect()
    }
}

/// A type's name, and those of the field and the getter that usually hold it.
fn spellings(name: &str) -> [String; 3] {
    [name.to_owned(), lang::decapitalised(name), format!("get{name}")]
}
