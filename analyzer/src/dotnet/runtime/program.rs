//! One program's view of the solution, and the link between its types and the evaluator's classes.

use std::cell::LazyCell;

use foldhash::HashSet;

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

const LISTENER_CALLS: [&str; 3] = ["ConsumerBuilder<", ".BasicConsume", ".CreateProcessor("];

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

    /// Keeps methods from being run in search of lost routes. A program that serves no requests has
    /// none, a `Startup` that did not run is left over from an older version, and a shared library
    /// often offers extension methods that nothing calls.
    pub(in crate::dotnet) fn pass_over_unused_routes(
        self,
        reader: &mut Reader<'_>,
        serves_requests: bool,
    ) {
        let files = &reader.host.project.files;
        let called = LazyCell::new(|| {
            let members = files.iter().flat_map(|file| self.text(*file).split('.').skip(1));
            members.filter_map(|member| member.split(['(', '<']).next()).collect::<HashSet<_>>()
        });
        for &file in files.iter().filter(|file| self.maps_routes(**file)) {
            let extensions = &self.solution.outline(file).extensions;
            for id in self.solution.types_in(file) {
                let class = self.class(reader, id);
                for method in reader.methods(&class) {
                    let Some((code, _)) =
                        reader.code_of(&method).filter(|(code, _)| !reader.has_run(code))
                    else {
                        continue;
                    };
                    let is_extension = extensions.iter().any(|(name, _)| *name == code.name);
                    let is_left_over = self.solution.get(id).name == "Startup";
                    let is_mapping = reader.text_of(code, file).contains(".Map");
                    if is_mapping
                        && (!serves_requests
                            || is_left_over
                            || (is_extension && !called.contains(code.name.as_str())))
                    {
                        reader.pass_over(&method);
                    }
                }
            }
        }
    }

    /// Keeps the listeners of a shared library from counting for this program, where only the
    /// sources of others name their class.
    pub(in crate::dotnet) fn pass_over_listeners_of_others(self, reader: &mut Reader<'_>) {
        let (files, sources) = (&reader.host.project.files, &self.solution.sources);
        let shared = files.iter().filter(|file| self.solution.home(**file) != self.project);
        for &file in shared.filter(|file| LISTENER_CALLS.iter().any(|call| self.has(**file, call)))
        {
            for id in self.solution.types_in(file) {
                let mut users = sources
                    .ids()
                    .filter(|user| {
                        *user != file && sources.mentions(*user, &self.solution.get(id).name)
                    })
                    .peekable();
                if users.peek().is_some() && users.all(|user| files.binary_search(&user).is_err()) {
                    let class = self.class(reader, id);
                    for method in reader.methods(&class) {
                        reader.pass_over(&method);
                    }
                }
            }
        }
    }
}

/// The name, without its namespace, of a class or of a library's type.
pub(in crate::dotnet) fn simple_name(reader: &mut Reader<'_>, value: &Value) -> Option<String> {
    let own = reader.class(value).map(|class| class.code.name.clone());
    own.or_else(|| Some(reader.symbol(value)?.name.rsplit('.').next()?.to_owned()))
}
