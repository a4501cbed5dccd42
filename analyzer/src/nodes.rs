//! JSON or YAML as a tree whose nodes know their lines.

use std::{
    borrow::Cow,
    cell::OnceCell,
    collections::{BTreeMap, HashMap, HashSet},
    rc::Rc,
};

use granit_parser::{ErrorKind, Event, Parser, StrInput};
use serde_json::value::RawValue;

const MAX_DEPTH: usize = 128;
/// The most that the aliases of a file may stand for, in bytes.
const MAX_ALIASED: usize = 128 << 20;
/// Each comment without a space before it costs another skip the file.
const MAX_TOUCHING_COMMENTS: usize = 100;
/// The most entries of a map that are searched one by one.
const SHORT_MAP: usize = 32;
/// What a value counts for beside its text.
const VALUE_SIZE: usize = 16;

/// Why a text gives no tree.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("broken {0}: {1}")]
    Syntax(&'static str, String),
    #[error("line {0} is nested more than {MAX_DEPTH} deep")]
    TooDeep(u32),
    #[error("the aliases at line {0} expand to more than {size} MiB", size = MAX_ALIASED >> 20)]
    AliasBomb(u32),
}

/// A value, and the line of its key.
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) line: u32,
    value: Rc<Value>,
}

enum Value {
    Scalar(String),
    List(Vec<Node>),
    /// The entries, and their positions in the order of their keys once a search needs them.
    Map(Vec<(String, Node)>, OnceCell<Box<[usize]>>),
}

impl Node {
    pub(crate) fn parse(text: &str) -> Result<Self, Flaw> {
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
            Err(error) => Yaml::parse(text).map_err(|_| Flaw::Syntax("JSON", error.to_string())),
        }
    }

    /// Every document of a YAML stream.
    pub(crate) fn parse_stream(text: &str) -> Result<Vec<Self>, Flaw> {
        Self::parse_stream_after(text, &mut 0)
    }

    /// Like [`Self::parse_stream`], for one of several texts that share the limit on aliases.
    /// `aliased` is what the aliases of all of them have stood for so far, in bytes.
    pub(crate) fn parse_stream_after(text: &str, aliased: &mut usize) -> Result<Vec<Self>, Flaw> {
        let text = with_spaced_comments(text);
        let mut yaml = Yaml { aliased: *aliased, ..Yaml::new(&text) };
        let documents = std::iter::from_fn(|| yaml.next(0).transpose()).collect();
        *aliased = yaml.aliased;
        documents
    }

    fn from_json(raw: &RawValue, text: &str, breaks: &[usize], depth: usize) -> Result<Self, Flaw> {
        let (own, offset) = (raw.get(), raw.get().as_ptr().addr() - text.as_ptr().addr());
        let line = u32::try_from(breaks.partition_point(|&at| at < offset) + 1).unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(Flaw::TooDeep(line));
        }
        let inner = |raw| Self::from_json(raw, text, breaks, depth + 1);
        let broken = |error| Flaw::Syntax("JSON", format!("{error} of the value at line {line}"));
        let value = if own.starts_with('{') {
            let map: BTreeMap<String, &RawValue> = serde_json::from_str(own).map_err(broken)?;
            let entries = map.into_iter().map(|(key, raw)| Ok((key, inner(raw)?)));
            Value::Map(entries.collect::<Result<_, _>>()?, OnceCell::new())
        } else if own.starts_with('[') {
            let list: Vec<&RawValue> = serde_json::from_str(own).map_err(broken)?;
            Value::List(list.into_iter().map(inner).collect::<Result<_, _>>()?)
        } else {
            Value::Scalar(serde_json::from_str(own).unwrap_or_else(|_| own.to_owned()))
        };
        Ok(Self { line, value: Rc::new(value) })
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Value::Map(entries, sorted) = &*self.value else { return None };
        if entries.len() <= SHORT_MAP {
            return entries.iter().find(|(own, _)| own == key).map(|(_, node)| node);
        }
        let sorted = sorted.get_or_init(|| {
            let mut positions: Box<[_]> = (0..entries.len()).collect();
            positions.sort_by_key(|position| &entries[*position].0);
            positions
        });
        let first = sorted.partition_point(|position| entries[*position].0.as_str() < key);
        let (own, node) = &entries[*sorted.get(first)?];
        (own == key).then_some(node)
    }

    /// A scalar as written, unless it is null or empty.
    pub(crate) fn text(&self) -> Option<&str> {
        match &*self.value {
            Value::Scalar(text) if !matches!(text.as_str(), "" | "~" | "null") => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_scalar(&self) -> bool {
        matches!(*self.value, Value::Scalar(_))
    }

    pub(crate) fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub(crate) fn is_true(&self, key: &str) -> bool {
        self.text_of(key).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub(crate) fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries, _) = &*self.value { entries } else { &[] }
    }

    pub(crate) fn entries_of(&self, key: &str) -> &[(String, Self)] {
        self.get(key).map_or(&[], Self::entries)
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Value::List(items) = &*self.value { items } else { &[] }
    }

    pub(crate) fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub(crate) fn texts_of(&self, key: &str) -> Vec<String> {
        self.items_of(key).iter().filter_map(Self::text).map(str::to_owned).collect()
    }
}

