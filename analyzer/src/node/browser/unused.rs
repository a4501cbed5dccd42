//! Finds the functions of a front end's API layer that nothing uses.
//!
//! A generated client has a function for every endpoint, and a hand-written one often has more
//! than the pages need. Taking those for clicks would put every endpoint within a browser's reach.

use std::{ptr, sync::LazyLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::Regex;

use super::bundle::Bundle;
use crate::{
    code::{Code, FileId, Function, Sources, words},
    eval::Linker,
    pattern::regex,
};

pub(super) struct Unused<'a> {
    generated: HashSet<FileId>,
    /// The addresses of the functions and methods at the top level of the API layer's files.
    offered: HashSet<usize>,
    /// For each name of those, the hand-written file that has it, or none if several do.
    users: HashMap<&'a str, Option<FileId>>,
}

impl<'a> Unused<'a> {
    pub(super) fn new(bundle: &'a Bundle<'a>) -> Self {
        static API_LAYER: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"(?i-u)(^|/)apis?/[\w/.-]*\.[jt]s$|(api|service|client)s?\.[jt]s$")
        });
        let sources = bundle.sources();
        let (generated, written): (Vec<_>, Vec<_>) =
            bundle.files.par_iter().partition(|file| is_generated(sources, **file));
        let is_api_layer = |file: &FileId| {
            let path = &sources.file(*file).path;
            let inside = path.strip_prefix(&bundle.folder).unwrap_or(path).to_string_lossy();
            API_LAYER.is_match(&inside.replace('\\', "/"))
                && sources.text(*file).contains("export ")
        };
        let offered: Vec<_> = (written.iter().copied().filter(is_api_layer))
            .flat_map(|file| sources.module(file).body.iter().flat_map(declared_functions))
            .collect();
        let names: HashSet<_> = (offered.iter().copied().map(word_of))
            .chain(generated.iter().flat_map(|file| words(sources.text(*file))))
            .collect();
        let mentions =
            written.par_iter().filter(|_| !names.is_empty()).flat_map_iter(|&file: &FileId| {
                let found = words(sources.text(file)).filter(|word| names.contains(word));
                found.map(move |name| (name, file))
            });
        let mut users = HashMap::default();
        for (name, file) in mentions.collect::<Vec<_>>() {
            let user = users.entry(name).or_insert(Some(file));
            *user = user.filter(|user| *user == file);
        }
        Self {
            generated: generated.into_iter().collect(),
            offered: offered.into_iter().map(|function| ptr::from_ref(function).addr()).collect(),
            users,
        }
    }

    /// Whether a function can only run if another of its own file calls it.
    pub(super) fn contains(&self, function: &Function, file: FileId) -> bool {
        let name = function.name.as_str();
        let is_hook = name.is_empty()
            || name.starts_with("ng")
            || matches!(name, "constructor" | "intercept" | "resolve" | "canActivate");
        (self.generated.contains(&file) || self.offered.contains(&ptr::from_ref(function).addr()))
            && !is_hook
            && self.users.get(word_of(function)).is_none_or(|user| *user == Some(file))
    }
}

/// The word by which other code names a function, which leaves out a `$`.
fn word_of(function: &Function) -> &str {
    words(&function.name).next().unwrap_or_default()
}

fn is_generated(sources: &Sources<'_>, file: FileId) -> bool {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i-u)auto[ -]?generated|generated (by|using|with|via|from)|do not edit")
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
