//! Files, imports and the lookup of names.

use super::{
    ClassId, Closure, Eval, Host, Import, ObjectId, Symbol, Value,
    flow::Exit,
    heap::{Kind, Thunk},
};
use crate::code::{Code, FileId, Site};

/// How many modules deep a name is sought through `export *` and its kin.
const MAX_INCLUDES: usize = 8;

impl<'a, H: Host<'a>> Eval<'a, H> {
    /// Runs a file's top level, unless it has started already, and gives its scope.
    pub(crate) fn run_file(&mut self, file: FileId) -> ObjectId {
        if let Some(scope) = self.file_scopes.get(&file) {
            return *scope;
        }
        let scope = self.heap.object(Kind::Scope { parent: None, file });
        self.file_scopes.insert(file, scope);
        let body = &self.sources.module(file).body;
        self.apart(Site { file, line: 0 }, |eval| {
            eval.hoist(body, scope);
            for step in body {
                if let Err(Exit::Halt) = eval.run(step, scope) {
                    break;
                }
            }
        });
        scope
    }

    /// Evaluates code as if it stood at the end of a file.
    pub(crate) fn evaluate_in(&mut self, file: FileId, code: &'a Code) -> Value {
        let scope = self.run_file(file);
        let value = self.value_of(code, scope);
        self.force(&value)
    }

    /// What a name means at the top level of a file, unless nothing declares it.
    pub(crate) fn global(&mut self, file: FileId, name: &str) -> Option<Value> {
        let scope = self.run_file(file);
        self.find(name, scope).map(|value| self.force(&value))
    }

    /// The classes that a file has declared, at any depth.
    pub(crate) fn classes_in(&mut self, file: FileId) -> Vec<Value> {
        self.force_declarations(file);
        let ids = (0..self.heap.classes.len()).filter(|id| self.heap.classes[*id].file == file);
        ids.map(|id| Value::Class(ClassId(id))).collect()
    }

    /// Makes the functions and classes that a file's top level has only hoisted.
    fn force_declarations(&mut self, file: FileId) {
        let scope = self.run_file(file);
        let mut pending: Vec<_> = self.heap[scope].fields.values().rev().cloned().collect();
        while let Some(value) = pending.pop() {
            if let Value::Deferred(id) = value
                && let Thunk::Code(Code::Function(_) | Code::Class(_), _) = self.heap.thunks[id]
                && let Value::Class(class) = self.force(&value)
            {
                let statics = self.heap.classes[class.0].statics;
                pending.extend(self.heap[statics].fields.values().cloned());
            }
        }
    }

    /// Evaluates all that a file's top level has hoisted, which a real start-up does too.
    pub(crate) fn force_top_level(&mut self, file: FileId) {
        let scope = self.run_file(file);
        for value in self.heap[scope].fields.values().cloned().collect::<Vec<_>>() {
            if matches!(value, Value::Deferred(id) if matches!(self.heap.thunks[id], Thunk::Code(..)))
            {
                self.force(&value);
            }
        }
    }

    /// Makes a value, with no receiver, of each function and method that a file declares. They
    /// then appear among [`Self::functions_from`].
    pub(crate) fn declare_all(&mut self, file: FileId) {
        let scope = self.run_file(file);
        for code in &self.sources.module(file).methods {
            self.heap.closure(Closure { code, file, class: None, this: None, scope, bound: None });
        }
        for class in self.classes_in(file) {
            self.methods(&class);
        }
    }

    /// The function values made so far, from the one at `start` in the order of their making.
    pub(crate) fn functions_from(&self, start: usize) -> impl Iterator<Item = Value> + use<H> {
        (start..self.heap.closures.len()).map(Value::Function)
    }

    /// The module that `specifier` names in the file `from`.
    pub(crate) fn import(&mut self, from: FileId, specifier: &str) -> Value {
        let import = self.linker.import(from, specifier);
        self.run_for_effects(&import);
        match import {
            Import::Module { .. } => self.heap.defer(Thunk::Import(import)),
            _ => self.load(&import),
        }
    }

    pub(super) fn run_for_effects(&mut self, import: &Import) {
        if let Import::Module { files, .. } = import {
            for file in files {
                if self.host.runs_on_import(*file) {
                    self.run_file(*file);
                }
            }
        }
    }

    pub(super) fn load(&mut self, import: &Import) -> Value {
        match import {
            Import::Missing => Value::Unknown,
            Import::Library(package) => self.package(package, false),
            Import::Module { files, folder } => {
                if let [file] = files[..]
                    && let Some(exports) = &self.sources.module(file).exports
                {
                    return self.evaluate_in(file, exports);
                }
                self.heap.modules.push((files.clone(), folder.clone()));
                Value::Module(self.heap.modules.len() - 1)
            }
        }
    }

    /// Whether the top level of an imported file has started and not finished.
    pub(super) fn is_running(&self, import: &Import) -> bool {
        let Import::Module { files, .. } = import else { return false };
        self.frames.iter().any(|frame| frame.site.line == 0 && files[..] == [frame.site.file])
    }

    /// The files of a module.
    pub(crate) fn module_files(&mut self, module: &Value) -> Vec<FileId> {
        if let Value::Module(id) = self.force(module) {
            self.heap.modules[id].0.clone()
        } else {
            Vec::new()
        }
    }

    pub(super) fn package(&mut self, name: &str, is_global: bool) -> Value {
        let heap = &mut self.heap;
        Value::Library(*self.packages.entry((name.to_owned(), is_global)).or_insert_with(|| {
            let symbol = Symbol {
                name: name.to_owned(),
                is_global,
                parent: None,
                arguments: None,
                site: None,
            };
            heap.object(Kind::Library(symbol.into()))
        }))
    }

    /// The top-level scope, among a module's files, that has a name.
    pub(super) fn module_home(&mut self, module: usize, name: &str) -> Option<ObjectId> {
        let files = &self.heap.modules[module].0;
        let (first, is_alone) = (*files.first()?, files.len() == 1);
        if !is_alone && let Some(home) = self.neighbour_home(first, name) {
            return Some(home);
        }
        let scope =
            (is_alone || self.sources.mentions(first, name)).then(|| self.run_file(first))?;
        self.heap[scope].fields.contains_key(name).then_some(scope)
    }

    pub(super) fn module_member(
        &mut self,
        module: usize,
        name: &str,
        depth: usize,
    ) -> Option<Value> {
        // In `from . import routes` the name that is being bound must not hide the submodule.
        let own = self.module_home(module, name).map(|home| self.heap[home].fields[name].clone());
        let own = own.filter(|value| !matches!(value, Value::Deferred(id) if matches!(self.heap.thunks[*id], Thunk::Running)));
        let (files, folder) = self.heap.modules[module].clone();
        let submodule = folder.and_then(|folder| self.linker.submodule(&folder, name));
        own.or_else(|| {
            let included = if let [file] = files[..] {
                let scope = self.run_file(file);
                self.included_member(scope, name, depth)
            } else {
                None
            };
            // `from .cart import *` may bring a `cart` that takes the place of the submodule.
            match (included, submodule) {
                (Some(value), Some(_))
                    if !matches!(self.force(&value), Value::Module(_) | Value::Unknown) =>
                {
                    Some(value)
                }
                (_, Some(submodule)) => Some(self.load(&submodule)),
                (included, None) => included,
            }
        })
    }

    /// The member of that name in the modules that an object or a scope includes.
    pub(super) fn included_member(
        &mut self,
        object: ObjectId,
        name: &str,
        depth: usize,
    ) -> Option<Value> {
        if depth > MAX_INCLUDES {
            return None;
        }
        for included in self.heap[object].includes.clone().iter().rev() {
            if !self.may_export(included, name) || !self.budget.enter() {
                continue;
            }
            let found = match self.force(included) {
                Value::Module(module) => self.module_member(module, name, depth + 1),
                Value::Object(inner) => (self.heap[inner].fields.get(name).cloned())
                    .or_else(|| self.included_member(inner, name, depth + 1)),
                class @ Value::Class(_) => self.find_member(&class, name),
                _ => None,
            };
            self.budget.leave();
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// Whether an import may have a name, judged without parsing its file.
    fn may_export(&self, import: &Value, name: &str) -> bool {
        let Value::Deferred(id) = import else { return true };
        let Thunk::Import(Import::Module { files, .. }) = &self.heap.thunks[*id] else {
            return true;
        };
        files.iter().any(|file| {
            let text = self.sources.text(*file);
            self.sources.mentions(*file, name)
                || text.contains("export *")
                || text.contains("import *")
        })
    }

    pub(super) fn lookup(&mut self, name: &str, scope: ObjectId) -> Value {
        match self.find(name, scope) {
            Some(value) => value,
            None if name == "this" => Value::Unknown,
            None => self.library_global(name, scope),
        }
    }

    /// A name that nothing declares. It may come from the one library whose names a file includes.
    pub(super) fn library_global(&mut self, name: &str, scope: ObjectId) -> Value {
        let file_scope = self.run_file(self.heap.file_of(scope));
        let mut libraries = self.heap[file_scope]
            .includes
            .iter()
            .filter(|included| matches!(included, Value::Library(_)));
        match (libraries.next().cloned(), libraries.next()) {
            (Some(library), None)
                if !self.standard.functions.contains_key(name) && !self.standard.implicit_this =>
            {
                self.member(&library, name)
            }
            _ => self.package(name, true),
        }
    }

    /// What a name means in a scope, unless nothing in the project declares it.
    pub(super) fn find(&mut self, name: &str, scope: ObjectId) -> Option<Value> {
        let mut next = Some(scope);
        while let Some(current) = next {
            if let Some(value) = self.heap[current].fields.get(name) {
                return Some(value.clone());
            }
            if let Some(value) = self
                .implicit_member(current, name)
                .or_else(|| self.included_member(current, name, 0))
            {
                return Some(value);
            }
            next = self.heap.parent_of(current);
        }
        let home = self.neighbour_home(self.heap.file_of(scope), name)?;
        self.heap[home].fields.get(name).cloned()
    }

    /// The member that a bare name stands for, if a scope has a receiver that declares it.
    fn implicit_member(&mut self, scope: ObjectId, name: &str) -> Option<Value> {
        if !self.standard.implicit_this {
            return None;
        }
        let this = self.heap[scope].fields.get("this")?.clone();
        match self.force(&this) {
            this @ (Value::Object(_) | Value::Class(_)) => self.find_member(&this, name),
            _ => None,
        }
    }

    /// The scope of another file that declares a name and needs no import.
    fn neighbour_home(&mut self, file: FileId, name: &str) -> Option<ObjectId> {
        let key = (file, name.to_owned());
        if let Some(home) = self.homes.get(&key) {
            return *home;
        }
        let home = self.linker.declaring(file, name).into_iter().find_map(|other| {
            let scope = self.run_file(other);
            self.heap[scope].fields.contains_key(name).then_some(scope)
        });
        self.homes.insert(key, home);
        home
    }

    pub(super) fn assign_name(&mut self, name: &str, value: Value, scope: ObjectId) {
        let mut current = scope;
        loop {
            if self.heap[current].fields.contains_key(name) {
                return self.heap.set(current, name, value);
            }
            if self.implicit_member(current, name).is_some() {
                let this = self.heap[current].fields["this"].clone();
                return self.set_member(&this, name, value);
            }
            let Some(parent) = self.heap.parent_of(current) else { break };
            current = parent;
        }
        let home = self.neighbour_home(self.heap.file_of(scope), name);
        self.heap.set(home.unwrap_or(current), name, value);
    }
}
