//! What code evaluates to. A value is cheap to clone, since what can change lives on the heap.

use std::rc::Rc;

use super::{Part, Text, limits::MAX_ALTERNATIVES};
use crate::code::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(pub(super) usize);

/// A value. Pass it through `Eval::force` before matching on it, or it may still be `Deferred`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    /// A truth that holds unless a deployment says otherwise.
    Likely(bool),
    Integer(i64),
    Text(Text),
    /// An environment variable that no deployment sets. It counts as missing where the code has a
    /// default. Elsewhere it is empty text if the language reads it so, and else unknown.
    Unset {
        name: Rc<str>,
        is_empty: bool,
    },
    List(usize),
    /// An object literal, a map, an instance of one of the project's classes, or a host's object.
    Object(ObjectId),
    /// Something of a library. `Eval::symbol` tells what.
    Library(ObjectId),
    Module(usize),
    Function(usize),
    Class(ClassId),
    /// A method of a host's object that has been read and not yet called.
    Method(ObjectId, Rc<str>),
    /// One of several values, none of which is null or itself an `Either`.
    Either(Rc<[Value]>),
    /// A value that is worked out when it is first used.
    Deferred(usize),
}

impl Value {
    /// The value that is one of `values`. Null is left out, since code checks for it before use.
    pub(crate) fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let (mut distinct, mut has_null) = (Vec::new(), false);
        for value in values {
            for alternative in value.alternatives() {
                has_null |= *alternative == Self::Null;
                if *alternative != Self::Null && !distinct.contains(alternative) {
                    distinct.push(alternative.clone());
                }
            }
            if distinct.len() > MAX_ALTERNATIVES {
                return Self::Unknown;
            }
        }
        match distinct.as_slice() {
            [] => Self::Null,
            [Self::Bool(truth)] if has_null && *truth => Self::Unknown,
            [only] => only.clone(),
            _ => Self::Either(distinct.into()),
        }
    }

    /// The alternatives of an `Either`, or else the value itself.
    pub(crate) fn alternatives(&self) -> &[Self] {
        if let Self::Either(values) = self { values } else { std::slice::from_ref(self) }
    }

    /// A forced value as text. `name` is what to call it if it is unknown.
    pub(super) fn to_text(&self, name: &str) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            Self::Integer(number) => number.to_string().as_str().into(),
            Self::Unset { name, is_empty: true } => {
                Text::from_iter([Part::Unset(name.to_string())])
            }
            Self::Unset { name, .. } => Text::unknown(name),
            _ => Text::unknown(name),
        }
    }

    /// This value as the default of a setting: a comparison with it is likely, and not certain.
    pub(crate) fn into_setting(self) -> Self {
        match self {
            Self::Bool(truth) => Self::Likely(truth),
            Self::Text(mut text) => {
                text.is_setting = true;
                Self::Text(text)
            }
            other => other,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// What a call passes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) positional: Vec<Value>,
    pub(crate) named: Vec<(String, Value)>,
    /// The type arguments: classes, or symbols of a library's types.
    pub(crate) types: Vec<Value>,
    /// Whether there may be more, so that a parameter without an argument is unknown and not null.
    pub(crate) is_partial: bool,
}

impl Arguments {
    pub(crate) fn of(positional: impl IntoIterator<Item = Value>) -> Self {
        Self { positional: positional.into_iter().collect(), ..Self::default() }
    }

    /// The arguments of a call by a library, of which only the first few are known.
    pub(crate) fn partial(positional: impl IntoIterator<Item = Value>) -> Self {
        Self { is_partial: true, ..Self::of(positional) }
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Value> {
        self.named.iter().rev().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// The argument with this name, or else at this position.
    pub(crate) fn get(&self, position: usize, name: &str) -> Option<&Value> {
        self.named(name).or(self.positional.get(position))
    }

    pub(crate) fn values(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }
}

/// A call that is about to be made. Its receiver and callee are forced, and neither is an `Either`.
#[derive(Clone)]
pub(crate) struct Invocation<'c> {
    pub(crate) receiver: Option<Value>,
    /// The called name as written, which is empty if the callee is no name.
    pub(crate) name: &'c str,
    /// What the name stands for. It is `Unknown` for a method of a host's object or of a text.
    pub(crate) callee: Value,
    pub(crate) arguments: Arguments,
    pub(crate) site: Site,
    /// Whether the call is itself a decorator, as `@app.get("/")` is.
    pub(crate) is_decorator: bool,
}

/// A decorator, attribute or annotation, with its name resolved and its arguments evaluated.
pub(crate) struct Applied {
    /// The last part of its name as written.
    pub(crate) name: String,
    pub(crate) callee: Value,
    pub(crate) arguments: Arguments,
    pub(crate) site: Site,
}
