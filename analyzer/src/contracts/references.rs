//! Follows `$ref`s, within a document and to its neighbours.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    path::{Component, MAIN_SEPARATOR, Path, PathBuf},
    rc::Rc,
};

use percent_encoding::percent_decode_str;
use url::Url;

use super::{Fault, Loader, SpecError};
use crate::nodes::Node;

/// The longest chain of references. Each link may start a chain of its own.
pub(super) const MAX_CHAIN: usize = 64;

/// A node, and the path or URL of its document.
#[derive(Clone)]
pub(super) struct Located {
    pub(super) node: Node,
    pub(super) location: Rc<str>,
}

impl Located {
    /// Another node of the same document.
    pub(super) fn with(&self, node: &Node) -> Self {
        Self { node: node.clone(), location: self.location.clone() }
    }
}

/// A reference's target, or why there is none.
pub(super) type Target = Result<Located, String>;

pub(super) struct Documents<'a> {
    pub(super) root: Located,
    load: Loader<'a>,
    loaded: RefCell<HashMap<Rc<str>, Result<Node, String>>>,
    /// Why the references that [`Self::details`] skipped lead nowhere.
    pub(super) passed_over: RefCell<BTreeSet<String>>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(location: &str, node: Node, load: Loader<'a>) -> Self {
        let root = Located { node, location: location.into() };
        let loaded = HashMap::from([(root.location.clone(), Ok(root.node.clone()))]);
        Self { root, load, loaded: loaded.into(), passed_over: RefCell::default() }
    }

    /// What a node stands for: itself, or the end of its chain of references.
    pub(super) fn resolve(&self, start: &Located) -> Result<Target, SpecError> {
        let (mut current, mut chain) = (start.clone(), Vec::new());
        while let Some(reference) = current.node.text_of("$ref") {
            let link = (current.location.clone(), reference.to_owned());
            let is_cycle = chain.contains(&link);
            if is_cycle || chain.len() == MAX_CHAIN {
                let first = shown(start.node.text_of("$ref").unwrap_or_default());
                let fault = if is_cycle { Fault::Cycle } else { Fault::LongChain };
                let fault = fault(start.node.line, first);
                return Err(SpecError { file: shown(&start.location), fault });
            }
            chain.push(link);
            match self.follow(&current.location, reference)? {
                Ok(next) => current = next,
                Err(cause) => return Ok(Err(format!("`{}` {cause}", shown(reference)))),
            }
        }
        Ok(Ok(current))
    }

    /// Resolves something whose loss costs no endpoint.
    pub(super) fn details(&self, start: &Located) -> Result<Option<Located>, SpecError> {
        let target = self.resolve(start)?;
        Ok(target.map_err(|cause| self.passed_over.borrow_mut().insert(cause)).ok())
    }

    fn follow(&self, from: &Rc<str>, reference: &str) -> Result<Target, SpecError> {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let location = if file.is_empty() { Some(from.clone()) } else { neighbour(from, file) };
        let Some(location) = location else {
            return Ok(Err("lies on another host, which is not asked".into()));
        };
        let mut loaded = self.loaded.borrow_mut();
        if !loaded.contains_key(&location) {
            let broken = |flaw| SpecError { file: shown(&location), fault: Fault::Text(flaw) };
            let document = match (self.load)(&location) {
                Ok(text) => Ok(Node::parse(&text).map_err(broken)?),
                Err(cause) => Err(format!("cannot be read: {cause}")),
            };
            loaded.insert(location.clone(), document);
        }
        Ok(loaded[&location].clone().and_then(|root| {
            let node = descend(&root, pointer).ok_or("names nothing")?.clone();
            Ok(Located { node, location: location.clone() })
        }))
    }
}

fn descend<'n>(root: &'n Node, pointer: &str) -> Option<&'n Node> {
    let pointer = percent_decode_str(pointer).decode_utf8_lossy();
    pointer.split('/').filter(|token| !token.is_empty()).try_fold(root, |node, token| {
        let key = token.replace("~1", "/").replace("~0", "~");
        node.get(&key).or_else(|| node.items().get(key.parse::<usize>().ok()?))
    })
}

/// Where `relative` leads. A file may refer only to files, and a URL only to its own origin.
fn neighbour(from: &str, relative: &str) -> Option<Rc<str>> {
    if let Some(base) = as_url(from) {
        let url = base.join(relative).ok().filter(|url| url.origin() == base.origin())?;
        return Some(url.as_str().into());
    }
    if relative.contains("://") {
        return None;
    }
    let decoded = percent_decode_str(relative).decode_utf8_lossy();
    let mut path = PathBuf::new();
    for component in Path::new(from).parent()?.join(&*decoded).components() {
        if component == Component::ParentDir && path.file_name().is_some() {
            path.pop();
        } else {
            path.push(component);
        }
    }
    Some(path.to_string_lossy().into())
}

pub(super) fn as_url(location: &str) -> Option<Url> {
    Url::parse(location).ok().filter(|_| location.contains("://"))
}

/// A location without the parts of a URL that can hold secrets, and with forward slashes.
pub(super) fn shown(location: &str) -> String {
    match as_url(location) {
        Some(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        // A relative reference may have a query too.
        None if location.split_once('?').is_some_and(|(_, query)| query.contains('=')) => {
            model::safe_url(location)
        }
        None => location.replace(MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned(),
    }
}
