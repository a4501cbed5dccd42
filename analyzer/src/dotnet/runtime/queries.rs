//! The operators of LINQ that the evaluator's standard operations do not cover.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::{
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

/// The longest list that is grouped or searched for duplicates, which takes quadratic time.
const MAX_ITEMS: usize = 1_000;

#[derive(Default)]
pub(super) struct Queries {
    /// The key of each list that `GroupBy` has made.
    keys: RefCell<HashMap<usize, Value>>,
}

impl Queries {
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        const OPERATORS: [&str; 7] = [
            "GroupBy",
            "Distinct",
            "DistinctBy",
            "First",
            "FirstOrDefault",
            "Single",
            "SingleOrDefault",
        ];
        let list = call.receiver.as_ref().filter(|receiver| {
            matches!(receiver, Value::List(_)) && OPERATORS.contains(&call.name)
        })?;
        let items = reader.items(list).filter(|items| items.len() <= MAX_ITEMS)?;
        let function = call.arguments.positional.first();
        let mut groups: Vec<(Value, Vec<Value>)> = Vec::new();
        for item in items {
            let key = function.map_or_else(
                || item.clone(),
                |function| reader.call(function, Arguments::of([item.clone()]), call.site),
            );
            let key = reader.force(&key);
            match groups.iter_mut().find(|(own, _)| *own == key && key != Value::Unknown) {
                Some((_, members)) => members.push(item),
                None => groups.push((key, vec![item])),
            }
        }
        Some(match call.name {
            "GroupBy" => {
                let lists: Vec<_> = groups
                    .into_iter()
                    .map(|(key, members)| self.group(reader, key, members))
                    .collect();
                reader.new_list(lists)
            }
            "Distinct" | "DistinctBy" => reader
                .new_list(groups.into_iter().filter_map(|(_, members)| members.into_iter().next())),
            _ => {
                // The answer is known only if no earlier item may pass the test.
                let first = groups.into_iter().find(|(key, _)| *key != Value::Bool(false));
                let first =
                    first.filter(|(key, _)| function.is_none() || *key == Value::Bool(true));
                first.and_then(|(_, members)| members.into_iter().next()).unwrap_or_default()
            }
        })
    }

    pub(super) fn key_of(&self, group: usize) -> Option<Value> {
        self.keys.borrow().get(&group).cloned()
    }

    fn group(&self, reader: &mut Reader<'_>, key: Value, members: Vec<Value>) -> Value {
        let group = reader.new_list(members);
        if let Value::List(list) = group {
            self.keys.borrow_mut().insert(list, key);
        }
        group
    }
}
