//! Reads a YAML or properties file into flat documents.

use std::{
    collections::BTreeMap,
    error::Error,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::{Captures, Regex};

use super::section::relaxed;
use super::{Section, read_text};
use crate::{nodes::Node, pattern::regex};

/// The most that the keys and values of one file may come to, with aliases and tokens filled in.
const MAX_EXPANDED: usize = 32 << 20;
/// What a key counts for beside its text.
const KEY_SIZE: usize = 32;

static BUILD_TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"@([A-Za-z0-9_.-]+)@"));
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[#!]---[ \t]*$"));

/// One set of properties. The items of a list have the keys `key[0]`, `key[1]` and so on.
#[derive(Default)]
pub(super) struct Document {
    /// How messages name its file.
    pub(super) file: String,
    pub(super) path: PathBuf,
    /// The values by their relaxed keys.
    values: BTreeMap<String, String>,
    /// The same, with the keys as they are written.
    pub(super) section: Section,
}

/// The documents of a file that messages call `name`, with `@key@` filled in from `tokens`.
pub(super) fn read(
    path: &Path,
    name: &str,
    tokens: &BTreeMap<String, String>,
) -> Result<Vec<Document>, Box<dyn Error>> {
    // A build that expands `${…}` in resources unescapes the ones that are meant for Spring.
    let text = read_text(path)?.replace("\\${", "${");
    // YAML lets no value start with `@`. As a placeholder, an unknown token parses, and is
    // reported only if something needs its value.
    let mut room = Room(MAX_EXPANDED);
    let values = BUILD_TOKEN.captures_iter(&text).filter_map(|token| tokens.get(&token[1]));
    room.take(values.map(String::len).sum())?;
    let text = BUILD_TOKEN.replace_all(&text, |token: &Captures<'_>| {
        tokens.get(&token[1]).cloned().unwrap_or_else(|| format!("${{{}}}", &token[0]))
    });
    let mut documents = Vec::new();
    let empty = || Document { file: name.to_owned(), path: path.to_owned(), ..Document::default() };
    if path.extension().is_some_and(|extension| extension == "properties") {
        for part in SEPARATOR.split(&text) {
            let pairs = java_properties::PropertiesIter::new(part.as_bytes());
            let mut document = empty();
            { pairs }.read_into(|key, value| document.set(&key, value.trim()))?;
            documents.push(document);
        }
    } else {
        for yaml in Node::parse_stream(&text)? {
            let mut document = empty();
            document.flatten("", &yaml, &mut room)?;
            documents.push(document);
        }
    }
    Ok(documents)
}

/// How many more bytes a file may expand to.
struct Room(usize);

impl Room {
    fn take(&mut self, bytes: usize) -> Result<(), String> {
        let too_large = || format!("it expands to more than {} MiB", MAX_EXPANDED >> 20);
        self.0 = self.0.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

impl Document {
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.values.get(&relaxed(key)).map(String::as_str)
    }

    /// The value of `key`, or else the items of its list.
    pub(super) fn items(&self, key: &str) -> Vec<&str> {
        let listed = (0..).map_while(|position| self.get(&format!("{key}[{position}]")));
        self.get(key).into_iter().chain(listed).collect()
    }

    pub(super) fn has_under(&self, prefix: &str) -> bool {
        let prefix = relaxed(prefix);
        self.values.range(prefix.clone()..).next().is_some_and(|(key, _)| key.starts_with(&prefix))
    }

    fn set(&mut self, key: &str, value: &str) {
        self.values.insert(relaxed(key), value.to_owned());
        self.section.0.push((key.to_owned(), value.to_owned()));
    }

    fn flatten(&mut self, key: &str, node: &Node, room: &mut Room) -> Result<(), String> {
        let text = node.text().unwrap_or_default();
        room.take(KEY_SIZE + key.len() + text.len())?;
        if node.is_scalar() {
            self.set(key, text);
        }
        for (name, value) in node.entries() {
            self.flatten(format!("{key}.{name}").trim_start_matches('.'), value, room)?;
        }
        for (position, item) in node.items().iter().enumerate() {
            self.flatten(&format!("{key}[{position}]"), item, room)?;
        }
        Ok(())
    }
}
