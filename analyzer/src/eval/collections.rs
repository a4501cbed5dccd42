//! The standard library's operations on lists and maps.

use super::{
    Arguments, Eval, Host, Value, expressions::equal, limits::MAX_LENGTH, members::position_in,
    standard::CollectionOperation as Do,
};
use crate::code::Site;

impl<'a, H: Host<'a>> Eval<'a, H> {
    /// The result of an operation, or nothing if its subject is not a known collection.
    pub(super) fn collection_operation(
        &mut self,
        operation: Do,
        arguments: &Arguments,
        site: Site,
    ) -> Option<Value> {
        let values = &arguments.positional[..];
        let (subject, rest) = match (operation, values.split_first()) {
            (Do::List, _) | (Do::ToList, None) => return Some(self.new_list(values.to_vec())),
            (Do::Object, _) => return Some(self.object_of(arguments)),
            (_, split) => split?,
        };
        let subject = self.force(subject);
        Some(match (operation, rest) {
            (Do::ToList, _) => {
                let items = self.items(&subject).or_else(|| self.parts_of(Do::Keys, &subject))?;
                self.new_list(items)
            }
            (Do::Push | Do::Insert, [key, value]) if matches!(subject, Value::Object(_)) => {
                self.set_index(&subject, key, value.clone());
                subject
            }
            (Do::Push, _) => self.insert(subject, None, rest),
            (Do::Insert, [position, items @ ..]) => {
                let position = if let Value::Integer(position) = self.force(position) {
                    Some(position)
                } else {
                    None
                };
                self.insert(subject, position, items)
            }
            (Do::Extend, [other]) => {
                let items = self.spread(other);
                self.insert(subject, None, &items)
            }
            (Do::Append, _) => {
                let unknown = arguments.is_partial.then_some(Value::Unknown);
                let items =
                    self.spread(&subject).into_iter().chain(rest.iter().cloned()).chain(unknown);
                self.new_list(items)
            }
            (Do::Slice, _) => self.slice(&subject, rest)?,
            (Do::Length, _) => self.length(&subject),
            (Do::Contains, [sought]) => self.contains(&subject, sought),
            (Do::Map | Do::FlatMap | Do::Filter, [function, ..]) => {
                self.map(operation, &subject, function, site)?
            }
            (Do::Keys | Do::Values | Do::Entries | Do::Enumerate, _) => {
                let parts = self.parts_of(operation, &subject)?;
                self.new_list(parts)
            }
            (Do::Get, [key, default @ ..]) => match (self.index(&subject, key), default.first()) {
                (Value::Null, Some(default)) => default.clone(),
                (Value::Unknown | Value::Unset { .. }, Some(default))
                    if self.known_text(key).is_some() && *default != Value::Null =>
                {
                    self.force(default).into_setting()
                }
                (value, _) => value,
            },
            (Do::Set, [key, value]) => {
                self.set_index(&subject, key, value.clone());
                subject
            }
            (Do::Assign, _) => {
                let named = self.new_object(arguments.named.clone());
                for from in rest.iter().chain([&named]) {
                    self.copy_fields(&subject, from);
                }
                subject
            }
            _ => return None,
        })
    }

    fn object_of(&mut self, arguments: &Arguments) -> Value {
        let object = self.new_object(arguments.named.clone());
        for from in &arguments.positional {
            let Some(items) = self.items(from) else {
                self.copy_fields(&object, from);
                continue;
            };
            // The argument is a list of pairs, or one pair.
            let pairs: Option<Vec<_>> = items.iter().map(|item| self.items(item)).collect();
            for pair in pairs.unwrap_or_else(|| vec![items]) {
                let mut pair = pair.into_iter();
                self.set_index(
                    &object,
                    &pair.next().unwrap_or_default(),
                    pair.next().unwrap_or_default(),
                );
            }
        }
        object
    }

    fn insert(&mut self, subject: Value, position: Option<i64>, new: &[Value]) -> Value {
        for alternative in subject.alternatives() {
            if let Value::List(list) = alternative {
                let items = &mut self.heap.lists[*list];
                let at = position.and_then(|position| position_in(position, items.len()));
                let at = at.unwrap_or(usize::MAX).min(items.len());
                self.budget.charge(items.len() - at + new.len());
                if items.len() + new.len() <= MAX_LENGTH {
                    items.splice(at..at, new.iter().cloned());
                } else if items.last() != Some(&Value::Unknown) {
                    items.push(Value::Unknown);
                }
            }
        }
        subject
    }

    fn slice(&mut self, subject: &Value, bounds: &[Value]) -> Option<Value> {
        let bounds: Vec<_> = bounds.iter().map(|bound| self.force(bound)).collect();
        if let Value::Text(text) = subject {
            let text = text.known()?;
            return Some(text.get(slice_range(&bounds, text.len())?)?.into());
        }
        let items = self.items(subject)?;
        Some(self.new_list(items.get(slice_range(&bounds, items.len())?)?.to_vec()))
    }

    pub(super) fn length(&mut self, subject: &Value) -> Value {
        let length = match subject {
            Value::Text(text) => text.known().filter(|_| !text.is_setting).map(|text| text.len()),
            Value::List(list) => Some(&self.heap.lists[*list])
                .filter(|items| !items.contains(&Value::Unknown))
                .map(Vec::len),
            _ => None,
        };
        length.and_then(|length| i64::try_from(length).ok()).map_or(Value::Unknown, Value::Integer)
    }

    fn contains(&mut self, subject: &Value, sought: &Value) -> Value {
        let sought = self.force(sought);
        if let Value::Text(text) = subject {
            let both = text.known().zip(sought.to_text("").known());
            return both.map_or(Value::Unknown, |(text, part)| Value::Bool(text.contains(&part)));
        }
        let Some(items) = self.items(subject).or_else(|| self.parts_of(Do::Keys, subject)) else {
            return Value::Unknown;
        };
        let answers: Vec<_> = items.iter().map(|item| equal(&self.force(item), &sought)).collect();
        let strongest =
            [Value::Bool(true), Value::Likely(true), Value::Unknown, Value::Likely(false)];
        strongest.into_iter().find(|answer| answers.contains(answer)).unwrap_or(Value::Bool(false))
    }

    fn map(
        &mut self,
        operation: Do,
        subject: &Value,
        function: &Value,
        site: Site,
    ) -> Option<Value> {
        let rounds: Vec<_> = match self.items(subject) {
            Some(items) => items.into_iter().zip((0..).map(Value::Integer)).collect(),
            None => self
                .entries(subject)?
                .into_iter()
                .map(|(key, value)| (value, key.as_str().into()))
                .collect(),
        };
        let mut results = Vec::new();
        for (item, key) in rounds {
            let result = self.call(function, Arguments::of([item.clone(), key]), site);
            match operation {
                Do::Filter => {
                    results.extend((self.truth(&result) != Value::Bool(false)).then_some(item));
                }
                Do::FlatMap => results.extend(self.items(&result).unwrap_or_else(|| vec![result])),
                _ => results.push(result),
            }
        }
        Some(self.new_list(results))
    }

    /// The keys, the values or the pairs of a collection. One unknown part stands for those that
    /// an open object may have besides.
    fn parts_of(&mut self, operation: Do, subject: &Value) -> Option<Vec<Value>> {
        let pairs: Vec<_> = match self.items(subject) {
            Some(items) => (0..).map(Value::Integer).zip(items).collect(),
            None => self
                .entries(subject)?
                .into_iter()
                .map(|(key, value)| (key.as_str().into(), value))
                .collect(),
        };
        let is_open = matches!(subject, Value::Object(id) if self.heap[*id].is_open);
        let parts = pairs.into_iter().map(|(key, value)| match operation {
            Do::Keys => key,
            Do::Values => value,
            _ => self.new_list([key, value]),
        });
        Some(parts.chain(is_open.then_some(Value::Unknown)).collect())
    }
}

/// The positions between two forced bounds, either of which may be missing or count from the end.
fn slice_range(bounds: &[Value], length: usize) -> Option<std::ops::Range<usize>> {
    let bound = |position: usize, missing| match bounds.get(position) {
        None | Some(Value::Null) => Some(missing),
        Some(Value::Integer(bound)) => Some(position_in(*bound, length).unwrap_or(0).min(length)),
        _ => None,
    };
    Some(bound(0, 0)?..bound(1, length)?)
}
