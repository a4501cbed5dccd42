//! All C# projects together, with an index of the types and extension methods that they declare.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use model::Warning;
use rayon::prelude::*;

use super::{
    project::{Project, ProjectId},
    syntax::{self, BaseType, BuildSymbols, MAX_NESTING, Outline, TypeOutline, Using},
};
use crate::{
    code::{Class, Code, FileId, Sources},
    eval::{Import, Linker},
    workspace::{File, unreadable},
};

/// The most types in a chain of base types, its first included. Each of them lists all above it.
const MAX_GENERATIONS: usize = 64;

/// One declaration of a type. A partial type has several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TypeId {
    pub(super) file: FileId,
    /// The position in the file's [`Outline::types`].
    pub(super) position: usize,
}

pub(super) struct Solution<'w> {
    pub(super) projects: Vec<Project<'w>>,
    pub(super) sources: Sources<'w>,
    outlines: Vec<Outline>,
    /// The project of each file. Of those that link one file, it is the first.
    homes: Vec<ProjectId>,
    indexes: Vec<Index>,
    /// The ancestry of each type of each file, once it has been asked for.
    ancestries: Vec<Vec<OnceLock<Ancestry>>>,
}

struct Ancestry {
    lineage: Vec<TypeId>,
    /// Each base that comes from a library, as a type of the lineage and a position among its bases.
    library_bases: Vec<(TypeId, usize)>,
    /// Whether bases that are too far away were left out.
    is_cut_short: bool,
}

/// What one project declares.
#[derive(Default)]
struct Index {
    files: Vec<FileId>,
    types: HashMap<String, Vec<TypeId>>,
    /// The declarations of each qualified name.
    parts: HashMap<String, Vec<TypeId>>,
    /// The classes that have an extension method of each name.
    extensions: HashMap<String, Vec<TypeId>>,
    global_usings: Vec<Using>,
}

impl<'w> Solution<'w> {
    pub(super) fn new(projects: Vec<Project<'w>>) -> Self {
        let files = projects.iter().flat_map(|project| &project.files).copied();
        let mut seen = HashSet::default();
        let symbols = Arc::new(BuildSymbols::default());
        let shared = Arc::clone(&symbols);
        let lower = move |file: &File, text: &str| syntax::lower(file, text, &shared);
        let sources = Sources::new(files.filter(|file| seen.insert(&file.path)), lower);
        let outline = |id| {
            let file = sources.file(id);
            if file.extension() == "cs" {
                Outline::of(file, sources.text(id), &symbols)
            } else {
                Outline::default()
            }
        };
        let outlines: Vec<_> = sources.ids().into_par_iter().map(outline).collect();
        let indexes: Vec<_> =
            projects.par_iter().map(|project| Index::of(project, &sources, &outlines)).collect();
        let mut homes = vec![0; outlines.len()];
        for (project, index) in indexes.iter().enumerate().rev() {
            for &file in &index.files {
                homes[file] = project;
            }
        }
        let unknown = |outline: &Outline| outline.types.iter().map(|_| OnceLock::new()).collect();
        let ancestries = outlines.iter().map(unknown).collect();
        Self { projects, sources, outlines, homes, indexes, ancestries }
    }

