//! A class with its supertypes, and which of their methods override which.

use std::collections::BTreeMap;

use super::{Index, TypeId};
use crate::jvm::syntax::{Function, Language, TypeKind, TypeName, TypeVariable, simple_name};

/// A type and everything above it.
pub(crate) struct Hierarchy<'i> {
    index: &'i Index<'i>,
    /// The type itself, then depth first, with a type's interfaces before its superclass.
    ancestors: Vec<Ancestor>,
    /// The supertypes whose source is absent, each with the type that names it.
    pub(crate) missing: Vec<(TypeId, &'i TypeName)>,
}

struct Ancestor {
    id: TypeId,
    /// What its type variables stand for, seen from the bottom of the hierarchy.
    bindings: BTreeMap<String, ScopedType>,
}

/// A use of a type, and the scope in which its name is to be resolved.
#[derive(Clone)]
pub(crate) struct ScopedType {
    pub(crate) scope: TypeId,
    pub(crate) name: TypeName,
}

/// One declaration of a method.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'h> {
    pub(crate) owner: TypeId,
    pub(crate) function: &'h Function,
    ancestor: &'h Ancestor,
}

impl<'i> Hierarchy<'i> {
    pub(crate) fn of(index: &'i Index<'i>, id: TypeId) -> Self {
        let mut hierarchy = Self { index, ancestors: Vec::new(), missing: Vec::new() };
        let mut pending = vec![Ancestor::new(index, id, Vec::new())];
        while let Some(ancestor) = pending.pop() {
            if hierarchy.types().any(|known| known == ancestor.id) {
                continue;
            }
            for name in index.get(ancestor.id).supertypes.iter().rev() {
                if let Some(above) = index.supertype(ancestor.id, name) {
                    let arguments =
                        name.arguments.iter().map(|argument| ancestor.substitute(argument));
                    pending.push(Ancestor::new(index, above, arguments.collect()));
                } else {
                    hierarchy.missing.push((ancestor.id, name));
                }
            }
            hierarchy.ancestors.push(ancestor);
        }
        hierarchy
    }

    /// The types in the order in which Spring searches them for annotations.
    pub(crate) fn types(&self) -> impl Iterator<Item = TypeId> {
        self.ancestors.iter().map(|ancestor| ancestor.id)
    }

    /// A type that `owner` uses, with the type arguments of its subclasses filled in.
    pub(crate) fn actual_type(&self, owner: TypeId, used: &TypeName) -> Option<ScopedType> {
        Some(self.ancestors.iter().find(|ancestor| ancestor.id == owner)?.substitute(used))
    }

    /// Each method as the list of its declarations, in the order of [`Self::types`].
    pub(crate) fn methods(&self) -> Vec<Vec<Declaration<'_>>> {
        let mut methods: Vec<Vec<Declaration<'_>>> = Vec::new();
        for ancestor in &self.ancestors {
            for function in &self.index.get(ancestor.id).functions {
                let declaration = Declaration { owner: ancestor.id, function, ancestor };
                match methods
                    .iter_mut()
                    .find(|method| method[0].overrides(&declaration, self.index))
                {
                    Some(method) => method.push(declaration),
                    None => methods.push(vec![declaration]),
                }
            }
        }
        methods
    }

    /// The declaration that runs: a class's body wins over an interface's default.
    pub(crate) fn implementation<'h>(&self, method: &[Declaration<'h>]) -> Declaration<'h> {
        let rank = |declaration: &&Declaration<'h>| {
            (
                declaration.function.body.is_none(),
                self.index.get(declaration.owner).kind == TypeKind::Interface,
            )
        };
        *method.iter().min_by_key(rank).unwrap_or(&method[0])
    }
}

impl Ancestor {
    fn new(index: &Index<'_>, id: TypeId, arguments: Vec<ScopedType>) -> Self {
        let mut arguments = arguments.into_iter();
        let bindings = index.get(id).variables.iter().map(|variable| {
            let argument = arguments
                .next()
                .unwrap_or_else(|| ScopedType { scope: id, name: erasure(variable) });
            (variable.name.clone(), argument)
        });
        Self { id, bindings: bindings.collect() }
    }

    fn substitute(&self, used: &TypeName) -> ScopedType {
        if let Some(mut bound) = self.bindings.get(&used.name).cloned() {
            bound.name.text += &"[]".repeat(used.dimensions);
            bound.name.dimensions += used.dimensions;
            return bound;
        }
        let mut name = used.clone();
        if used.arguments.iter().any(|argument| self.mentions_variable(argument)) {
            name.arguments =
                used.arguments.iter().map(|argument| self.substitute(argument).name).collect();
            let texts: Vec<_> =
                name.arguments.iter().map(|argument| argument.text.as_str()).collect();
            name.text =
                format!("{}<{}>{}", name.name, texts.join(", "), "[]".repeat(name.dimensions));
        }
        ScopedType { scope: self.id, name }
    }

    fn mentions_variable(&self, used: &TypeName) -> bool {
        self.bindings.contains_key(&used.name)
            || used.arguments.iter().any(|inner| self.mentions_variable(inner))
    }
}

impl Declaration<'_> {
    /// A type that this declaration uses, with the type arguments of its subclasses filled in.
    pub(crate) fn actual_type(&self, used: &TypeName) -> ScopedType {
        match self.function.variables.iter().find(|variable| variable.name == used.name) {
            Some(variable) => self
                .ancestor
                .substitute(&TypeName { dimensions: used.dimensions, ..erasure(variable) }),
            None => self.ancestor.substitute(used),
        }
    }

    fn overrides(&self, other: &Self, index: &Index<'_>) -> bool {
        let is_alike = |(own, other): (Vec<_>, Vec<_>)| {
            own.len() == other.len() && own.iter().zip(&other).all(|(a, b)| is_same(index, a, b))
        };
        self.owner != other.owner
            && self.function.name == other.function.name
            && self.signature().zip(other.signature()).is_none_or(is_alike)
    }

    fn signature(&self) -> Option<Vec<ScopedType>> {
        let parameters = self.function.parameters.as_ref()?.iter();
        Some(parameters.map(|parameter| self.actual_type(&parameter.type_name)).collect())
    }
}

/// Whether two parameters have one type once its arguments are erased.
fn is_same(index: &Index<'_>, a: &ScopedType, b: &ScopedType) -> bool {
    let is_java = |used: &ScopedType| index.source(used.scope.file).language == Language::Java;
    let [own, other] = [a, b].map(|used| simple_name(&used.name.name));
    let is_named_alike =
        own == other || (!(is_java(a) && is_java(b)) && on_the_jvm(own) == on_the_jvm(other));
    let written = |used: &ScopedType| {
        index.single_import(used.scope, &used.name.name).unwrap_or(&used.name.name).to_owned()
    };
    let declared = |used: &ScopedType| {
        index.resolve(used.scope, &used.name.name).map(|id| &index.get(id).qualified_name)
    };
    is_named_alike
        && a.name.dimensions == b.name.dimensions
        && (written(a) == written(b) || declared(a).zip(declared(b)).is_none_or(|(a, b)| a == b))
}

/// One spelling for a type that Java and Kotlin name differently.
fn on_the_jvm(name: &str) -> String {
    match name.strip_prefix("Mutable").unwrap_or(name) {
        "Integer" => "int".to_owned(),
        "Any" => "object".to_owned(),
        other => other.to_lowercase(),
    }
}

fn erasure(variable: &TypeVariable) -> TypeName {
    let object =
        || TypeName { text: "Object".to_owned(), name: "Object".to_owned(), ..TypeName::default() };
    variable.bound.clone().unwrap_or_else(object)
}
