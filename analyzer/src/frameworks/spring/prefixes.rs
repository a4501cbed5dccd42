//! The prefixes that `PathMatchConfigurer.addPathPrefix` gives to controllers.

use model::Unresolved;

use super::texts;
use crate::{
    frameworks::{Place, marks},
    index::{Hierarchy, Index, TypeId},
    lang::{Call, Code, Function, simple_name},
};

pub(super) const SIGN: &str = "addPathPrefix";

/// One call of `addPathPrefix`.
pub(super) struct Prefix<'i> {
    index: &'i Index<'i>,
    pub(super) owner: TypeId,
    function: &'i Function,
    call: &'i Call,
}

pub(super) fn find<'i>(index: &'i Index<'i>, types: &[TypeId]) -> Vec<Prefix<'i>> {
    let in_type = |&owner: &TypeId| {
        let calls = texts::calls_in(index, owner, &[SIGN]).into_iter();
        calls.map(move |(function, call)| Prefix { index, owner, function, call })
    };
    types.iter().flat_map(in_type).collect()
}

/// The first prefix that accepts a controller. One that cannot be read is listed and passed over.
pub(super) fn of(
    prefixes: &[&Prefix<'_>],
    controller: TypeId,
    unresolved: &mut Vec<Unresolved>,
) -> String {
    for prefix in prefixes {
        let [path, predicate] = &prefix.call.arguments[..] else { continue };
        match (prefix.accepts(predicate, controller), prefix.text(path)) {
            (Some(false), _) => {}
            (Some(true), Some(path)) => return path,
            (accepts, _) => {
                let part = if accepts.is_none() { "predicate" } else { "text" };
                let reason =
                    format!("the {part} of this prefix cannot be evaluated, so paths may lack it");
                let place = Place { file: prefix.owner.file, line: prefix.call.line };
                unresolved.push(place.unresolved(prefix.index, "unresolved-prefix", reason));
            }
        }
    }
    String::new()
}

impl Prefix<'_> {
    fn text(&self, code: &Code) -> Option<String> {
        texts::text(self.index, self.owner, self.function, code)
    }

    /// What a `HandlerTypePredicate`, or a lambda of one test, says of a class.
    fn accepts(&self, predicate: &Code, id: TypeId) -> Option<bool> {
        let call = match predicate {
            Code::Lambda(_, body) | Code::Return(Some(body)) => return self.accepts(body, id),
            Code::Block(steps) if steps.len() == 1 => return self.accepts(&steps[0], id),
            Code::Text(literal) => return literal.parse().ok(),
            Code::Call(call) => call,
            _ => return None,
        };
        let left = || self.accepts(call.receiver.as_deref()?, id);
        let right = || self.accepts(call.arguments.first()?, id);
        let any = |test: &dyn Fn(&Code) -> Option<bool>| {
            call.arguments.iter().try_fold(false, |found, one| Some(found | test(one)?))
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
            "isannotationpresent" => {
                let own = &self.index.get(id).annotations;
                return any(&|class| {
                    Some(own.iter().any(|one| Some(simple_name(&one.name)) == class_name(class)))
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

    /// A test on the name of the class or of its package.
    fn compares(&self, call: &Call, id: TypeId) -> Option<bool> {
        let getters = call.receiver.as_deref()?.walk().filter_map(|step| match step {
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
        let wanted = self.text(call.arguments.first()?)?;
        Some(match call.name.as_str() {
            "startsWith" => subject.starts_with(&wanted),
            "endsWith" => subject.ends_with(&wanted),
            "contains" => subject.contains(&wanted),
            _ => *subject == wanted,
        })
    }

    fn class(&self, literal: &Code) -> Option<TypeId> {
        let Code::Class(name) = literal else { return None };
        self.index.resolve(self.owner, name)
    }

    fn is_annotated(&self, id: TypeId, wanted: &str) -> bool {
        let index = self.index;
        Hierarchy::of(index, id).types().any(|owner| {
            let all = marks::with_metas(index, owner, &index.get(owner).annotations);
            all.iter().map(|(_, one)| simple_name(&one.name)).any(|name| {
                name == wanted
                    || name == "RestController" && matches!(wanted, "Controller" | "ResponseBody")
            })
        })
    }
}

fn class_name(literal: &Code) -> Option<&str> {
    if let Code::Class(name) = literal { Some(simple_name(name)) } else { None }
}
