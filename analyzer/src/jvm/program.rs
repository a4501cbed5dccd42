//! Java and Kotlin as the evaluator runs them.

mod bodies;
mod lower;

pub(super) use self::bodies::{Lowering, members};
use crate::{
    code::{Class, FileId, Function, Sources},
    eval::{Eval, Host, Import, Linker, Value},
    jvm::{
        index::{Index, TypeId},
        syntax,
    },
};

/// The JVM's sources, lowered on demand from the facts that the index holds. A file has the same
/// id here as there.
pub(super) struct Program<'i> {
    index: &'i Index<'i>,
    sources: Sources<'i>,
}

impl<'i> Program<'i> {
    pub(super) fn new(index: &'i Index<'i>) -> Self {
        let files = index.project.source_files.iter();
        let texts = index.project.sources.iter().map(|source| source.text.as_str());
        Self {
            index,
            sources: Sources::with_texts(files.zip(texts), move |file| lower::module(index, file)),
        }
    }

    /// The type from which a class was lowered.
    pub(super) fn type_of(&self, file: FileId, class: &Class) -> Option<TypeId> {
        self.index.types_in(file).find(|id| {
            (self.index.get(*id).line, &self.index.get(*id).name) == (class.line, &class.name)
        })
    }

    /// A type as a value.
    pub(super) fn class<'a, H: Host<'a>>(
        &self,
        eval: &mut Eval<'a, H>,
        id: TypeId,
    ) -> Option<Value> {
        let mut names: Vec<_> =
            self.index.enclosing(id).map(|id| &self.index.get(id).name).collect();
        let outermost = eval.global(id.file, names.pop()?)?;
        let class = names.iter().rev().try_fold(outermost, |outer, name| {
            eval.find_member(&outer, name).map(|inner| eval.force(&inner))
        });
        class.filter(|class| matches!(class, Value::Class(_)))
    }

    /// A function of a type as a value, with no receiver.
    pub(super) fn function<'a, H: Host<'a>>(
        &self,
        eval: &mut Eval<'a, H>,
        owner: TypeId,
        function: &syntax::Function,
    ) -> Option<Value> {
        let candidates = match self.class(eval, owner) {
            Some(class) => eval.methods(&class),
            None => eval.global(owner.file, &function.name).into_iter().collect(),
        };
        candidates.into_iter().find(|candidate| {
            eval.function(candidate).is_some_and(|own| {
                (own.code.line, &own.code.name) == (function.line, &function.name)
            })
        })
    }

    /// The body from which a lambda was lowered, and the type in which it is written.
    pub(super) fn body_of(
        &self,
        file: FileId,
        lambda: &Function,
    ) -> Option<(TypeId, &'i syntax::Code)> {
        let (index, origin) = (self.index, lambda.body.as_ref()?.origin);
        index.types_in(file).find_map(|id| {
            let (functions, members) = (&index.get(id).functions, index.members(id));
            let values = members.fields.iter().filter_map(|field| field.value.as_ref());
            let mut steps = functions
                .iter()
                .filter_map(syntax::Function::code)
                .chain(values)
                .flat_map(syntax::Code::walk);
            Some((id, steps.find(|step| std::ptr::from_ref(*step).addr() == origin)?))
        })
    }

    /// The file of the type, or of Kotlin's top-level function or property, that a name means.
    fn home(&self, from: FileId, name: &str) -> Option<FileId> {
        let index = self.index;
        let scope = index.types_in(from).next()?;
        let declares = |owner: TypeId, name: &str| {
            let declared = index.get(owner);
            let mut fields = declared.members.fields.iter();
            let has_it = declared.functions.iter().any(|function| function.name == name)
                || fields.any(|field| field.variable.name == name);
            (has_it && owner.file != from).then_some(owner)
        };
        Some(index.resolve(scope, name).or_else(|| index.top_level(scope, name, declares))?.file)
    }
}

impl Linker for Program<'_> {
    fn sources(&self) -> &Sources<'_> {
        &self.sources
    }

    /// A specifier is the qualified name of a type, and its module is what holds that type.
    fn import(&self, from: FileId, specifier: &str) -> Import {
        match self.home(from, specifier) {
            Some(file) => Import::Module { files: vec![file], folder: None },
            None => Import::Library(specifier.rsplit_once('.').unwrap_or_default().0.to_owned()),
        }
    }

    fn declaring(&self, from: FileId, name: &str) -> Vec<FileId> {
        self.home(from, name).into_iter().collect()
    }
}
