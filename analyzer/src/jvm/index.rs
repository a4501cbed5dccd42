//! Resolves names across files. A file is parsed when something first asks for it.

mod constants;
mod hierarchy;
mod memo;
mod names;
mod top_level;
mod users;
mod words;

use std::{cmp::Reverse, collections::BTreeSet, sync::OnceLock};

use foldhash::HashMap;
use rayon::prelude::*;

pub(crate) use constants::ConstantError;
pub(crate) use hierarchy::{Declaration, Hierarchy};
pub(crate) use users::{FunctionId, Leads};

use self::words::WordIndex;
use crate::jvm::{
    build::{FileId, ModuleId, Project, Source},
    syntax::{self, Language, Members, Type, Unit, simple_name},
};

pub(crate) struct Index<'p> {
    pub(crate) project: &'p Project,
    units: Vec<OnceLock<Unit>>,
    words: WordIndex<'p>,
    /// For a simple name, the files that may declare a type of that name.
    declaring: WordIndex<'p>,
    /// For a package, its Kotlin files, whose top level belongs to no declared type.
    kotlin_files: HashMap<String, Vec<FileId>>,
    /// For a word, the files that have it in the heading of a type.
    headings: WordIndex<'p>,
    resolved: memo::Memo<String, Option<TypeId>>,
    lineages: memo::Memo<(), Vec<TypeId>>,
    subtypes: memo::Memo<(), Vec<TypeId>>,
    /// Whether every search gives every file.
    is_full: bool,
}

/// A declared type, which is also the scope of the names written in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId {
    pub(crate) file: FileId,
    position: usize,
}

impl<'p> Index<'p> {
    pub(crate) fn lazy(project: &'p Project) -> Self {
        let declaring =
            WordIndex::new(&project.sources, |source| syntax::declared_names(&source.text));
        Self::new(project, declaring, false)
    }

    /// An index that takes no short cut, against which the lazy one is tested.
    #[cfg(test)]
    pub(crate) fn full(project: &'p Project) -> Self {
        let declaring = WordIndex::new(&project.sources, |source| {
            let types = source.language.parse(&source.name, &source.text).types.into_iter();
            types.filter_map(|declared| source.text.matches(&declared.name).next())
        });
        Self::new(project, declaring, true)
    }

    fn new(project: &'p Project, declaring: WordIndex<'p>, is_full: bool) -> Self {
        let units = project.sources.iter().map(|_| OnceLock::new()).collect();
        let mut kotlin_files = HashMap::<_, Vec<_>>::default();
        for (file, source) in project.sources.iter().enumerate() {
            if source.language == Language::Kotlin {
                kotlin_files
                    .entry(syntax::package_of(&source.text).replace('`', ""))
                    .or_default()
                    .push(file);
            }
        }
        Self {
            project,
            units,
            words: WordIndex::new(&project.sources, |source| syntax::words(&source.text)),
            declaring,
            kotlin_files,
            headings: WordIndex::new(&project.sources, |source| {
                syntax::heading_words(&source.text)
            }),
            resolved: memo::Memo::default(),
            lineages: memo::Memo::default(),
            subtypes: memo::Memo::default(),
            is_full,
        }
    }

