//! One program's view of the solution, and the link between its types and the evaluator's classes.

use crate::{
    code::FileId,
    dotnet::{
        project::{Project, ProjectId},
        solution::{Solution, TypeId},
    },
    eval::Value,
    models::Reader,
};

const ROUTE_CALLS: [&str; 6] =
    [".MapGet(", ".MapPost(", ".MapPut(", ".MapPatch(", ".MapDelete(", ".MapMethods("];

#[derive(Clone, Copy)]
pub(in crate::dotnet) struct Program<'s> {
    pub(in crate::dotnet) solution: &'s Solution<'s>,
    pub(in crate::dotnet) project: ProjectId,
}

impl<'s> Program<'s> {
    pub(in crate::dotnet) fn build(self) -> &'s Project<'s> {
        &self.solution.projects[self.project]
    }

    /// The types of the program and of its libraries.
    pub(in crate::dotnet) fn types(self) -> impl Iterator<Item = TypeId> + 's {
        self.served_projects().iter().flat_map(|project| self.solution.types(*project))
    }

    /// The projects whose endpoints it serves. A library that stands for a service, as a plug-in
    /// does, serves only its own.
    pub(in crate::dotnet) fn served_projects(self) -> &'s [ProjectId] {
        let visible = &self.build().visible;
        if self.solution.has_entry_point(self.project) { visible } else { &visible[..1] }
    }

    /// Whether a file is in a library that another program uses too.
    pub(in crate::dotnet) fn shares(self, file: FileId) -> bool {
        let home = self.solution.home(file);
        let mut others = (0..self.solution.projects.len()).filter(|other| *other != self.project);
        home != self.project
            && others.any(|other| {
                self.solution.projects[other].visible.contains(&home)
                    && self.solution.has_entry_point(other)
            })
    }

    /// Whether a file has a call of the kind that maps a route of a minimal API.
    pub(in crate::dotnet) fn maps_routes(self, file: FileId) -> bool {
        self.has(file, ".Map") && ROUTE_CALLS.iter().any(|call| self.has(file, call))
    }

    /// The classes that can have instances, and that derive from something.
    pub(in crate::dotnet) fn derived_classes(self) -> impl Iterator<Item = TypeId> + 's {
        self.types().filter(move |id| {
            let parts = || self.solution.parts(*id).map(|part| self.solution.get(part));
            parts().all(|part| !part.is_abstract) && parts().any(|part| !part.bases.is_empty())
        })
    }

    /// Whether the file of a type, or of one of its ancestors, holds `text`.
    pub(in crate::dotnet) fn lineage_has(self, id: TypeId, text: &str) -> bool {
        self.solution.lineage(id).iter().any(|ancestor| self.has(ancestor.file, text))
    }

    pub(in crate::dotnet) fn has(self, file: FileId, text: &str) -> bool {
        memchr::memmem::find(self.text(file).as_bytes(), text.as_bytes()).is_some()
    }

    pub(in crate::dotnet) fn text(self, file: FileId) -> &'s str {
        self.solution.sources.text(file)
    }

    /// The evaluator's value for a declaration.
    pub(in crate::dotnet) fn class(self, reader: &mut Reader<'_>, id: TypeId) -> Value {
        let declared = self.solution.get(id);
        let named = match declared.outer {
            Some(position) => {
                let outer = self.class(reader, TypeId { position, ..id });
                reader.find_member(&outer, &declared.name)
            }
            None => reader.global(id.file, &declared.name),
        };
        // One file may declare a name twice, in two namespaces or with two numbers of type parameters.
        let code = self.solution.class(id);
        let is_it = |reader: &mut Reader<'_>, class: &Value| {
            reader
                .class(class)
                .zip(code)
                .is_some_and(|(class, code)| std::ptr::eq(class.code, code))
        };
        let named = named.map(|named| reader.force(&named)).filter(|named| is_it(reader, named));
        named
            .or_else(|| reader.classes_in(id.file).into_iter().find(|class| is_it(reader, class)))
            .unwrap_or_default()
    }

    /// The declaration of a class, or of the class of an instance.
    pub(in crate::dotnet) fn type_id(
        self,
        reader: &mut Reader<'_>,
        value: &Value,
    ) -> Option<TypeId> {
        let class = reader.class_of(value)?;
        let class = reader.class(&class)?;
        let mut namesakes = self
            .solution
            .types_in(class.file)
            .filter(|id| self.solution.get(*id).name == class.code.name);
        namesakes
            .find(|id| self.solution.class(*id).is_some_and(|code| std::ptr::eq(code, class.code)))
    }
}

/// The name, without its namespace, of a class or of a library's type.
pub(in crate::dotnet) fn simple_name(reader: &mut Reader<'_>, value: &Value) -> Option<String> {
    let own = reader.class(value).map(|class| class.code.name.clone());
    own.or_else(|| Some(reader.symbol(value)?.name.rsplit('.').next()?.to_owned()))
}
