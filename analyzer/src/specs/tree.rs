//! JSON or YAML as a tree whose nodes know their lines.

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use serde_json::value::RawValue;
use yaml_rust2::{Event, parser::Parser};

use super::Fault;

const MAX_DEPTH: usize = 128;
/// The most values that a document's aliases may stand for.
const MAX_ALIASED: usize = 5_000_000;

/// A value, and the line of its key.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) line: u32,
    value: Rc<Value>,
}

enum Value {
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub(super) fn parse(text: &str) -> Result<Self, Fault> {
        let text = text.trim_start_matches('\u{feff}');
        if !text.trim_start().starts_with('{') {
            return Yaml::parse(text);
        }
        match serde_json::from_str(text) {
            Ok(root) => {
                let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
                Self::from_json(root, text, &breaks, 0)
            }
            // YAML's flow style begins with a brace as well.
            Err(error) => Yaml::parse(text).map_err(|_| Fault::Syntax("JSON", error.to_string())),
        }
    }

    fn from_json(
        raw: &RawValue,
        text: &str,
        breaks: &[usize],
        depth: usize,
    ) -> Result<Self, Fault> {
        let (own, offset) = (raw.get(), raw.get().as_ptr().addr() - text.as_ptr().addr());
        let line = u32::try_from(breaks.partition_point(|&at| at < offset) + 1).unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep(line));
        }
        let inner = |raw| Self::from_json(raw, text, breaks, depth + 1);
        let broken = |error| Fault::Syntax("JSON", format!("{error} of the value at line {line}"));
        let value = if own.starts_with('{') {
            let map: BTreeMap<String, &RawValue> = serde_json::from_str(own).map_err(broken)?;
            let entries = map.into_iter().map(|(key, raw)| Ok((key, inner(raw)?)));
            Value::Map(entries.collect::<Result<_, _>>()?)
        } else if own.starts_with('[') {
            let list: Vec<&RawValue> = serde_json::from_str(own).map_err(broken)?;
            Value::List(list.into_iter().map(inner).collect::<Result<_, _>>()?)
        } else {
            Value::Scalar(serde_json::from_str(own).unwrap_or_else(|_| own.to_owned()))
        };
        Ok(Self { line, value: Rc::new(value) })
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(own, _)| own == key).map(|(_, node)| node)
    }

    /// A scalar as written, unless it is null or empty.
    pub(super) fn text(&self) -> Option<&str> {
        match &*self.value {
            Value::Scalar(text) if !matches!(text.as_str(), "" | "~" | "null") => Some(text),
            _ => None,
        }
    }

    pub(super) fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub(super) fn is_true(&self, key: &str) -> bool {
        self.text_of(key).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub(super) fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries) = &*self.value { entries } else { &[] }
    }

    pub(super) fn entries_of(&self, key: &str) -> &[(String, Self)] {
        self.get(key).map_or(&[], Self::entries)
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Value::List(items) = &*self.value { items } else { &[] }
    }

    pub(super) fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub(super) fn texts_of(&self, key: &str) -> Vec<String> {
        self.items_of(key).iter().filter_map(Self::text).map(str::to_owned).collect()
    }
}

/// Builds the first document of a YAML stream. An alias shares its anchor's value.
struct Yaml<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// Each anchor's value, and how many values that holds once expanded.
    anchors: HashMap<usize, (Node, usize)>,
    written: usize,
    aliased: usize,
}

impl Yaml<'_> {
    fn parse(text: &str) -> Result<Node, Fault> {
        let parser = Parser::new_from_str(text);
        let root = Yaml { parser, anchors: HashMap::new(), written: 0, aliased: 0 }.next(0)?;
        root.ok_or_else(|| Fault::Syntax("YAML", "there is no document".into()))
    }

    /// The next value, or `None` at the end of a collection.
    fn next(&mut self, depth: usize) -> Result<Option<Node>, Fault> {
        let token = self.parser.next_token();
        let (event, mark) = token.map_err(|error| Fault::Syntax("YAML", error.to_string()))?;
        let line = u32::try_from(mark.line()).unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep(line));
        }
        let before = self.written + self.aliased;
        self.written += 1;
        let (value, anchor) = match event {
            Event::StreamStart | Event::DocumentStart => return self.next(depth),
            Event::Alias(anchor) => {
                // An anchor that is still open would hold itself.
                let (node, size) = self.anchors.get(&anchor).ok_or(Fault::AliasBomb(line))?;
                self.aliased += size;
                let within_bounds = self.aliased <= MAX_ALIASED;
                return within_bounds.then(|| Some(node.clone())).ok_or(Fault::AliasBomb(line));
            }
            Event::Scalar(text, _, anchor, _) => (Value::Scalar(text), anchor),
            Event::SequenceStart(anchor, _) => (Value::List(self.rest(depth)?), anchor),
            Event::MappingStart(anchor, _) => (Value::Map(pairs(&self.rest(depth)?)), anchor),
            _ => return Ok(None),
        };
        let node = Node { line, value: Rc::new(value) };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.written + self.aliased - before));
        }
        Ok(Some(node))
    }

    fn rest(&mut self, depth: usize) -> Result<Vec<Node>, Fault> {
        std::iter::from_fn(|| self.next(depth + 1).transpose()).collect()
    }
}

/// A mapping's own entries, then those of its merge keys that they do not replace.
fn pairs(keys_and_values: &[Node]) -> Vec<(String, Node)> {
    let (mut entries, mut merged) = (Vec::new(), Vec::new());
    for [key, value] in keys_and_values.as_chunks().0 {
        match key.text().unwrap_or_default() {
            "<<" => merged.extend(value.items().iter().chain([value]).flat_map(Node::entries)),
            name => entries.push((name.to_owned(), Node { line: key.line, ..value.clone() })),
        }
    }
    for entry in merged {
        if !entries.iter().any(|(key, _)| *key == entry.0) {
            entries.push(entry.clone());
        }
    }
    entries
}
