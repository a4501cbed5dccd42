//! One application while its endpoints are being read, and what the readers have found in it.

use std::{collections::BTreeSet, ops::RangeInclusive};

use model::{Address, Endpoint, Handler, Inventory, Kind, OpenCall, Slug, Unresolved, Warning};

use super::clients::ClientCall;
pub(crate) use super::clients::Name;
use crate::jvm::{
    Place,
    build::{Config, FileId, ModuleId},
    endpoints::Endpoints,
    index::{Declaration, Index, TypeId},
    marks::Marks,
    syntax::{Code, Function, simple_name},
};

/// What the readers need from the evaluator of an application's code.
pub(crate) trait Values {
    /// Each text that `code` may give in an object of the class `this`.
    fn evaluate(&mut self, this: TypeId, code: &Code) -> Vec<Name>;

    /// The calls by which the application subscribes to destinations and binds queues.
    fn declarations(&mut self) -> Vec<ClientCall>;
}

pub(crate) struct Service<'s> {
    pub(super) index: &'s Index<'s>,
    pub(super) module: ModuleId,
    pub(super) config: &'s Config,
    pub(super) name: &'s str,
    pub(super) values: &'s mut dyn Values,
    /// The providers that the application runs.
    classes: BTreeSet<TypeId>,
    with_handlers: Endpoints,
    declared: Declared,
}

/// What the readers have found in one application.
#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) inventory: Inventory,
    pub(crate) explained: Vec<Explained>,
}

/// Lines whose ways in of one kind are all in the inventory, or reported, or known not to run.
pub(crate) struct Explained {
    pub(crate) kind: Kind,
    pub(crate) file: FileId,
    pub(crate) lines: RangeInclusive<u32>,
}

/// The code that handles an endpoint's requests.
#[derive(Clone, Copy)]
pub(super) struct Implementation<'i> {
    /// The class of the object.
    pub(super) class: TypeId,
    /// The function, and the type that declares it. Where it is unknown, the whole class handles.
    pub(super) function: Option<(TypeId, &'i Function)>,
}

impl<'i> Implementation<'i> {
    pub(super) fn new(class: TypeId, owner: TypeId, function: &'i Function) -> Self {
        Self { class, function: Some((owner, function)) }
    }

    /// The code of a method's declaration in the hierarchy of `class`.
    pub(super) fn of(index: &'i Index<'_>, class: TypeId, declaration: &Declaration<'_>) -> Self {
        let mut functions = index.get(declaration.owner).functions.iter();
        let function = functions.find(|function| std::ptr::eq(*function, declaration.function));
        Self { class, function: function.map(|function| (declaration.owner, function)) }
    }

    /// The nearest function of this name that the class has.
    pub(super) fn named(index: &'i Index<'_>, class: TypeId, name: &str) -> Self {
        let function = index.lineage(class).into_iter().find_map(|owner| {
            let mut functions = index.get(owner).functions.iter();
            Some((
                owner,
                functions.find(|function| function.name == name && function.body.is_some())?,
            ))
        });
        Self { class, function }
    }

    pub(super) fn of_class(class: TypeId) -> Self {
        Self { class, function: None }
    }

    pub(super) fn place(&self, index: &Index<'_>) -> Place {
        match self.function {
            Some((owner, function)) => Place { file: owner.file, line: function.line },
            None => Place { file: self.class.file, line: index.get(self.class).line },
        }
    }

    pub(super) fn handler(&self, index: &Index<'_>) -> Handler {
        let place = self.place(index);
        let function = self.function.map(|(_, function)| function);
        Handler {
            class: index.get(self.class).qualified_name.clone(),
            method: function.map(|function| function.name.clone()).unwrap_or_default(),
            file: index.source(place.file).name.clone(),
            line: place.line,
            end_line: function.map_or(place.line, |function| function.end_line),
            ..Handler::default()
        }
    }

    fn marks(&self, index: &Index<'_>) -> Marks {
        let mut marks = Marks::of_class(index, self.class);
        if let Some((owner, function)) = self.function {
            marks.add_conditions(index, owner, &function.annotations);
            marks.add(index, owner, &function.annotations);
        }
        marks
    }
}

/// Where an endpoint is declared, which may be a schema or XML: a file's name and a line.
pub(super) type Location = (String, u32);