/// Builds the documents of a YAML stream. An alias shares its anchor's value.
///
/// The parser is as lenient about indentation as `SnakeYAML`, with which Spring reads its files.
struct Yaml<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Each anchor's value, and its size once expanded.
    anchors: HashMap<usize, (Node, usize)>,
    written: usize,
    aliased: usize,
}

impl<'a> Yaml<'a> {
    fn new(text: &'a str) -> Self {
        Self { parser: Parser::new_from_str(text), anchors: HashMap::new(), written: 0, aliased: 0 }
    }

    /// The first document.
    fn parse(text: &str) -> Result<Node, Flaw> {
        let root = Yaml::new(&with_spaced_comments(text)).next(0)?;
        root.ok_or_else(|| Flaw::Syntax("YAML", "there is no document".into()))
    }

    /// The next value, or `None` at the end of a collection or of the stream.
    fn next(&mut self, depth: usize) -> Result<Option<Node>, Flaw> {
        let Some(token) = self.parser.next() else { return Ok(None) };
        let (event, span) = token.map_err(|error| Flaw::Syntax("YAML", error.to_string()))?;
        let line = u32::try_from(span.start.line()).unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(Flaw::TooDeep(line));
        }
        let before = self.written + self.aliased;
        self.written += VALUE_SIZE;
        let (value, anchor) = match event {
            Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. } => {
                return self.next(depth);
            }
            Event::Alias { anchor_id: anchor, .. } => {
                // An anchor that is still open would hold itself.
                let (node, size) = self.anchors.get(&anchor).ok_or(Flaw::AliasBomb(line))?;
                self.aliased += size;
                let within_bounds = self.aliased <= MAX_ALIASED;
                return within_bounds.then(|| Some(node.clone())).ok_or(Flaw::AliasBomb(line));
            }
            Event::Scalar { value: text, anchor_id, .. } => {
                self.written += text.len();
                (Value::Scalar(text.into_owned()), anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } => (Value::List(self.rest(depth)?), anchor_id),
            Event::MappingStart { anchor_id, .. } => {
                (Value::Map(pairs(&self.rest(depth)?), OnceCell::new()), anchor_id)
            }
            _ => return Ok(None),
        };
        let node = Node { line, value: Rc::new(value) };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.written + self.aliased - before));
        }
        Ok(Some(node))
    }

    fn rest(&mut self, depth: usize) -> Result<Vec<Node>, Flaw> {
        std::iter::from_fn(|| self.next(depth + 1).transpose()).collect()
    }
}

/// Spring also reads a comment that touches the quote or the bracket before it. Only the parser can
/// tell such a `#` from one inside a text, so each gets its space where the parser stops at it.
fn with_spaced_comments(text: &str) -> Cow<'_, str> {
    let mut spaced = Cow::Borrowed(text);
    let touching = ["\"#", "'#", "]#", "}#"].iter().flat_map(|pair| text.match_indices(pair));
    // The `'#/…` of a reference is no comment.
    let touching = touching.filter(|(at, _)| !text[at + 2..].starts_with('/')).count();
    for _ in 0..MAX_TOUCHING_COMMENTS.min(touching) {
        let error = Parser::new_from_str(&spaced).find_map(Result::err);
        let Some(error) =
            error.filter(|error| matches!(error.kind(), ErrorKind::CommentNotSeparated))
        else {
            break;
        };
        let Some((at, '#')) = spaced.char_indices().nth(error.marker().index()) else { break };
        spaced.to_mut().insert(at, ' ');
    }
    spaced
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
    if !merged.is_empty() {
        let mut keys: HashSet<_> = entries.iter().map(|(key, _)| key.clone()).collect();
        entries.extend(merged.into_iter().filter(|(key, _)| keys.insert(key.clone())).cloned());
    }
    entries
}
