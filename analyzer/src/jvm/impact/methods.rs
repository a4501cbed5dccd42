//! Narrows a change from whole classes to the methods that changed and those that call them.
//!
//! That is sound only where every call of a method spells its name. So it is tried only for Spring's
//! own services and components in Java: a data class has getters that a serializer calls, and a
//! subclass of a library's type has methods that the library calls.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    handlers::Controller,
    usage::{Spread, Usage},
};
use crate::jvm::{
    build::FileId,
    index::{Hierarchy, Index, TypeId},
    syntax::{self, Function, Language, TypeKind, simple_name},
};

const STEREOTYPES: [&str; 3] = ["Service", "Component", "Repository"];
/// The annotations of a class that neither run it nor give it methods.
const HARMLESS: [&str; 9] = [
    "Slf4j",
    "Log4j2",
    "Transactional",
    "RequiredArgsConstructor",
    "AllArgsConstructor",
    "SuppressWarnings",
    "Primary",
    "Validated",
    "Deprecated",
];
/// The methods that run without being named.
const IMPLICIT: [&str; 5] = ["toString", "equals", "hashCode", "close", "shutdown"];

/// The part of `by_class` that the changed methods reach, or nothing if those cannot be told.
pub(super) fn narrow<'i>(
    usage: &Usage<'i>,
    by_class: &Spread<'i>,
    (changed, before): (FileId, &str),
) -> Option<Spread<'i>> {
    let index = usage.index;
    let source = index.source(changed);
    let count = |types: &[syntax::Type]| {
        let mut counts = BTreeMap::<_, usize>::new();
        for function in types.iter().flat_map(|declared| &declared.functions) {
            *counts.entry(function.name.clone()).or_default() += 1;
        }
        counts
    };
    let now = count(&index.unit(changed).types);
    // Where a method went, its callers may now get an overload or an inherited one.
    let earlier = count(&source.language.parse(&source.name, before).types);
    earlier.iter().all(|(name, count)| now.get(name) >= Some(count)).then_some(())?;
    let touched = Controller::without_handlers(index, changed).changed(before)?;
    let names = method_names(index, changed, &touched)?;

    let mut spread = Spread { files: BTreeSet::from([changed]), ..Spread::default() };
    spread.names.extend(names.into_iter().map(|name| (name, changed)));
    loop {
        let known = spread.names.len();
        for &file in &by_class.files {
            let others = spread.names.iter().filter(|(_, from)| *from != file);
            let used: BTreeSet<_> = others.map(|(name, _)| (*name).to_owned()).collect();
            if syntax::words(&index.source(file).text).any(|word| used.contains(word)) {
                spread.files.insert(file);
                let passed_on = names_passed_on(usage, file, &used);
                spread.names.extend(passed_on.into_iter().map(|name| (name, file)));
            }
        }
        if known == spread.names.len() {
            return Some(spread);
        }
    }
}

/// The names by which others reach the code in `file` that uses one of `used`.
fn names_passed_on<'i>(usage: &Usage<'i>, file: FileId, used: &BTreeSet<String>) -> Vec<&'i str> {
    let index = usage.index;
    // An interface only declares the method, and its callers spell the same name.
    let has_no_code = |id| {
        let declared = index.get(id);
        declared.kind == TypeKind::Interface
            && declared.constants.is_empty()
            && declared.functions.iter().all(|function| function.body.is_none())
    };
    let members = Controller::without_handlers(index, file);
    let touched = members.using(used.clone(), Vec::new());
    let methods = touched.and_then(|touched| {
        if index.types_in(file).all(has_no_code) {
            return Some(touched.iter().map(|function| function.name.as_str()).collect());
        }
        method_names(index, file, &touched).filter(|_| members.fields_using(used).is_empty())
    });
    methods.unwrap_or_else(|| usage.names(file).into_iter().map(|(name, _)| name).collect())
}

/// The names of `touched`, if the code of these methods runs only where one of them is spelled.
fn method_names<'i>(
    index: &'i Index<'i>,
    file: FileId,
    touched: &[&'i Function],
) -> Option<Vec<&'i str>> {
    let names: Vec<_> = touched.iter().map(|function| function.name.as_str()).collect();
    let [class] = index.types_in(file).collect::<Vec<_>>()[..] else { return None };
    let members = index.members(class);
    let mut constructors = members.constructors.iter();
    let runs_at_start = constructors
        .any(|constructor| names.iter().any(|name| constructor.body.mentions(name)))
        || !Controller::without_handlers(index, file)
            .fields_using(&names.iter().map(ToString::to_string).collect())
            .is_empty();
    let is_implicit = names.iter().any(|name| IMPLICIT.contains(name));
    (is_plain_bean(index, class) && !runs_at_start && !is_implicit).then_some(names)
}

fn is_plain_bean(index: &Index<'_>, class: TypeId) -> bool {
    let annotations =
        index.get(class).annotations.iter().map(|annotation| simple_name(&annotation.name));
    let (stereotypes, others): (Vec<_>, Vec<_>) =
        annotations.partition(|name| STEREOTYPES.contains(name));
    index.source(class.file).language == Language::Java
        && !stereotypes.is_empty()
        && others.iter().all(|name| HARMLESS.contains(name))
        && Hierarchy::of(index, class).missing.is_empty()
        && index.subtypes(class).len() == 1
}
