//! The methods of named types that are no structs, such as `type optionFunc func(*Server)`.
//!
//! The evaluator's functions and lists have no type. So the type that a conversion or a literal
//! gives to one is noted here, and its methods are looked up when they are called.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::{
    eval::{Invocation, Value},
    go::lower::LITERAL,
    models::Reader,
};

#[derive(Default)]
pub(super) struct NamedTypes(RefCell<HashMap<Identity, Value>>);

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Function(usize),
    List(usize),
}

impl NamedTypes {
    /// Notes the type of a literal or a conversion, and gives the result of a conversion.
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        let (class, value) = match (&call.callee, &call.arguments.positional[..]) {
            (_, [class, literal]) if call.name == LITERAL => (class, literal.clone()),
            (class @ Value::Class(_), [converted]) => (class, reader.force(converted)),
            _ => return None,
        };
        if let Some(identity) = Identity::of(&value) {
            self.0.borrow_mut().insert(identity, class.clone());
        }
        (call.name != LITERAL).then_some(value)
    }

    pub(super) fn method(
        &self,
        reader: &mut Reader<'_>,
        owner: &Value,
        name: &str,
    ) -> Option<Value> {
        let identity = Identity::of(owner)?;
        let class = self.0.borrow().get(&identity)?.clone();
        reader.bound_outside_method(&class, name, owner)
    }
}

impl Identity {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Function(id) => Some(Self::Function(*id)),
            Value::List(id) => Some(Self::List(*id)),
            _ => None,
        }
    }
}
