//! Settings that a program reads from its configuration files, its environment and its flags.
//!
//! Prefixes and topics are often fields of a struct that a library fills. The files that it may be
//! filled from are those nearest to the program. A key has a value only if they all agree on it, so
//! `config.dev.yaml` beside `config.prod.yaml` gives no guess.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    path::Path,
};

use super::LibraryCall;
use crate::{
    code::{Code, Field, Site},
    eval::{Arguments, Value},
    models::Reader,
    nodes::Node,
    workspace::{File, Workspace, name_of},
};

/// How deep the structs of a configuration may nest, and how many fields they may have in all.
const MAX_DEPTH: usize = 8;
const MAX_FIELDS: usize = 5_000;

/// Parts of the import paths of the libraries that fill a struct from files.
const FILE_READERS: [&str; 10] = [
    "/viper",
    "/koanf",
    "/cleanenv",
    "/configor",
    "/go-zero/core/conf",
    "/kratos/v2/config",
    "/yaml",
    "/go-yaml",
    "/toml",
    "/go-toml",
];
/// The same for those that fill one from the environment or the command line.
const ENVIRONMENT_READERS: [&str; 7] =
    ["/envconfig", "/go-envconfig", "/caarlos0/env", "/go-env", "/go-arg.", "/go-flags.", "/kong."];

const KEY_TAGS: [&str; 5] = ["mapstructure", "koanf", "yaml", "toml", "json"];
const VARIABLE_TAGS: [&str; 2] = ["env", "envconfig"];
const DEFAULT_TAGS: [&str; 3] = ["default", "envDefault", "env-default"];
const PREFIX_TAGS: [&str; 2] = ["envPrefix", "env-prefix"];

pub(super) struct Settings<'w> {
    workspace: &'w Workspace,
    /// The texts or lists that the files give to each key, of which there is none without a file.
    files: OnceCell<Option<BTreeMap<String, Vec<Entry>>>>,
    /// The environment variables that the code loads from files.
    variables: RefCell<BTreeMap<String, String>>,
    /// The defaults of flags, and those that the code gives to `viper.SetDefault`.
    defaults: RefCell<BTreeMap<String, Value>>,
}

#[derive(Clone, PartialEq)]
enum Entry {
    Text(String),
    List(Vec<String>),
}

/// Where a struct that is being filled lies in the whole configuration.
#[derive(Clone)]
struct Section {
    /// The dotted key in the files. There is none if only the environment is read.
    key: Option<String>,
    variable_prefix: String,
    depth: usize,
}

