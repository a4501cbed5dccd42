//! Reads `/actuator/mappings` without the product's own reader, which is not what is checked here.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Listed, items, lines, requests::METHODS};
use crate::spancov::same_lines;

pub(super) fn compare(mappings: &Value, endpoints: &[Listed]) -> Result<()> {
    fn values(object: &Value) -> impl Iterator<Item = &Value> {
        object.as_object().into_iter().flat_map(|object| object.values())
    }
    let entries = values(&mappings["contexts"]).flat_map(|context| {
        let stacks = ["dispatcherServlets", "dispatcherHandlers"];
        stacks.into_iter().flat_map(|stack| values(&context["mappings"][stack])).flat_map(items)
    });
    let entries: Vec<_> = entries.collect();
    ensure!(!entries.is_empty(), "Actuator lists no mapping, not even its own");
    let is_own = |entry: &&Value, handler: &str| {
        let class = entry["details"][handler]["className"].as_str();
        // Kotlin's DSL wraps each handler in a class of Spring's.
        class.is_some_and(|class| {
            !class.starts_with("org.springframework.") || class.contains("RouterFunctionDsl")
        })
    };
    let methods = entries.iter().copied().filter(|entry| is_own(entry, "handlerMethod"));
    same_lines(&methods.flat_map(annotated).collect(), &lines(endpoints, "annotated"))?;
    let functions = entries.iter().copied().filter(|entry| is_own(entry, "handlerFunction"));
    same_lines(&functions.flat_map(functional).collect(), &lines(endpoints, "functional"))
}

fn annotated(entry: &Value) -> Vec<String> {
    let conditions = &entry["details"]["requestMappingConditions"];
    let texts = |name| items(&conditions[name]).filter_map(Value::as_str).collect::<Vec<_>>();
    let mut methods = texts("methods");
    methods.extend(methods.is_empty().then_some("ANY"));
    let paths = texts("patterns").into_iter().map(|path| path.trim_matches('/'));
    paths.flat_map(|path| methods.iter().map(move |method| format!("{method} /{path}"))).collect()
}

/// A predicate such as `(/a && ((GET && /b) || (PUT && /c)))`.
fn functional(entry: &Value) -> Vec<String> {
    let spaced =
        entry["predicate"].as_str().unwrap_or_default().replace('(', "( ").replace(')', " )");
    let line = |(method, path): (&str, String)| {
        format!("{} /{}", if method.is_empty() { "ANY" } else { method }, path.trim_matches('/'))
    };
    cases(&mut spaced.split(' ')).into_iter().map(line).collect()
}

/// The methods and paths that satisfy the words up to the next closing bracket.
fn cases<'p>(words: &mut impl Iterator<Item = &'p str>) -> Vec<(&'p str, String)> {
    let (mut earlier, mut current) = (Vec::new(), vec![("", String::new())]);
    while let Some(word) = words.next() {
        let next = match word {
            ")" => break,
            "||" => {
                earlier.extend(std::mem::replace(&mut current, vec![("", String::new())]));
                continue;
            }
            "(" => cases(words),
            _ if METHODS.contains(&word) => vec![(word, String::new())],
            _ if word.starts_with('/') => vec![("", word.to_owned())],
            _ => continue,
        };
        let both = current.iter().flat_map(|(method, path)| {
            next.iter().map(move |(other, rest)| (*method.max(other), format!("{path}{rest}")))
        });
        current = both.collect();
    }
    earlier.extend(current);
    earlier
}
