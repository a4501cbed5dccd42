//! Tells the handlers of one controller apart: which changed, and which use something that did.

use std::collections::BTreeSet;

use model::{Endpoint, Handler};

use super::usage::Spread;
use crate::jvm::{
    build::FileId,
    index::Index,
    syntax::{self, Code, Function, Unit, simple_name},
};

/// Whether a file holds the endpoint's mapping, a handler of it or a handler's class.
pub(super) fn is_in(index: &Index<'_>, endpoint: &Endpoint, file: FileId) -> bool {
    let name = &index.source(file).name;
    let declares = |class: &String| {
        index.unit(file).types.iter().any(|declared| declared.qualified_name == *class)
    };
    endpoint.file.as_ref() == Some(name)
        || endpoint.handlers.iter().any(|handler| handler.file == *name || declares(&handler.class))
}

/// The endpoints that a change may affect. `changed` is its file, with the text that it had.
pub(super) fn affected(
    index: &Index<'_>,
    spread: &Spread<'_>,
    changed: (FileId, Option<&str>),
    endpoints: &[&Endpoint],
) -> BTreeSet<model::Signature> {
    let mut affected = BTreeSet::new();
    for &file in &spread.files {
        let own: Vec<_> =
            endpoints.iter().filter(|endpoint| is_in(index, endpoint, file)).collect();
        if own.is_empty() {
            continue;
        }
        let name = &index.source(file).name;
        let handlers = own
            .iter()
            .flat_map(|endpoint| &endpoint.handlers)
            .filter(|handler| handler.file == *name);
        let controller = Controller { index, file, handlers: handlers.collect() };
        let used = spread.names.iter().filter(|(_, from)| *from != file).map(|(name, _)| *name);
        let touched = match changed {
            (changed, before) if changed == file => {
                before.and_then(|text| controller.changed(text))
            }
            _ => controller.using(used.map(str::to_owned).collect(), Vec::new()),
        };
        let is_touched = |handler: &Handler| {
            // A handler without a method is its whole class.
            handler.file != *name
                || handler.method.is_empty()
                || touched
                    .as_ref()
                    .is_none_or(|all| all.iter().any(|function| holds(function, handler)))
        };
        let hit = own.iter().filter(|endpoint| {
            endpoint.handlers.is_empty() || endpoint.handlers.iter().any(is_touched)
        });
        affected.extend(hit.map(|endpoint| model::Signature::from(**endpoint)));
    }
    affected
}

fn holds(function: &Function, handler: &Handler) -> bool {
    (function.line..=function.end_line).contains(&handler.line)
}

/// A file with handlers. Its methods give `None` where all of those may be affected.
pub(super) struct Controller<'i> {
    index: &'i Index<'i>,
    file: FileId,
    handlers: Vec<&'i Handler>,
}

impl<'i> Controller<'i> {
    /// Any other file, whose methods are told apart in the same way.
    pub(super) fn without_handlers(index: &'i Index<'i>, file: FileId) -> Self {
        Self { index, file, handlers: Vec::new() }
    }

