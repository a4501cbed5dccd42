//! The code, dependencies and configuration with which one application starts.

use super::texts;
use crate::jvm::{
    build::{Config, Module, ModuleId},
    index::{Index, TypeId},
    syntax::{self, Code, Function},
};

pub(super) struct Setup<'i> {
    pub(super) index: &'i Index<'i>,
    pub(super) module: ModuleId,
    pub(super) config: &'i Config,
}

/// A function, and the type that declares it.
pub(super) type Member<'i> = (TypeId, &'i Function);

impl<'i> Setup<'i> {
    pub(super) fn module(&self) -> &'i Module {
        &self.index.project.modules[self.module]
    }

    /// Whether the name of one of its dependencies, direct or not, starts with one of `artifacts`.
    pub(super) fn uses(&self, artifacts: &[&str]) -> bool {
        let modules = &self.index.project.modules;
        let mut used = self.module().classpath.iter().flat_map(|id| modules[*id].artifacts());
        used.any(|name| artifacts.iter().any(|start| name.starts_with(start)))
    }

    /// The types of the files on its classpath that hold one of `words`.
    pub(super) fn types_mentioning(&self, words: &[&str]) -> Vec<TypeId> {
        let (index, classpath) = (self.index, &self.module().classpath);
        let files = index.files_mentioning(words).into_iter();
        let own = files.filter(|file| classpath.contains(&index.source(*file).module));
        own.flat_map(|file| index.types_in(file)).collect()
    }

    /// The functions on its classpath whose bodies or return types hold one of `words`.
    pub(super) fn functions_mentioning(&self, words: &[&str]) -> Vec<Member<'i>> {
        let index = self.index;
        let functions = self
            .types_mentioning(words)
            .into_iter()
            .flat_map(|id| index.get(id).functions.iter().map(move |function| (id, function)));
        let mentions = |(_, function): &Member<'_>| {
            let returned = function.returns.iter().map(|returned| returned.text.as_str());
            let mut texts = returned.chain(function.body.iter().map(syntax::Body::text));
            texts.any(|text| words.iter().any(|word| syntax::mentions(text, word)))
        };
        functions.filter(mentions).collect()
    }

    /// The value that `functions` pass to a method of one of these names, or
    /// assign to a property of that name.
    pub(super) fn argument_in(&self, functions: &[Member<'_>], names: &[&str]) -> Option<String> {
        let mut given = functions.iter().flat_map(|&member| {
            let steps = member.1.code().into_iter().flat_map(Code::walk);
            steps.filter_map(move |step| Some((member, value_given(step, names)?)))
        });
        given.find_map(|(member, value)| self.text(member, value))
    }

    /// The value of an expression, with the configuration filled in.
    pub(super) fn text(&self, (scope, function): Member<'_>, code: &Code) -> Option<String> {
        self.config.fill(&texts::text(self.index, scope, function, code)?).ok()
    }

    /// The value of a key, if it has one that can be worked out.
    pub(super) fn property(&self, key: &str) -> Option<String> {
        self.config.get_profiled(key)?.ok().filter(|value| !value.is_empty())
    }
}

/// The `value` of `name(value)` or of `name = value`, for one of `names`.
pub(super) fn value_given<'c>(step: &'c Code, names: &[&str]) -> Option<&'c Code> {
    let is_sought = |name: &str| names.contains(&syntax::simple_name(name));
    match step {
        Code::Call(call) if is_sought(&call.name) => call.arguments.first(),
        Code::Assign(target, value) => {
            matches!(&**target, Code::Name(name) if is_sought(name)).then_some(value)
        }
        _ => None,
    }
}
