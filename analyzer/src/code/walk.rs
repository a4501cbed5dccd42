//! Visits the calls of a file without running it.

use super::{Call, Class, Code, Decorator, Entry, Function, Module};

enum Pending<'c> {
    Code(&'c Code),
    Decorator(&'c Decorator),
    Function(&'c Function),
}

impl Module {
    /// Visits each call, and tells whether it is a decorator. The body of a function is parsed and
    /// searched only if `enters` accepts the function.
    pub(crate) fn each_call<'c>(
        &'c self,
        enters: impl Fn(&Function) -> bool,
        mut visit: impl FnMut(&'c Call, bool),
    ) {
        let mut pending: Vec<_> = self
            .body
            .iter()
            .map(Pending::Code)
            .chain(self.methods.iter().map(Pending::Function))
            .collect();
        while let Some(next) = pending.pop() {
            match next {
                Pending::Function(function) => {
                    pending.extend(function.decorators.iter().map(Pending::Decorator));
                    pending.extend(
                        function
                            .body
                            .iter()
                            .filter(|_| enters(function))
                            .map(|body| Pending::Code(body.code())),
                    );
                }
                Pending::Code(Code::Function(function)) => {
                    pending.push(Pending::Function(function));
                }
                Pending::Code(Code::Class(class)) => pending.extend(members(class)),
                Pending::Code(code) | Pending::Decorator(Decorator { code, .. }) => {
                    if let Code::Call(call) = code {
                        visit(call, matches!(next, Pending::Decorator(_)));
                    }
                    pending.extend(code.parts().into_iter().map(Pending::Code));
                }
            }
        }
    }
}

fn members(class: &Class) -> impl Iterator<Item = Pending<'_>> {
    let values = class.fields.iter().filter_map(|field| field.value.as_ref()).map(Pending::Code);
    values
        .chain(class.methods.iter().map(Pending::Function))
        .chain(class.decorators.iter().map(Pending::Decorator))
}

impl Code {
    /// The code directly inside, but for that of a function or a class.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        fn of_entries(entries: &[Entry]) -> impl Iterator<Item = &Code> {
            entries.iter().map(|(Entry::Pair(_, value) | Entry::Spread(value))| value)
        }
        match self {
            Self::Template(parts)
            | Self::List(parts)
            | Self::Sum(parts)
            | Self::Block(parts)
            | Self::Sequence(parts)
            | Self::Other(parts) => parts.iter().collect(),
            Self::Object(entries) => of_entries(entries).collect(),
            Self::With(value, entries) => {
                [&**value].into_iter().chain(of_entries(entries)).collect()
            }
            Self::Spread(inner)
            | Self::Literal(_, inner)
            | Self::Member(inner, _)
            | Self::Import(inner)
            | Self::Include { from: inner, .. }
            | Self::Not(inner)
            | Self::Cast(_, inner)
            | Self::Declare { value: inner, .. }
            | Self::Define(_, inner)
            | Self::Return(inner) => vec![inner],
            Self::Index(left, right) | Self::Binary(_, left, right) | Self::Assign(left, right) => {
                vec![left, right]
            }
            Self::Call(call) => [&call.callee]
                .into_iter()
                .chain(call.arguments.iter().map(|argument| &argument.value))
                .collect(),
            Self::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Self::Loop(each) => vec![&each.over, &each.body],
            _ => Vec::new(),
        }
    }
}