impl<'w> Settings<'w> {
    pub(super) fn new(workspace: &'w Workspace) -> Self {
        Self {
            workspace,
            files: OnceCell::new(),
            variables: RefCell::default(),
            defaults: RefCell::default(),
        }
    }

    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
        let is_among = |parts: &[&str]| parts.iter().any(|part| call.path.contains(part));
        let is_flag = call.path.starts_with("flag.") || is_among(&["/pflag.", "Flags."]);
        let reads_files = is_among(&FILE_READERS);
        match (call.name, call.arguments) {
            ("String" | "StringP", [name, .., default, _help]) if is_flag => {
                // Viper may be bound to the flags, and then has their defaults.
                Some(self.set_default(reader, name, default))
            }
            ("Load" | "Overload", files) if is_among(&["/godotenv."]) => {
                self.load_variables(reader, files);
                None
            }
            ("Getenv", [name]) if call.path == "os.Getenv" => {
                let name = reader.known_text(name)?;
                let is_deployed = matches!(reader.setting(&name, true), Value::Text(_));
                let loaded = self.variables.borrow().get(&name).filter(|_| !is_deployed).cloned();
                loaded.map(|text| Value::from(text.as_str()).into_setting())
            }
            _ if !reads_files && !is_among(&ENVIRONMENT_READERS) => None,
            ("SetDefault", [key, value]) => Some(self.set_default(reader, key, value)),
            ("GetString" | "GetStringSlice" | "String" | "Strings" | "MustString", [key]) => {
                let key = reader.known_text(key)?;
                let variable = reader.setting(&key.to_uppercase().replace(['.', '-'], "_"), true);
                let deployed = matches!(variable, Value::Text(_)).then_some(variable);
                deployed.or_else(|| self.value(reader, &key))
            }
            (name, arguments) if call.loads() => {
                let section = match (name, arguments) {
                    ("UnmarshalKey", [key, ..]) => reader.known_text(key)?,
                    ("Unmarshal", [key, ..]) if is_among(&["/koanf"]) => reader.known_text(key)?,
                    _ => String::new(),
                };
                let prefix = arguments.first().filter(|_| name.ends_with("Process"));
                let prefix = prefix.and_then(|text| reader.known_text(text)).unwrap_or_default();
                let section = Section {
                    key: (reads_files && name != "ReadEnv").then_some(section),
                    variable_prefix: if prefix.is_empty() {
                        prefix
                    } else {
                        prefix.to_uppercase() + "_"
                    },
                    depth: 0,
                };
                let mut fields_left = MAX_FIELDS;
                for target in arguments {
                    self.fill(reader, target, &section, &mut fields_left);
                }
                None
            }
            _ => None,
        }
    }

    fn set_default(&self, reader: &mut Reader<'_>, key: &Value, value: &Value) -> Value {
        let value = reader.force(value).into_setting();
        if let Some(key) = reader.known_text(key) {
            self.defaults.borrow_mut().insert(folded(&key), value.clone());
        }
        value
    }

    /// Reads the files that `godotenv.Load` is given, or else `.env`, from the nearest folder at or
    /// above the program's that has them.
    fn load_variables(&self, reader: &mut Reader<'_>, files: &[Value]) {
        let mut names: Vec<_> = files.iter().filter_map(|file| reader.known_text(file)).collect();
        names.extend(files.is_empty().then(|| ".env".to_owned()));
        let is_scanned =
            |folder: &&Path| self.workspace.roots.iter().any(|root| folder.starts_with(root));
        for name in names.iter().map(|name| name_of(Path::new(name))) {
            let mut folders = reader.host.project.folder.ancestors().take_while(is_scanned);
            let text = folders.find_map(|folder| self.workspace.read(&folder.join(name)));
            self.variables.borrow_mut().extend(variables(&text.unwrap_or_default()));
        }
    }

    fn fill(&self, reader: &mut Reader<'_>, target: &Value, section: &Section, left: &mut usize) {
        let Some(class) = reader.class_of(target).filter(|_| section.depth < MAX_DEPTH) else {
            return;
        };
        let Some((code, file)) = reader.class(&class).map(|class| (class.code, class.file)) else {
            return;
        };
        for field in code.fields.iter().take(*left) {
            *left = left.saturating_sub(1);
            let Some(declared) = &field.declared else { continue };
            let is_list = declared.arguments.first().is_some_and(|item| item.name == "string");
            if declared.name == "string" || is_list {
                if let Some(value) = self.field_value(reader, target, field, section) {
                    let value = if is_list { split_at_commas(reader, value) } else { value };
                    reader.set_member(target, &field.name, value);
                }
            } else if let class @ Value::Class(_) = reader.type_in(file, declared) {
                // Two fields of one type need an instance each, which the evaluator would not make.
                let set = reader.entries(target).unwrap_or_default();
                let set =
                    set.into_iter().find(|(name, _)| *name == field.name).map(|(_, value)| value);
                let inner = set
                    .filter(|value| matches!(value, Value::Object(_)))
                    .unwrap_or_else(|| reader.call(&class, Arguments::default(), Site::default()));
                self.fill(reader, &inner, &section.inside(field), left);
                reader.set_member(target, &field.name, inner);
            }
        }
    }

    /// The value of a field: from the deployment, else from the files, else its default.
    fn field_value(
        &self,
        reader: &mut Reader<'_>,
        target: &Value,
        field: &Field,
        section: &Section,
    ) -> Option<Value> {
        let variable = tag(field, &VARIABLE_TAGS).map(|name| {
            reader.setting(&format!("{}{}", section.variable_prefix, first_option(name)), true)
        });
        if let Some(Value::Text(_)) = variable {
            return variable;
        }
        let key = section.inside(field).key;
        if let Some(value) = key.as_ref().and_then(|key| self.value(reader, key)) {
            return Some(value);
        }
        let mut options =
            [&VARIABLE_TAGS[..], &KEY_TAGS].into_iter().filter_map(|names| tag(field, names));
        let default =
            options.find_map(|options| Some(first_option(options.split_once("default=")?.1)));
        if let Some(default) = tag(field, &DEFAULT_TAGS).or(default) {
            return Some(Value::from(default).into_setting());
        }
        if let text @ Value::Text(_) = reader.member(target, &field.name) {
            return Some(text.into_setting());
        }
        let is_absent = key.filter(|_| self.files(reader).is_some());
        variable.or(is_absent.map(|key| Value::Unset { name: key.into(), is_empty: true }))
    }

    /// The value of a key, which is unknown if the files disagree on it.
    fn value(&self, reader: &mut Reader<'_>, key: &str) -> Option<Value> {
        let key = folded(key);
        let Some(entries) = self.files(reader).and_then(|files| files.get(&key)) else {
            return self.defaults.borrow().get(&key).cloned();
        };
        let text = |text: &String| {
            let is_template = text.contains("${") || text.contains("{{");
            if is_template { Value::Unknown } else { Value::from(text.as_str()).into_setting() }
        };
        Some(match &entries[0] {
            first if entries.iter().any(|entry| entry != first) => Value::Unknown,
            Entry::Text(only) => text(only),
            Entry::List(items) => reader.new_list(items.iter().map(text)),
        })
    }

    fn files(&self, reader: &Reader<'_>) -> Option<&BTreeMap<String, Vec<Entry>>> {
        let read = || {
            let mut entries = BTreeMap::new();
            for file in nearest_files(self.workspace, &reader.host.project.folder) {
                add_file(&mut entries, file, &self.workspace.read(&file.path).unwrap_or_default());
            }
            (!entries.is_empty()).then_some(entries)
        };
        self.files.get_or_init(read).as_ref()
    }
}

