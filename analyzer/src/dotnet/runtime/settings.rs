//! `IConfiguration`: a program's `appsettings.json`, under the variables of its deployment.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::program::Program;
use crate::{
    eval::{Invocation, Value},
    models::Reader,
    nodes::Node,
    pattern::regex,
    workspace::secrets::{is_secret, without_login},
};

/// The field that holds the path of a section, such as `Kafka:Topics`.
const SECTION: &str = "<section>";
/// How deep the objects that a section is bound to may be nested.
const MAX_BINDING_DEPTH: usize = 4;
/// The most values that are kept, and the longest path of one.
const MAX_VALUES: usize = 10_000;
const MAX_PATH: usize = 500;

/// A string, which is kept, or else a comment or a trailing comma, which .NET allows in JSON.
static LENIENCY: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"("(?:[^"\\\n]|\\.)*")|//.*|(?s:/\*.*?\*/)|,\s*([}\]])"#));

/// The values by their paths in lower case. Secrets are left out.
pub(super) struct Settings(BTreeMap<String, String>);

impl Settings {
    pub(super) fn read(program: Program<'_>) -> Self {
        let mut settings = Self(BTreeMap::new());
        if let Some(file) =
            program.solution.sources.find(&program.build().folder.join("appsettings.json"))
        {
            // A comma becomes a trailing one only once the comment after it is gone.
            let strict = LENIENCY.replace_all(program.text(file), "$1$2");
            if let Ok(root) = Node::parse(&LENIENCY.replace_all(&strict, "$1$2")) {
                settings.add("", &root);
            }
        }
        settings
    }

    pub(super) fn member(
        &self,
        reader: &mut Reader<'_>,
        owner: &Value,
        name: &str,
    ) -> Option<Value> {
        if name == "Configuration"
            && !matches!(owner, Value::Class(_))
            && reader.class_of(owner).is_none()
        {
            // A namespace may have this name too.
            let is_namespace = reader.symbol(owner).is_some_and(|symbol| {
                !symbol.name.contains("Builder") && !symbol.name.contains("Context")
            });
            return (!is_namespace).then(|| section(reader, ""));
        }
        let path = path_of(reader, owner)?;
        Some(self.get(reader, &if name == "Value" { path } else { join(&path, name) }))
    }

    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        const NAMES: [&str; 7] = [
            "GetSection",
            "GetRequiredSection",
            "GetValue",
            "Get",
            "Bind",
            "Configure",
            "BindConfiguration",
        ];
        let receiver = call.receiver.as_ref().filter(|_| NAMES.contains(&call.name))?;
        let arguments = &call.arguments.positional[..];
        let key = arguments.first().and_then(|key| reader.known_text(key));
        let Some(own) = path_of(reader, receiver) else {
            // `Configure<T>(section)`, or `AddOptions<T>()` and then `Bind(section)`.
            let path = if call.name == "BindConfiguration" {
                key
            } else {
                path_of(reader, arguments.last()?)
            }?;
            let earlier = reader
                .symbol(receiver)
                .and_then(|symbol| symbol.arguments.as_ref()?.types.first().cloned());
            let options = reader.instance_of(call.arguments.types.first().or(earlier.as_ref())?);
            self.bind(reader, &path, &options, 0);
            return Some(receiver.clone());
        };
        let path = key.as_ref().map_or_else(|| own.clone(), |key| join(&own, key));
        Some(match call.name {
            "GetSection" | "GetRequiredSection" if key.is_some() => section(reader, &path),
            "GetValue" if key.is_some() => match (self.get(reader, &path), arguments.get(1)) {
                (Value::Unset { .. }, Some(default)) => reader.force(default).into_setting(),
                (value, _) => value,
            },
            "Get" | "Bind" => {
                let target = arguments
                    .last()
                    .cloned()
                    .or_else(|| Some(reader.instance_of(call.arguments.types.first()?)));
                self.bind(reader, &path, &target.unwrap_or_default(), 0)
            }
            _ => Value::Unknown,
        })
    }

    /// Sets the properties of an object from a section. Without an object, it gives the section's
    /// own value or list.
    fn bind(&self, reader: &mut Reader<'_>, path: &str, target: &Value, depth: usize) -> Value {
        let class = reader.class_of(target).and_then(|class| Some(reader.class(&class)?.code));
        let Some(class) = class.filter(|_| depth < MAX_BINDING_DEPTH) else {
            let items: Vec<_> = (0..)
                .map_while(|position| self.text(reader, &format!("{path}:{position}")))
                .collect();
            return if items.is_empty() {
                self.get(reader, path)
            } else {
                reader.new_list(items.iter().map(|item| item.as_str().into()))
            };
        };
        for field in class.fields.iter().filter(|field| !field.is_static) {
            let path = join(path, &field.name);
            let inside = format!("{}:", path.to_lowercase());
            let has_inside = self
                .0
                .range(inside.clone()..)
                .next()
                .is_some_and(|(key, _)| key.starts_with(&inside));
            let inner = if has_inside { reader.member(target, &field.name) } else { Value::Null };
            match self.bind(reader, &path, &inner, depth + 1) {
                Value::Unset { .. } => {}
                value => reader.set_member(target, &field.name, value),
            }
        }
        target.clone()
    }

    fn get(&self, reader: &Reader<'_>, path: &str) -> Value {
        match self.text(reader, path) {
            Some(text) if text.eq_ignore_ascii_case("true") => Value::Likely(true),
            Some(text) if text.eq_ignore_ascii_case("false") => Value::Likely(false),
            Some(text) => Value::from(text.as_str()).into_setting(),
            None => Value::Unset { name: path.into(), is_empty: false },
        }
    }

    fn text(&self, reader: &Reader<'_>, path: &str) -> Option<String> {
        let deployed = reader.host.environment.get(&path.replace(':', "__"));
        deployed.or(self.0.get(&path.to_lowercase()).map(String::as_str)).map(str::to_owned)
    }

    fn add(&mut self, path: &str, node: &Node) {
        if self.0.len() >= MAX_VALUES || path.len() > MAX_PATH {
            return;
        }
        let text = node.text().unwrap_or_default();
        // A secret is often committed empty, and set by the deployment.
        let is_private = is_secret(path, if text.is_empty() { "to be set" } else { text })
            || without_login(text) != text
            || path.contains("connectionstring");
        if node.is_scalar() && !is_private {
            self.0.insert(path.to_owned(), text.to_owned());
        }
        for (key, value) in node.entries() {
            self.add(&join(path, &key.to_lowercase()), value);
        }
        for (position, item) in node.items().iter().enumerate() {
            self.add(&format!("{path}:{position}"), item);
        }
    }
}

fn section(reader: &mut Reader<'_>, path: &str) -> Value {
    reader.new_object([(SECTION.to_owned(), path.into())])
}

/// The path of a section, which is empty for the whole configuration.
fn path_of(reader: &mut Reader<'_>, value: &Value) -> Option<String> {
    let value = reader.force(value);
    if let Some(symbol) = reader.symbol(&value) {
        let is_built = symbol.name.starts_with("ConfigurationBuilder")
            && symbol.name.rsplit('.').next() == Some("Build");
        let is_whole = is_built
            || matches!(
                symbol.name.as_str(),
                "IConfiguration" | "IConfigurationRoot" | "ConfigurationManager"
            );
        return is_whole.then(String::new);
    }
    let is_plain = matches!(value, Value::Object(_)) && reader.class_of(&value).is_none();
    let path = is_plain.then(|| reader.find_member(&value, SECTION))??;
    reader.known_text(&path)
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}:{key}") }
}
