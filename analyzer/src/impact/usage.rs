//! Who uses a class, going by the names in each file, so that it errs towards too many.

use std::collections::BTreeSet;

use model::Endpoint;

use crate::{
    index::{Index, TypeId},
    lang::{self, TypeKind, simple_name},
    project::{FileId, ModuleId},
};

/// The endings of the annotations by which a framework runs code that no handler calls.
const UNASKED: [&str; 14] = [
    "Application",
    "Configuration",
    "Aspect",
    "Advice",
    "Listener",
    "Scheduled",
    "PostConstruct",
    "Bean",
    "WebFilter",
    "Provider",
    "JsonComponent",
    "Converter",
    "Incoming",
    "RabbitHandler",
];
/// The same for the interfaces and superclasses of libraries.
const HOOKS: [&str; 13] = [
    "Filter",
    "Interceptor",
    "Runner",
    "Listener",
    "Converter",
    "Formatter",
    "Resolver",
    "Configurer",
    "Advice",
    "Processor",
    "Handler",
    "InitializingBean",
    "UserDetailsService",
];

pub(super) struct Usage<'i> {
    index: &'i Index<'i>,
}

/// How far a change to one file goes in one service.
#[derive(Default)]
pub(super) struct Spread<'i> {
    /// The file, and all that use it, directly or not.
    pub(super) files: BTreeSet<FileId>,
    /// The names by which those are used, each with the file that it leads to.
    pub(super) names: BTreeSet<(&'i str, FileId)>,
    /// Why it goes beyond the handlers among them.
    pub(super) escape: Option<String>,
}

impl<'i> Usage<'i> {
    pub(super) fn new(index: &'i Index<'i>) -> Self {
        Self { index }
    }

    pub(super) fn spread(
        &self,
        changed: FileId,
        home: ModuleId,
        endpoints: &[&Endpoint],
    ) -> Spread<'i> {
        let index = self.index;
        let classpath = &index.project.modules[home].classpath;
        let mut spread = Spread { files: BTreeSet::from([changed]), ..Spread::default() };
        let mut pending = vec![changed];
        while let Some(file) = pending.pop() {
            let mut is_used = false;
            for (name, declaring) in self.names(file) {
                spread.names.insert((name, file));
                for user in index.files_mentioning(&[name]) {
                    let counts = user != file
                        && classpath.contains(&index.source(user).module)
                        && declaring.is_none_or(|above| !self.only_extends(user, above));
                    is_used |= counts;
                    if counts && spread.files.insert(user) {
                        pending.push(user);
                    }
                }
            }
            let serves =
                endpoints.iter().any(|endpoint| super::handlers::is_in(index, endpoint, file));
            spread.escape = spread.escape.or_else(|| self.escape(file, is_used || serves));
        }
        let serves =
            |file: &FileId| endpoints.iter().any(|one| super::handlers::is_in(index, one, *file));
        if !spread.files.iter().any(serves) {
            spread.escape.get_or_insert_with(|| "no handler is known to use it".to_owned());
        }
        spread
    }

    /// What a file declares, and then its supertypes, since its users may know it only by those.
    fn names(&self, file: FileId) -> Vec<(&'i str, Option<TypeId>)> {
        let index = self.index;
        let mut names = Vec::new();
        for id in index.types_in(file) {
            let declared = index.get(id);
            // A nested type is reached through the one around it, and often has a common name.
            names.extend(declared.outer.is_none().then_some((declared.name.as_str(), None)));
            if declared.kind == TypeKind::File {
                names.extend(declared.functions.iter().map(|one| (one.name.as_str(), None)));
                names
                    .extend(index.members(id).fields.iter().map(|one| (&*one.variable.name, None)));
            }
            let above = index.lineage(id).into_iter().filter(|above| above.file != file);
            names.extend(above.map(|above| (index.get(above).name.as_str(), Some(above))));
        }
        names
    }

    /// Whether a file is that supertype's, or names it only to import and extend it.
    fn only_extends(&self, file: FileId, above: TypeId) -> bool {
        let (index, name) = (self.index, &self.index.get(above).name);
        let extends =
            |id: &TypeId| index.get(*id).supertypes.iter().any(|s| simple_name(&s.name) == name);
        let imports = index.unit(file).imports.iter().filter(|one| one.name.as_ref() == Some(name));
        let harmless = index.types_in(file).filter(extends).count() + imports.count();
        file == above.file
            || lang::words(&index.source(file).text).filter(|w| w == name).count() <= harmless
    }

    /// Why the code of a file may run without a handler's call.
    fn escape(&self, file: FileId, is_used: bool) -> Option<String> {
        let index = self.index;
        let ends =
            |name: &str, endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        for id in index.types_in(file) {
            let declared = index.get(id);
            let inner = declared.functions.iter().flat_map(|function| &function.annotations);
            let mut annotations = declared.annotations.iter().chain(inner).map(|one| &one.name);
            let mut above = index.lineage(id).into_iter().flat_map(|id| {
                let named = index.get(id).supertypes.iter().map(|used| &used.name);
                named.filter(move |name| index.resolve(id, name).is_none())
            });
            let sign = annotations.find(|name| ends(name, &UNASKED)).map(|name| format!("@{name}"));
            if let Some(sign) = sign.or_else(|| above.find(|name| ends(name, &HOOKS)).cloned()) {
                return Some(format!("the framework runs {} ({sign})", declared.name));
            }
        }
        let name = index.source(file).name.rsplit('/').next().unwrap_or_default();
        (!is_used).then(|| format!("nothing names {name}, so the framework may run it"))
    }
}