    /// A warning for each file of which a limit has hidden a part so far.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.sources.ids().filter_map(|file| {
            let mut ancestries = self.ancestries[file].iter().map(OnceLock::get);
            let heir = ancestries.position(|ancestry| ancestry.is_some_and(|own| own.is_cut_short));
            let cause = if self.outlines[file].is_cut_short {
                format!("its namespaces and types are nested more than {MAX_NESTING} deep")
            } else {
                let name = &self.outlines[file].types[heir?].name;
                format!("`{name}` starts a chain of more than {MAX_GENERATIONS} base types")
            };
            Some(unreadable(&self.sources.file(file).path, &cause))
        })
    }

    pub(super) fn outline(&self, file: FileId) -> &Outline {
        &self.outlines[file]
    }

    pub(super) fn get(&self, id: TypeId) -> &TypeOutline {
        &self.outlines[id.file].types[id.position]
    }

    pub(super) fn home(&self, file: FileId) -> ProjectId {
        self.homes[file]
    }

    /// The files of one project.
    pub(super) fn files(&self, project: ProjectId) -> &[FileId] {
        &self.indexes[project].files
    }

    pub(super) fn has_entry_point(&self, project: ProjectId) -> bool {
        let mut outlines = self.files(project).iter().map(|file| self.outline(*file));
        outlines.any(|outline| outline.has_statements || outline.main.is_some())
    }

    /// The top-level type of this name in a namespace whose name ends with `qualifier`.
    pub(super) fn in_namespace(
        &self,
        project: ProjectId,
        qualifier: &str,
        name: &str,
    ) -> Option<TypeId> {
        let indexes = self.projects[project].visible.iter().map(|id| &self.indexes[*id]);
        let namesakes = indexes.filter_map(|index| index.types.get(name)).flatten().copied();
        let fitting = namesakes.filter(|id| {
            let outer = container_of(&self.get(*id).qualified_name).strip_suffix(qualifier);
            self.get(*id).outer.is_none()
                && outer.is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
        });
        fitting.min_by_key(|id| self.get(*id).qualified_name.len())
    }

    /// The files of a project and of those that it references.
    pub(super) fn visible_files(&self, project: ProjectId) -> impl Iterator<Item = FileId> {
        self.projects[project].visible.iter().flat_map(|id| self.files(*id)).copied()
    }

    pub(super) fn types_in(&self, file: FileId) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.outlines[file].types.len()).map(move |position| TypeId { file, position })
    }

    /// The types of one project. A partial type is given by its first part.
    pub(super) fn types(&self, project: ProjectId) -> impl Iterator<Item = TypeId> {
        let all = self.files(project).iter().flat_map(|file| self.types_in(*file));
        all.filter(|id| self.parts(*id).next() == Some(*id))
    }

    /// All declarations of a type.
    pub(super) fn parts(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        let own = self.get(id);
        let namesakes = self.indexes[self.home(id.file)].parts.get(&own.qualified_name);
        let namesakes = namesakes.into_iter().flatten().copied();
        namesakes.filter(move |other| {
            self.get(*other).type_parameters.len() == own.type_parameters.len()
        })
    }

    /// The type that a dotted name means in `file`, inside the type `scope` or else inside the
    /// file's first namespace. `arity` is the number of its type arguments, if that is known.
    pub(super) fn resolve(
        &self,
        file: FileId,
        scope: Option<TypeId>,
        name: &str,
        arity: Option<usize>,
    ) -> Option<TypeId> {
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let aliased = self.usings(file).find(|using| using.alias.as_deref() == Some(first));
        let name = aliased.map_or_else(|| name.to_owned(), |using| format!("{}{rest}", using.path));
        let around = match scope.or_else(|| self.types_in(file).next()) {
            Some(id) if scope.is_some() => self.get(id).qualified_name.as_str(),
            Some(id) => container_of(&self.get(id).qualified_name),
            None => "",
        };
        let candidates =
            self.visible(file).filter_map(|index| index.types.get(name.rsplit('.').next()?));
        let ranked = candidates.flatten().filter_map(|id| {
            let declared = self.get(*id);
            let prefix = declared.qualified_name.strip_suffix(name.as_str())?;
            let prefix = if prefix.is_empty() { prefix } else { prefix.strip_suffix('.')? };
            let own_arity = declared.type_parameters.len();
            arity.is_none_or(|arity| arity == own_arity).then_some(())?;
            Some((self.distance(file, around, prefix)?, own_arity, *id))
        });
        ranked.min_by_key(|(distance, arity, _)| (*distance, *arity)).map(|(.., id)| id)
    }

    /// The classes with an extension method of this name that `file` can call, nearest first.
    pub(super) fn extensions(&self, file: FileId, name: &str) -> Vec<TypeId> {
        let around = self
            .outline(file)
            .types
            .first()
            .map_or("", |first| container_of(&first.qualified_name));
        let mut classes: Vec<_> = self
            .visible(file)
            .filter_map(|index| index.extensions.get(name))
            .flatten()
            .copied()
            .collect();
        // The SDK imports some namespaces without a word, so none is ruled out.
        classes.sort_by_key(|id| {
            self.distance(file, around, container_of(&self.get(*id).qualified_name))
                .unwrap_or(usize::MAX)
        });
        classes
    }

    /// A type, then the project's types that it derives from, with each part of each, depth first.
    pub(super) fn lineage(&self, id: TypeId) -> &[TypeId] {
        &self.ancestry(id).lineage
    }

    /// The bases of a type and of its ancestors that come from libraries, each with the type that names it.
    pub(super) fn library_bases(&self, id: TypeId) -> Vec<(TypeId, &BaseType)> {
        let bases = self.ancestry(id).library_bases.iter();
        bases.map(|(heir, position)| (*heir, &self.get(*heir).bases[*position])).collect()
    }

    /// Whether a type is, or derives from, one of this simple name.
    pub(super) fn derives_from(&self, id: TypeId, name: &str) -> bool {
        self.lineage(id).iter().map(|ancestor| self.get(*ancestor)).any(|ancestor| {
            ancestor.name == name || ancestor.bases.iter().any(|base| base.simple_name() == name)
        })
    }

    /// The lowered declaration, which is missing where the grammar could not read it.
    pub(super) fn class(&self, id: TypeId) -> Option<&Class> {
        let declared = self.get(id);
        let earlier = self.outline(id.file).types[..id.position].iter();
        let skipped = earlier
            .filter(|other| other.outer == declared.outer && other.name == declared.name)
            .count();
        let siblings: Vec<&Code> = if let Some(position) = declared.outer {
            self.class(TypeId { position, ..id })?
                .fields
                .iter()
                .filter_map(|field| field.value.as_ref())
                .collect()
        } else {
            let steps = self.sources.module(id.file).body.iter();
            steps
                .filter_map(
                    |step| if let Code::Define(_, value) = step { Some(&**value) } else { None },
                )
                .collect()
        };
        let classes = siblings
            .into_iter()
            .filter_map(|code| if let Code::Class(class) = code { Some(&**class) } else { None });
        classes.filter(|class| class.name == declared.name).nth(skipped)
    }

    fn ancestry(&self, id: TypeId) -> &Ancestry {
        self.ancestries[id.file][id.position].get_or_init(|| {
            let (mut lineage, mut library_bases) = (Vec::new(), Vec::new());
            let (mut pending, mut seen) = (vec![(id, 1)], HashSet::default());
            let mut is_cut_short = false;
            while let Some((next, generation)) = pending.pop() {
                if generation > MAX_GENERATIONS {
                    is_cut_short |= !seen.contains(&next);
                    continue;
                }
                let parts: Vec<_> = self.parts(next).filter(|part| seen.insert(*part)).collect();
                let first_new = pending.len();
                for &part in &parts {
                    for (position, base) in self.get(part).bases.iter().enumerate() {
                        match self.base(part, base) {
                            Some(own) => pending.insert(first_new, (own, generation + 1)),
                            None => library_bases.push((part, position)),
                        }
                    }
                }
                lineage.extend(parts);
            }
            Ancestry { lineage, library_bases, is_cut_short }
        })
    }

    fn base(&self, heir: TypeId, base: &BaseType) -> Option<TypeId> {
        let found = self.resolve(heir.file, Some(heir), &base.name, Some(base.arguments.len()));
        found.filter(|found| self.parts(heir).all(|part| part != *found))
    }

    /// How far code inside `around` must look for a member of `container`, if it sees one at all.
    fn distance(&self, file: FileId, around: &str, container: &str) -> Option<usize> {
        const IMPORTED: usize = 1 << 16;
        let is_inside = |outer: &str| {
            outer.is_empty()
                || around
                    .strip_prefix(outer)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        if is_inside(container) {
            return Some(around.len() - container.len());
        }
        // A `using` inside a namespace may be relative to it.
        let imports = |using: &Using| {
            let outer =
                container.strip_suffix(using.path.as_str()).filter(|_| using.alias.is_none());
            outer.is_some_and(|outer| {
                outer.is_empty() || outer.strip_suffix('.').is_some_and(is_inside)
            })
        };
        self.usings(file).any(imports).then_some(IMPORTED)
    }

    fn usings(&self, file: FileId) -> impl Iterator<Item = &Using> {
        self.outline(file).usings.iter().chain(&self.indexes[self.home(file)].global_usings)
    }

    fn visible(&self, file: FileId) -> impl Iterator<Item = &Index> {
        self.projects[self.home(file)].visible.iter().map(|project| &self.indexes[*project])
    }
}

