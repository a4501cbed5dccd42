//! Decides which code runs.
//!
//! Entry points run first. Dependency injection, plug-in loaders and application servers call much
//! set-up code in ways that cannot be followed, so a *sweep* then runs every file and function that
//! has a sign of endpoints and was not reached. Handlers never run.

use foldhash::{HashMap, HashSet};

use super::{reading::Reader, signs::any_within};
use crate::{
    code::{FileId, Function, Site},
    eval::{Arguments, Value},
};

impl<'a> Reader<'a> {
    pub(super) fn read_project(&mut self) {
        let (project, hook) = (self.host.project, self.host.hook);
        for entry in
            project.entries.iter().filter(|_| !self.host.models.is_empty()).collect::<Vec<_>>()
        {
            self.run_file(entry.file);
            if let Some(function) =
                entry.function.as_ref().and_then(|name| self.global(entry.file, name))
            {
                self.call(&function, Arguments::partial([]), Site { file: entry.file, line: 1 });
            }
        }
        // A command's function must wait for all of Go's `init` functions, which set its flags.
        self.run_callbacks();
        hook.start(self);
        self.run_callbacks();
        self.host.is_sweeping = true;
        let files = self.files_with_signs();
        for file in &files {
            self.force_top_level(*file);
            self.run_callbacks();
        }
        for file in &files {
            self.declare_all(*file);
        }
        self.run_unreached_functions();
        hook.finish(self);
        self.note_handlers();
        for file in files {
            self.list_missed_routes(file);
        }
    }

    /// Runs code whose place in the real start-up is not known, so that its routes shadow none.
    pub(crate) fn out_of_order(&mut self, run: impl FnOnce(&mut Self)) {
        let was_sweeping = std::mem::replace(&mut self.host.is_sweeping, true);
        run(self);
        self.host.is_sweeping = was_sweeping;
    }

    /// The files of the project that may declare endpoints.
    pub(crate) fn files_with_signs(&self) -> Vec<FileId> {
        let (files, signs) = (self.host.project.files.iter(), self.host.shared.signs);
        files.copied().filter(|file| !signs.lines(*file).is_empty()).collect()
    }

    /// Runs the functions that were handed to libraries, as those would sooner or later.
    pub(crate) fn run_callbacks(&mut self) {
        // A recursive function makes new closures without end, so code runs in one round only.
        let (mut done, mut rounds) = (HashSet::default(), HashMap::default());
        for round in 0.. {
            let callbacks = self.take_callbacks();
            if callbacks.is_empty() {
                return;
            }
            for callback in callbacks {
                self.note_handlers();
                let callback = self.force(&callback);
                if let (Some((code, file)), Value::Function(id)) =
                    (self.code_of(&callback), &callback)
                    && !self.is_handler(code)
                    && *rounds.entry(std::ptr::from_ref(code)).or_insert(round) == round
                    && done.insert(*id)
                {
                    self.call(&callback, Arguments::partial([]), Site { file, line: code.line });
                }
            }
        }
    }

    fn run_unreached_functions(&mut self) {
        let signs = self.host.shared.signs;
        let (mut seen, mut next, mut waiting) = (HashSet::default(), 0, Vec::new());
        loop {
            for function in self.functions_from(next) {
                next += 1;
                if let Some((code, file)) = self.code_of(&function)
                    && any_within(signs.lines(file), &(code.line..=code.end_line))
                    && seen.insert(std::ptr::from_ref(code))
                {
                    waiting.push((function, code, file));
                }
            }
            waiting.retain(|(_, code, file)| self.has_run(code) || !self.is_dead(code, *file));
            self.run_open_calls(&waiting);
            self.note_handlers();
            waiting.retain(|(_, code, _)| !self.has_run(code) && !self.is_handler(code));
            if waiting.is_empty() && self.functions_from(next).next().is_none() {
                return;
            }
            // A function that another waiting one names gets its arguments from there.
            let mut named = HashSet::default();
            for (_, code, file) in &waiting {
                let words =
                    self.text_of(code, *file).split(|c: char| !c.is_alphanumeric() && c != '_');
                named.extend(words.filter(|word| !word.is_empty() && *word != code.name));
            }
            let (mut later, mut now): (Vec<_>, Vec<_>) =
                waiting.into_iter().partition(|(_, code, _)| named.contains(code.name.as_str()));
            if now.is_empty() {
                std::mem::swap(&mut later, &mut now);
            }
            for (function, code, file) in now {
                self.note_handlers();
                if !self.has_run(code) && !self.is_handler(code) {
                    self.call(&function, Arguments::partial([]), Site { file, line: code.line });
                    self.run_callbacks();
                }
            }
            waiting = later;
        }
    }

    pub(super) fn is_dead(&self, function: &Function, file: FileId) -> bool {
        self.host.hook.is_dead(self, Site { file, line: function.line })
    }

    /// Makes the calls that pass a router to a method of an interface, as in a loop over injected
    /// controllers. Each unreached method of that name is taken for an implementation, unless
    /// calls of that name pass different routers.
    fn run_open_calls(&mut self, waiting: &[(Value, &'a Function, FileId)]) {
        let calls = std::mem::take(&mut self.host.open_calls);
        let mut by_name = indexmap::IndexMap::<_, Vec<_>>::new();
        for (name, arguments, site) in calls {
            by_name.entry(name).or_default().push((arguments, site));
        }
        for (name, calls) in by_name {
            let routers: Vec<Vec<_>> = calls
                .iter()
                .map(|(arguments, _)| arguments.values().map(|value| self.tag(value)).collect())
                .collect();
            if routers.iter().any(|own| *own != routers[0]) {
                continue;
            }
            let (arguments, site) = &calls[0];
            for (method, code, _) in waiting.iter().filter(|(_, code, _)| code.name == name) {
                if !self.has_run(code) {
                    self.call(method, Arguments { is_partial: true, ..arguments.clone() }, *site);
                }
            }
        }
    }
}
