//! Where the endpoints come from.

use std::path::{Path, PathBuf};

use clap::Args;
use matcher::Narrowing;
use model::{Inventory, Kind, Language};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{anchor_all, inventories::Input, list_or, values};
use crate::{failure::Result, files, git};

/// Where the endpoints come from.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Sources", about = None, long_about = None)]
pub(crate) struct Sources {
    /// A folder of sources: one service, or a tree of them in any languages
    #[arg(id = "source", long, value_name = "DIR")]
    #[serde(deserialize_with = "values::one_or_many")]
    pub(crate) paths: Vec<PathBuf>,

    /// An OpenAPI document, Actuator's mappings or a saved `spancov scan -o json`
    ///
    /// It combines with the sources. Without SERVICE=, a document's title or endpoints tell which
    /// service it describes.
    #[arg(long = "inventory", value_name = "[SERVICE=]PATH|URL")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    inventories: Vec<Input>,

    /// A Spring profile that is active in the tested system
    #[arg(long = "profile", value_name = "NAME", value_delimiter = ',')]
    #[serde(deserialize_with = "values::one_or_many")]
    profiles: Vec<String>,

    /// Count only endpoints of this kind: http, rpc, message or graphql
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',')]
    #[serde(deserialize_with = "values::one_or_many")]
    kinds: Vec<Kind>,

    /// Count only services in this language: java, kotlin, go, python, typescript, javascript or csharp
    #[arg(long = "language", value_name = "LANGUAGE", value_delimiter = ',')]
    #[serde(deserialize_with = "values::one_or_many")]
    languages: Vec<Language>,
}

impl Sources {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            paths: list_or(self.paths, file.paths),
            inventories: list_or(self.inventories, file.inventories),
            profiles: list_or(self.profiles, file.profiles),
            kinds: list_or(self.kinds, file.kinds),
            languages: list_or(self.languages, file.languages),
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        anchor_all(&mut self.paths, folder);
        for input in &mut self.inventories {
            input.anchor(folder);
        }
    }

    pub(crate) fn narrowing(&self) -> Narrowing {
        Narrowing { kinds: self.kinds.clone(), languages: self.languages.clone() }
    }

    pub(crate) fn scan_options(&self) -> analyzer::ScanOptions {
        analyzer::ScanOptions { profiles: self.profiles.clone() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.inventories.is_empty()
    }

    /// Scans the folders and reads the inventories, into one.
    pub(crate) fn read(&self) -> Result<Inventory> {
        let mut parts = Vec::new();
        let roots = files::expand(&self.paths, "--source")?;
        if let Some(first) = roots.first() {
            let options = self.scan_options();
            parts.push(Inventory {
                revision: git::revision(first),
                ..analyzer::scan(&roots, &options)?
            });
        }
        let mut specs = Vec::new();
        for input in &self.inventories {
            input.read(&mut parts, &mut specs)?;
        }
        Ok(analyzer::combine(Inventory::join(parts), specs))
    }
}