    /// The files that hold one of `names`, even in a comment. A name may have dots.
    pub(crate) fn files_mentioning(&self, names: &[&str]) -> Vec<FileId> {
        let each = names.iter().flat_map(|name| {
            let first = syntax::words(name).next().unwrap_or_default();
            let holds = move |file: &FileId| {
                first == *name || syntax::mentions(&self.source(*file).text, name)
            };
            self.words.files(first).filter(holds)
        });
        each.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether a file holds a word, even in a comment.
    pub(crate) fn has_word(&self, file: FileId, word: &str) -> bool {
        self.words.is_in(word, file)
    }

    /// The files that hold a word with this ending.
    pub(crate) fn files_with_word_ending(&self, ending: &str) -> Vec<FileId> {
        self.words.files_where(|word| word.ends_with(ending))
    }

    /// The scanned types of this qualified name, in any module.
    pub(crate) fn types_named(&self, name: &str) -> Vec<TypeId> {
        let types = self.declaring.files(simple_name(name)).flat_map(|file| self.types_in(file));
        types.filter(|id| self.get(*id).qualified_name == name).collect()
    }

    /// The name of a type at run time, in which a nested one follows a `$`.
    pub(crate) fn binary_name(&self, id: TypeId) -> String {
        let mut types: Vec<_> = self.enclosing(id).map(|id| self.get(id)).collect();
        let outermost = types.pop().map_or("", |outermost| &outermost.qualified_name);
        types
            .iter()
            .rev()
            .fold(outermost.to_owned(), |outer, inner| format!("{outer}${}", inner.name))
    }

    /// The files that look broken at a glance, and are.
    pub(crate) fn broken_files(&self) -> Vec<FileId> {
        let is_broken = |file: &FileId| {
            syntax::looks_broken(&self.source(*file).text) && self.unit(*file).damage.is_some()
        };
        (0..self.units.len()).into_par_iter().filter(is_broken).collect()
    }

    /// One round of parsing, in parallel. It gives at least the types whose files hold one of `words`.
    pub(crate) fn types_mentioning(&self, words: &[&str]) -> Vec<TypeId> {
        let files = if self.is_full {
            (0..self.units.len()).collect()
        } else {
            self.files_mentioning(words)
        };
        files.into_par_iter().flat_map_iter(|file| self.types_in(file)).collect()
    }

    /// Parses in rounds: the files that hold one of `words`, then those that name a type found so
    /// far that `passes_on` what is sought, until nothing new turns up.
    pub(crate) fn types_in_rounds<'w>(
        &'w self,
        mut words: Vec<&'w str>,
        passes_on: impl Fn(TypeId) -> bool + Sync,
    ) -> Vec<TypeId> {
        let mut types = BTreeSet::new();
        while !words.is_empty() {
            let mut found = self.types_mentioning(&words);
            found.retain(|id| types.insert(*id));
            let passing = found.into_par_iter().filter(|id| passes_on(*id));
            words = passing.map(|id| self.get(id).name.as_str()).collect();
        }
        types.into_iter().collect()
    }

    pub(crate) fn source(&self, file: FileId) -> &'p Source {
        &self.project.sources[file]
    }

    pub(crate) fn unit(&self, file: FileId) -> &Unit {
        let source = self.source(file);
        self.units[file].get_or_init(|| source.language.parse(&source.name, &source.text))
    }

    pub(crate) fn get(&self, id: TypeId) -> &Type {
        &self.unit(id.file).types[id.position]
    }

    pub(crate) fn members(&self, id: TypeId) -> &Members {
        &self.get(id).members
    }

    pub(crate) fn module_of(&self, id: TypeId) -> ModuleId {
        self.source(id.file).module
    }

    pub(crate) fn types_in(&self, file: FileId) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.unit(file).types.len()).map(move |position| TypeId { file, position })
    }

    /// The type with the first of these qualified names that `user` can see. Build files do not
    /// show every dependency, so a type off the classpath will do if no other is as close.
    fn find(&self, user: TypeId, qualified_names: &[String]) -> Option<TypeId> {
        let modules = &self.project.modules;
        let home = &modules[self.module_of(user)];
        let mut ranked = Vec::new();
        for (order, name) in qualified_names.iter().enumerate() {
            let files = self.declaring.files(simple_name(name));
            for id in files
                .flat_map(|file| self.types_in(file))
                .filter(|id| self.get(*id).qualified_name == *name)
            {
                let module = self.module_of(id);
                let distance = home.classpath.iter().position(|used| *used == module);
                let closeness = Reverse(home.closeness(&modules[module]));
                ranked.push((
                    (distance.is_none(), order, distance, closeness, id.file != user.file),
                    id,
                ));
            }
        }
        ranked.sort_unstable();
        match ranked.as_slice() {
            [(best, a), (next, b), ..]
                if best == next && self.source(a.file).text != self.source(b.file).text =>
            {
                None
            }
            _ => ranked.first().map(|(_, id)| *id),
        }
    }
}
