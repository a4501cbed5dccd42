//! Finds who extends a type and who may call a function, parsing few files.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Index, TypeId};
use crate::jvm::{
    build::{FileId, ModuleId},
    syntax::{self, Body, Function},
};

/// A name in more files than this, such as `get`, counts only where its type is at hand.
const RARE: usize = 12;

/// For each file, the names of the functions that it may call.
pub(crate) type Leads<'i> = BTreeMap<FileId, BTreeSet<&'i str>>;

/// A function, by its position among those of its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    /// Where one of `called` may be called, in the files that are `wanted`. It goes by names.
    pub(crate) fn leads(
        &self,
        called: &[FunctionId],
        wanted: impl Fn(FileId) -> bool,
    ) -> Leads<'_> {
        let mut leads = Leads::new();
        let (mut holders, mut mentioning) = (BTreeMap::new(), BTreeMap::new());
        for &id in called {
            let name = self.function(id).name.as_str();
            let files = mentioning.entry(name).or_insert_with(|| {
                self.files_mentioning(&[name])
                    .into_iter()
                    .filter(|file| wanted(*file))
                    .collect::<Vec<_>>()
            });
            // What Kotlin declares outside a class is called by its own name alone.
            let is_common = files.len() > RARE && self.get(id.owner).kind != syntax::TypeKind::File;
            let holders = (is_common && !self.is_full)
                .then(|| &*holders.entry(id.owner).or_insert_with(|| self.holders(id.owner)));
            for file in files.iter().filter(|file| holders.is_none_or(|all| all.contains(file))) {
                leads.entry(*file).or_default().insert(name);
            }
        }
        leads
    }

    /// The functions whose bodies follow one of `leads`.
    pub(crate) fn callers(&self, leads: &Leads<'_>) -> Vec<FunctionId> {
        let files = leads.par_iter();
        files.flat_map_iter(|(file, names)| self.functions_mentioning(*file, names)).collect()
    }

    /// Whether one of the files that are `wanted` holds one of `words`.
    pub(crate) fn is_mentioned<'w>(
        &self,
        mut words: impl Iterator<Item = &'w str>,
        wanted: impl Fn(FileId) -> bool,
    ) -> bool {
        words.any(|word| self.words.files(word).any(&wanted))
    }

    /// The files that name a type or a variable named for it, and those that may inherit a field
    /// from them.
    fn holders(&self, id: TypeId) -> BTreeSet<FileId> {
        let family = [self.lineage(id), self.subtypes(id)].concat();
        let names: Vec<_> =
            family.iter().flat_map(|member| spellings(&self.get(*member).name)).collect();
        let mut pending =
            self.files_mentioning(&names.iter().map(String::as_str).collect::<Vec<_>>());
        let mut holders = BTreeSet::new();
        while let Some(file) = pending.pop() {
            if holders.insert(file) {
                let declared = syntax::declared_names(&self.source(file).text);
                let classes = declared.filter(|name| name.starts_with(char::is_uppercase));
                pending.extend(classes.flat_map(|name| self.headings.files(name)));
            }
        }
        holders
    }

    /// The modules that import from `library`, though their builds are not seen to depend on it.
    pub(crate) fn unlisted_users(&self, library: ModuleId) -> BTreeSet<ModuleId> {
        let mut users = BTreeSet::new();
        for source in self.project.sources.iter().filter(|source| source.module == library) {
            let name = source.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
            let package = syntax::package_of(&source.text);
            let imports = [format!("{package}.{name}"), format!("{package}.*")];
            for user in self.words.files(name).map(|file| self.source(file)) {
                if !users.contains(&user.module)
                    && !self.project.modules[user.module].classpath.contains(&library)
                    && imports.iter().any(|import| syntax::mentions(&user.text, import))
                {
                    users.insert(user.module);
                }
            }
        }
        users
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
        let mentions = |body: &Body| syntax::words(body.text()).any(|word| names.contains(word));
        let functions = self.types_in(file).flat_map(|id| self.functions(id));
        functions.filter(|id| self.function(*id).body.as_ref().is_some_and(mentions)).collect()
    }
}

/// A type's name, and those of the field and the getter that usually hold it.
fn spellings(name: &str) -> [String; 3] {
    [name.to_owned(), syntax::decapitalised(name), format!("get{name}")]
}
