//! Dependency injection by fx and dig, which call constructors by the types of their results.
//!
//! The container notes what is provided and invoked. Once `main` has run, it calls each invoked
//! function with what the providers give, so that a group that one constructor made keeps its
//! prefix in another.

use std::cell::RefCell;

use super::LibraryCall;
use crate::{
    code::{FileId, ParameterKind, Site, Type},
    eval::{Arguments, Value},
    models::Reader,
};

const LIBRARIES: [&str; 2] = ["go.uber.org/fx.", "go.uber.org/dig."];

/// How long a chain of constructors may be.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Container {
    providers: RefCell<Vec<Provider>>,
    invoked: RefCell<Vec<Value>>,
}

struct Provider {
    function: Value,
    /// The class or the library's type that it is declared to return.
    result_type: Value,
    /// What it gave, which is unknown while it runs.
    made: Option<Value>,
}

impl Container {
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
        if !LIBRARIES.iter().any(|library| call.path.starts_with(library)) {
            return None;
        }
        // A module is usually a variable of its package, which is not evaluated until it is used.
        for option in call.arguments {
            reader.force(option);
        }
        match call.name {
            "Annotate" => call.arguments.first().cloned(),
            "Provide" | "Invoke" => {
                for function in call.arguments {
                    self.add(reader, function, call.name == "Invoke");
                }
                Some(Value::Unknown)
            }
            _ => None,
        }
    }

    fn add(&self, reader: &mut Reader<'_>, function: &Value, is_invoked: bool) {
        let function = reader.force(function);
        let Some((code, file)) = reader.code_of(&function) else { return };
        if is_invoked {
            self.invoked.borrow_mut().push(function);
        } else if let Some(declared) = &code.returns {
            let result_type = reader.type_in(file, declared);
            self.providers.borrow_mut().push(Provider { function, result_type, made: None });
        }
    }

    /// Calls the invoked functions, and then the providers that nothing was seen to need.
    pub(super) fn run(&self, reader: &mut Reader<'_>) {
        for function in self.invoked.take() {
            self.inject(reader, &function, 0);
        }
        let count = self.providers.borrow().len();
        for position in 0..count {
            self.made_by(reader, position, 0);
        }
    }

    fn inject(&self, reader: &mut Reader<'_>, function: &Value, depth: usize) -> Value {
        let Some((code, file)) = reader.code_of(function).filter(|_| depth < MAX_DEPTH) else {
            return Value::Unknown;
        };
        let plain =
            code.parameters.iter().filter(|parameter| parameter.kind == ParameterKind::Plain);
        let arguments: Vec<_> = plain
            .map(|parameter| self.value_of(reader, file, parameter.declared.as_ref(), depth + 1))
            .collect();
        reader.call(function, Arguments::partial(arguments), Site { file, line: code.line })
    }

    fn made_by(&self, reader: &mut Reader<'_>, position: usize, depth: usize) -> Value {
        let function = {
            let provider = &mut self.providers.borrow_mut()[position];
            if let Some(made) = &provider.made {
                return made.clone();
            }
            provider.made = Some(Value::Unknown);
            provider.function.clone()
        };
        let mut made = self.inject(reader, &function, depth);
        // The results may be a value and an error.
        if let Some([first, _]) = reader.items(&made).as_deref()
            && self.providers.borrow()[position].result_type != Value::Unknown
        {
            made = first.clone();
        }
        self.providers.borrow_mut()[position].made = Some(made.clone());
        made
    }

    /// What the container gives for a parameter: a provider's result, a group of those, or a
    /// struct of further parameters.
    fn value_of(
        &self,
        reader: &mut Reader<'_>,
        file: FileId,
        declared: Option<&Type>,
        depth: usize,
    ) -> Value {
        let Some(declared) = declared.filter(|_| depth < MAX_DEPTH) else { return Value::Unknown };
        let wanted = reader.type_in(file, declared.arguments.first().unwrap_or(declared));
        if let Some((class, file)) = reader.class(&wanted).map(|class| (class.code, class.file))
            && class.fields.iter().any(|field| field.is_embedded && field.name == "In")
        {
            let fields = class.fields.iter().filter(|field| !field.is_embedded);
            let named = fields.map(|field| {
                (
                    field.name.clone(),
                    self.value_of(reader, file, field.declared.as_ref(), depth + 1),
                )
            });
            let arguments = Arguments { named: named.collect(), ..Arguments::default() };
            return reader.call(&wanted, arguments, Site { file, line: class.line });
        }
        match (&self.providers_of(reader, &wanted)[..], declared.arguments.is_empty()) {
            ([only], true) => self.made_by(reader, *only, depth),
            (several @ [_, ..], false) => {
                let made: Vec<_> =
                    several.iter().map(|position| self.made_by(reader, *position, depth)).collect();
                reader.new_list(made)
            }
            _ => Value::Unknown,
        }
    }

    /// The providers of a type, or else those of the types that have the methods of an interface.
    fn providers_of(&self, reader: &mut Reader<'_>, wanted: &Value) -> Vec<usize> {
        let types: Vec<_> =
            self.providers.borrow().iter().map(|provider| provider.result_type.clone()).collect();
        let positions = || (0..types.len()).filter(|_| *wanted != Value::Unknown);
        let exact: Vec<_> = positions().filter(|position| types[*position] == *wanted).collect();
        let methods = reader.class(wanted).map_or(&[][..], |class| &class.code.methods);
        if !exact.is_empty() || methods.is_empty() {
            return exact;
        }
        let implements = |position: &usize| {
            methods.iter().all(|method| {
                reader
                    .bound_outside_method(&types[*position], &method.name, &Value::Unknown)
                    .is_some()
            })
        };
        positions().filter(implements).collect()
    }
}
