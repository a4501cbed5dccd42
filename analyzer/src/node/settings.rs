//! The libraries from which Node services read their settings, and the name that they trace under.

use std::{cell::RefCell, collections::BTreeMap, path::Path, sync::LazyLock};

use regex::Regex;

use super::{
    dotenv,
    files::working_folder,
    values::{argument, default_of, field, library_name, one_or_many},
};
use crate::{
    eval::{Arguments, Invocation, Value},
    models::Reader,
    pattern::regex,
};

/// The fields of the object that stands for the result of Nest's `registerAs`.
const NAMESPACE: &str = "KEY";
const FACTORY: &str = "%factory";

pub(super) struct Settings {
    /// The parts of paths and the names of topics that the project's `.env` files give.
    variables: BTreeMap<String, String>,
    /// What Nest's `ConfigModule` was told to load.
    loaded: RefCell<Vec<Value>>,
}

impl Settings {
    /// A service is usually run with a copy of its example file. Only variables that name a part of
    /// an address are taken from there, so that no secret can reach the inventory.
    pub(super) fn read(folder: &Path) -> Self {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                "(^|_)(PREFIX|ROUTE|VERSION|TOPIC|QUEUE|(BASE|API|CONTEXT|ROOT)_?(PATH|URL))(_NAME)?$",
            )
        });
        let mut variables =
            dotenv::read(folder, &[".env.sample", ".env.example", ".env.development", ".env"]);
        variables.retain(|name, value| ADDRESS.is_match(name) && !value.contains(':'));
        Self { variables, loaded: RefCell::default() }
    }

    /// The value of a variable that no deployment sets.
    pub(super) fn variable(&self, reader: &Reader<'_>, name: &str) -> Option<Value> {
        let value =
            self.variables.get(name).filter(|_| reader.host.environment.get(name).is_none())?;
        Some(Value::from(value.as_str()).into_setting())
    }

    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        let name = library_name(reader, &call.callee);
        let first = |reader: &mut Reader<'_>| argument(reader, &call.arguments, 0);
        match name.as_str() {
            "@nestjs/config.registerAs" => {
                let fields = [NAMESPACE, FACTORY]
                    .map(str::to_owned)
                    .into_iter()
                    .zip(call.arguments.positional.clone());
                Some(reader.new_object(fields))
            }
            "@nestjs/config.ConfigModule.forRoot" | "@nestjs/config.ConfigModule.forFeature" => {
                let options = first(reader);
                let load =
                    if call.name == "forRoot" { field(reader, &options, "load") } else { options };
                let factories = one_or_many(reader, &load);
                self.loaded.borrow_mut().extend(factories);
                Some(call.callee.clone())
            }
            "@nestjs/config.ConfigService.get" | "@nestjs/config.ConfigService.getOrThrow" => {
                let key = first(reader);
                let key = reader.known_text(&key)?;
                let value = self
                    .nest_setting(reader, &key, call)
                    .or_else(|| self.variable(reader, &key))
                    .unwrap_or_else(|| reader.setting(&key, false));
                Some(match (value, argument(reader, &call.arguments, 1)) {
                    (Value::Unset { .. }, default @ Value::Text(_)) => default.into_setting(),
                    (value, _) => value,
                })
            }
            "config.get" => {
                let key = first(reader);
                let (key, file) =
                    (reader.known_text(&key)?, working_folder(reader, call).join("config/default"));
                let module = reader.import(call.site.file, &file.to_string_lossy());
                let settings = default_of(reader, &module);
                nested(reader, settings, &key).map(Value::into_setting)
            }
            _ => None,
        }
    }

    fn nest_setting(
        &self,
        reader: &mut Reader<'_>,
        key: &str,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let loaded = self.loaded.borrow().clone();
        loaded.iter().find_map(|source| {
            let (namespace, factory) =
                (field(reader, source, NAMESPACE), field(reader, source, FACTORY));
            let (factory, key) = match reader.known_text(&namespace) {
                Some(namespace) => (
                    &factory,
                    key.strip_prefix(&namespace)
                        .filter(|rest| rest.is_empty() || rest.starts_with('.'))?,
                ),
                None => (source, key),
            };
            let settings = reader.call(factory, Arguments::default(), call.site);
            nested(reader, settings, key)
        })
    }
}

/// The value under a dotted key.
fn nested(reader: &mut Reader<'_>, settings: Value, key: &str) -> Option<Value> {
    let names = key.split('.').filter(|name| !name.is_empty());
    Some(names.fold(settings, |outer, name| field(reader, &outer, name)))
        .filter(|value| *value != Value::Null)
}

/// Takes the service's name from the set-up of its tracer. A name that is only the default of a
/// variable gives way to the deployment's.
pub(super) fn name_service(reader: &mut Reader<'_>) {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?:serviceName|SERVICE_NAME\]|service\.name['"]\]?)\s*:\s*(?:process\.env\.(\w+)\s*(?:\|\||\?\?)\s*)?['"]([^'"]+)['"]"#,
        )
    });
    let texts = reader.host.project.files.iter().map(|file| reader.sources.text(*file));
    let mut tracers = texts
        .filter(|text| text.contains("@opentelemetry/") || text.contains("skywalking-backend-js"));
    if let Some(name) = tracers.find_map(|text| NAME.captures(text)) {
        let deployed =
            name.get(1).and_then(|variable| reader.host.environment.get(variable.as_str()));
        reader.host.service_name = Some(deployed.unwrap_or(&name[2]).to_owned());
    }
}
