//! JavaScript's regular expressions, and the methods of text that search.

use std::{cell::RefCell, rc::Rc};

use foldhash::HashMap;
use regex::{Regex, RegexBuilder};

use super::values::pattern_source;
use crate::eval::{Eval, Host, Invocation, Part, Text, Value};

/// Stands for an unknown part of a text while a pattern is applied to it.
const HOLE: char = '\u{fffc}';
/// The most memory that a pattern of the sources may take, and the longest text that it may make.
const MAX_PATTERN_SIZE: usize = 1 << 18;
const MAX_REPLACED: usize = 1 << 20;
/// How many compiled patterns a thread keeps.
const MAX_COMPILED: usize = 128;

pub(super) fn call<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    call: &Invocation<'_>,
) -> Option<Value> {
    match call.receiver.as_ref()? {
        Value::Text(text) => text_method(eval, text, call),
        pattern @ Value::Library(_) if call.name == "test" => {
            let text = eval.known_text(call.arguments.positional.first()?)?;
            Some(Value::Bool(compile(eval, pattern)?.0.is_match(&text)))
        }
        _ => None,
    }
}

/// Regexes by their source and by whether they ignore case. One that is not valid is `None`.
type Compiled = HashMap<(String, bool), Option<Rc<Regex>>>;

/// The regex that a value stands for, and whether it replaces every match.
fn compile<'a, H: Host<'a>>(eval: &mut Eval<'a, H>, pattern: &Value) -> Option<(Rc<Regex>, bool)> {
    thread_local! {
        /// A helper with a pattern runs many times, and compiling it costs thousands of steps.
        static COMPILED: RefCell<Compiled> = RefCell::default();
    }
    let literal = eval.known_text(pattern).map(|text| (regex::escape(&text), String::new()));
    let (source, flags) = literal.or_else(|| pattern_source(eval, pattern))?;
    let regex = COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() >= MAX_COMPILED {
            compiled.clear();
        }
        let entry = compiled.entry((source, flags.contains('i')));
        entry.or_insert_with_key(|(source, ignores_case)| build(source, *ignores_case)).clone()
    });
    Some((regex?, flags.contains('g')))
}

fn build(source: &str, ignores_case: bool) -> Option<Rc<Regex>> {
    let build = |source: &str| {
        let mut builder = RegexBuilder::new(source);
        builder.case_insensitive(ignores_case).size_limit(MAX_PATTERN_SIZE).build().map(Rc::new)
    };
    // JavaScript takes a brace that starts no repetition for itself.
    build(source).or_else(|_| build(&source.replace('{', r"\{"))).ok()
}

fn text_method<'a, H: Host<'a>>(
    eval: &mut Eval<'a, H>,
    text: &Text,
    call: &Invocation<'_>,
) -> Option<Value> {
    let first = || call.arguments.positional.first();
    match call.name {
        "replace" | "replaceAll" => {
            // Only a text that may be a path is worth the cost of compiling a pattern.
            let subject = with_holes(text);
            let (pattern, is_global) =
                compile(eval, first().filter(|_| subject.chars().any(|letter| letter != HOLE))?)?;
            let replacement = with_holes(&eval.text(call.arguments.positional.get(1)?));
            let limit = usize::from(!is_global && call.name == "replace");
            (subject.len() * replacement.len() <= MAX_REPLACED)
                .then(|| from_holes(&pattern.replacen(&subject, limit, replacement)))
        }
        "match" => Some(
            if compile(eval, first().filter(|_| text.known().is_some())?)?
                .0
                .is_match(&text.known()?)
            {
                Value::Likely(true)
            } else {
                Value::Null
            },
        ),
        "charAt" => {
            let Value::Integer(position) = eval.force(first()?) else { return None };
            Some(text.known()?.chars().nth(position.try_into().ok()?)?.to_string().as_str().into())
        }
        "indexOf" | "lastIndexOf" => {
            let (text, sought) = (text.known()?, eval.known_text(first()?)?);
            let position =
                if call.name == "indexOf" { text.find(&sought) } else { text.rfind(&sought) };
            Some(Value::Integer(
                position.and_then(|position| position.try_into().ok()).unwrap_or(-1),
            ))
        }
        _ => None,
    }
}

fn with_holes(text: &Text) -> String {
    let parts = text
        .parts()
        .iter()
        .map(|part| if let Part::Known(text) = part { text.clone() } else { HOLE.into() });
    parts.collect()
}

fn from_holes(text: &str) -> Value {
    let parts = text
        .split(HOLE)
        .flat_map(|known| [Part::Unknown(String::new()), Part::Known(known.into())]);
    Value::Text(parts.skip(1).collect())
}