    /// The functions that differ from those of `before`, and those that use them.
    pub(super) fn changed(&self, before: &str) -> Option<Vec<&'i Function>> {
        let source = self.index.source(self.file);
        let (earlier, unit) =
            (source.language.parse(&source.name, before), self.index.unit(self.file));
        let (old, new) = (Parts::of(&earlier, before), Parts::of(unit, &source.text));
        if old.rest != new.rest || earlier.damage.is_some() || unit.damage.is_some() {
            return None;
        }
        let imports = |unit: &Unit| -> BTreeSet<_> {
            unit.imports.iter().map(|import| (import.path.clone(), import.name.clone())).collect()
        };
        let (old_imports, new_imports) = (imports(&earlier), imports(unit));
        let mut names = BTreeSet::new();
        for (_, name) in old_imports.symmetric_difference(&new_imports) {
            // The import of a whole package may change what any name means.
            names.insert(name.clone()?);
        }
        let gone = old.functions.iter().filter(|(_, text)| !new.has(text));
        for (function, _) in
            gone.filter(|(gone, _)| !new.functions.iter().any(|(f, _)| f.name == gone.name))
        {
            let is_mapping = |name: &str| {
                name.ends_with("Mapping")
                    || name.ends_with("Exchange")
                    || model::Method::parse(name).is_some()
            };
            let annotations = &function.annotations;
            if !annotations.is_empty()
                && !annotations.iter().any(|annotation| is_mapping(&annotation.name))
            {
                return None;
            }
            names.insert(function.name.clone());
        }
        let differing = new.functions.iter().filter(|(_, text)| !old.has(text));
        self.using(names, differing.map(|(function, _)| *function).collect())
    }

    /// `touched`, and the functions that use one of them or of `names`, also through fields.
    pub(super) fn using(
        &self,
        mut names: BTreeSet<String>,
        mut touched: Vec<&'i Function>,
    ) -> Option<Vec<&'i Function>> {
        let index = self.index;
        let parts = Parts::of(index.unit(self.file), &index.source(self.file).text);
        loop {
            let known = (names.len(), touched.len());
            names.extend(touched.iter().map(|function| function.name.clone()));
            names.extend(self.fields_using(&names));
            for (function, lines) in &parts.functions {
                let mut words = lines.iter().flat_map(|line| syntax::words(line));
                if words.any(|word| names.contains(word))
                    && !touched.iter().any(|changed| changed.line == function.line)
                {
                    touched.push(function);
                }
            }
            if known == (names.len(), touched.len()) {
                break;
            }
        }
        // An exception handler, a model attribute or a binder serves every handler of its class.
        let serves_all = |function: &&Function| {
            function.annotations.iter().any(|annotation| {
                !matches!(&*annotation.name, "Override" | "SuppressWarnings" | "Transactional")
            }) && !self.handlers.iter().any(|handler| holds(function, handler))
        };
        let mut headings = index.types_in(self.file).flat_map(|id| parts.heading(index.get(id)));
        let is_in_heading =
            headings.any(|line| syntax::words(line).any(|word| names.contains(word)));
        (!is_in_heading && !touched.iter().any(serves_all)).then_some(touched)
    }

    /// The fields, and the nested types, whose type or value has to do with one of `names`.
    pub(super) fn fields_using(&self, names: &BTreeSet<String>) -> Vec<String> {
        let mentions = |text: &str| syntax::words(text).any(|word| names.contains(word));
        let uses = |code: &Code| {
            code.walk().any(|part| match part {
                Code::Name(name) | Code::Class(name) => mentions(name),
                Code::New(new) => mentions(&new.type_name.text),
                Code::Call(call) => mentions(&call.name),
                _ => false,
            })
        };
        let mut found = Vec::new();
        for id in self.index.types_in(self.file) {
            let (members, before) = (self.index.members(id), found.len());
            let fields = members.fields.iter().filter(|field| {
                field.variable.type_name.as_ref().is_some_and(|used| mentions(&used.text))
                    || field.value.as_ref().is_some_and(uses)
            });
            found.extend(fields.map(|field| field.variable.name.clone()));
            for constructor in &members.constructors {
                let parameters = constructor.parameters.iter();
                found.extend(
                    parameters
                        .filter(|parameter| mentions(&parameter.type_name.text))
                        .map(|parameter| parameter.name.clone()),
                );
            }
            let functions = self.index.get(id).functions.iter().filter_map(Function::code);
            let bodies = members
                .constructors
                .iter()
                .map(|constructor| constructor.body.code())
                .chain(functions);
            let is_field =
                |name: &&str| members.fields.iter().any(|field| field.variable.name == *name);
            for code in bodies.flat_map(Code::walk) {
                if let Code::Assign(target, value) = code
                    && let (Code::Name(name), true) = (&**target, uses(value))
                {
                    found.extend(Some(simple_name(name)).filter(is_field).map(str::to_owned));
                }
            }
            let declared = self.index.get(id);
            if declared.outer.is_some() && found.len() > before {
                found.push(declared.name.clone());
            }
        }
        found
    }
}

/// A file's lines of code, without indentation, comments and imports.
struct Parts<'u> {
    lines: Vec<&'u str>,
    functions: Vec<(&'u Function, Vec<&'u str>)>,
    /// Those outside every function.
    rest: Vec<&'u str>,
}

impl<'u> Parts<'u> {
    fn of(unit: &'u Unit, text: &'u str) -> Self {
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        let mut rest = lines.clone();
        let mut functions = Vec::new();
        for function in unit.types.iter().flat_map(|declared| &declared.functions) {
            let range = function.line as usize - 1..(function.end_line as usize).min(lines.len());
            rest[range.clone()].fill("");
            functions.push((function, lines[range].to_vec()));
        }
        rest.retain(|line| {
            let is_comment = line.starts_with("//")
                || ((line.starts_with("/*") || line.starts_with('*'))
                    && line.split_once("*/").is_none_or(|(_, after)| after.is_empty()));
            !line.is_empty() && !is_comment && !line.starts_with("import ")
        });
        Self { lines, functions, rest }
    }

    fn has(&self, lines: &[&str]) -> bool {
        self.functions.iter().any(|(_, own)| own == lines)
    }

    /// The lines of a type's annotations, and the names of its supertypes.
    fn heading(&self, declared: &'u syntax::Type) -> impl Iterator<Item = &'u str> {
        let first = declared.annotations.first().map_or(declared.line, |annotation| annotation.line)
            as usize
            - 1;
        let above = self.lines.get(first..declared.line as usize).unwrap_or_default();
        let annotations = above.iter().map(|line| line.split("class ").next().unwrap_or(line));
        annotations.chain(declared.supertypes.iter().map(|used| used.text.as_str()))
    }
}
