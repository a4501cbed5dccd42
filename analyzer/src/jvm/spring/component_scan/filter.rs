//! The `excludeFilters` of a component scan.

use regex::Regex;

use crate::jvm::{
    index::{Hierarchy, Index, TypeId},
    marks,
    spring::{annotations::Value, packages},
    syntax::{Expression, simple_name},
};

const KINDS: [&str; 5] = ["ANNOTATION", "ASSIGNABLE_TYPE", "REGEX", "ASPECTJ", "CUSTOM"];
/// Spring Boot's own filters, which leave out no controller of a running application.
const HARMLESS: [&str; 2] = ["TypeExcludeFilter", "AutoConfigurationExcludeFilter"];

/// What a class is tested for.
pub(super) enum Filter {
    /// An annotation of this simple name.
    Annotation(String),
    Assignable(TypeId),
    Regex(Regex),
    /// A pattern over the class's name, as [`packages::matches`] takes it.
    Name(String),
    /// Something that only the running application can tell, as it is written.
    Unknown(String),
}

impl Filter {
    /// One filter for each class or pattern of a `@Filter`.
    pub(super) fn read(index: &Index<'_>, (scope, filter): Value<'_>) -> Vec<Self> {
        let Some(filter) = filter.annotation() else { return Vec::new() };
        let kind_of = |item: &Expression| match item {
            Expression::Name(name) => KINDS.into_iter().find(|kind| *kind == simple_name(name)),
            _ => None,
        };
        let items = filter.arguments.iter().flat_map(|(_, value)| value.items());
        let kind = items.clone().find_map(kind_of).unwrap_or(KINDS[0]);
        let one = |item: &Expression| match (kind, item) {
            ("ANNOTATION", Expression::Class(name)) => {
                Some(Self::Annotation(simple_name(name).into()))
            }
            ("ASSIGNABLE_TYPE", Expression::Class(name)) => {
                index.resolve(scope, name).map(Self::Assignable)
            }
            (_, Expression::Class(name)) if HARMLESS.contains(&simple_name(name)) => None,
            (_, Expression::Class(name)) => Some(Self::Unknown(name.clone())),
            _ => Some(match index.evaluate(scope, item) {
                Ok(pattern) => Self::pattern(kind, &pattern).unwrap_or(Self::Unknown(pattern)),
                Err(_) => Self::Unknown(kind.to_owned()),
            }),
        };
        items.filter(|item| kind_of(item).is_none()).filter_map(one).collect()
    }

    fn pattern(kind: &str, pattern: &str) -> Option<Self> {
        if kind == "REGEX" {
            return Regex::new(&format!("^(?:{pattern})$")).ok().map(Self::Regex);
        }
        let is_plain =
            pattern.chars().all(|letter| letter.is_alphanumeric() || "._*".contains(letter));
        is_plain.then(|| Self::Name(pattern.replace("..", ".**.")))
    }

    pub(super) fn excludes(&self, index: &Index<'_>, id: TypeId) -> bool {
        let declared = index.get(id);
        match self {
            Self::Annotation(wanted) => {
                let all = marks::with_metas(index, id, &declared.annotations);
                let mut names = all.iter().map(|(_, annotation)| simple_name(&annotation.name));
                names.any(|name| {
                    name == wanted || (name, &**wanted) == ("RestController", "Controller")
                })
            }
            Self::Assignable(above) => {
                Hierarchy::of(index, id).types().any(|ancestor| ancestor == *above)
            }
            Self::Regex(regex) => regex.is_match(&declared.qualified_name),
            Self::Name(pattern) => packages::matches(pattern, &declared.qualified_name),
            Self::Unknown(_) => false,
        }
    }
}
