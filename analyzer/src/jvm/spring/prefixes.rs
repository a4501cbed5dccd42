//! The prefixes that `addPathPrefix` and `setPathPrefixes` give to controllers.

mod sites;
mod values;

use model::{Slug, Unresolved};

pub(super) use self::sites::{SIGNS, find};
use super::packages;
use crate::jvm::{
    Place,
    build::Config,
    index::{Hierarchy, Index, TypeId},
    marks,
    syntax::{Call, Code, Function, simple_name},
};

/// A prefix, and the predicate that picks its controllers.
#[derive(Clone)]
pub(super) struct Prefix<'i> {
    index: &'i Index<'i>,
    pub(super) owner: TypeId,
    line: u32,
    path: &'i Code,
    predicate: &'i Code,
    function: &'i Function,
    /// Where a helper sets the prefix: its parameters, each with the argument of one call and the
    /// function in which that is written.
    given: Vec<(&'i str, &'i Code, &'i Function)>,
}

/// A prefix as one application is configured.
struct Configured<'i> {
    index: &'i Index<'i>,
    prefix: &'i Prefix<'i>,
    config: &'i Config,
}

/// The first prefix that accepts a controller. One that cannot be read is listed and skipped.
pub(super) fn of(
    prefixes: &[&Prefix<'_>],
    controller: TypeId,
    config: &Config,
    unresolved: &mut Vec<Unresolved>,
) -> String {
    for prefix in prefixes {
        let configured = Configured { index: prefix.index, prefix, config };
        match (configured.accepts(prefix.predicate, controller), prefix.text(prefix.path, config)) {
            (Some(false), _) => {}
            (Some(true), Some(path)) => return path,
            (accepts, _) => {
                let part = if accepts.is_none() { "predicate" } else { "text" };
                let reason =
                    format!("the {part} of this prefix cannot be evaluated, so paths may lack it");
                let place = Place { file: prefix.owner.file, line: prefix.line };
                unresolved.push(place.unresolved(prefix.index, Slug::UnresolvedPrefix, reason));
            }
        }
    }
    String::new()
}

impl Configured<'_> {
    fn text(&self, code: &Code) -> Option<String> {
        self.config.fill(&self.prefix.text(code, self.config)?).ok()
    }

    /// What a `HandlerTypePredicate`, or a lambda that tests the class, says of it.
    fn accepts(&self, predicate: &Code, id: TypeId) -> Option<bool> {
        let call = match predicate {
            Code::Lambda(_, body) | Code::Return(Some(body)) => return self.accepts(body, id),
            Code::Block(steps) if steps.len() == 1 => return self.accepts(&steps[0], id),
            Code::Text(literal) => return literal.parse().ok(),
            Code::And(tests) => {
                return tests
                    .iter()
                    .try_fold(true, |all, test| Some(all && self.accepts(test, id)?));
            }
            Code::Or(tests) => {
                return tests
                    .iter()
                    .try_fold(false, |any, test| Some(any || self.accepts(test, id)?));
            }
            Code::Not(test) => return Some(!self.accepts(test, id)?),
            Code::Call(call) => call,
            _ => return None,
        };
        let left = || self.accepts(call.receiver.as_deref()?, id);
        let right = || self.accepts(call.arguments.first()?, id);
        let any = |test: &dyn Fn(&Code) -> Option<bool>| {
            call.arguments.iter().try_fold(false, |found, argument| Some(found | test(argument)?))
        };
        let name = &self.index.get(id).qualified_name;
        let is_under =
            |package: &str| name.starts_with(&format!("{}.", package.trim_end_matches('.')));
        let selected = match call.name.trim_start_matches("for").to_lowercase().as_str() {
            "anyhandlertype" => return Some(true),
            "builder" => return Some(false),
            "build" => return left(),
            "and" => return Some(left()? & right()?),
            "or" => return Some(left()? | right()?),
            "negate" => return Some(!left()?),
            "not" => return Some(!right()?),
            "startswith" | "endswith" | "contains" | "equals" => return self.compares(call, id),
            "match" => {
                let [pattern, subject] = &call.arguments[..] else { return None };
                return Some(packages::matches(&self.text(pattern)?, self.subject(subject, id)?));
            }
            "isannotationpresent" => {
                let own = &self.index.get(id).annotations;
                return any(&|class| {
                    Some(
                        own.iter().any(|annotation| {
                            Some(simple_name(&annotation.name)) == class_name(class)
                        }),
                    )
                });
            }
            "basepackage" => any(&|package| Some(is_under(&self.text(package)?)))?,
            "basepackageclass" => {
                any(&|class| Some(is_under(&self.index.unit(self.class(class)?.file).package)))?
            }
            "assignabletype" => any(&|class| {
                let class = self.class(class)?;
                Some(Hierarchy::of(self.index, id).types().any(|above| above == class))
            })?,
            "annotation" => any(&|class| Some(self.is_annotated(id, class_name(class)?)))?,
            _ => return None,
        };
        // The selectors of a builder are alternatives.
        Some(if call.name.starts_with("for") { selected } else { left()? | selected })
    }

    /// The name, of the class or of its package, that a chain of getters gives.
    fn subject(&self, getters: &Code, id: TypeId) -> Option<&str> {
        let getters = getters.walk().filter_map(|step| match step {
            Code::Call(Call { name, .. }) | Code::Member(_, name) | Code::Name(name) => {
                Some(name.to_lowercase())
            }
            _ => None,
        });
        let getters = getters.collect::<Vec<_>>().join(" ");
        let declared = self.index.get(id);
        let subject = [
            ("package", &self.index.unit(id.file).package),
            ("simplename", &declared.name),
            ("name", &declared.qualified_name),
        ];
        let (_, subject) = subject.into_iter().find(|(word, _)| getters.contains(word))?;
        Some(subject)
    }

    fn compares(&self, call: &Call, id: TypeId) -> Option<bool> {
        let subject = self.subject(call.receiver.as_deref()?, id)?;
        let wanted = self.text(call.arguments.first()?)?;
        Some(match call.name.as_str() {
            "startsWith" => subject.starts_with(&wanted),
            "endsWith" => subject.ends_with(&wanted),
            "contains" => subject.contains(&wanted),
            _ => subject == wanted,
        })
    }

    fn class(&self, literal: &Code) -> Option<TypeId> {
        let Code::Class(name) = literal else { return None };
        self.index.resolve(self.prefix.owner, name)
    }

    fn is_annotated(&self, id: TypeId, wanted: &str) -> bool {
        let index = self.index;
        Hierarchy::of(index, id).types().any(|owner| {
            let all = marks::with_metas(index, owner, &index.get(owner).annotations);
            all.iter().map(|(_, annotation)| simple_name(&annotation.name)).any(|name| {
                name == wanted
                    || name == "RestController" && matches!(wanted, "Controller" | "ResponseBody")
            })
        })
    }
}

fn class_name(literal: &Code) -> Option<&str> {
    if let Code::Class(name) = literal { Some(simple_name(name)) } else { None }
}
