//! Flask's configuration and class-based views, and the `Api` of Flask-RESTful and its kin.

use std::cell::{OnceCell, RefCell};

use super::library::{LibraryCall, argument, import_string};
use crate::{
    eval::{Arguments, Invocation, Value},
    models::{Methods, Reader},
};

#[derive(Default)]
pub(super) struct Flask {
    /// The object that `app.config` is, for all the project's applications.
    config: OnceCell<Value>,
    /// The classes, modules and dictionaries that were loaded into it, in order.
    loaded: RefCell<Vec<Value>>,
}

impl Flask {
    pub(super) fn member(
        &self,
        reader: &mut Reader<'_>,
        owner: &Value,
        name: &str,
    ) -> Option<Value> {
        if self.config.get() == Some(owner) {
            return Some(self.setting(reader, owner, name).unwrap_or_default());
        }
        let is_app = name == "config"
            && (reader.model_of(owner) == Some("flask")
                || reader.symbol(owner).is_some_and(|symbol| symbol.name == "flask.current_app"));
        is_app.then(|| self.config.get_or_init(|| reader.new_object([])).clone())
    }

    pub(super) fn config_method(
        &self,
        reader: &mut Reader<'_>,
        receiver: &Value,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let config = self.config.get().filter(|config| *config == receiver)?;
        let first = reader.force(&argument(&call.arguments, 0, "obj"));
        match (call.name, reader.known_text(&first)) {
            ("get" | "setdefault", Some(key)) => {
                let default = reader.force(&argument(&call.arguments, 1, "default"));
                let default = if default == Value::Null {
                    Value::Unset { name: key.as_str().into(), is_empty: false }
                } else {
                    default.into_setting()
                };
                return Some(self.setting(reader, config, &key).unwrap_or(default));
            }
            ("from_object", Some(dotted)) => {
                let source = import_string(reader, &dotted, call.site);
                self.loaded.borrow_mut().push(source);
            }
            ("from_object" | "from_mapping" | "update", None) => {
                let named = reader.new_object(call.arguments.named.clone());
                self.loaded.borrow_mut().extend([first, named]);
            }
            _ => {}
        }
        Some(Value::Unknown)
    }

    /// A key's value, which a deployment's own configuration may replace.
    fn setting(&self, reader: &mut Reader<'_>, config: &Value, key: &str) -> Option<Value> {
        let loaded = self.loaded.borrow().clone();
        let mut sources =
            [config].into_iter().chain(loaded.iter().rev()).flat_map(Value::alternatives);
        let value = sources.find_map(|source| reader.find_member(source, key))?;
        Some(reader.force(&value).into_setting())
    }
}

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let app = call.arguments.get(0, "app").filter(|app| **app != Value::Null)?;
    match call.name() {
        // The model makes the `Api`, from the same call without the application.
        "Api" => {
            let prefix = call.arguments.named("prefix").or(call
                .arguments
                .positional
                .get(1)
                .filter(|_| call.package() == "flask_restful"));
            let named =
                prefix.map(|prefix| ("prefix".to_owned(), prefix.clone())).into_iter().collect();
            let api =
                reader.call(call.callee, Arguments { named, ..Arguments::default() }, call.site);
            reader.mount(app, &Value::Null, &api);
            Some(api)
        }
        "DispatcherMiddleware" => {
            // The first application is usually written as `app.wsgi_app`.
            let outer = match reader.force(app) {
                Value::Method(owner, _) => Value::Object(owner),
                other => other,
            };
            let outer = if reader.tag(&outer).is_some() {
                outer
            } else {
                reader.new_router("flask", true, call.site)
            };
            for (prefix, inner) in reader.entries(&call.argument(1, "mounts"))? {
                reader.mount(&outer, &prefix.as_str().into(), &inner);
            }
            Some(outer)
        }
        _ => None,
    }
}

/// A call on an application, a blueprint, an `Api` or a namespace.
pub(super) fn method(
    reader: &mut Reader<'_>,
    router: &Value,
    call: &Invocation<'_>,
) -> Option<Value> {
    let first_url = match call.name {
        "init_app" => {
            reader.mount(&argument(&call.arguments, 0, "app"), &Value::Null, router);
            return Some(Value::Null);
        }
        "route" | "resource" => 0,
        "add_resource" => 1,
        _ => return None,
    };
    // A resource may have several URLs, which the model takes as one list.
    let mut arguments = call.arguments.clone();
    let urls = (arguments.positional.len() > first_url + 1)
        .then(|| arguments.positional.split_off(first_url))?;
    arguments.positional.push(reader.new_list(urls));
    Some(reader.call_method(router, call.name, arguments, call.site))
}

/// A view stands for its class. A plain `View` handles each of its `methods` in one function.
pub(super) fn as_view(reader: &mut Reader<'_>, class: &Value) -> Value {
    if let Some(dispatch) = reader.find_member(class, "dispatch_request")
        && reader.verb_methods(class).is_empty()
        && let Some(listed) = reader.find_member(class, "methods")
        && let Methods::Only(methods) = reader.http_methods(&[listed])
    {
        for method in methods {
            reader.set_member(class, &method.to_string().to_lowercase(), dispatch.clone());
        }
    }
    class.clone()
}