impl<'s> Service<'s> {
    pub(crate) fn new(
        (index, module, config): (&'s Index<'s>, ModuleId, &'s Config),
        name: &'s str,
        classes: BTreeSet<TypeId>,
        values: &'s mut dyn Values,
    ) -> Self {
        let (with_handlers, declared) = Default::default();
        Self { index, module, config, name, values, classes, with_handlers, declared }
    }

    pub(super) fn runs(&self, class: TypeId) -> bool {
        self.classes.contains(&class)
    }

    /// Those of `classes` that the application runs.
    pub(super) fn own(&self, classes: &[TypeId]) -> Vec<TypeId> {
        classes.iter().copied().filter(|class| self.runs(*class)).collect()
    }

    pub(super) fn classpath(&self) -> &'s [ModuleId] {
        &self.index.project.modules[self.module].classpath
    }

    pub(super) fn uses_module(&self, module: ModuleId) -> bool {
        self.classpath().contains(&module)
    }

    /// The names of the artifacts that it depends on, directly or through scanned modules.
    pub(super) fn artifacts(&self) -> impl Iterator<Item = &'s str> + use<'s> {
        let modules = &self.index.project.modules;
        self.classpath().iter().flat_map(|module| modules[*module].artifacts())
    }

    /// The types of the files on its classpath that hold one of `words`.
    pub(super) fn types_mentioning(&self, words: &[&str]) -> Vec<TypeId> {
        let mut files = self.index.files_mentioning(words);
        files.retain(|file| self.uses_module(self.index.source(*file).module));
        files.into_iter().flat_map(|file| self.index.types_in(file)).collect()
    }

    /// The value of a key, unless it is absent or empty.
    pub(super) fn setting(&self, key: &str) -> Option<Name> {
        let value = self.config.get_profiled(key)?.map_err(|error| error.to_string());
        Some(value).filter(|value| !value.as_ref().is_ok_and(String::is_empty))
    }

    pub(super) fn location(&self, place: Place) -> Location {
        (self.index.source(place.file).name.clone(), place.line)
    }

    /// Adds an endpoint, unless a profile turns its code off. `complete` adds to its handler.
    pub(super) fn add(
        &mut self,
        address: Address,
        (file, line): Location,
        implementation: Option<Implementation<'_>>,
        complete: impl FnOnce(&mut Handler),
    ) {
        let index = self.index;
        let marks = implementation.map(|code| code.marks(index)).unwrap_or_default();
        if let Some(profile) = marks.profiles.iter().find(|profile| self.config.rules_out(profile))
        {
            self.notice(Warning::new(
                Slug::InactiveProfile,
                format!("{file}:{line}: {address} needs the profile `{profile}`, and is left out"),
                "if the tested system serves it, add the profile to --profile",
            ));
            return;
        }
        let mut handler = implementation.map_or_else(
            || Handler { file: file.clone(), line, end_line: line, ..Handler::default() },
            |code| code.handler(index),
        );
        complete(&mut handler);
        let name = format!("{}.{}", simple_name(&handler.class), handler.method);
        let mut endpoint = Endpoint {
            file: Some(file),
            line: Some(line),
            handler: Some(name.trim_matches('.').to_owned()),
            ..Endpoint::at(self.name, address)
        };
        marks.apply(&mut endpoint);
        self.with_handlers.add(&endpoint, handler);
    }

    /// Reports a way in that gives no endpoint. `name` is its RPC service, where that is known.
    pub(super) fn report(
        &mut self,
        kind: Kind,
        (file, line): Location,
        name: Option<&str>,
        reason: String,
    ) {
        self.declared.inventory.unresolved.push(Unresolved {
            service: Some(self.name.to_owned()),
            path: name.map(str::to_owned),
            ..Unresolved::new(file, line, Unresolved::code_for(kind), reason)
        });
    }

    pub(super) fn notice(&mut self, notice: Warning) {
        self.declared.inventory.notices.push(notice);
    }

    pub(super) fn add_call(&mut self, call: OpenCall) {
        self.declared.inventory.unknown_calls.push(call);
    }

    pub(super) fn explain(&mut self, kind: Kind, file: FileId, lines: RangeInclusive<u32>) {
        self.declared.explained.push(Explained { kind, file, lines });
    }

    pub(super) fn explain_file(&mut self, kind: Kind, file: FileId) {
        // A broken file may hide declarations from the parser that the text still shows.
        if self.index.unit(file).damage.as_ref().is_none_or(|damage| damage.is_contained) {
            self.explain(kind, file, 0..=u32::MAX);
        }
    }

    pub(super) fn finish(mut self) -> Declared {
        self.declared.inventory.endpoints = self.with_handlers.into_vec();
        self.declared
    }
}
