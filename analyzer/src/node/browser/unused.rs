//! Finds the functions of a front end's API layer that nothing uses.
//!
//! A generated client has a function for every endpoint, and a hand-written one often has more
//! than the pages need. Taking those for clicks would put every endpoint within a browser's reach.

use std::{ptr, sync::LazyLock};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::bundle::Bundle;
use crate::{
    code::{Code, FileId, Function, Sources},
    node::markup::regex,
};

pub(super) struct Unused<'a> {
    generated: HashSet<FileId>,
    /// The functions and methods at the top level of the API layer's files.
    offered: HashSet<*const Function>,
    /// For each word of the hand-written code, the file that has it, or none if several do.
    words: HashMap<&'a str, Option<FileId>>,
}

impl<'a> Unused<'a> {
    pub(super) fn new(bundle: &'a Bundle<'a>) -> Self {
        static API_LAYER: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"(?i-u)(^|/)apis?/[\w/.-]*\.[jt]s$|(api|service|client)s?\.[jt]s$")
        });
        let sources = &bundle.resolver.sources;
        let mut unused = Self {
            generated: HashSet::default(),
            offered: HashSet::default(),
            words: HashMap::default(),
        };
        for &file in &bundle.files {
            if is_generated(sources, file) {
                unused.generated.insert(file);
                continue;
            }
            let (path, text) = (&sources.file(file).path, sources.text(file));
            let inside = path
                .strip_prefix(&bundle.folder)
                .unwrap_or(path)
                .to_string_lossy()
                .replace('\\', "/");
            if API_LAYER.is_match(&inside) && text.contains("export ") {
                unused.offered.extend(
                    sources
                        .module(file)
                        .body
                        .iter()
                        .flat_map(declared_functions)
                        .map(ptr::from_ref),
                );
            }
            for word in
                text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '$'))
            {
                unused
                    .words
                    .entry(word)
                    .and_modify(|home| *home = home.filter(|home| *home == file))
                    .or_insert(Some(file));
            }
        }
        unused
    }

    /// Whether a function can only run if another of its own file calls it.
    pub(super) fn contains(&self, function: &Function, file: FileId) -> bool {
        let name = function.name.as_str();
        let is_hook = name.is_empty()
            || name.starts_with("ng")
            || matches!(name, "constructor" | "intercept" | "resolve" | "canActivate");
        (self.generated.contains(&file) || self.offered.contains(&ptr::from_ref(function)))
            && !is_hook
            && self.words.get(name).is_none_or(|home| *home == Some(file))
    }
}

fn is_generated(sources: &Sources<'_>, file: FileId) -> bool {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)auto.?generated|generated (by|using|with|via|from)|do not edit")
    });
    let text = sources.text(file);
    text.lines().take(20).any(|line| HEADER.is_match(line))
}

fn declared_functions(step: &Code) -> Vec<&Function> {
    let (Code::Define(_, value) | Code::Declare { value, .. }) = step else { return Vec::new() };
    match &**value {
        Code::Function(function) => vec![function],
        Code::Class(class) => class.methods.iter().collect(),
        _ => Vec::new(),
    }
}
