//! Reads a YAML or properties file into flat documents.

use std::{collections::BTreeMap, error::Error, path::Path, sync::LazyLock};

use regex::{Captures, Regex};
use yaml_rust2::{Yaml, YamlLoader};

use super::{Section, read_text};

static BUILD_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"@([A-Za-z0-9_.-]+)@").expect("the pattern is valid"));
static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[#!]---[ \t]*$").expect("the pattern is valid"));

/// Values by their relaxed keys. The items of a list have the keys `key[0]`, `key[1]` and so on.
/// The section holds the same with the keys as they are written.
#[derive(Default)]
pub(super) struct Document(BTreeMap<String, String>, pub(super) Section);

/// The documents of a file, with `@key@` filled in from `tokens`.
pub(super) fn read(
    path: &Path,
    tokens: &BTreeMap<String, String>,
) -> Result<Vec<Document>, Box<dyn Error>> {
    // A build that expands `${…}` in resources unescapes the ones that are meant for Spring.
    let text = read_text(path)?.replace("\\${", "${");
    // YAML lets no value start with `@`. As a placeholder, an unknown token parses, and is
    // reported only if something needs its value.
    let text = BUILD_TOKEN.replace_all(&text, |token: &Captures<'_>| {
        tokens.get(&token[1]).cloned().unwrap_or_else(|| format!("${{{}}}", &token[0]))
    });
    let mut documents = Vec::new();
    if path.extension().is_some_and(|extension| extension == "properties") {
        for part in SEPARATOR.split(&text) {
            let pairs = java_properties::PropertiesIter::new(part.as_bytes());
            let mut document = Document::default();
            { pairs }.read_into(|key, value| document.set(&key, value.trim()))?;
            documents.push(document);
        }
    } else {
        for yaml in YamlLoader::load_from_str(&text)? {
            let mut document = Document::default();
            document.flatten("", &yaml);
            documents.push(document);
        }
    }
    Ok(documents)
}

impl Document {
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(&relaxed(key)).map(String::as_str)
    }

    /// The value of `key`, or else the items of its list.
    pub(super) fn items(&self, key: &str) -> Vec<&str> {
        let listed = (0..).map_while(|position| self.get(&format!("{key}[{position}]")));
        self.get(key).into_iter().chain(listed).collect()
    }

    pub(super) fn has_under(&self, prefix: &str) -> bool {
        let prefix = relaxed(prefix);
        self.0.range(prefix.clone()..).next().is_some_and(|(key, _)| key.starts_with(&prefix))
    }

    fn set(&mut self, key: &str, value: &str) {
        self.0.insert(relaxed(key), value.to_owned());
        self.1.0.push((key.to_owned(), value.to_owned()));
    }

    fn flatten(&mut self, key: &str, yaml: &Yaml) {
        match yaml {
            Yaml::Hash(entries) => {
                // Merged entries come first, so that the mapping's own replace them.
                let merged = &yaml["<<"];
                for source in
                    merged.as_vec().map_or(std::slice::from_ref(merged), Vec::as_slice).iter().rev()
                {
                    self.flatten(key, source);
                }
                for (name, value) in entries {
                    if let Some(name) = scalar(name).filter(|name| name != "<<") {
                        self.flatten(format!("{key}.{name}").trim_start_matches('.'), value);
                    }
                }
            }
            Yaml::Array(items) => {
                for (position, item) in items.iter().enumerate() {
                    self.flatten(&format!("{key}[{position}]"), item);
                }
            }
            _ => scalar(yaml).iter().for_each(|value| self.set(key, value)),
        }
    }
}

fn scalar(yaml: &Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        Yaml::Null => Some(String::new()),
        _ => None,
    }
}

/// `context-path`, `contextPath` and `context_path` are one key.
pub(super) fn relaxed(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}
