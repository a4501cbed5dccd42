//! Finds the function behind a handler, and describes it.

use model::{Handler, Method};

use super::{format::match_end, reading::Reader, select::MAX_SEARCH_DEPTH};
use crate::{
    code::{FileId, Function, Type},
    eval::Value,
};

/// The methods of a class that handle requests, by their names.
const VERBS: [(&str, Method); 7] = [
    ("get", Method::Get),
    ("post", Method::Post),
    ("put", Method::Put),
    ("patch", Method::Patch),
    ("delete", Method::Delete),
    ("head", Method::Head),
    ("options", Method::Options),
];

impl<'a> Reader<'a> {
    /// The function that does a handler's work: the last of a list, inside any wrappers.
    pub(crate) fn handler_function(&mut self, handler: &Value) -> Option<Value> {
        let (mut found, mut pending) = (None, vec![handler.clone()]);
        for _ in 0..MAX_SEARCH_DEPTH {
            let values: Vec<_> =
                pending.drain(..).take(100).flat_map(|value| self.flatten(&value)).collect();
            let values: Vec<_> = values
                .iter()
                .flat_map(Value::alternatives)
                .map(|value| self.serving_method(value))
                .collect();
            match values.iter().rfind(|value| matches!(value, Value::Function(_))) {
                Some(function) => {
                    pending = self.wrapped(function);
                    found = Some(function.clone());
                }
                None => pending = values.iter().flat_map(|value| self.wrapped(value)).collect(),
            }
        }
        found
    }

    /// The method by which an object handles requests, or else the value itself.
    fn serving_method(&mut self, value: &Value) -> Value {
        let mut names = self.host.models.iter().filter_map(|model| model.serves_by.as_deref());
        let name = names.next().filter(|_| matches!(value, Value::Object(_)));
        name.and_then(|name| self.find_member(value, name)).unwrap_or_else(|| value.clone())
    }

    /// The methods of a class that are named after HTTP's, as in Flask-RESTful and Tornado.
    pub(crate) fn verb_methods(&mut self, class: &Value) -> Vec<(Method, Value)> {
        let class @ Value::Class(_) = self.force(class) else { return Vec::new() };
        VERBS
            .iter()
            .filter_map(|(name, method)| Some((*method, self.find_member(&class, name)?)))
            .collect()
    }

    /// Whether a handler is, or wraps, one of a library's that are no endpoints.
    pub(super) fn is_ignored_handler(&mut self, handler: &Value) -> bool {
        let mut pending = vec![handler.clone()];
        for _ in 0..MAX_SEARCH_DEPTH {
            for value in std::mem::take(&mut pending).iter().take(100) {
                let value = self.force(value);
                // The name of a Go package is the last part of its path.
                let name = self
                    .symbol(&value)
                    .map(|symbol| symbol.name.replace("/v2.", ".").replace('/', "."));
                if name.is_some_and(|name| {
                    self.host
                        .models
                        .iter()
                        .flat_map(|model| &model.ignored_handlers)
                        .any(|pattern| match_end(pattern, &name).is_some())
                }) {
                    return true;
                }
                pending.extend(self.wrapped(&value));
            }
        }
        false
    }

    /// Notes the functions behind the newest handlers, so that they are not run.
    pub(super) fn note_handlers(&mut self) {
        for handler in std::mem::take(&mut self.host.new_handlers) {
            let methods = self.verb_methods(&handler).into_iter().map(|(_, method)| method);
            for function in methods.chain(self.handler_function(&handler)).chain([handler]) {
                if let Some((code, _)) = self.code_of(&function) {
                    self.host.handlers.insert(code);
                }
            }
        }
    }

    pub(super) fn is_handler(&self, function: &Function) -> bool {
        self.host.handlers.contains(&std::ptr::from_ref(function))
    }

    pub(crate) fn code_of(&mut self, function: &Value) -> Option<(&'a Function, FileId)> {
        self.function(function).map(|closure| (closure.code, closure.file))
    }

    /// The source lines of a function.
    pub(crate) fn text_of(&self, function: &Function, file: FileId) -> &'a str {
        self.sources.lines(file, function.line..=function.end_line)
    }

    /// The place and the name of a handler's function.
    pub(crate) fn describe_handler(&mut self, handler: &Value) -> Option<Handler> {
        let function = self.handler_function(handler)?;
        let closure = self.function(&function)?.clone();
        let class = closure
            .class
            .and_then(|class| self.class(&Value::Class(class)))
            .map(|class| class.code.name.as_str());
        let receiver =
            closure.code.receiver.as_ref().and_then(|receiver| receiver.declared.as_ref());
        Some(Handler {
            class: class.or(receiver.map(Type::simple_name)).unwrap_or_default().to_owned(),
            method: closure.code.name.clone(),
            file: self.sources.file(closure.file).name.clone(),
            line: closure.code.line,
            end_line: closure.code.end_line,
            ..Handler::default()
        })
    }

    /// Whether the source of a handler has one of some texts, if its source is known.
    pub(super) fn handler_has(&mut self, handler: &Value, texts: &[String]) -> Option<bool> {
        let function = self.handler_function(handler)?;
        let (code, file) = self.code_of(&function)?;
        let source = self.text_of(code, file);
        Some(texts.iter().any(|text| source.contains(text)))
    }
}