impl Section {
    fn inside(&self, field: &Field) -> Self {
        let options = tag(field, &KEY_TAGS).unwrap_or_default();
        let name = match first_option(options) {
            "" if field.is_embedded
                || options.ends_with(",squash")
                || options.ends_with(",inline") =>
            {
                ""
            }
            "" => &field.name,
            name => name,
        };
        let variable_prefix = tag(field, &PREFIX_TAGS).unwrap_or_default();
        Self {
            key: self.key.as_deref().map(|key| below(key, name)),
            variable_prefix: format!("{}{variable_prefix}", self.variable_prefix),
            depth: self.depth + 1,
        }
    }
}

/// The path of a parsed URL, which is a base path where a route has it, as in `site.URL.Path`.
pub(super) fn url_path(reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
    let url = (name == "Path").then(|| reader.symbol(owner).cloned())??;
    let is_url = matches!(&*url.name, "net/url.Parse" | "net/url.ParseRequestURI" | "net/url.URL");
    (is_url && reader.find_member(owner, name).is_none()).then_some(())?;
    let written = url.arguments.and_then(|given| reader.known_text(given.positional.first()?));
    let Some(written) = written else { return Some(reader.assume_empty("URL.Path")) };
    let after_scheme = written.split_once("://").map_or(&*written, |(_, rest)| rest);
    let path = after_scheme.find('/').map_or("", |slash| &after_scheme[slash..]);
    Some(Value::from(path).into_setting())
}

/// The names and values in a file of environment variables.
fn variables(text: &str) -> impl Iterator<Item = (String, String)> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.filter_map(|line| line.split_once('=')).filter(|(_, value)| !value.contains('$')).map(
        |(name, value)| {
            let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
            (name.trim_start_matches("export ").trim().to_owned(), value.to_owned())
        },
    )
}

/// The value of the first of some keys that a field's tag has.
fn tag<'f>(field: &'f Field, keys: &[&str]) -> Option<&'f str> {
    let Code::Text(text) = &field.decorators.first()?.code else { return None };
    let parts: Vec<_> = text.split('"').collect();
    keys.iter().find_map(|key| {
        let pair = parts.chunks_exact(2).find(|pair| pair[0].trim().strip_suffix(':') == Some(key));
        pair.map(|pair| pair[1])
    })
}

fn first_option(options: &str) -> &str {
    options.split(',').next().unwrap_or_default()
}

fn split_at_commas(reader: &mut Reader<'_>, value: Value) -> Value {
    match reader.known_text(&value) {
        Some(text) => reader.new_list(text.split(',').map(|item| Value::from(item).into_setting())),
        None => value,
    }
}

fn below(section: &str, name: &str) -> String {
    [section, name].join(".").trim_matches('.').to_owned()
}

/// A key without the differences of case and punctuation that the libraries allow.
fn folded(key: &str) -> String {
    key.to_lowercase().replace(['_', '-'], "")
}

/// The configuration files in the nearest folder, from the program's own upward, that has any.
/// They may lie in it, or up to three folders below.
fn nearest_files<'w>(workspace: &'w Workspace, program: &Path) -> Vec<&'w File> {
    let is_for_settings = |name: &str| {
        ["conf", "settings", "etc", "app.", "application"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let candidates: Vec<_> = (workspace.files.iter())
        .filter(|file| matches!(file.extension(), "yaml" | "yml" | "json" | "toml" | "env"))
        .filter(|file| {
            is_for_settings(name_of(&file.path)) || is_for_settings(name_of(file.folder()))
        })
        .collect();
    let nearest =
        program.ancestors().flat_map(|folder| [(folder, 2), (folder, 4)]).map(|(folder, depth)| {
            let is_near = |file: &&File| {
                file.path.strip_prefix(folder).is_ok_and(|inside| inside.iter().count() <= depth)
            };
            candidates.iter().copied().filter(is_near).collect::<Vec<_>>()
        });
    { nearest }.find(|files| !files.is_empty()).unwrap_or_default()
}

fn add_file(entries: &mut BTreeMap<String, Vec<Entry>>, file: &File, text: &str) {
    let as_json = || serde_json::to_string(&text.parse::<toml::Table>().ok()?).ok();
    let root = match file.extension() {
        "env" => {
            for (key, value) in variables(text) {
                entries.entry(folded(&key)).or_default().push(Entry::Text(value));
            }
            return;
        }
        "toml" => Node::parse(&as_json().unwrap_or_default()),
        _ => Node::parse(text),
    };
    let mut pending: Vec<_> = root.iter().map(|root| (String::new(), root)).collect();
    for _ in 0..MAX_FIELDS {
        let Some((key, node)) = pending.pop() else { break };
        pending.extend(node.entries().iter().map(|(name, inner)| (below(&key, name), inner)));
        let texts = |node: &Node| node.text().unwrap_or_default().to_owned();
        if node.is_scalar() {
            entries.entry(folded(&key)).or_default().push(Entry::Text(texts(node)));
        } else if node.entries().is_empty() {
            entries
                .entry(folded(&key))
                .or_default()
                .push(Entry::List(node.items().iter().map(texts).collect()));
        }
    }
}
