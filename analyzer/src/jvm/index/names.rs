//! Finds the type that a name means, by Java's rules of scope.

use super::{Index, TypeId};
use crate::jvm::syntax::{TypeName, simple_name};

/// A supertype's name may itself be inherited. Following that only so far ends every cycle.
const INHERITANCE_DEPTH: u8 = 2;

impl Index<'_> {
    /// The scanned type that `name` means inside `scope`.
    pub(crate) fn resolve(&self, scope: TypeId, name: &str) -> Option<TypeId> {
        self.resolved.get(scope, name, || self.resolve_within(scope, name, INHERITANCE_DEPTH))
    }

    /// The scanned type that an entry in the list of `owner`'s supertypes means.
    pub(super) fn supertype(&self, owner: TypeId, name: &TypeName) -> Option<TypeId> {
        self.resolve_within(owner, &name.name, INHERITANCE_DEPTH - 1)
    }

    /// Whether `name` means the library type `qualified`, going by the imports.
    pub(crate) fn means(&self, scope: TypeId, name: &str, qualified: &str) -> bool {
        if let Some(imported) = self.single_import(scope, name) {
            return imported == qualified;
        }
        if name.contains('.') || name != simple_name(qualified) {
            return name == qualified;
        }
        if let Some(own) = self.resolve(scope, name) {
            return self.get(own).qualified_name == qualified;
        }
        // With no import that could supply another type of that name, the known one is meant.
        let is_known = |package: &str| {
            ["java.", "lombok", "org.springframework."]
                .iter()
                .any(|known| package.starts_with(known))
        };
        self.wildcards(scope).any(|package| format!("{package}.{name}") == qualified)
            || self.wildcards(scope).all(is_known)
    }

    /// The path of the import that brings in exactly `name`.
    pub(crate) fn single_import(&self, scope: TypeId, name: &str) -> Option<&str> {
        let mut imports = self.unit(scope.file).imports.iter();
        imports
            .find(|import| import.name.as_deref() == Some(name))
            .map(|import| import.path.as_str())
    }

    pub(crate) fn wildcards(&self, scope: TypeId) -> impl Iterator<Item = &str> {
        let imports = self.unit(scope.file).imports.iter();
        imports.filter(|import| import.name.is_none()).map(|import| import.path.as_str())
    }

    /// `scope`, then the types around it.
    pub(crate) fn enclosing(&self, scope: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(scope), |id| {
            Some(TypeId { position: self.get(*id).outer?, ..*id })
        })
    }

    /// `id`, then its scanned supertypes, nearest first.
    pub(crate) fn lineage(&self, id: TypeId) -> Vec<TypeId> {
        self.lineages.get(id, &(), || self.lineage_within(id, INHERITANCE_DEPTH))
    }

    fn lineage_within(&self, id: TypeId, depth: u8) -> Vec<TypeId> {
        let mut lineage = vec![id];
        let Some(depth) = depth.checked_sub(1) else { return lineage };
        let mut next = 0;
        while let Some(&owner) = lineage.get(next) {
            for name in &self.get(owner).supertypes {
                let found = self.resolve_within(owner, &name.name, depth);
                lineage.extend(found.filter(|found| !lineage.contains(found)));
            }
            next += 1;
        }
        lineage
    }

    fn resolve_within(&self, scope: TypeId, name: &str, depth: u8) -> Option<TypeId> {
        let mut parts = name.split('.');
        let first = self.resolve_simple(scope, parts.next()?, depth);
        let nested = first
            .and_then(|first| parts.try_fold(first, |owner, part| self.member(owner, part, depth)));
        nested.or_else(|| name.contains('.').then(|| self.find(scope, &[name.to_owned()]))?)
    }

    fn resolve_simple(&self, scope: TypeId, name: &str, depth: u8) -> Option<TypeId> {
        let imported = self.single_import(scope, name);
        if imported.is_none() && !self.declaring.has(name) {
            return None;
        }
        if let Some(member) =
            self.enclosing(scope).find_map(|owner| self.member(owner, name, depth))
        {
            return Some(member);
        }
        if let Some(path) = imported {
            return self.find(scope, &[path.to_owned()]);
        }
        let packages =
            [self.unit(scope.file).package.as_str()].into_iter().chain(self.wildcards(scope));
        let names =
            packages.map(|package| format!("{package}.{name}").trim_start_matches('.').to_owned());
        self.find(scope, &names.collect::<Vec<_>>())
    }

    /// A type nested in `owner`, or in one of its supertypes.
    fn member(&self, owner: TypeId, name: &str, depth: u8) -> Option<TypeId> {
        // Most names are of no nested type, and then the supertypes need not be resolved.
        let mut namesakes = self.declaring.files(name).flat_map(|file| self.types_in(file));
        namesakes.find(|id| self.get(*id).outer.is_some() && self.get(*id).name == name)?;
        self.lineage_within(owner, depth).into_iter().find_map(|owner| {
            self.types_in(owner.file).find(|id| {
                self.get(*id).outer == Some(owner.position) && self.get(*id).name == name
            })
        })
    }
}
