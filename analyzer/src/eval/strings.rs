//! The standard library's operations on text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{
    Arguments, Eval, Host, Part, Text, Value, limits::MAX_LENGTH, standard::TextOperation,
};
use crate::pattern::regex;

static PRINTF: LazyLock<Regex> =
    LazyLock::new(|| regex(r"%%|%(?:\(([[:word:]]+)\))?[-+#0-9.]*[a-zA-Z]"));
static BRACES: LazyLock<Regex> = LazyLock::new(|| regex(r"\{\{|\}\}|\{([[:word:]]*)[^{}]*\}"));

impl<'a, H: Host<'a>> Eval<'a, H> {
    pub(super) fn text_operation(
        &mut self,
        operation: TextOperation,
        arguments: &Arguments,
    ) -> Value {
        let Some((first, rest)) = arguments.positional.split_first() else { return Value::Unknown };
        let first = self.force(first);
        match operation {
            TextOperation::Printf => self.printf(&first, rest),
            TextOperation::Format => {
                let values =
                    Arguments { named: arguments.named.clone(), ..Arguments::of(rest.to_vec()) };
                self.fill_in(&BRACES, &first, &values)
            }
            TextOperation::Concat => {
                rest.iter().fold(first, |sum, next| self.add((&sum, ""), (next, "")))
            }
            TextOperation::Join => self.join(&first, rest),
            TextOperation::JoinPath => {
                let rest: Vec<_> = rest.iter().map(|piece| self.text(piece)).collect();
                let starts = first.alternatives().iter();
                Value::either(starts.map(|start| join_path(&start.to_text(""), &rest)))
            }
            _ => {
                let others: Option<Vec<_>> =
                    rest.iter().map(|other| self.known_text(other)).collect();
                let Some(others) = others else { return Value::Unknown };
                let results: Vec<_> = first
                    .alternatives()
                    .iter()
                    .map(|text| self.transform(operation, text, &others))
                    .collect();
                Value::either(results)
            }
        }
    }

    /// An operation on one text whose other arguments are known.
    fn transform(&mut self, operation: TextOperation, subject: &Value, others: &[String]) -> Value {
        use TextOperation as Do;
        let text = match subject {
            Value::Text(text) => text,
            Value::Unset { .. } if matches!(operation, Do::StartsWith | Do::EndsWith) => {
                return Value::Likely(false);
            }
            Value::Unset { .. } if operation != Do::Split => return subject.clone(),
            _ => return Value::Unknown,
        };
        self.budget.charge(text.length() / 16);
        let other = others.first().map_or("", String::as_str);
        let is_trimmed =
            |c: char| if others.is_empty() { c.is_whitespace() } else { other.contains(c) };
        let is_whole = text.known().is_some();
        let holds = |is_sure: bool, truth| {
            if is_whole || is_sure { Value::Bool(truth) } else { Value::Unknown }
        };
        Value::Text(match (operation, others) {
            (Do::Trim | Do::TrimStart | Do::TrimEnd, _) => {
                text.map_known(|mut part, is_first, is_last| {
                    if is_first && operation != Do::TrimEnd {
                        part = part.trim_start_matches(is_trimmed);
                    }
                    if is_last && operation != Do::TrimStart {
                        part = part.trim_end_matches(is_trimmed);
                    }
                    part.to_owned()
                })
            }
            (Do::TrimPrefix, _) => text.map_known(|part, is_first, _| {
                part.strip_prefix(other).filter(|_| is_first).unwrap_or(part).to_owned()
            }),
            (Do::TrimSuffix, _) => text.map_known(|part, _, is_last| {
                part.strip_suffix(other).filter(|_| is_last).unwrap_or(part).to_owned()
            }),
            (Do::Lower, _) => text.map_known(|part, _, _| part.to_lowercase()),
            (Do::Upper, _) => text.map_known(|part, _, _| part.to_uppercase()),
            (Do::Replace | Do::ReplaceFirst, [old, new, count @ ..])
                if !old.is_empty() && new.len() < MAX_LENGTH / 8 =>
            {
                let limit = count.first().and_then(|count| count.parse().ok());
                let limit =
                    if operation == Do::ReplaceFirst { 1 } else { limit.unwrap_or(MAX_LENGTH) };
                text.map_known(|part, _, _| part.replacen(old, new, limit))
            }
            (Do::StartsWith, [start]) => {
                return holds(
                    text.start().len() >= start.len(),
                    text.known().as_deref().unwrap_or(text.start()).starts_with(start),
                );
            }
            (Do::EndsWith, [end]) => {
                return holds(
                    text.end().len() >= end.len(),
                    text.known().as_deref().unwrap_or(text.end()).ends_with(end),
                );
            }
            (Do::Split, [] | [_]) if is_whole => {
                let (whole, separator) =
                    (text.known().unwrap_or_default(), if others.is_empty() { " " } else { other });
                return self.new_list(whole.split(separator).map(Value::from));
            }
            _ => return Value::Unknown,
        })
    }

    /// Joins a list with a separator. Either may come first, and the items may be spread.
    fn join(&mut self, first: &Value, rest: &[Value]) -> Value {
        let (items, separator) = match (self.items(first), rest) {
            (Some(items), _) => {
                (items, rest.first().map_or_else(|| ",".into(), |separator| self.text(separator)))
            }
            (None, [list]) => (self.spread(list), self.text(first)),
            (None, [_, _, ..]) => (rest.to_vec(), self.text(first)),
            _ => return Value::Unknown,
        };
        let texts: Vec<_> = items.iter().map(|item| self.text(item)).collect();
        let parts = texts.iter().enumerate().flat_map(|(position, text)| {
            let before = if position == 0 { &[] } else { separator.parts() };
            before.iter().chain(text.parts()).cloned()
        });
        Value::Text(parts.collect())
    }

    pub(super) fn printf(&mut self, template: &Value, values: &[Value]) -> Value {
        let named = values.first().and_then(|first| self.entries(first)).unwrap_or_default();
        self.fill_in(&PRINTF, template, &Arguments { named, ..Arguments::of(values.to_vec()) })
    }

    /// Fills the placeholders that `pattern` finds. Its first group is a name or a position.
    fn fill_in(&mut self, pattern: &Regex, template: &Value, values: &Arguments) -> Value {
        let Value::Text(template) = self.force(template) else { return Value::Unknown };
        let mut next = values.positional.iter();
        let mut filled = Text::default();
        for part in template.parts() {
            let Part::Known(text) = part else {
                filled = filled.concat(&Text::from_iter([part.clone()]));
                continue;
            };
            let mut end = 0;
            for found in pattern.captures_iter(text) {
                let whole = found.get_match();
                let inserted = match whole.as_str() {
                    escape @ ("%%" | "{{" | "}}") => escape[1..].into(),
                    _ => placeholder(&found, values, &mut next)
                        .map_or_else(|| Text::unknown(""), |value| self.text(value)),
                };
                filled = filled.concat(&text[end..whole.start()].into()).concat(&inserted);
                self.budget.charge(filled.length() / 16 + 4);
                end = whole.end();
            }
            filled = filled.concat(&text[end..].into());
        }
        Value::Text(filled)
    }
}

/// The value that a placeholder names, or else the next one.
fn placeholder<'v>(
    found: &Captures<'_>,
    values: &'v Arguments,
    next: &mut impl Iterator<Item = &'v Value>,
) -> Option<&'v Value> {
    match found.get(1).map_or("", |key| key.as_str()) {
        "" => next.next(),
        key => key
            .parse()
            .map_or_else(|_| values.named(key), |position: usize| values.positional.get(position)),
    }
}

fn join_path(start: &Text, rest: &[Text]) -> Value {
    let pieces = [start].into_iter().chain(rest).filter(|piece| !piece.parts().is_empty());
    let joined = pieces.cloned().reduce(|path, piece| path.concat(&"/".into()).concat(&piece));
    Value::Text(joined.unwrap_or_default().map_known(|text, _, _| single_slashes(text)))
}

/// A path with each run of slashes as one, but for that after a URL's scheme.
fn single_slashes(path: &str) -> String {
    let mut single = String::with_capacity(path.len());
    for c in path.chars() {
        if c != '/' || !single.ends_with('/') || single.ends_with(":/") {
            single.push(c);
        }
    }
    single
}
