//! Finds the values that a rule names among the arguments of a call.

use model::Method;

use super::{
    format::{Place, Selector},
    graph::Methods,
    reading::Reader,
};
use crate::eval::{Arguments, Invocation, Text, Value};

/// How deep lists of values, and chains of calls, are searched.
pub(super) const MAX_SEARCH_DEPTH: usize = 8;

/// A call that a rule matched.
#[derive(Clone, Copy)]
pub(super) struct Matched<'c> {
    pub(super) call: &'c Invocation<'c>,
    /// What `call-name` stands for.
    pub(super) name: &'c str,
}

impl Reader<'_> {
    /// The values at the first of a selector's places that has any. Null counts as none.
    pub(super) fn select_all(&mut self, selector: &Selector, matched: Matched<'_>) -> Vec<Value> {
        let found = selector.0.iter().map(|place| self.values_at(place, matched));
        found
            .into_iter()
            .find(|values| values.iter().any(|value| *value != Value::Null))
            .unwrap_or_default()
    }

    pub(super) fn select(&mut self, selector: &Selector, matched: Matched<'_>) -> Option<Value> {
        self.select_all(selector, matched).pop()
    }

    /// Like [`Self::select`], but an option may also be one of an earlier call in the chain, as a
    /// consumer's group is.
    pub(super) fn select_in_chain(
        &mut self,
        selector: &Selector,
        matched: Matched<'_>,
    ) -> Option<Value> {
        self.select(selector, matched).or_else(|| {
            let mut names = selector
                .0
                .iter()
                .filter_map(|place| if let Place::Named(name) = place { Some(name) } else { None });
            names.find_map(|name| self.option_in_chain(&matched.call.callee, name, 0))
        })
    }

    fn values_at(&mut self, place: &Place, Matched { call, name }: Matched<'_>) -> Vec<Value> {
        let positional = &call.arguments.positional;
        let value = match place {
            Place::From(start) => return positional.get(*start..).unwrap_or_default().to_vec(),
            Place::Position(position) => {
                let from_end = || positional.len().checked_sub(usize::try_from(-position).ok()?);
                usize::try_from(*position)
                    .ok()
                    .or_else(from_end)
                    .and_then(|at| positional.get(at))
                    .cloned()
            }
            Place::Field(position, field) => {
                positional.get(*position).and_then(|options| self.field_of(options, field, 0))
            }
            Place::Named(name) => self.option(&call.arguments, name, 0),
            Place::Type(position) => call.arguments.types.get(*position).cloned(),
            Place::CallName => Some(name.into()),
        };
        value.into_iter().collect()
    }

    /// A named argument, or a field of an object of options among the arguments.
    pub(crate) fn option_of(&mut self, arguments: &Arguments, name: &str) -> Option<Value> {
        self.option(arguments, name, 0)
    }

    fn option(&mut self, arguments: &Arguments, name: &str, depth: usize) -> Option<Value> {
        let named = arguments.named(name).cloned();
        named.or_else(|| {
            arguments.positional.iter().find_map(|options| self.field_of(options, name, depth))
        })
    }

    fn field_of(&mut self, options: &Value, name: &str, depth: usize) -> Option<Value> {
        match self.force(options) {
            object @ Value::Object(_) if self.tag(&object).is_none() => {
                self.find_member(&object, name)
            }
            library @ Value::Library(_) => self.option_in_chain(&library, name, depth + 1),
            _ => None,
        }
    }

    fn option_in_chain(&mut self, value: &Value, name: &str, depth: usize) -> Option<Value> {
        let mut next = Some(self.force(value)).filter(|_| depth < MAX_SEARCH_DEPTH / 2);
        for _ in 0..MAX_SEARCH_DEPTH * 2 {
            let value = next?;
            let symbol = self.symbol(&value)?.clone();
            // A member that was only read is a further symbol, and no option.
            let set =
                self.find_member(&value, name).filter(|field| !matches!(field, Value::Library(_)));
            if let Some(found) =
                set.or_else(|| self.option(symbol.arguments.as_ref()?, name, depth))
            {
                return Some(found);
            }
            next = symbol.parent;
        }
        None
    }

    /// A value, or the items of a list at any depth, each forced.
    pub(crate) fn flatten(&mut self, value: &Value) -> Vec<Value> {
        let mut values = vec![self.force(value)];
        for _ in 0..MAX_SEARCH_DEPTH {
            if !values.iter().any(|value| matches!(value, Value::List(_))) || values.len() > 1_000 {
                break;
            }
            let items = values.into_iter().flat_map(|value| match value {
                Value::List(_) => self.items(&value).unwrap_or_default(),
                other => vec![other],
            });
            values = items.collect::<Vec<_>>().iter().map(|item| self.force(item)).collect();
        }
        values
    }

    /// A text, or each text of a list.
    pub(crate) fn texts(&mut self, value: &Value) -> Vec<Text> {
        self.flatten(value).iter().map(|item| self.text(item)).collect()
    }

    /// The methods that values name: texts such as `get`, or a library's constants such as
    /// `http.MethodGet`. A method that spancov does not know, such as `PROPFIND`, is left out.
    pub(crate) fn http_methods(&mut self, values: &[Value]) -> Methods {
        let mut methods = Vec::new();
        for value in values.iter().flat_map(|value| self.flatten(value)).collect::<Vec<_>>() {
            let constant = self
                .symbol(&value)
                .filter(|symbol| symbol.arguments.is_none())
                .map(|symbol| symbol.name.clone());
            let is_constant = constant.is_some();
            let Some(names) = constant.or_else(|| self.known_text(&value)) else {
                return Methods::Unknown;
            };
            for name in names.split([',', ' ']).filter(|name| !name.is_empty()) {
                match method_named(name) {
                    Some(Method::Any) => return Methods::Any,
                    Some(method) => methods.push(method),
                    None if is_constant => return Methods::Unknown,
                    None => {}
                }
            }
        }
        Methods::Only(methods)
    }
}

/// The method with which a name ends, as `MapGet` and `HttpMethod.GET` do.
pub(super) fn method_named(name: &str) -> Option<Method> {
    let name = name.to_ascii_uppercase();
    match name.as_str() {
        "ALL" | "*" => Some(Method::Any),
        "DEL" => Some(Method::Delete),
        "PROPPATCH" => None,
        _ => name.char_indices().find_map(|(start, _)| Method::parse(&name[start..])),
    }
}
