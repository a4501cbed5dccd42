//! The text of an annotation with Spring's placeholders and expressions filled in.
//!
//! Of the expression language, only what people use for names is read: a quoted text, which may be
//! split, and a chain of properties or getters on a bean, a class or the listener itself.

use std::sync::LazyLock;

use regex::Regex;

use super::service::{Name, Service};
use crate::{
    jvm::{
        annotations::{self, BEAN},
        index::TypeId,
        syntax::{Annotation, Call, Code, Expression, Labels, decapitalised, simple_name},
    },
    pattern::regex,
};

/// How many names one text may stand for.
const MAX_NAMES: usize = 256;

/// The names that `written` stands for in an annotation of the class `listener`.
pub(super) fn names(service: &mut Service<'_>, listener: TypeId, written: &str) -> Vec<Name> {
    let filled = match service.config.fill(written) {
        Ok(filled) => filled,
        Err(error) => return vec![Err(error.to_string())],
    };
    let mut parts = filled.split("#{");
    let mut names = vec![parts.next().unwrap_or_default().to_owned()];
    for part in parts {
        let (expression, after) = part.rsplit_once('}').unwrap_or((part, ""));
        let values = evaluate(service, listener, expression.trim());
        let values =
            values.and_then(|values| values.into_iter().collect::<Result<Vec<_>, _>>().ok());
        let Some(values) =
            values.filter(|values| (1..=MAX_NAMES).contains(&(values.len() * names.len())))
        else {
            return vec![Err(format!("`{written}` is known only at run time"))];
        };
        let longer = names
            .iter()
            .flat_map(|name| values.iter().map(move |value| format!("{name}{value}{after}")));
        names = longer.collect();
    }
    names.into_iter().map(Ok).collect()
}

/// The text in `#{'a,b'.split(',')}` or `#{'a'}`.
pub(crate) fn quoted_text(written: &str) -> Option<&str> {
    quoted(written.strip_prefix("#{")?.strip_suffix('}')?.trim()).map(|(text, _)| text)
}

/// A quoted text, and the separator at which the expression splits it.
fn quoted(expression: &str) -> Option<(&str, Option<&str>)> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"^['"]([^'"]*)['"](?:\.(?:trim\(\)|replaceAll\([^)]*\)))*(?:\.split\(['"]([^'"]+)['"]\))?$"#;
        regex(pattern)
    });
    let found = QUOTED.captures(expression)?;
    Some((found.get(1)?.as_str(), found.get(2).map(|separator| separator.as_str())))
}

fn evaluate(service: &mut Service<'_>, listener: TypeId, expression: &str) -> Option<Vec<Name>> {
    if let Some((text, separator)) = quoted(expression) {
        let separator = Regex::new(separator.unwrap_or("\n")).ok()?;
        return Some(separator.split(text).map(|name| Ok(name.trim().to_owned())).collect());
    }
    let (start, steps) = match expression.strip_prefix("T(") {
        Some(rest) => rest.split_once(')')?,
        None => expression.split_at(expression.find('.').unwrap_or(expression.len())),
    };
    let (this, mut code) = match start.trim_start_matches('@') {
        "__listener" => (listener, this_object()),
        class if expression.starts_with("T(") => (listener, Code::Name(class.replace('$', "."))),
        name => bean(service, name)?,
    };
    // Commas split a list of Kafka's topics later in any case.
    for step in steps.trim_end_matches(".split(',')").split('.').skip(1).take(MAX_NAMES) {
        let name = step.trim_end_matches("()");
        let mut letters = name.chars();
        let first = letters
            .next()
            .filter(|_| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))?;
        code = if step.ends_with("()") {
            call(Some(code), name)
        } else if first.is_uppercase() {
            Code::Member(Box::new(code), name.to_owned())
        } else {
            call(Some(code), &format!("get{}{}", first.to_uppercase(), letters.as_str()))
        };
    }
    Some(service.values.evaluate(this, &code))
}

/// The code that gives the bean of this name, and the class in which it runs.
fn bean(service: &Service<'_>, name: &str) -> Option<(TypeId, Code)> {
    let index = service.index;
    let is_named = |scope: TypeId, annotations: &[Annotation]| {
        let arguments = annotations
            .iter()
            .flat_map(|annotation| ["value", "name"].map(|key| annotation.argument(key)));
        let mut items = arguments.flatten().flat_map(Expression::items);
        items.any(|item| index.evaluate(scope, item).is_ok_and(|own| own == name))
    };
    let mut letters = name.chars();
    let class_name: String = letters.next()?.to_uppercase().chain(letters).collect();
    for id in service.types_mentioning(&[name, &class_name, "Bean"]) {
        let declared = index.get(id);
        let factory = declared.functions.iter().find(|function| {
            annotations::find(index, id, &function.annotations, BEAN).is_some()
                && (function.name == name || is_named(id, &function.annotations))
        });
        if let Some(function) = factory {
            return Some((id, call(None, &function.name)));
        }
        if decapitalised(simple_name(&declared.name)) == name || is_named(id, &declared.annotations)
        {
            return Some((id, this_object()));
        }
    }
    None
}

/// The object itself, as a value like any other, so that its getters may be generated ones.
fn this_object() -> Code {
    Code::Block(vec![Code::Name("this".to_owned())])
}

fn call(receiver: Option<Code>, name: &str) -> Code {
    let (receiver, name) = (receiver.map(Box::new), name.to_owned());
    Code::Call(Call {
        receiver,
        name,
        arguments: Vec::new(),
        labels: Labels::default(),
        line: 0,
        first_line: 0,
    })
}
