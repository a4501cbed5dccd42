//! Turns a source file into plain facts, which are the same for every language.

mod code;
mod damage;
mod escapes;
mod facts;
mod java;
mod kotlin;
mod skim;
mod tree;
mod uncommented;

use std::path::Path;

pub(crate) use code::*;
pub(crate) use facts::*;
pub(crate) use skim::{
    decapitalised, declared_names, heading_words, looks_broken, mentions, package_of, property_of,
    words,
};

pub(crate) use uncommented::Uncommented;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Java,
    Kotlin,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "java" => Some(Self::Java),
            "kt" => Some(Self::Kotlin),
            _ => None,
        }
    }

    /// The declarations of a file. A broken one gives what could be read, and its [`Damage`].
    pub(crate) fn parse(self, file: &str, text: &str) -> Unit {
        match self {
            Self::Java => java::parse(text),
            Self::Kotlin => kotlin::parse(file, text),
        }
    }
}