impl Linker for Solution<'_> {
    fn sources(&self) -> &Sources<'_> {
        &self.sources
    }

    /// The lowering imports a type where a bare name would mean something else: the next part of a
    /// partial type, and the type of a property that has the same name.
    fn import(&self, from: FileId, name: &str) -> Import {
        let own = self
            .types_in(from)
            .find(|id| self.get(*id).name == name && self.get(*id).outer.is_none());
        let others: Vec<_> = own
            .into_iter()
            .flat_map(|id| self.parts(id))
            .map(|part| part.file)
            .filter(|file| *file != from)
            .collect();
        let next = others.iter().find(|file| **file > from).or(others.first()).copied();
        let next = next.or_else(|| self.declaring(from, name).pop());
        next.map_or(Import::Missing, |file| Import::Module { files: vec![file], folder: None })
    }

    fn declaring(&self, from: FileId, name: &str) -> Vec<FileId> {
        let found = self.resolve(from, None, name, None).filter(|id| self.get(*id).outer.is_none());
        found.map(|id| id.file).into_iter().collect()
    }
}

impl Index {
    fn of(project: &Project<'_>, sources: &Sources<'_>, outlines: &[Outline]) -> Self {
        let files = project.files.iter().filter_map(|file| sources.find(&file.path)).collect();
        let mut index = Self { files, global_usings: project.usings.clone(), ..Self::default() };
        for &file in &index.files {
            let outline = &outlines[file];
            for (position, declared) in outline.types.iter().enumerate() {
                let id = TypeId { file, position };
                index.types.entry(declared.name.clone()).or_default().push(id);
                index.parts.entry(declared.qualified_name.clone()).or_default().push(id);
            }
            for (name, position) in &outline.extensions {
                let classes = index.extensions.entry(name.clone()).or_default();
                classes.push(TypeId { file, position: *position });
                classes.dedup();
            }
            index
                .global_usings
                .extend(outline.usings.iter().filter(|using| using.is_global).cloned());
        }
        index
    }
}

/// The namespace or the type that holds the type of this qualified name.
fn container_of(qualified_name: &str) -> &str {
    qualified_name.rsplit_once('.').map_or("", |(container, _)| container)
}
