//! Who uses a class, going by the names in each file, so that it errs towards too many.

use std::collections::BTreeSet;

use model::Endpoint;

use crate::jvm::{
    build::{FileId, ModuleId},
    index::{Hierarchy, Index, TypeId},
    syntax::{self, TypeKind, simple_name},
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

/// The annotations and the supertypes that leave a class plain data or a plain helper.
const DATA: [&str; 19] = [
    "Data",
    "Value",
    "Getter",
    "Setter",
    "Builder",
    "ToString",
    "EqualsAndHashCode",
    "Slf4j",
    "UtilityClass",
    "JsonIgnoreProperties",
    "JsonInclude",
    "ApiModel",
    "Schema",
    "Deprecated",
    "SuppressWarnings",
    "FunctionalInterface",
    "Serializable",
    "Comparable",
    "Cloneable",
];

pub(super) struct Usage<'i> {
    pub(super) index: &'i Index<'i>,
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

    /// The files that use the changed one, directly or not, and those among them that none uses.
    pub(super) fn by_class(
        &self,
        changed: FileId,
        home: ModuleId,
    ) -> (Spread<'i>, BTreeSet<FileId>) {
        let index = self.index;
        let classpath = &index.project.modules[home].classpath;
        let mut spread = Spread { files: BTreeSet::from([changed]), ..Spread::default() };
        let (mut pending, mut unused) = (vec![changed], BTreeSet::new());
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
            unused.extend((!is_used).then_some(file));
        }
        (spread, unused)
    }

    /// Whether a file holds only plain classes, which no framework looks for or can call.
    pub(super) fn is_inert(&self, file: FileId) -> bool {
        let index = self.index;
        index.types_in(file).all(|id| {
            let mut annotations =
                index.get(id).annotations.iter().map(|annotation| simple_name(&annotation.name));
            let hierarchy = Hierarchy::of(index, id);
            let mut from_jars = hierarchy.missing.iter().map(|(_, above)| simple_name(&above.name));
            let is_of_data = |name: &str| {
                DATA.contains(&name) || name.ends_with("Constructor") || name.ends_with("Exception")
            };
            annotations.all(is_of_data) && from_jars.all(is_of_data)
        })
    }

    /// What a file declares, and then its supertypes, since its users may know it only by those.
    pub(super) fn names(&self, file: FileId) -> Vec<(&'i str, Option<TypeId>)> {
        let index = self.index;
        let mut names = Vec::new();
        for id in index.types_in(file) {
            let declared = index.get(id);
            // A nested type is reached through the one around it, and often has a common name.
            names.extend(declared.outer.is_none().then_some((declared.name.as_str(), None)));
            if declared.kind == TypeKind::File {
                names.extend(
                    declared.functions.iter().map(|function| (function.name.as_str(), None)),
                );
                names.extend(
                    index.members(id).fields.iter().map(|field| (&*field.variable.name, None)),
                );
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
        let imports =
            index.unit(file).imports.iter().filter(|import| import.name.as_ref() == Some(name));
        let harmless = index.types_in(file).filter(extends).count() + imports.count();
        file == above.file
            || syntax::words(&index.source(file).text).filter(|w| w == name).count() <= harmless
    }

    /// Why the code of a file may run without a handler's call. A listener that is one of
    /// `endpoints` is a handler itself.
    pub(super) fn hook(&self, file: FileId, endpoints: &[&Endpoint]) -> Option<String> {
        let index = self.index;
        let ends =
            |name: &str, endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        for id in index.types_in(file) {
            let declared = index.get(id);
            let others = endpoints.iter().filter(|endpoint| endpoint.address.http().is_none());
            let handlers = others.flat_map(|endpoint| &endpoint.handlers);
            let handlers: Vec<_> =
                handlers.filter(|handler| handler.class == declared.qualified_name).collect();
            let is_handled = |name: &&String| {
                !handlers.is_empty()
                    && ends(name, &["Listener", "QueryResolver", "MutationResolver"])
            };
            let unasked = declared
                .functions
                .iter()
                .filter(|function| handlers.iter().all(|handler| handler.line != function.line));
            let own = declared
                .annotations
                .iter()
                .map(|annotation| &annotation.name)
                .filter(|name| !is_handled(name));
            let mut annotations = own.chain(
                unasked
                    .flat_map(|function| &function.annotations)
                    .map(|annotation| &annotation.name),
            );
            let mut above = index.lineage(id).into_iter().flat_map(|id| {
                let named = index.get(id).supertypes.iter().map(|used| &used.name);
                named.filter(move |name| index.resolve(id, name).is_none() && !is_handled(name))
            });
            let sign = annotations.find(|name| ends(name, &UNASKED)).map(|name| format!("@{name}"));
            if let Some(sign) = sign.or_else(|| above.find(|name| ends(name, &HOOKS)).cloned()) {
                return Some(format!("the framework runs {} ({sign})", declared.name));
            }
        }
        None
    }
}
